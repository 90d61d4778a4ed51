package confine

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These calls are made through x/sys, since go-landlock links C code and restricts every thread.
// Listing a folder is not restricted: tools look through the folders above a project.
const (
	readRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE
	// fileRights are all that a rule for something other than a folder can have.
	fileRights = readRights | unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE | unix.LANDLOCK_ACCESS_FS_IOCTL_DEV

	writeRights = fileRights | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_SYM
	neverGranted = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
)

// landlockVersion returns 0 if Landlock is not built in or not turned on.
func landlockVersion() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

type ruleset struct {
	fd      int
	handled uint64
}

// enterLandlock restricts the calling thread, and whatever it starts.
func enterLandlock(grants Grants, version int) error {
	rules, err := newRuleset(version)
	if err != nil {
		return err
	}
	defer unix.Close(rules.fd)
	for _, grant := range grants {
		if grant.Access == Hidden {
			continue
		}
		closed := slices.DeleteFunc(grants.Below(grant.Path), func(inner Grant) bool { return inner.Access != Hidden })
		err := spread(grant.Path, closed, func(file string) error { return rules.addPath(file, grant.Access) })
		if err != nil && !errors.Is(err, errUnlisted) { // what is not listed stays closed
			return err
		}
	}
	rules.addInherited()
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(rules.fd), 0, 0); errno != 0 {
		return os.NewSyscallError("landlock_restrict_self", errno)
	}
	return nil
}

func newRuleset(version int) (ruleset, error) {
	attributes := unix.LandlockRulesetAttr{Handled_access_fs: writeRights | neverGranted}
	if version < landlockTruncate {
		attributes.Handled_access_fs &^= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if version < landlockIoctl {
		attributes.Handled_access_fs &^= unix.LANDLOCK_ACCESS_FS_IOCTL_DEV
	}
	if version >= landlockScopes {
		attributes.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	if errno != 0 {
		return ruleset{}, os.NewSyscallError("landlock_create_ruleset", errno)
	}
	return ruleset{int(fd), attributes.Handled_access_fs}, nil
}

func (r ruleset) addPath(file string, access Access) error {
	fd, err := openPlace(file)
	if isOutOfReach(err) {
		return nil
	}
	if err == nil {
		defer unix.Close(fd)
		rights := uint64(readRights)
		if access == Write {
			rights = writeRights
		}
		if fileType(fd) != unix.S_IFDIR {
			rights &= fileRights
		}
		err = r.add(fd, rights)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// addInherited lets the command open again, as /dev/stdout or /dev/fd/N, what it has been handed open.
func (r ruleset) addInherited() {
	entries, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
		if err != nil || !isInherited(fd) || fileType(fd) == unix.S_IFDIR || flags&unix.O_PATH != 0 {
			continue
		}
		rights := uint64(fileRights)
		switch flags & unix.O_ACCMODE {
		case unix.O_RDONLY:
			rights = readRights
		case unix.O_WRONLY:
			rights &^= readRights
		}
		_ = r.add(fd, rights) // a pipe or a socket takes no rule, and needs none
	}
}

func (r ruleset) add(fd int, rights uint64) error {
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights & r.handled, Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(
		unix.SYS_LANDLOCK_ADD_RULE, uintptr(r.fd), unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 {
		return os.NewSyscallError("landlock_add_rule", errno)
	}
	return nil
}

// openPlace refuses a link anywhere in a path. A plan has none, so one would have been slipped in since.
func openPlace(file string) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, file, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
}

// fileType returns one of the S_IF constants; 0 for a file that is not open.
func fileType(fd int) uint32 {
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil {
		return 0
	}
	return stat.Mode & unix.S_IFMT
}
