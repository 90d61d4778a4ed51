package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

var archFileCalls = []fileCall{
	{number: unix.SYS_OPEN, path: 1, openFlags: 2},
	{number: unix.SYS_CREAT, action: Writes, path: 1},
	{number: unix.SYS_MKDIR, action: Creates, path: 1},
	{number: unix.SYS_MKNOD, action: Creates, path: 1},
	{number: unix.SYS_SYMLINK, action: Creates, path: 2},
	{number: unix.SYS_LINK, action: Creates, path: 2},
	{number: unix.SYS_UNLINK, action: Removes, path: 1},
	{number: unix.SYS_RMDIR, action: Removes, path: 1},
	{number: unix.SYS_RENAME, action: Removes, path: 1},
	{number: unix.SYS_RENAME, action: Replaces, path: 2},
	{number: unix.SYS_RENAMEAT, action: Removes, dir: 1, path: 2},
	{number: unix.SYS_RENAMEAT, action: Replaces, dir: 3, path: 4},
	{number: unix.SYS_CHMOD, action: Alters, path: 1},
	{number: unix.SYS_CHOWN, action: Alters, path: 1},
	{number: unix.SYS_LCHOWN, action: Alters, path: 1, onLink: true},
	{number: unix.SYS_UTIME, action: Alters, path: 1},
	{number: unix.SYS_UTIMES, action: Alters, path: 1},
	{number: unix.SYS_FUTIMESAT, action: Alters, dir: 1, path: 2},
}
