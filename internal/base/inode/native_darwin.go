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
		Device: uint64(stat.Dev), Number: stat.Ino, Links: uint64(stat.Nlink),
		User: stat.Uid, Group: stat.Gid, Accessed: time.Unix(stat.Atimespec.Unix()), Changed: time.Unix(stat.Ctimespec.Unix()),
	}, true
}
