package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// look returns what the world has at a path. It knows nothing on another
// machine, or if the disk is not the one that holds the working directory.
func (in *interp) look(key string, through bool) world.Entry {
	if !in.hasDisk() || !locate.IsOneName(key) || !in.keeper.base.IsFolder(glob.Quote(in.config.Cwd)) {
		return world.Entry{Kinds: world.Anything}
	}
	return in.st.world.Look(key, through)
}

// mayEnter reports whether the modes of a folder let the user in.
func (in *interp) mayEnter(key string) bool {
	_, info, err := in.st.world.Stat(key)
	if err != nil {
		return true // the source has made it
	}
	return info.Mode().Perm()&0o100 != 0 && (info.Mode().Perm()&0o001 != 0 || in.config.Layout.Zone(key).Local())
}

// testOnDisk answers a test such as -d for every path that a word may name.
func (in *interp) testOnDisk(operator string, name value.Field) truth {
	if !in.hasDisk() || name.HasGlob() || in.config.CwdIsGuessed && locate.IsRelative(name.Word) || in.isPolling() {
		return maybe
	}
	var answers []truth
	for _, anchored := range in.anchor(name) {
		p := in.paths.Resolve(anchored.Word, 0)
		answers = append(answers, in.testPath(operator, p, strings.Contains("/"+name.String()+"/", "/../")))
	}
	if answers = slices.Compact(answers); len(answers) != 1 {
		return maybe
	}
	if answers[0] != maybe {
		in.assume(diskStaysPut)
	}
	return answers[0]
}

// isPolling reports whether a loop around the command may be waiting for another process to change a file.
func (in *interp) isPolling() bool {
	for l := in.loop; l != nil; l = l.outer {
		if l.polls {
			return true
		}
	}
	return false
}

// testPath leaves a path with .. in it open if it is there, since the folders on the way may not be.
func (in *interp) testPath(operator string, p locate.Path, goesUp bool) truth {
	through, wanted, decides := true, world.Present, true
	switch operator {
	case "-e", "-a":
	case "-d":
		wanted = world.Folder
	case "-f":
		wanted = world.File
	case "-L", "-h":
		through, wanted = p.EndsInSlash(), world.Link
	default:
		decides = false
	}
	if p.EndsInSlash() {
		wanted &= world.Folder
	}
	switch entry := in.look(p.Key(), through); {
	case entry.Is(world.Anything &^ wanted):
		return no
	case entry.Is(wanted) && decides && !goesUp:
		return yes
	default:
		return maybe
	}
}

// reallyAt returns the other places that a path leads to on the disk: through links, and for a glob those matches that
// lie in a graver zone than the pattern does. through is set when a link at the end of the path is followed.
// Only links in the user's own places count: those of the system, such as /bin or /dev/stdout, keep their usual meaning.
func (in *interp) reallyAt(p locate.Path, through bool) []locate.Path {
	if !in.hasDisk() {
		return nil
	}
	var places []locate.Path
	if actual := in.behindLinks(p, through); actual.Key() != p.Key() {
		places, p = append(places, actual), actual
	}
	if key := p.Key(); !p.IsGlob() || locate.HasUnknown(key) || locate.IsDeep(key) || locate.FixedPart(key) == "/" {
		return places
	}
	const mostOfOneZone = 8
	shown := map[effect.Zone]int{}
	zone := in.target(p, access{}).Zone
	// What cannot be listed, the shell cannot match either.
	keys, _, _ := in.st.world.Glob(in.asMatched(p.Key(), p.EndsInSlash()))
	for _, key := range keys {
		match := p.At(key)
		for _, candidate := range slices.Compact([]locate.Path{match, in.behindLinks(match, through)}) {
			if found := in.config.Layout.Zone(glob.Unquote(candidate.Key())); found != zone && !found.Local() && shown[found] < mostOfOneZone {
				shown[found]++
				places = append(places, candidate)
			}
		}
	}
	return places
}

func (in *interp) behindLinks(p locate.Path, through bool) locate.Path {
	fixed := locate.FixedPart(p.Key())
	layout, plain := in.config.Layout, glob.Unquote(fixed)
	isOwn := layout.FolderOf(plain) != "" || effect.Within(plain, layout.Home) ||
		effect.Within(plain, "/tmp") || effect.Within(plain, "/var/tmp")
	if !isOwn {
		return p
	}
	rest := p.Key()[len(fixed):]
	if actual := in.st.world.Actual(fixed, through || rest != "" || p.EndsInSlash()); actual != fixed {
		return p.At(path.Clean(actual + "/" + rest))
	}
	return p
}

// isWayIntoWorkspace reports whether a path outside the workspace only leads into it through a linked folder.
func (in *interp) isWayIntoWorkspace(written, actual locate.Path) bool {
	layout := in.config.Layout
	return layout.FolderOf(glob.Unquote(actual.Key())) != "" && layout.FolderOf(glob.Unquote(written.Key())) == "" &&
		path.Base(written.Key()) == path.Base(actual.Key()) && !strings.HasPrefix(path.Base(actual.Key()), ".")
}
