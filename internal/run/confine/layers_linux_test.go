package confine

import (
	"errors"
	"os"
	"slices"
	"testing"
)

func TestSpreadingOverAFolderThatCannotBeListedSaysSo(t *testing.T) {
	dir := t.TempDir()
	// A file is a folder that not even root can list.
	if err := errors.Join(os.WriteFile(dir+"/a", nil, 0o600), os.WriteFile(dir+"/b", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	var visited []string
	err := spread(dir, Grants{{Path: dir + "/a/inner"}}, func(file string) error {
		visited = append(visited, file)
		return nil
	})
	if !errors.Is(err, errUnlisted) || isOutOfReach(err) || !slices.Equal(visited, []string{dir + "/b"}) {
		t.Errorf("got %v after %q", err, visited)
	}
}
