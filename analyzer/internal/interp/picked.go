package interp

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// An effect on what a program such as find picks has a pattern for its target, which says where the program looks.
// The disk says what it finds there. That may be nothing, a few files that are better judged each by itself, or files
// of a graver kind than their folder. Reading is left to the pattern, so that a search costs no walk of its own.

// realNames returns the files that stand in for the pattern of a name, if that is the better target. There may be none.
func (in *interp) realNames(kind effect.Kind, name value.Field, how access) (names []value.Field, known bool) {
	root := lastRoot(nil, name.Word)
	if kind == effect.Read || root == nil || in.config.CwdIsGuessed {
		return nil, false
	}
	listed := root.Get()
	if !listed.Whole || listed.Open || len(listed.Names) > maxUnrolled {
		return nil, false
	}
	for _, one := range in.instancesOf(name, true) {
		if _, known := one.Known(); !known {
			return nil, false
		}
		if kind == effect.Delete {
			one.Word = one.Via(effect.Swept, name.String(), name.Span)
		}
		if !one.Empty() {
			names = append(names, one)
		}
	}
	tellsAll := !slices.ContainsFunc(name.Parts, func(p value.Part) bool { return p.IsListed() && !p.Unknown.Listing.TellsAll() })
	switch {
	case len(names) == 0:
		return nil, tellsAll && in.hasLookedIn(name)
	case how.Recursive: // no single name would show that the trees add up to a wipe
		return nil, false
	default:
		return names, hidesFolder(name, names) || tellsAll && in.changesFewElsewhere(kind, name)
	}
}

// hasLookedIn reports whether an empty listing is evidence. It is none if the folder is missing, which the author expects to be there.
func (in *interp) hasLookedIn(name value.Field) bool {
	isMissing := func(p locate.Path) bool {
		folder := p.Place().Folder()
		return folder != "" && !in.look(locate.FixedPart(p.Key()), true).Is(world.Present)
	}
	return in.goesByDisk() && !slices.ContainsFunc(in.places(name, false), isMissing)
}

// goesByDisk reports whether what the disk lacks now will be missing when the command runs.
func (in *interp) goesByDisk() bool {
	if !in.hasDisk() || in.config.TrustAuthor || in.config.CwdIsGuessed || in.inGuest || in.isPolling() {
		return false
	}
	in.assume(diskStaysPut)
	return true
}

// hidesFolder reports whether only its listing tells where the files of a name are, as after sed.
func hidesFolder(name value.Field, names []value.Field) bool {
	first := name.Parts[0]
	if !first.IsListed() || first.Unknown.Stands != nil || first.Unknown.Listing.Form == value.Loose {
		return false
	}
	// A name that is taken for a relative one has its place already, unless the listing shows otherwise.
	return !locate.IsRelative(name.Word) || slices.ContainsFunc(names, func(one value.Field) bool {
		return !locate.IsRelative(one.Word) || strings.Contains(one.String(), "..")
	})
}

// changesFewElsewhere reports whether files outside the workspace are written or get a mode. There it matters whether each is new,
// and whether it is one file or a tree. A pattern that takes a whole landmark keeps its weight.
func (in *interp) changesFewElsewhere(kind effect.Kind, name value.Field) bool {
	if kind == effect.Delete || kind == effect.Move || kind == effect.Discard || !in.goesByDisk() {
		return false
	}
	return in.isElsewhere(name) && !in.takesLandmark(name)
}

func (in *interp) isElsewhere(name value.Field) bool {
	return !slices.ContainsFunc(in.places(name, false), func(p locate.Path) bool { return in.target(p, access{}).Zone.Local() })
}

func (in *interp) takesLandmark(name value.Field) bool {
	return slices.ContainsFunc(in.places(name, false), func(p locate.Path) bool {
		return in.target(p, access{Access: command.Access{Recursive: true}}).Covers != effect.NoLandmark
	})
}

