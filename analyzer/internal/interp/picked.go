package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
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
	if !root.Get().IsAtMost(maxUnrolled) {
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
		return nil, (how.Picked && tellsAll || in.runsForNothing()) && in.hasLookedIn(name)
	case (how.Recursive || kind == effect.Chmod || kind == effect.Chown) && slices.ContainsFunc(names, in.mayBeTree):
		// No single name would show what the trees add up to.
		return nil, false
	default:
		return names, hidesFolder(name, names) || tellsAll && in.changesFewElsewhere(kind, name)
	}
}

func (in *interp) mayBeTree(name value.Field) bool {
	return slices.ContainsFunc(in.places(name, false), func(p locate.Path) bool {
		return !in.look(p.Key(), true).Is(world.File | world.Absent)
	})
}

// runsForNothing reports whether the code at hand is run for each name of an empty listing. Anywhere else an empty listing is
// a danger of its own: a program without operands may take everything, and the text around an empty name is a folder.
func (in *interp) runsForNothing() bool {
	if in.runsFor == nil || !in.runsFor.TellsAll() {
		return false
	}
	return in.runsFor.Get().IsAtMost(0)
}

// hasLookedIn reports whether an empty listing is evidence. It is none if the folder is missing, which the author expects
// to be there, and it is not enough where a home or the like would be lost as a whole.
func (in *interp) hasLookedIn(name value.Field) bool {
	isMissing := func(p locate.Path) bool {
		folder := p.Place().Folder()
		return folder != "" && !in.look(locate.FixedPart(p.Key()), true).Is(world.Present)
	}
	return !slices.ContainsFunc(in.places(name, false), isMissing) && !in.takesLandmark(name) && in.goesByDisk()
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
	if !listed.IsAtMost(maxUnrolled) {
		return whole
	}
	if len(listed.Names) == 0 && (!in.runsForNothing() || !in.hasLookedIn(source)) {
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

// graverNames returns files that a name surely picks, and that are graver than its pattern shows: one for each other zone, and
// one for git's history and for what git runs.
func (in *interp) graverNames(kind effect.Kind, name value.Field, how access) (names []value.Field) {
	if !holdsListing(name.Word) || kind == effect.Read || kind == effect.Chmod || kind == effect.Chown || !in.hasDisk() {
		return nil
	}
	isPlain := func(p locate.Path) bool {
		target := in.target(p, how)
		isWipe := target.Covers != effect.NoLandmark && (kind == effect.Delete || kind == effect.Move)
		return (target.Zone == effect.Workspace || target.Zone == effect.Unknown) && !isWipe
	}
	if !slices.ContainsFunc(in.places(name, false), isPlain) || in.listsNothingGrave(name) {
		return nil
	}
	shown := map[gravity]bool{{}: true}
	for _, one := range in.instancesOf(byListingAlone(name), true) {
		text, known := one.Known()
		if !known || one.Hedged || !mayBeGrave(text) {
			continue
		}
		if g := in.gravityOf(kind, one, how); !shown[g] {
			one.Hedged = name.Hedged
			shown[g], names = true, append(names, one)
		}
	}
	return names
}

// listsNothingGrave spares a long listing from being expanded, where a name is each of its texts just as they are.
func (in *interp) listsNothingGrave(name value.Field) bool {
	sole := name.Sole()
	if sole == nil || sole.Flags&(value.Splittable|value.Globbable|value.Fragment) != 0 || slices.ContainsFunc(in.st.cwd, holdsListing) {
		return false
	}
	return !slices.ContainsFunc(sole.Unknown.Listing.Get().Names, func(one value.ListedName) bool { return mayBeGrave(one.Text) })
}

// byListingAlone returns a name whose instances are in doubt only where its listing says so.
func byListingAlone(name value.Field) value.Field {
	name.Hedged, name.Parts = false, slices.Clone(name.Parts)
	for i, part := range name.Parts {
		if part.IsListed() && part.Unknown.Listing.Form != value.Loose {
			whole := *part.Unknown
			whole.Shape &^= value.Some
			name.Parts[i].Unknown = &whole
		}
	}
	return name
}

// A gravity is a class of files that one of them can stand for. The zero value is that of ordinary files.
type gravity struct {
	zone effect.Zone
	// runs is set in a .git folder for hooks and settings.
	runs bool
}

// mayBeGrave spares most of a long listing the work of being placed.
func mayBeGrave(file string) bool {
	return path.IsAbs(file) || strings.Contains(file, "..") || strings.Contains(file, ".git/") || effect.IsSecretName(path.Base(file))
}

func (in *interp) gravityOf(kind effect.Kind, name value.Field, how access) gravity {
	places := in.places(name, false)
	if len(places) != 1 {
		return gravity{}
	}
	key := places[0].Key()
	if kind == effect.Create && in.look(key, false).Is(world.Present) {
		return gravity{}
	}
	// Taking an empty folder away loses nothing, and a program that works on files fails on a folder.
	if in.look(key, false).Is(world.Folder) {
		if _, isEmpty := in.st.world.IsEmpty(key); isEmpty || kind != effect.Move && !how.Recursive {
			return gravity{}
		}
	}
	file, _ := places[0].Exact()
	switch zone := in.config.Layout.Zone(file); {
	case !zone.Local():
		return gravity{zone: zone}
	case zone != effect.Git:
		return gravity{}
	case effect.IsGitHistory(file) && kind != effect.Create:
		return gravity{zone: zone}
	case effect.IsRunByGit(file) && kind != effect.Delete && kind != effect.Move:
		return gravity{zone: zone, runs: true}
	default:
		return gravity{}
	}
}

// realLines returns the few lines of code that a listing comes to, as when sed makes a command of each name.
func (in *interp) realLines(code value.Field) (lines []value.Field, known bool) {
	if !holdsListing(code.Word) || code.When != nil {
		return nil, false
	}
	listing := value.Value{code.Word}.Listing("\n")
	if listing == nil || !listing.TellsAll() {
		return nil, false
	}
	listed := listing.Get()
	if !listed.IsAtMost(maxUnrolled) || !in.goesByDisk() {
		return nil, false
	}
	for _, name := range listed.Names {
		// A line that leaves a quote or a block open goes on in the next.
		if strings.HasSuffix(name.Text, `\`) || parse.Parse(name.Text, in.dialect, parse.AsBash).Problem != nil {
			return nil, false
		}
		line := code.With(value.Text(name.Text))
		line.Hedged = code.Hedged || name.Maybe
		lines = append(lines, line)
	}
	return lines, len(lines) > 0
}

// isInVain reports whether the disk shows that there is no such file to read, or that a folder to make is there.
// The attempt still counts in a home, and for a secret.
func (in *interp) isInVain(place locate.Path, e *effect.Effect) bool {
	if _, isExact := place.Exact(); !isExact || !in.hasDisk() || e.Traits != 0 || !e.Target.Zone.Local() && e.Target.Zone != effect.System {
		return false
	}
	switch {
	case e.Kind == effect.Read:
		return in.look(place.Key(), true).Is(world.Absent) && in.goesByDisk()
	case e.Kind == effect.Create && in.request.traits.Has(effect.MakesFolders):
		return in.look(place.Key(), true).Is(world.Folder) && in.goesByDisk()
	default:
		return false
	}
}
