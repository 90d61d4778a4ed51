package confine

import (
	"errors"
	"io"
	"math"
	"os"
	"path"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A runner does a plan's errands. It checks its own copy of each path and follows no link, so a race gains the command nothing.
type runner struct {
	errands []Errand
	work    chan func()
	// made are the files that it has created. A file that is only moved among them stays as closed as it was.
	made map[identity]bool
	// drafts stand in for the new files of an Edit, which never reach the disk.
	drafts map[string]*os.File
}

type identity struct{ device, inode uint64 }

// errNoErrand leaves a call to the kernel.
var errNoErrand = errors.New("that is no errand")

// startRunner has to come before the mounts: its thread keeps the system's, on which nothing is read-only or covered.
func startRunner(errands []Errand, means Means) (*runner, error) {
	r := &runner{errands: errands, work: make(chan func()), made: map[identity]bool{}, drafts: map[string]*os.File{}}
	ready := make(chan error)
	go func() {
		ready <- onSpareThread(func() error {
			if means.Namespaces {
				if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
					return errors.Join(errUnfit, os.NewSyscallError("unshare", err))
				}
			}
			ready <- nil
			for step := range r.work {
				step()
			}
			return nil
		})
	}()
	return r, <-ready
}

// do runs a step on the runner's thread. Every other method is called there.
func (r *runner) do(step func() error) error {
	done := make(chan error)
	r.work <- func() { done <- step() }
	return <-done
}

func (r *runner) has(kind ErrandKind, file string) bool {
	return slices.ContainsFunc(r.errands, func(e Errand) bool {
		return e.Kind == kind && (e.Path == file || kind == RemoveTree && effect.Within(file, e.Path))
	})
}

// inFolder hands a file's folder and name to a system call.
func inFolder(file string, call func(dir int, name string) error) error {
	dir, err := openPlace(path.Dir(file))
	if err != nil {
		return err
	}
	defer unix.Close(dir)
	return call(dir, path.Base(file))
}

