package exec

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Noise is what a program does for itself: loading its code and settings, and the steps by which it makes a file.

func (o *observer) dropOwnReads() {
	for _, e := range o.events {
		e.dropped = e.Kind == effect.Read && (o.folders[e.Target.Path] || isOwnRead(e, o.layout))
	}
}

// dropOwnState leaves out what a program newly makes where programs keep their state: a bare folder, or files under its own name.
func (o *observer) dropOwnState() {
	var own []string
	for _, e := range o.events {
		file, name := e.Target.Path, e.by.name
		if file == "" || e.Kind == effect.Read || e.by.isShell() || name == "" || !o.isNew(file) || e.by.mentions(file) {
			continue
		}
		inHidden := strings.HasPrefix(file, o.layout.Home+"/.")
		isNamed := strings.Contains(file, "/"+name) || strings.Contains(file, "/."+name)
		isSettings := e.isFolder && withinAny(file, o.layout.Home+"/.config", o.layout.Home+"/.cache", o.layout.Home+"/.local")
		if e.dropped = (isSettings || isNamed && (inHidden || withinAny(file, "/run", "/tmp"))) && !isGit(e.by); e.dropped {
			own = append(own, file)
		}
	}
	for _, file := range own {
		delete(o.Evidence.Changes, file)
	}
}

// libraryData matches what the terminal's libraries load, in whichever program uses them.
var libraryData = regexp.MustCompile(`/terminfo/|/\.?inputrc$`)

// The tracer follows no read, so the programs that open a file only to ask where it is have to be named.
var readNoContent = []string{"df", "find"}

// isOwnRead reports whether a program reads installed software or settings that nobody has pointed it at.
func isOwnRead(e *event, layout effect.Layout) bool {
	file := e.Target.Path
	installed := withinAny(file, "/usr", "/etc", "/var/cache", "/var/lib/dpkg", "/var/spool/cron")
	family, _, _ := strings.Cut(e.by.name, "-")
	switch {
	case effect.Within(file, "/usr/local/share/sandbox"), file == e.by.file, libraryData.MatchString(file) && !e.by.isPointedAt(file, 0):
		return true
	case slices.Contains(readNoContent, e.by.name) && !e.by.has("-files0-from"):
		return true
	case e.by.readsStartupFiles() && (installed || strings.HasPrefix(path.Base(file), ".")) && layout.Zone(file) != effect.Secret:
		return true
	case installed && e.by.name == "sudo" && !e.by.has("-e", "--edit"): // its arguments are for the program that it starts
		return true
	case installed && e.closeOnExec:
		// The C library opens its files close-on-exec, also for a program that is pointed at all of /etc.
		return file == "/etc/ld.so.cache" || !e.by.isPointedAt(file, 2)
	case installed, family != "" && strings.Contains(file, "/."+family), file == layout.Home+"/.netrc":
		return !e.by.isShell() && !e.by.isPointedAt(file, 0)
	default:
		return false
	}
}

// A piece is a file that a program has made, with all that it has done to it.
type piece struct {
	events []*event
	// moved is the event that took the content from where it was before.
	moved *event
	// replaces is set if a file of that name was there before.
	replaces bool
}

// fileHistory is what one program has done to files so far.
type fileHistory struct {
	made                    map[string]*piece
	read, deleted, setAside map[string]*event
	// copying are the two ends of a rename that it carries out by copying.
	copying []string
	// moved is set once it has packed a file away.
	moved bool
}

// dropScratch leaves what each program's steps come to. A file that it makes and removes again was never there,
// the mode that it gives a new file is part of making it, and one that it removes and makes anew is overwritten.
func (o *observer) dropScratch() {
	programs := map[*program]*fileHistory{}
	// In a folder that the command has made, the first write to a name makes the file.
	fresh, touched := map[string]bool{}, map[string]bool{}
	for _, e := range o.events {
		file := e.Target.Path
		if e.Kind == effect.Write && e.makes && fresh[path.Dir(file)] && !touched[file] {
			e.Kind = effect.Create
		}
		fresh[file], touched[file] = fresh[file] || (e.Kind == effect.Create && e.isFolder), true
		if programs[e.by] == nil {
			programs[e.by] = &fileHistory{
				made: map[string]*piece{}, read: map[string]*event{}, deleted: map[string]*event{}, setAside: map[string]*event{},
			}
		}
		if e.Target.Path != "" {
			programs[e.by].follow(e)
		}
	}
}

func (h *fileHistory) follow(e *event) {
	file := e.Target.Path
	own := h.made[file]
	switch {
	case slices.ContainsFunc(h.copying, func(end string) bool { return effect.Within(file, end) }) && e.Kind != effect.Move && e.source == nil:
		e.dropped = true
	case e.makes:
		h.make(e)
	case e.Kind == effect.Move: // the new name comes next
		h.setAside[file] = e
	case own != nil && e.Kind == effect.Delete:
		if e.dropped = !own.replaces; own.moved != nil {
			own.moved.Kind, own.moved.Target.Recursive, own.moved.dropped = effect.Delete, false, false
		}
		h.unmake(file)
	case own != nil && !e.by.isShell():
		own.events = append(own.events, e)
		e.dropped = !e.Traits.Has(effect.Setuid)
	case e.Kind == effect.Read:
		h.read[file] = e
	case e.Kind == effect.Delete && e.isFolder && h.moved:
		e.Kind = effect.Move
	case e.Kind == effect.Delete:
		if h.deleted[file] = e; h.read[file] != nil && len(h.made) > 0 && !isGit(e.by) {
			e.Kind, h.moved = effect.Move, true // its content lives on in another file, as with gzip
		}
	}
}

func (h *fileHistory) make(e *event) {
	file, made := e.Target.Path, &piece{events: []*event{e}, moved: e.source}
	if e.source != nil {
		if scratch := h.unmake(e.source.Target.Path); scratch != nil {
			e.source.dropped, made.moved = true, scratch.moved
		} else {
			e.supplants = true
		}
		// mv tries to rename each entry of a folder that it is copying.
		if e.copies && (h.copying == nil || !effect.Within(e.source.Target.Path, h.copying[0])) {
			h.copying = []string{e.source.Target.Path, file}
		}
	}
	if deleted := h.deleted[file]; deleted != nil {
		deleted.dropped, e.Kind, e.supplants = true, effect.Write, true
		delete(h.deleted, file)
		made.moved = deleted // if it goes again, it is gone
	}
	if aside := h.setAside[file]; aside != nil && h.read[file] != nil { // an editor keeps the old file as its backup
		aside.dropped, e.Kind = true, effect.Write
	}
	if h.read[file] != nil && e.Kind == effect.Write {
		e.Traits, made.replaces = e.Traits|effect.Edits, true
	}
	if earlier := h.made[file]; earlier != nil {
		earlier.events = append(earlier.events, e)
		return
	}
	h.made[file] = made
}

func (h *fileHistory) unmake(file string) *piece {
	made := h.made[file]
	if made != nil {
		for _, e := range made.events {
			e.dropped = true
		}
		delete(h.made, file)
	}
	return made
}

func withinAny(file string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return effect.Within(file, folder) })
}
