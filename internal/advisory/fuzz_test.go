package advisory

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/internal/advisory/manifest"
	"github.com/bashrisk/bashrisk/internal/base/decode"
)

// FuzzAdvisories takes its data for a record, an archive, an index, or the one bucket of an index whose checksums are right.
func FuzzAdvisories(f *testing.F) {
	const ranged = `{"id": "GHSA-1", "modified": "2026-01-01T00:00:00Z", "aliases": ["CVE-1"], "database_specific": {"cwe_ids": ["CWE-506"]},
		"severity": [{"score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}], "affected": [{"package": {"ecosystem": "PyPI", "name": "A_b"},
		"versions": ["0.9", "1.1rc1"], "ranges": [{"events": [{"introduced": "1.0"}, {"last_affected": "1.2"}, {"limit": "2"}]}]}]}`
	index := FileIn(f.TempDir())
	importInto(f, index, ranged, malware("MAL-1", "a", ""))
	for kind, file := range []string{archiveOf(f, ranged), index} {
		data, err := os.ReadFile(file)
		must(f, err)
		f.Add(uint8(kind+1), data, "1.1")
	}
	for _, e := range &Ecosystems {
		f.Add(uint8(0), bytes.Replace([]byte(ranged), []byte("PyPI"), []byte(e.Name), 1), "^1.0.0 || >=2")
	}
	f.Add(uint8(0), []byte(malware("MAL-1", "@a/b", "")), "latest")
	en := entry{key: "npm:a", id: "MAL-1", kind: Malware, versions: []string{"1.0.0"}, spans: []span{{"2", "3", true}}}
	f.Add(uint8(3), en.encode(), "")
	f.Fuzz(func(t *testing.T, kind uint8, data []byte, request string) {
		switch kind % 4 {
		case 0:
			checkRecord(t, index, data, request)
		case 1:
			archive := filepath.Join(filepath.Dir(index), "all.zip")
			must(t, os.WriteFile(archive, data, 0o600))
			if b := new(Builder); b.AddPath(t.Context(), archive) == nil && b.Read == 0 {
				t.Fatal("an archive without records has passed")
			}
		case 2:
			checkIndex(t, index, data, request)
		default:
			checkIndex(t, index, indexAround(data), request)
		}
	})
}

// checkRecord demands that an index gives back what a record has put in, and that malware of all versions is a hit for any request.
func checkRecord(t *testing.T, path string, data []byte, request string) {
	t.Helper()
	var b Builder
	var r record
	if b.addRecord(t.Context(), bytes.NewReader(data)) != nil || decode.JSON(data, &r) != nil || len(b.entries) == 0 {
		return
	}
	_, err := b.Write(path, time.Now())
	must(t, err)
	x, err := open(path)
	must(t, err)
	defer x.file.Close()
	entries, _ := r.entries()
	for _, want := range entries {
		found, err := x.lookup(want.key)
		if want.versions = append([]string(nil), want.versions...); !slices.ContainsFunc(found, func(got entry) bool {
			return reflect.DeepEqual(got, want)
		}) {
			t.Fatalf("%+v came back as %+v, %v", want, found, err)
		}
		for _, e := range &Ecosystems {
			name, isOf := bytes.CutPrefix([]byte(want.key), []byte(e.key("")))
			hit, err := x.screen(manifest.Package{Registry: e.registry, Name: string(name), Version: request})
			if isOf && want.kind == Malware && slices.Contains(want.spans, span{}) && request != "none" && hit.Kind != Malware {
				t.Fatalf("%q passes %+v, %v", request, want, err)
			}
		}
	}
}

// checkIndex demands that no lookup fails in an index that Verify passes.
func checkIndex(t *testing.T, path string, data []byte, request string) {
	t.Helper()
	must(t, os.WriteFile(path, data, 0o600))
	call := named("a")
	call.Needs[0].Version = request
	_, screenErr := screenCall(path, call)
	if _, err := Verify(path); err == nil && screenErr != nil {
		t.Fatal(screenErr)
	}
}

func indexAround(bucket []byte) []byte {
	start := uint32(tableStart + 2*wordSize)
	h := header{Version: formatVersion, Buckets: 1, Size: start + uint32(len(bucket)) + wordSize}
	data, _ := binary.Append([]byte(magic), binary.LittleEndian, h) // a header has a fixed size
	data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(seal(data, 0, 0), start), h.Size)
	return seal(append(data, bucket...), int(start), 0)
}
