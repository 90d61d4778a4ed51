package main

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/advisory"
)

func osvArchive(t *testing.T, ecosystem string) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	member, err := archive.CreateHeader(&zip.FileHeader{Name: "MAL-1.json", Method: zip.Store})
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(member, `{"id": "MAL-`+ecosystem+`", "affected": [{"package": {"ecosystem": "`+ecosystem+`", "name": "zz-evil"}}]}`)
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestFailedUpdateLeavesTheIndex(t *testing.T) {
	index, npm, pypi := advisory.FileIn(t.TempDir()), osvArchive(t, "npm"), osvArchive(t, "PyPI")
	update := func(servePyPI func(w http.ResponseWriter, interrupt func())) error {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		mux := http.NewServeMux()
		mux.HandleFunc("/osv/npm/all.zip", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(npm) })
		mux.HandleFunc("/osv/PyPI/all.zip", func(w http.ResponseWriter, _ *http.Request) { servePyPI(w, interrupt) })
		server := httptest.NewServer(mux)
		defer server.Close()
		base, _ := url.Parse(server.URL + "/osv")
		return updateAdvisories(ctx, base, index, streams{io.Discard, io.Discard})
	}
	sends := func(data []byte, length int) func(http.ResponseWriter, func()) {
		return func(w http.ResponseWriter, _ func()) {
			w.Header().Set("Content-Length", strconv.Itoa(length))
			_, _ = w.Write(data)
		}
	}
	if err := update(sends(pypi, len(pypi))); err != nil {
		t.Fatal(err)
	}
	if summary, err := advisory.Verify(index); err != nil || summary.Malware != 2 {
		t.Fatalf("got %v, %v", summary, err)
	}
	before, _ := os.ReadFile(index)
	for want, serve := range map[string]func(http.ResponseWriter, func()){
		"broke off":           sends(pypi[:50], len(pypi)),
		"not a whole zip":     sends(pypi[:50], 50),
		"checksum":            sends(bytes.Replace(pypi, []byte("evil"), []byte("good"), 1), len(pypi)),
		"403":                 func(w http.ResponseWriter, _ func()) { w.WriteHeader(http.StatusForbidden) },
		"no records for PyPI": func(w http.ResponseWriter, _ func()) { w.WriteHeader(http.StatusNotFound) },
		"canceled":            func(_ http.ResponseWriter, interrupt func()) { interrupt() },
	} {
		err := update(serve)
		if after, _ := os.ReadFile(index); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(before, after) {
			t.Errorf("got %v, want %q and the same index", err, want)
		}
	}
}
