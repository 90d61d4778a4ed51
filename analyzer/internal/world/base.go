package world

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"syscall"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// A Git runs git in a folder, and returns what it prints.
type Git interface {
	Output(dir string, args ...string) (string, error)
}

// A Base is the machine before the source runs. It remembers each answer, so
// that one run sees one machine, and is not safe for concurrent use.
type Base struct {
	Disk fs.FS
	// Now is zero if the time is not known.
	Now time.Time
	// Git is nil if standings are not to be worked out.
	Git    Git
	Layout effect.Layout
	// Made are the paths that the conversation has made.
	Made map[string]bool

	kinds    map[string]Kind
	infos    map[string]fs.FileInfo
	listings map[string]listing
	statuses map[string]*status
	answers  map[string]answer
	outputs  map[string]bool
	listed   int
	// edits are all that have been started, which tell what git will be asked about.
	edits []*Edit
}

type listing struct {
	names []string
	err   error
}

// maxListed bounds the entries that one run reads from folders.
const maxListed = 300_000

var (
	errTooMany       = errors.New("there are too many files to look at")
	errUnknown error = untold("the files are known only at run time")
)

// untold is the error for what no look could tell, as opposed to a look that failed or was cut short.
type untold string

func (u untold) Error() string { return string(u) }

func (untold) Is(target error) bool { return target == errors.ErrUnsupported }

// diskName returns a path as an fs.FS takes it.
func diskName(file string) string { return cmp.Or(glob.Unquote(file)[1:], ".") }

// shows reports whether the disk, as this process sees it, is what the command would see at a path.
func shows(file string) bool {
	return locate.IsLiteral(file) && !effect.Within(file, "/proc") && !effect.Within(file, "/sys") && !effect.Within(file, "/dev")
}

// kind returns what lies at a path, without following a link at its end.
func (b *Base) kind(file string) Kind {
	kind, seen := b.kinds[file]
	if seen {
		return kind
	}
	kind = Anything
	if shows(file) {
		switch info, err := fs.Lstat(b.Disk, diskName(file)); {
		case err == nil:
			kind = kindOfMode(info.Mode())
		case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
			kind = Absent
		}
	}
	remember(&b.kinds, file, kind)
	return kind
}

// IsFolder reports whether a path leads to one.
func (b *Base) IsFolder(dir string) bool {
	return b.kind(dir) == Folder || b.kind(dir) == Link && b.kind(b.actual(dir)) == Folder
}

func remember[K comparable, T any](cache *map[K]T, key K, value T) {
	if *cache == nil {
		*cache = map[K]T{}
	}
	(*cache)[key] = value
}

func kindOfMode(mode fs.FileMode) Kind {
	switch {
	case mode.IsDir():
		return Folder
	case mode.IsRegular():
		return File
	case mode&fs.ModeSymlink != 0:
		return Link
	default:
		return Special
	}
}

func (b *Base) stat(file string) (fs.FileInfo, error) { return fs.Stat(b.Disk, diskName(file)) }

// linkTarget returns where a link points; "" if that cannot be read.
func (b *Base) linkTarget(file string) string {
	target, _ := fs.ReadLink(b.Disk, diskName(file))
	return glob.Quote(target)
}

// list returns the names in a folder, in order.
func (b *Base) list(dir string) ([]string, error) {
	if known, seen := b.listings[dir]; seen {
		return known.names, known.err
	}
	if !shows(dir) {
		return nil, errUnknown
	}
	if b.listed > maxListed {
		return nil, errTooMany
	}
	entries, err := fs.ReadDir(b.Disk, diskName(dir))
	b.listed += len(entries)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = glob.Quote(entry.Name())
		remember(&b.kinds, below(dir, names[i]), kindOfMode(entry.Type()))
	}
	remember(&b.listings, dir, listing{names, err})
	return names, err
}

func below(dir, name string) string {
	if dir == "/" {
		return dir + name
	}
	return dir + "/" + name
}

// isOwnWay reports whether a path is the workspace, the home or the temporary folder, or lies above one.
// Those keep the names by which zones know them, although they may be reached through links.
func (b *Base) isOwnWay(file string) bool {
	file = glob.Unquote(file)
	for folder := range b.Layout.Folders {
		if effect.Within(folder, file) {
			return true
		}
	}
	return effect.Within(b.Layout.Home, file) || file == "/tmp" || effect.Within("/var/tmp", file)
}

// underOwnName returns a path that a link has led to, as zones know it.
func (b *Base) underOwnName(file string) string {
	for _, own := range [...]string{b.Layout.Workspace, b.Layout.Home, "/tmp"} {
		if own = glob.Quote(own); own == "" {
			continue
		}
		if actual := b.actual(own); effect.Within(file, actual) {
			return path.Join(own, file[len(actual):])
		}
	}
	return file
}

// maxLinks is where the kernel gives up on a chain of links.
const maxLinks = 40

// actual returns a path without any link in it.
func (b *Base) actual(rest string) string {
	dir := "/"
	for links := 0; rest != "" && links < maxLinks; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := path.Join(dir, name)
		if b.kind(next) != Link {
			dir = next
			continue
		}
		target := b.linkTarget(next)
		if links, rest = links+1, target+"/"+rest; path.IsAbs(target) {
			dir = "/"
		}
	}
	return dir
}

func (b *Base) read(file string, limit int64) (string, error) {
	opened, err := b.Disk.Open(diskName(file))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	_, err = io.Copy(&text, io.LimitReader(opened, limit))
	return text.String(), errors.Join(err, opened.Close())
}
