package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestVersions(t *testing.T) {
	for given, want := range map[string]string{
		"1.2.3": "1.2.3", "v0.10.0": "0.10.0", "v1.0.0-rc.1": "1.0.0-rc.1", "0.0.1-dev.1798189200": "0.0.1-dev.1798189200",
		"1.2": "", "01.2.3": "", "1.2.3-SNAPSHOT-abc": "", "1.2.3 -X main.other=1": "", "1.2.3\n": "",
	} {
		if got, err := versionFor(given); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v; want %q", given, got, err, want)
		}
	}
	for _, c := range [][3]string{{"", "", "0.0.1-dev.0"}, {"", "17", "0.0.1-dev.17"}, {"v1.2.9", "17", "1.2.10-dev.17"}} {
		if got := snapshotAfter(c[0], c[1]); got != c[2] {
			t.Errorf("after %q at %q comes %q; want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestOnlyEarlierPackagesAreRemoved(t *testing.T) {
	from, to := t.TempDir(), t.TempDir()
	for _, file := range []string{from + "/bashrisk-2.tgz", to + "/bashrisk-1.tgz", to + "/bashrisk-1.whl", to + "/other.whl"} {
		if err := os.WriteFile(file, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := deliver(from, to); err != nil {
		t.Fatal(err)
	}
	left, _ := filepath.Glob(filepath.Join(to, "*"))
	if want := []string{filepath.Join(to, "bashrisk-2.tgz"), filepath.Join(to, "other.whl")}; !slices.Equal(left, want) {
		t.Errorf("left %q; want %q", left, want)
	}
}
