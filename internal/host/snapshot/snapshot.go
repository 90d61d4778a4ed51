// Package snapshot records what lies in some folders, and tells what has changed between two such records.
// It reads through fs.FS, so it serves this machine and a container alike.
package snapshot

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"syscall"
)

// A Snapshot holds what was found at each absolute path.
type Snapshot map[string]Entry

// An Entry is a file, folder or link. Two that are equal differ at most in their times and owners.
type Entry struct {
	// Mode holds the kind and the permissions.
	Mode fs.FileMode
	// Target is a link's.
	Target string
	// Size and Hash are those of a regular file's content.
	Size int64
	Hash [sha256.Size]byte
}

// Take records some absolute paths and all that lies below them, on a disk that starts at /. It follows no link
// that it finds. skip, unless it is nil, can leave out a path with all below it. A path that does not exist adds
// nothing. Any other failed look is an error, since a gap would read as a deletion.
func Take(disk fs.FS, skip func(path string) bool, paths ...string) (Snapshot, error) {
	w := walker{disk, skip, Snapshot{}}
	for _, top := range paths {
		top = path.Join("/", top)
		info, err := fs.Lstat(disk, nameOf(top))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		if err == nil {
			err = w.visit(top, fs.FileInfoToDirEntry(info))
		}
		if err != nil {
			return nil, err
		}
	}
	return w.found, nil
}

// nameOf returns what fs.FS calls an absolute path.
func nameOf(absolute string) string { return path.Clean(strings.TrimPrefix(absolute, "/")) }

type walker struct {
	disk  fs.FS
	skip  func(path string) bool
	found Snapshot
}

func (w walker) visit(at string, listed fs.DirEntry) error {
	if w.skip != nil && w.skip(at) {
		return nil
	}
	info, err := listed.Info()
	if err != nil {
		return err
	}
	entry := Entry{Mode: info.Mode()}
	switch {
	case entry.Mode.IsRegular():
		err = w.hash(at, &entry)
	case entry.Mode.IsDir():
		err = w.enter(at)
	case entry.Mode.Type() == fs.ModeSymlink:
		entry.Target, err = fs.ReadLink(w.disk, nameOf(at))
	}
	w.found[at] = entry
	return err
}

func (w walker) enter(folder string) error {
	children, err := fs.ReadDir(w.disk, nameOf(folder))
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := w.visit(path.Join(folder, child.Name()), child); err != nil {
			return err
		}
	}
	return nil
}

func (w walker) hash(at string, entry *Entry) error {
	file, err := w.disk.Open(nameOf(at))
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	entry.Size, err = io.Copy(sum, file)
	sum.Sum(entry.Hash[:0])
	return err
}
