package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

var archFileCalls = []fileCall{
	{number: unix.SYS_OPEN, op: opOpen, path: 1, openFlags: 2},
	{number: unix.SYS_CREAT, op: opCreat, action: Writes, path: 1},
	{number: unix.SYS_MKDIR, op: opMkdir, action: Creates, path: 1},
	{number: unix.SYS_MKNOD, action: Creates, path: 1},
	{number: unix.SYS_SYMLINK, op: opSymlink, action: Creates, path: 2},
	{number: unix.SYS_LINK, action: Creates, path: 2},
	{number: unix.SYS_UNLINK, op: opUnlink, action: Removes, path: 1},
	{number: unix.SYS_RMDIR, op: opRmdir, action: Removes, path: 1},
	{number: unix.SYS_RENAME, op: opRename, action: Removes, path: 1},
	{number: unix.SYS_RENAME, action: Replaces, path: 2},
	{number: unix.SYS_RENAMEAT, op: opRename, action: Removes, dir: 1, path: 2},
	{number: unix.SYS_RENAMEAT, action: Replaces, dir: 3, path: 4},
	{number: unix.SYS_CHMOD, op: opChmod, action: Alters, path: 1},
	{number: unix.SYS_CHOWN, op: opChown, action: Alters, path: 1},
	{number: unix.SYS_LCHOWN, op: opChown, action: Alters, path: 1, onLink: true},
	{number: unix.SYS_UTIME, action: Alters, path: 1},
	{number: unix.SYS_UTIMES, action: Alters, path: 1},
	{number: unix.SYS_FUTIMESAT, action: Alters, dir: 1, path: 2},
}
