package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

var archFileCalls = []fileCall{
	{number: unix.SYS_RENAMEAT, op: opRename, action: Removes, dir: 1, path: 2},
	{number: unix.SYS_RENAMEAT, action: Replaces, dir: 3, path: 4},
}
