package textfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

var (
	errNotRegular = errors.New("is not a regular file")
	errOwnerLost  = errors.New("a new file cannot have the old one's owner")
)

// Replace gives a file new content. One that exists keeps its mode, owner and
// group, and its links of both kinds; a new one gets perm.
//
// A draft is renamed over the file, so that no reader and no crash meets half
// of it. Only where that would part the file from its other names or from its
// owner is it written in place. Either way, a signal to stop waits until the
// file is whole and the draft is gone.
func Replace(path string, content []byte, perm fs.FileMode) error {
	defer holdSignals()()
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// A folder can be entered by whoever can read the file.
		enter := (perm & 0o044) >> 2
		if err := os.MkdirAll(folderOf(path), 0o700|perm|enter); err != nil {
			return err
		}
		return renameDraft(path, content, perm, nil)
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return &fs.PathError{Op: "write", Path: path, Err: errNotRegular}
	case !hasOtherNames(path, old):
		if err := renameDraft(path, content, old.Mode(), old); !errors.Is(err, errOwnerLost) {
			return err
		}
	}
	return overwrite(path, content, old.Mode())
}

// followLinks returns the file that a path leads to. Unlike with filepath.EvalSymlinks, that need not exist yet.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		switch {
		case err != nil:
			return path, nil //nolint:nilerr // it is no link
		case filepath.IsAbs(target):
			path = target
		default:
			path = folderOf(path) + target
		}
	}
	return "", &fs.PathError{Op: "write", Path: path, Err: syscall.ELOOP}
}

// folderOf ends in a separator. It does not clean the path, since .. after a link is not the folder before it.
func folderOf(path string) string {
	folder, _ := filepath.Split(path)
	return cmp.Or(folder, "."+string(filepath.Separator))
}

// renameDraft puts a new file in the place of old, which is nil if there is none.
func renameDraft(path string, content []byte, mode fs.FileMode, old fs.FileInfo) error {
	draft, err := os.CreateTemp(folderOf(path), ".bashrisk-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old != nil && copyOwner(draft, old) != nil {
		return errors.Join(errOwnerLost, draft.Close())
	}
	// The mode comes last, since a write and a change of owner clear setuid and setgid.
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// overwrite writes in place, and puts the old content back if that fails.
func overwrite(path string, content []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	before, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	// It is cut to length afterwards, so that a full disk cannot take the room that the old content needs.
	write := func(data []byte) error {
		if _, err := file.WriteAt(data, 0); err != nil {
			return err
		}
		return errors.Join(file.Truncate(int64(len(data))), file.Sync())
	}
	if err = write(content); err != nil {
		err = errors.Join(err, write(before))
	}
	if mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		err = errors.Join(err, file.Chmod(mode))
	}
	return err
}
