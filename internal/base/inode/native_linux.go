package inode

import (
	"syscall"
	"time"
)

func native(sys any) (Inode, bool) {
	stat, ok := sys.(*syscall.Stat_t)
	if !ok {
		return Inode{}, false
	}
	return Inode{
		Device: uint64(stat.Dev), Number: stat.Ino, Links: uint64(stat.Nlink), //nolint:unconvert // the widths differ by processor
		User: stat.Uid, Group: stat.Gid, Accessed: time.Unix(stat.Atim.Unix()), Changed: time.Unix(stat.Ctim.Unix()),
	}, true
}