func statOf(file string) (stat unix.Stat_t, err error) {
	err = inFolder(file, func(dir int, name string) error { return unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	return stat, err
}

func identify(file string) (identity, error) {
	stat, err := statOf(file)
	return identity{stat.Dev, stat.Ino}, err
}

func isOfType(file string, kind uint32) bool {
	stat, err := statOf(file)
	return err == nil && stat.Mode&unix.S_IFMT == kind
}

func isMissing(file string) bool {
	_, err := identify(file)
	return errors.Is(err, unix.ENOENT)
}

func (r *runner) owns(file string) bool {
	if !slices.ContainsFunc(r.errands, func(e Errand) bool { return e.Kind == Make && effect.Within(file, e.Path) }) {
		return false
	}
	id, err := identify(file)
	return err == nil && r.made[id]
}

func (r *runner) mayMake(file string) bool { return r.has(Make, file) || r.owns(path.Dir(file)) }

func (r *runner) mayRemove(file string) bool {
	return r.has(Remove, file) || r.has(RemoveTree, file) || r.owns(file)
}

// create takes a call that fails if the name is there.
func (r *runner) create(file string, call func(dir int, name string) error) error {
	if !r.mayMake(file) {
		return errNoErrand
	}
	if err := inFolder(file, call); err != nil {
		return err
	}
	id, err := identify(file)
	r.made[id] = err == nil
	return err
}

func (r *runner) mkdir(file string, mode uint32) error {
	call := func(dir int, name string) error { return unix.Mkdirat(dir, name, mode) }
	if r.has(MakeFolder, file) && !r.mayMake(file) {
		return inFolder(file, call)
	}
	return r.create(file, call)
}

func (r *runner) symlink(file, target string) error {
	return r.create(file, func(dir int, name string) error { return unix.Symlinkat(target, dir, name) })
}

// open returns a descriptor that the caller has to close.
func (r *runner) open(file string, flags int, mode uint32) (fd int, err error) {
	call := func(dir int, name string) (err error) {
		fd, err = unix.Openat(dir, name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, mode)
		return err
	}
	const anew = unix.O_CREAT | unix.O_EXCL
	switch {
	case r.owns(file):
		// The kernel judges where a link leads. And a folder that is opened here would be a way to the system's mounts.
		if err = errNoErrand; isOfType(file, unix.S_IFREG) {
			err = inFolder(file, call)
		}
	case flags&unix.O_CREAT == 0 || !isMissing(file):
		err = errNoErrand
	case flags&anew == anew && !r.mayMake(file):
		return r.draft(file)
	default:
		flags |= unix.O_EXCL
		err = r.create(file, call)
	}
	return fd, err
}

func (r *runner) draft(file string) (int, error) {
	const mostDrafts = 16
	isBeside := func(e Errand) bool { return e.Kind == Edit && path.Dir(e.Path) == path.Dir(file) }
	if len(r.drafts) >= mostDrafts || r.drafts[file] != nil || !slices.ContainsFunc(r.errands, isBeside) {
		return 0, errNoErrand
	}
	fd, err := unix.MemfdCreate("draft", unix.MFD_CLOEXEC)
	if err != nil {
		return 0, err
	}
	r.drafts[file] = os.NewFile(uintptr(fd), file)
	return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
}

func (r *runner) remove(file string, flags int) error {
	if draft := r.drafts[file]; draft != nil {
		delete(r.drafts, file)
		return draft.Close()
	}
	if r.mayMake(file) && isMissing(file) {
		return unix.ENOENT // the kernel would speak of a read-only mount
	}
	if !r.mayRemove(file) {
		return errNoErrand
	}
	id, _ := identify(file)
	err := inFolder(file, func(dir int, name string) error { return unix.Unlinkat(dir, name, flags) })
	if err == nil {
		delete(r.made, id) // its number can pass to another's file
	}
	return err
}

func (r *runner) rename(from, to string, flags uint) error {
	if at := slices.IndexFunc(r.errands, func(e Errand) bool { return e.Kind == Edit && e.Path == to }); at >= 0 && r.drafts[from] != nil {
		return errors.Join(overwrite(r.errands[at].To, r.drafts[from]), r.remove(from, 0))
	}
	isOwn := r.owns(from) && r.mayMake(to) && (isMissing(to) || r.owns(to))
	if flags&^unix.RENAME_NOREPLACE != 0 || !isOwn && !slices.Contains(r.errands, Errand{Move, from, to}) {
		return errNoErrand
	}
	replaced, _ := identify(to)
	err := inFolder(from, func(fromDir int, fromName string) error {
		return inFolder(to, func(toDir int, toName string) error { return unix.Renameat2(fromDir, fromName, toDir, toName, flags) })
	})
	if err == nil && from != to {
		delete(r.made, replaced)
	}
	return err
}

func overwrite(file string, draft *os.File) error {
	const flags = unix.O_WRONLY | unix.O_TRUNC | unix.O_CLOEXEC | unix.O_NONBLOCK
	fd, err := unix.Openat2(unix.AT_FDCWD, file, &unix.OpenHow{Flags: flags, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err != nil {
		return err
	}
	target := os.NewFile(uintptr(fd), file)
	_, err = io.Copy(target, io.NewSectionReader(draft, 0, math.MaxInt64))
	return errors.Join(err, target.Close())
}

// alter changes the mode or times of a file of the command's own. An edited file keeps those that it has.
func (r *runner) alter(file string, call func(dir int, name string) error) error {
	switch {
	case r.drafts[file] != nil:
		return nil
	case !r.owns(file):
		return errNoErrand
	default:
		return inFolder(file, call)
	}
}

func (r *runner) chmod(file string, mode uint32) error {
	return r.alter(file, func(dir int, name string) error {
		if isOfType(file, unix.S_IFLNK) {
			return errNoErrand
		}
		return unix.Fchmodat(dir, name, mode, 0)
	})
}

// access tells whether a file could be written. On a terminal rm asks that first, and gives up at a read-only mount.
func (r *runner) access(file string, mode uint32) error {
	if mode != unix.W_OK || !r.mayRemove(file) {
		return errNoErrand
	}
	return inFolder(file, func(dir int, name string) error { return unix.Faccessat(dir, name, mode, 0) })
}
