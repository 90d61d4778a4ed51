// Package inode tells what a Unix system keeps about a file beyond an [fs.FileInfo].
package inode

import (
	"io/fs"
	"time"
)

// An Inode is the rest of what stat says. The Sys method of another machine's files returns one.
type Inode struct {
	Device, Number, Links uint64
	User, Group           uint32
	Accessed, Changed     time.Time
}

// Of returns a file's inode, if its file system tells.
func Of(info fs.FileInfo) (Inode, bool) {
	if given, ok := info.Sys().(Inode); ok {
		return given, true
	}
	return native(info.Sys())
}
