//go:build !linux && !darwin

package inode

func native(any) (Inode, bool) { return Inode{}, false }
