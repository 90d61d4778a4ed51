package interp

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// The disk shows the machine before the source runs, so it is believed only of what the source has left alone.

// diskCost is the steps that one look at the disk is charged.
const diskCost = 50

func (in *interp) hasDisk() bool { return in.config.Disk != nil && in.host == "" }

// disturbWorld remembers where an effect may have outdated the disk.
func (in *interp) disturbWorld(e *effect.Effect) {
	if !in.hasDisk() {
		return
	}
	switch e.Kind {
	case effect.Opaque, effect.Run, effect.Install, effect.Uninstall:
		in.upheavals = append(in.upheavals, "/")
	case effect.Delete, effect.Move, effect.Discard, effect.Chmod, effect.Chown:
		in.upheavals = append(in.upheavals, locate.FixedPart(e.Target.Path))
	default:
	}
}

func (in *interp) isUntouched(file string) bool {
	in.spend(len(in.upheavals) / 4)
	return in.fileAt(file) == nil && !slices.ContainsFunc(in.upheavals, func(dir string) bool { return effect.Within(file, dir) })
}

func (in *interp) stat(file string) (fs.FileInfo, error) {
	in.spend(diskCost)
	return fs.Stat(in.config.Disk, locate.DiskName(file))
}

// isDirOnDisk reports whether a folder is there, and whether it can surely still be entered.
func (in *interp) isDirOnDisk(dir string) (was, sure bool) {
	if !in.hasDisk() {
		return false, false
	}
	info, err := in.stat(dir)
	if err != nil || !info.IsDir() {
		return false, false
	}
	return true, info.Mode().Perm()&0o100 != 0 && (info.Mode().Perm()&0o001 != 0 || in.config.Layout.Zone(dir).Local()) && in.isUntouched(dir)
}

// isAbsentOnDisk is only trusted in the workspace, where the command and the disk surely mean the same files.
func (in *interp) isAbsentOnDisk(file string) bool {
	if !in.hasDisk() || in.config.Layout.Workspace == "" || !effect.Within(file, in.config.Layout.Workspace) || in.fileAt(file) != nil {
		return false
	}
	if slices.ContainsFunc(in.log.effects, func(e effect.Effect) bool { return e.Kind == effect.Move || e.Kind == effect.Opaque }) {
		return false
	}
	in.spend(len(in.log.effects) / 4)
	if _, err := in.stat(in.config.Layout.Workspace); err != nil {
		return false
	}
	return locate.IsAbsent(in.config.Disk, file)
}

// reallyAt returns the other places that a path leads to on the disk: through links, and for a glob those matches that
// lie in a graver zone than the pattern does. through is set when a link at the end of the path is followed.
func (in *interp) reallyAt(p locate.Path, through bool) []locate.Path {
	if !in.hasDisk() {
		return nil
	}
	disk := locate.Disk{FS: in.config.Disk, Layout: in.config.Layout, Spend: func() { in.spend(diskCost) }}
	var places []locate.Path
	if actual, differs := disk.Follow(p, through); differs {
		places = append(places, actual)
		p = actual
	}
	const mostShown = 8
	zone := in.target(p, access{}).Zone
	for _, match := range disk.Matches(p, in.st.opts&dotglob != 0) {
		actual, _ := disk.Follow(match, through)
		for _, candidate := range slices.Compact([]locate.Path{match, actual}) {
			if found := in.target(candidate, access{}).Zone; found != zone && !found.Local() && len(places) < mostShown {
				places = append(places, candidate)
			}
		}
	}
	return places
}

// isWayIntoWorkspace reports whether a path outside the workspace only leads into it through a linked folder.
func (in *interp) isWayIntoWorkspace(written, actual locate.Path) bool {
	workspace := in.config.Layout.Workspace
	return workspace != "" && effect.Within(actual.Key(), workspace) && !effect.Within(written.Key(), workspace) &&
		path.Base(written.Key()) == path.Base(actual.Key()) && !strings.HasPrefix(path.Base(actual.Key()), ".")
}

// A Machine is what is known of the files before the source runs.
type Machine struct {
	// Disk is the machine's files, from /; nil if they are not to be looked at.
	Disk fs.FS
	// Tainted are the files in which earlier commands left a download or a secret.
	Tainted map[string]effect.Payload
}

type worldRun struct {
	hasLinks  bool
	upheavals []string
}

// startWorld starts a run as if the source had itself made the files that earlier commands left.
func (in *interp) startWorld() {
	in.journal.Tainted = maps.Clone(in.config.Tainted)
	for _, name := range slices.Sorted(maps.Keys(in.config.Tainted)) {
		content := &value.Unknown{Name: "$(cat " + value.Abbreviate(name) + ")", Payload: in.config.Tainted[name]}
		in.setFile(glob.Quote(name), &file{content: value.Value{content.MaySplit().Word().Via(effect.Saved, name, effect.Span{})}})
	}
}
