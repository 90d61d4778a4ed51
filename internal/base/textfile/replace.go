package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace gives a file new content, so that no reader and no crash meets half of it.
// One that exists keeps its mode, and a link to it stays a link; a new one gets perm.
func Replace(path string, content []byte, perm fs.FileMode) error {
	if actual, err := filepath.EvalSymlinks(path); err == nil {
		path = actual
	}
	if info, err := os.Stat(path); err == nil {
		perm = info.Mode().Perm()
	}
	// A folder can be entered by whoever can read the file.
	enter := (perm & 0o044) >> 2
	if err := os.MkdirAll(filepath.Dir(path), 0o700|perm|enter); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".bashrisk-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(perm), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
