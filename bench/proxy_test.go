//go:build linux

package bench

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// BenchmarkProxy has curl download 1 GiB from a server on loopback, directly and under run in turn, and compares the
// medians of the whole processes.
func BenchmarkProxy(b *testing.B) {
	const size = 1 << 30
	home, bashrisk := writeFiles(b, map[string]string{"project/.git/HEAD": ""}), buildBashrisk(b)
	if err := os.Rename(build(b, "../cmd/bashrisk-exec"), filepath.Dir(bashrisk)+"/bashrisk-exec"); err != nil {
		b.Fatal(err)
	}
	piece := make([]byte, 1<<20)
	download := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(size))
		for range size / len(piece) {
			_, _ = w.Write(piece) // curl fails if it gets less
		}
	})
	for _, scheme := range []struct {
		name  string
		start func(http.Handler) *httptest.Server
	}{{"https", httptest.NewTLSServer}, {"http", httptest.NewServer}} {
		server := scheme.start(download)
		b.Cleanup(server.Close)
		for _, to := range []struct{ name, file string }{{"file", home + "/project/download"}, {"discarded", os.DevNull}} {
			b.Run(scheme.name+"/"+to.name, func(b *testing.B) {
				curl := []string{"curl", "-fsSk", "-o", to.file, server.URL}
				confined := []string{bashrisk, "run", "--yes", "--workspace", home + "/project", "--allow-host", server.Listener.Addr().String(), "--"}
				took := func(argv []string) time.Duration {
					_ = os.Remove(home + "/project/download") // or run would save it first
					result := start(b, home, nil, argv...)
					if result.exitCode != 0 {
						b.Fatal(result.output)
					}
					return result.wall
				}
				var direct, proxied []time.Duration
				for b.Loop() {
					direct, proxied = append(direct, took(curl)), append(proxied, took(append(confined, curl...)))
				}
				b.ReportMetric(size/1e6/median(direct), "MB/s-direct")
				b.ReportMetric(size/1e6/median(proxied), "MB/s-proxied")
				b.ReportMetric(100*median(direct)/median(proxied), "%")
			})
		}
	}
}