func (p *process) Incoming(source, dest value.Field) []value.Field {
	in, whole := p.in, []value.Field{source}
	_, isKnown := dest.Known()
	if !isKnown || !source.HasGlob() && !holdsListing(source.Word) || !in.hasDisk() || !in.isElsewhere(dest) {
		return whole
	}
	listing := in.given(source)
	if listing == nil || !listing.TellsAll() || in.takesLandmark(source) || !in.goesByDisk() {
		return whole
	}
	listed := listing.Get()
	if !listed.Whole || listed.Open || len(listed.Names) > maxUnrolled || len(listed.Names) == 0 && !in.hasLookedIn(source) {
		return whole
	}
	if source.HasGlob() && len(listed.Names) == 1 && listed.Names[0].Text == source.String() {
		return whole // it matches nothing, and the author expects it to
	}
	files := make([]value.Field, len(listed.Names))
	for i, name := range listed.Names {
		files[i] = source.With(value.Text(name.Text))
		files[i].Hedged = name.Maybe
	}
	return files
}

// graverNames returns files that a name surely picks in the workspace, and that its pattern does not show to be secrets
// or git's own. One file stands for each entry of a .git folder.
func (in *interp) graverNames(kind effect.Kind, name value.Field, how access) (names []value.Field) {
	const mostShown = 16
	if !holdsListing(name.Word) || kind == effect.Read || kind == effect.Chmod || kind == effect.Chown || !in.hasDisk() {
		return nil
	}
	keepsFiles := kind == effect.Create || kind == effect.Append || how.Traits.Has(effect.Edits|effect.OnlyEmpty)
	isPlain := func(p locate.Path) bool {
		target := in.target(p, how)
		return target.Zone == effect.Workspace && (keepsFiles || target.Covers == effect.NoLandmark)
	}
	if !slices.ContainsFunc(in.places(name, false), isPlain) {
		return nil
	}
	shown := map[string]bool{}
	for _, one := range in.instancesOf(name, true) {
		text, known := one.Known()
		if !known || one.Hedged && !name.Hedged || !mayBeGrave(text) || len(names) == mostShown {
			continue
		}
		if entry, isGrave := in.graveEntry(kind, one, how); isGrave && !shown[entry] {
			shown[entry], names = true, append(names, one)
		}
	}
	return names
}

// mayBeGrave spares most of a long listing the work of being placed.
func mayBeGrave(file string) bool {
	return strings.Contains(file, ".git/") || effect.IsSecretName(file[strings.LastIndexByte(file, '/')+1:])
}

// graveEntry returns the secret that a name is, or the entry of a .git folder that it lies in.
func (in *interp) graveEntry(kind effect.Kind, name value.Field, how access) (entry string, isGrave bool) {
	for _, p := range in.places(name, false) {
		file, _ := p.Exact()
		// Taking an empty folder away loses nothing, and a program that works on files fails on a folder.
		if kind != effect.Create && in.look(p.Key(), false).Is(world.Folder) {
			if _, isEmpty := in.st.world.IsEmpty(p.Key()); isEmpty || kind != effect.Move && !how.Recursive {
				continue
			}
		}
		switch in.config.Layout.Zone(file) {
		case effect.Secret:
			return file, true
		case effect.Git:
			repository, inner, _ := strings.Cut(file, "/.git/")
			first, _, _ := strings.Cut(inner, "/")
			return repository + "/.git/" + first, true
		default:
		}
	}
	return "", false
}

// readsNothing reports whether a file to read is surely not there. Outside the workspace, or for a secret, the attempt still counts.
func (in *interp) readsNothing(place locate.Path, e *effect.Effect) bool {
	_, isExact := place.Exact()
	return e.Kind == effect.Read && isExact && e.Target.Zone.Local() && e.Traits == 0 && in.hasDisk() &&
		in.look(place.Key(), true).Is(world.Absent) && in.goesByDisk()
}
