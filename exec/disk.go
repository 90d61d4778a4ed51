package exec

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	sys "syscall"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/inode"
)

// A containerDisk is a running container's files, from /.
type containerDisk struct{ view *view }

func (d containerDisk) ask(verb, name string, offset int64) (answer, error) {
	// Unlike fs.ValidPath, the kernel takes names that are not UTF-8.
	if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
		return answer{}, &fs.PathError{Op: verb, Path: name, Err: fs.ErrInvalid}
	}
	a, err := d.view.ask(question{Verb: verb, Path: []byte("/" + name), Offset: offset})
	if err != nil {
		return a, &fs.PathError{Op: verb, Path: name, Err: err}
	}
	return a, nil
}

func (d containerDisk) Stat(name string) (fs.FileInfo, error) { return d.info("stat", name) }

func (d containerDisk) Lstat(name string) (fs.FileInfo, error) { return d.info("lstat", name) }

func (d containerDisk) info(verb, name string) (fs.FileInfo, error) {
	a, err := d.ask(verb, name, 0)
	if err != nil {
		return nil, err
	}
	return fileInfo{path.Base(name), a.Facts}, nil
}

func (d containerDisk) ReadLink(name string) (string, error) {
	a, err := d.ask("readlink", name, 0)
	return string(a.Data), err
}

func (d containerDisk) ReadDir(name string) ([]fs.DirEntry, error) {
	a, err := d.ask("readdir", name, 0)
	if err != nil {
		return nil, err
	}
	entries := make([]fs.DirEntry, len(a.Entries))
	for i, listed := range a.Entries {
		entries[i] = dirEntry{d, name, listed}
	}
	return entries, nil
}

func (d containerDisk) Open(name string) (fs.File, error) {
	a, err := d.ask("read", name, 0)
	if err != nil {
		return nil, err
	}
	file := &openFile{disk: d, path: name, info: fileInfo{path.Base(name), a.Facts}}
	file.take(a.Data)
	return file, nil
}

// An openFile holds nothing open in the container. It asks for each further chunk by the file's name.
type openFile struct {
	disk containerDisk
	path string
	info fileInfo

	unread  []byte
	fetched int64
	hasMore bool

	unlisted []fs.DirEntry
	isListed bool
}

func (f *openFile) take(chunk []byte) {
	f.unread, f.fetched, f.hasMore = chunk, f.fetched+int64(len(chunk)), len(chunk) == readChunk
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.info, nil }

func (f *openFile) Close() error { return nil }

func (f *openFile) Read(into []byte) (int, error) {
	if f.info.IsDir() {
		return 0, &fs.PathError{Op: "read", Path: f.path, Err: sys.EISDIR}
	}
	if !f.info.Mode().IsRegular() {
		return 0, &fs.PathError{Op: "read", Path: f.path, Err: errors.ErrUnsupported}
	}
	if len(f.unread) == 0 && f.hasMore {
		a, err := f.disk.ask("read", f.path, f.fetched)
		if err != nil {
			return 0, err
		}
		f.take(a.Data)
	}
	if len(f.unread) == 0 {
		return 0, io.EOF
	}
	n := copy(into, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

func (f *openFile) ReadDir(count int) (entries []fs.DirEntry, err error) {
	if !f.isListed {
		if f.unlisted, err = f.disk.ReadDir(f.path); err != nil {
			return nil, err
		}
		f.isListed = true
	}
	if count > 0 && len(f.unlisted) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.unlisted) {
		count = len(f.unlisted)
	}
	entries, f.unlisted = f.unlisted[:count:count], f.unlisted[count:]
	return entries, nil
}

// fileFacts are what Linux's stat says.
type fileFacts struct {
	Mode linuxMode
	Size int64
	// Modified, Accessed and Changed are in nanoseconds since 1970.
	Modified, Accessed, Changed int64
	Device, Number, Links       uint64
	User, Group                 uint32
}

type linuxMode uint32

func (m linuxMode) portable() fs.FileMode {
	mode := fs.FileMode(m).Perm()
	for i, special := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if m&(0o1000<<i) != 0 {
			mode |= special
		}
	}
	kinds := [16]fs.FileMode{
		0o01: fs.ModeNamedPipe, 0o02: fs.ModeDevice | fs.ModeCharDevice, 0o04: fs.ModeDir,
		0o06: fs.ModeDevice, 0o12: fs.ModeSymlink, 0o14: fs.ModeSocket,
	}
	return mode | kinds[m>>12&0o17]
}

type fileInfo struct {
	name  string
	facts fileFacts
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Size() int64        { return i.facts.Size }
func (i fileInfo) Mode() fs.FileMode  { return i.facts.Mode.portable() }
func (i fileInfo) ModTime() time.Time { return time.Unix(0, i.facts.Modified) }
func (i fileInfo) IsDir() bool        { return i.Mode().IsDir() }

func (i fileInfo) Sys() any {
	f := i.facts
	return inode.Inode{
		Device: f.Device, Number: f.Number, Links: f.Links, User: f.User, Group: f.Group,
		Accessed: time.Unix(0, f.Accessed), Changed: time.Unix(0, f.Changed),
	}
}

// A listedFile has no Facts if its folder could be listed, but not entered.
type listedFile struct {
	Name  []byte
	Kind  linuxMode
	Facts *fileFacts
}

type dirEntry struct {
	disk   containerDisk
	folder string
	listed listedFile
}

func (e dirEntry) Name() string      { return string(e.listed.Name) }
func (e dirEntry) Type() fs.FileMode { return e.listed.Kind.portable() }
func (e dirEntry) IsDir() bool       { return e.Type().IsDir() }

func (e dirEntry) Info() (fs.FileInfo, error) {
	if e.listed.Facts == nil {
		return e.disk.Lstat(path.Join(e.folder, e.Name()))
	}
	return fileInfo{e.Name(), *e.listed.Facts}, nil
}
