package confine

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// mountAll makes every file read-only but the writable ones, and covers what is hidden and Landlock leaves readable.
// Landlock alone would let the command change the mode, owner and times of any file of the user's.
func mountAll(l layers, plan *Plan) error {
	cwd, cwdErr := unix.Getwd()
	if err := ownMounts(); err != nil {
		return fmt.Errorf("%w: %w", errUnfit, err)
	}
	// Copies that are taken now stay writable. A device can be written to on any mount.
	copies := map[string]int{}
	defer func() {
		for _, fd := range copies {
			unix.Close(fd)
		}
	}()
	for i, grant := range l.all {
		if grant.Access == Write && grant.Reason != Device && l.all[:i].For(grant.Path).Access != Write {
			if fd, err := copyOf(grant.Path, 0); err == nil {
				copies[grant.Path] = fd
			} else if !isOutOfReach(err) {
				return fmt.Errorf("cannot mount %s: %w", grant.Path, err)
			}
		}
	}
	if err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
		return fmt.Errorf("%w: mount_setattr: %w", errUnfit, err)
	}
	if err := pin(plan.Pinned); err != nil {
		return err
	}
	for i, grant := range l.all {
		var err error
		if fd, writable := copies[grant.Path]; writable {
			err = attach(fd, grant.Path)
		} else if grant.Access != Write {
			err = l.narrow(grant, l.all[:i].For(grant.Path), plan.Errands)
		}
		if err != nil && !isOutOfReach(err) {
			return fmt.Errorf("cannot mount %s: %w", grant.Path, err)
		}
	}
	// The working directory is still on the mount that has been covered.
	if cwdErr == nil {
		if err := unix.Chdir(cwd); err != nil {
			return fmt.Errorf("the working directory %s is hidden: %w", cwd, err)
		}
	}
	return nil
}

// pin makes names mount points, which cannot be removed or renamed by way of any mount. These mounts end up
// below the writable copies, so no path crosses one, and files can still be moved into a pinned folder and out.
func pin(files []string) error {
	for _, file := range slices.Sorted(slices.Values(files)) {
		if err := bind(file, file, 0); err != nil && !isOutOfReach(err) {
			return fmt.Errorf("cannot mount %s: %w", file, err)
		}
	}
	return nil
}

// ownMounts cuts the namespace's mounts off from the system's, and has /proc show its own processes.
func ownMounts() error {
	if os.Getpid() != 1 {
		return fmt.Errorf("process %d is not the first of a namespace", os.Getpid())
	}
	outerID, _ := os.Readlink("/proc/self")
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return os.NewSyscallError("mount /proc", err)
	}
	// Else every run would count from 1, and two would clash over names such as /tmp/build.$$. Not every kernel has the file.
	_ = os.WriteFile("/proc/sys/kernel/ns_last_pid", []byte(outerID), 0)
	return nil
}

// narrow takes away what a grant has less than the one around it.
func (l layers) narrow(grant, outer Grant, errands []Errand) error {
	openings := slices.DeleteFunc(l.all.Below(grant.Path), func(inner Grant) bool { return inner.Access == Hidden })
	// The way to an errand has to be seen, or the command would not even try it.
	var ways Grants
	for _, e := range errands {
		for _, file := range []string{e.Path, e.To} {
			if file != "" && effect.Within(file, grant.Path) && l.all.For(file).Access == Hidden {
				ways = append(ways, Grant{Path: file})
			}
		}
	}
	if outer.Access == Write && (grant.Access == Read || len(openings)+len(ways) > 0) {
		if err := bind(grant.Path, grant.Path, unix.MOUNT_ATTR_RDONLY); err != nil {
			return err
		}
	}
	if grant.Access == Read || (l.landlock.For(grant.Path).Access == Hidden && grant.Reason != Secret) {
		return nil
	}
	hide := func(file string) error {
		if err := cover(file); !isOutOfReach(err) {
			return err
		}
		return nil
	}
	if !slices.Contains(ways, Grant{Path: grant.Path}) {
		if err := spread(grant.Path, slices.Concat(openings, ways), hide); err != nil {
			return fmt.Errorf("to hide all but what is granted in it: %w", err)
		}
	}
	return l.hideFilesIn(ways, hide)
}

// hideFilesIn leaves the folders of some places in sight, so that they can be emptied.
func (l layers) hideFilesIn(places Grants, hide func(string) error) error {
	for _, place := range places {
		err := filepath.WalkDir(place.Path, func(file string, entry fs.DirEntry, err error) error {
			switch {
			case entry == nil || entry.Type() == fs.ModeSymlink || l.all.For(file).Access > Hidden:
				return nil
			case err != nil || !entry.IsDir(): // what cannot be listed is covered whole
				return hide(file)
			default:
				return nil
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// cover puts something in a file's place that not even root can open, or in a folder's place an empty one.
func cover(file string) error {
	fd, err := openPlace(file)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	if fileType(fd) == unix.S_IFDIR {
		return unix.Mount("bashrisk", pathOf(fd), "tmpfs", unix.MS_RDONLY, "mode=000")
	}
	return bind(os.DevNull, file, unix.MOUNT_ATTR_RDONLY|unix.MOUNT_ATTR_NODEV)
}

func pathOf(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

func bind(source, target string, attributes uint64) error {
	fd, err := copyOf(source, attributes)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return attach(fd, target)
}

// copyOf returns a mount of a path and all below it, which is not attached anywhere.
func copyOf(file string, attributes uint64) (int, error) {
	place, err := openPlace(file)
	if err != nil {
		return 0, err
	}
	defer unix.Close(place)
	const whole = unix.AT_EMPTY_PATH | unix.AT_RECURSIVE
	fd, err := unix.OpenTree(place, "", whole|unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
	if err == nil && attributes != 0 {
		if err = unix.MountSetattr(fd, "", whole, &unix.MountAttr{Attr_set: attributes}); err != nil {
			unix.Close(fd)
		}
	}
	return fd, err
}

func attach(mount int, target string) error {
	place, err := openPlace(target)
	if err != nil {
		return err
	}
	defer unix.Close(place)
	return unix.MoveMount(mount, "", place, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
}
