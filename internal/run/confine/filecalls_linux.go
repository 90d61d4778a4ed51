package confine

import "golang.org/x/sys/unix"

// A fileCall says where a system call names a file. A call that names two has an entry for each.
type fileCall struct {
	number uint32
	action Action
	op     operation
	// dir is the folder that a relative path starts in, or without a path the file itself.
	dir, path arg
	// openFlags can turn reading into writing, and atFlags can say that a link is not followed.
	openFlags, atFlags arg
	// onLink is set for a call that alters a link, and not what it leads to.
	onLink bool
}

// fileCalls returns those of every architecture, and this one's own.
func fileCalls() []fileCall {
	return append([]fileCall{
		{number: unix.SYS_OPENAT, op: opOpen, dir: 1, path: 2, openFlags: 3},
		{number: unix.SYS_EXECVE, path: 1},
		{number: unix.SYS_MKDIRAT, op: opMkdir, action: Creates, dir: 1, path: 2},
		{number: unix.SYS_MKNODAT, action: Creates, dir: 1, path: 2},
		{number: unix.SYS_SYMLINKAT, op: opSymlink, action: Creates, dir: 2, path: 3},
		{number: unix.SYS_LINKAT, action: Creates, dir: 3, path: 4},
		{number: unix.SYS_UNLINKAT, op: opUnlink, action: Removes, dir: 1, path: 2, atFlags: 3},
		{number: unix.SYS_RENAMEAT2, op: opRename, action: Removes, dir: 1, path: 2, atFlags: 5},
		{number: unix.SYS_RENAMEAT2, action: Replaces, dir: 3, path: 4},
		{number: unix.SYS_TRUNCATE, action: Alters, path: 1},
		{number: unix.SYS_FCHMOD, op: opChmod, action: Alters, dir: 1},
		{number: unix.SYS_FCHMODAT, op: opChmod, action: Alters, dir: 1, path: 2},
		{number: unix.SYS_FCHMODAT2, op: opChmod, action: Alters, dir: 1, path: 2, atFlags: 4},
		{number: unix.SYS_FCHOWN, op: opChown, action: Alters, dir: 1},
		{number: unix.SYS_FCHOWNAT, op: opChown, action: Alters, dir: 1, path: 2, atFlags: 5},
		{number: unix.SYS_UTIMENSAT, op: opTimes, action: Alters, dir: 1, path: 2, atFlags: 4},
		{number: unix.SYS_SETXATTR, op: opAttribute, action: Alters, path: 1},
		{number: unix.SYS_LSETXATTR, op: opAttribute, action: Alters, path: 1, onLink: true},
		{number: unix.SYS_FSETXATTR, op: opAttribute, action: Alters, dir: 1},
		{number: unix.SYS_SETXATTRAT, op: opAttribute, action: Alters, dir: 1, path: 2, atFlags: 3},
		{number: unix.SYS_REMOVEXATTR, op: opAttribute, action: Alters, path: 1},
		{number: unix.SYS_LREMOVEXATTR, op: opAttribute, action: Alters, path: 1, onLink: true},
		{number: unix.SYS_FREMOVEXATTR, op: opAttribute, action: Alters, dir: 1},
		{number: unix.SYS_REMOVEXATTRAT, op: opAttribute, action: Alters, dir: 1, path: 2, atFlags: 3},
	}, archFileCalls...)
}
