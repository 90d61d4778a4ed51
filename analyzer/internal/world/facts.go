package world

import (
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/internal/base/inode"
)

// Facts are what stat would say of a file that is as the disk has it.
type Facts struct {
	fs.FileInfo
	// Inode is nil if the disk does not tell.
	Inode *inode.Inode
	// Dated is unset if the source may have set the file's times, and Linked if it may have changed its count of links.
	Dated, Linked bool
}

// maxDescribed bounds the files that one run asks the disk about, beyond their kinds.
const maxDescribed = 50_000

// Facts describes a file; ok is false if the source or unseen code may have changed it. through is set when a link is followed.
func (w *World) Facts(file string, through bool) (facts Facts, ok bool) {
	s, ok := w.untouched(file, through)
	if !ok {
		return Facts{}, false
	}
	if facts.FileInfo = w.base.describe(s.path); facts.FileInfo == nil {
		return Facts{}, false
	}
	facts.Dated, facts.Linked = !w.retimed, w.local == nil
	if node, known := inode.Of(facts.FileInfo); known {
		// A file with a second name may have been changed under that.
		if facts.Inode = &node; node.Links > 1 && !facts.IsDir() && w.local != nil {
			return Facts{}, false
		}
	}
	facts.Dated = facts.Dated && (s.node == nil || s.node.children == nil)
	return facts, true
}

// untouched returns the spot of a path that has just what the disk has there, if it has anything.
func (w *World) untouched(file string, through bool) (spot, bool) {
	if w.base == nil || !path.IsAbs(file) {
		return spot{}, false
	}
	spots, doubtful := w.resolve(file, through)
	if len(spots) != 1 || doubtful || !shows(spots[0].path) || w.hasLookalikeAbove(spots[0].path) {
		return spot{}, false
	}
	s := spots[0]
	for _, t := range s.things {
		if t != (thing{origin: origin{onDisk, s.path}}) && t != (thing{kind: Absent}) {
			return s, false
		}
	}
	return s, w.kinds(s.things) != Absent
}

func (b *Base) describe(file string) fs.FileInfo {
	info, seen := b.infos[file]
	if !seen && len(b.infos) < maxDescribed {
		stat := fs.Lstat
		if b.isOwnWay(file) {
			stat = fs.Stat // it counts as a folder
		}
		var err error
		if info, err = stat(b.Disk, diskName(file)); err != nil {
			info = nil
		}
		remember(&b.infos, file, info)
	}
	return info
}

// LinkText returns what a link of the disk says, if the source has left it alone.
func (w *World) LinkText(file string) (string, bool) {
	s, ok := w.untouched(file, false)
	if !ok {
		return "", false
	}
	target := glob.Unquote(w.base.linkTarget(s.path))
	return target, target != ""
}

// PlainText returns all that a regular file holds, if that is within a limit, is no secret, and the source has left it alone.
func (w *World) PlainText(file string, limit int64) (string, bool) {
	facts, ok := w.Facts(file, true)
	if !ok || !facts.Mode().IsRegular() || facts.Size() > limit {
		return "", false
	}
	actual := w.Actual(file, true)
	if layout := w.base.Layout; layout.Zone(glob.Unquote(file)) == effect.Secret || layout.Zone(glob.Unquote(actual)) == effect.Secret {
		return "", false
	}
	text, err := w.base.read(actual, limit+1)
	return text, err == nil && int64(len(text)) <= limit
}

// Now returns the time on the machine; zero if it is not known.
func (w *World) Now() time.Time { return w.base.Now }

// IsLinux reports whether the disk is known to be that of a Linux system, whose tools are not BSD's.
func (w *World) IsLinux() bool { return w.base.kind("/usr/lib/os-release") == File }

// IDs returns the numbers that a file such as /etc/passwd gives to names. Others may come from elsewhere.
func (w *World) IDs(file string) map[string]uint32 {
	const longest = 1 << 20
	if _, ok := w.untouched(file, true); !ok {
		return nil
	}
	text, _ := w.base.read(file, longest) // a name that is not read stays unknown
	ids := map[string]uint32{}
	for line := range strings.Lines(text) {
		if fields := strings.Split(line, ":"); len(fields) > 3 {
			_, seen := ids[fields[0]]
			if id, err := strconv.ParseUint(fields[2], 10, 32); err == nil && !seen {
				ids[fields[0]] = uint32(id)
			}
		}
	}
	return ids
}

// withTimesSet returns the world after a program such as touch.
func (w *World) withTimesSet() *World {
	if w.retimed {
		return w
	}
	changed := *w
	changed.retimed = true
	return &changed
}
