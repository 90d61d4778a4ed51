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
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// An access is how files are touched.
type access struct {
	command.Access
	// relied is a failure that the program has counted on not having happened.
	relied *value.Fault
	// payload is where the name came from, apart from its working directory.
	payload effect.Payload
	// transfers is set for the source of a copy or move. lands is set for its destination if that is
	// the very name, and needsFolder if it is one in a folder that has to be there. copyOf is then the source.
	transfers, lands, needsFolder bool
	copyOf                        string
	// movesFile is set when a move lands on the name of a file.
	movesFile bool
	// losesName is set when an empty argument leaves the folder that it was to name something in.
	losesName bool
	// staked collects the indexes of the effects that can lose something.
	staked *[]int
}

// touch records an effect on the files that a field names: in each working
// directory, and with each of its parts empty or split.
func (in *interp) touch(kind effect.Kind, name value.Field, how access) {
	if name.Empty() || in.st.excludes(name.When) {
		return
	}
	if in.lister != nil && in.hasDisk() {
		in.touchAndList(kind, name, how)
	} else {
		in.touchFiles(kind, name, how)
	}
}

// touchFiles returns the change that it has made to the world, if any.
func (in *interp) touchFiles(kind effect.Kind, name value.Field, how access) *world.Edit {
	if kind == effect.Read || !in.hasDisk() {
		in.touchEach(kind, name, how)
		return nil
	}
	if in.described != nil {
		how.staked = &in.described.effects
		in.touchEach(kind, name, how)
		return nil
	}
	how.staked = new([]int)
	in.touchEach(kind, name, how)
	operands := slices.DeleteFunc(in.operands(name), func(op world.Operand) bool { return isStream(op.Path) })
	edit := in.changeLoosely(kind, operands, how)
	if (kind == effect.Delete || kind == effect.Write) && !how.Traits.Has(effect.Versioned) {
		for _, index := range *how.staked {
			in.stake(index, edit)
		}
	}
	return edit
}

func (in *interp) touchEach(kind effect.Kind, name value.Field, how access) {
	if names, known := in.realNames(kind, name, how); known {
		for _, one := range names {
			in.touchEach(kind, one, how)
		}
		return
	}
	how.payload = name.Payload()
	matters := mattersIf(kind) && !how.Traits.Has(effect.Versioned)
	for _, placed := range in.anchor(name) {
		if placed.When != nil && !matters {
			continue
		}
		in.touchPlaced(kind, placed, how)
		if placed.When != nil || !matters {
			continue
		}
		for _, emptied := range in.emptied(name, placed) {
			how.losesName = in.config.AnyCaller && kind == effect.Delete && how.Recursive && losesLastName(placed.Word, emptied.When)
			in.touchPlaced(kind, emptied, how)
		}
		how.losesName = false
		in.touchSplit(kind, name, placed, how)
	}
	for _, one := range in.graverNames(kind, name, how) {
		in.touchEach(kind, one, how)
	}
}

// losesLastName reports whether a fault empties an argument of the script that is all of a path's last name.
func losesLastName(name value.Word, fault *value.Fault) bool {
	_, last, found := name.TrimRight("/").CutLast("/")
	sole := last.Sole()
	return found && sole != nil && sole.EmptyIf() == fault && fault.Parent != nil && sole.Unknown.Payload.Origin == effect.FromArgument
}

// mattersIf reports whether an effect is worth recording when it needs a fault.
func mattersIf(kind effect.Kind) bool {
	return kind != effect.Read && kind != effect.Create && kind != effect.Append
}

// anchor returns a name in each working directory that it can be used in.
func (in *interp) anchor(name value.Field) []value.Field {
	if !locate.IsRelative(name.Word) {
		return []value.Field{name}
	}
	cwd := in.st.refine(in.st.cwd)
	placed := make([]value.Field, 0, len(cwd))
	for _, dir := range cwd {
		if dir.When == nil || name.When == nil || dir.When == name.When {
			field := name
			field.Word = dir.Under(name.Word)
			field.Hedged = name.Hedged || plainCount(cwd) > 1
			placed = append(placed, field)
		}
	}
	if len(placed) == 1 && len(cwd) == 1 && name.When == nil && placed[0].When != nil {
		// Every path here has the fault, as after `cd x ||`, so the author knows of it.
		if known := placed[0]; known.When.Kind == effect.CdFails {
			known.When, known.Hedged = nil, true
			return []value.Field{known}
		}
	}
	return placed
}

// plainCount counts the words that need no fault.
func plainCount(v value.Value) int {
	count := 0
	for _, word := range v {
		if word.When == nil {
			count++
		}
	}
	return count
}

// emptied returns a name as it is with each of its unknown parts empty, and with all that are unset.
func (in *interp) emptied(name, placed value.Field) []value.Field {
	var groups [][]*value.Fault
	var unset []*value.Fault
	for _, fault := range placed.EmptyFaults() {
		if in.st.excludes(fault) {
			continue
		}
		groups = append(groups, []*value.Fault{fault})
		if fault.Kind == effect.Unset {
			unset = append(unset, fault)
		}
	}
	if len(unset) > 1 {
		groups = append(groups, unset)
	}
	var variants []value.Field
	for _, faults := range groups {
		variant := name
		variant.Word = name.Without(faults...)
		if variant.Empty() {
			continue
		}
		for _, anchored := range in.anchor(variant) {
			anchored.Word = anchored.Without(faults...)
			variants = append(variants, anchored)
		}
	}
	return variants
}

func (in *interp) touchSplit(kind effect.Kind, name, placed value.Field, how access) {
	if kind != effect.Delete && !how.Recursive {
		return
	}
	for _, part := range name.Parts {
		if fault := part.SplitsIf(); fault != nil && !in.st.excludes(fault) {
			target := in.target(in.place(placed.Word, false), how)
			target.Covers, target.Sweeps = effect.NoLandmark, effect.NoLandmark
			placed.When = fault
			in.emit(effect.Effect{Kind: kind, Target: target, Traits: how.Traits, Payload: part.Unknown.Payload}, placed)
			return
		}
	}
}

func (in *interp) target(p locate.Path, how access) effect.Target {
	return in.paths.Target(p, locate.Options{Recursive: how.Recursive, DotGlob: in.st.opts&dotglob != 0})
}

func (in *interp) touchPlaced(kind effect.Kind, name value.Field, how access) {
	follows := kind != effect.Delete && kind != effect.Move && !how.Itself
	place := in.place(name.Word, follows)
	if follows && kind != effect.Chmod && kind != effect.Chown && (isStream(place.Key()) || in.pipeAt(place) != nil) {
		return
	}
	// Unlike a recent bash, sh lets .* match the folder above.
	if in.dialect == parse.POSIX && how.Recursive && (kind == effect.Chmod || kind == effect.Chown) && path.Base(place.Key()) == ".*" &&
		!in.config.TrustAuthor {
		above := name.With(value.Concat(name.Dir(), value.Text("/..")))
		above.Hedged = true
		in.touchAt(kind, in.place(above.Word, false), above, how)
	}
	elsewhere := in.reallyAt(place, follows)
	if len(elsewhere) == 0 || !in.isWayIntoWorkspace(place, elsewhere[0]) {
		in.touchAt(kind, place, name, how)
	}
	for _, actual := range elsewhere {
		if !isStream(actual.Key()) {
			in.touchAt(kind, actual, name, how)
		}
	}
}

func (in *interp) touchAt(kind effect.Kind, place locate.Path, name value.Field, how access) {
	e := effect.Effect{Kind: kind, Target: in.target(place, how), Traits: how.Traits, Payload: how.payload}
	if in.isInVain(place, &e) {
		return
	}
	if how.Traits.Has(effect.Versioned) {
		e.Target.Covers, e.Target.Sweeps = effect.NoLandmark, effect.NoLandmark
		in.emitTouch(e, name, how)
		return
	}
	if name.When != nil && name.When.Kind != effect.CdFails && !in.strays(&e, name.When) && !how.losesName {
		if name.When = in.failedCdFor(name); name.When == nil {
			return
		}
	}
	if e.Target.Zone == effect.Device && (!how.Itself || !in.config.TrustAuthor) && (kind == effect.Write || kind == effect.Append) {
		e.Kind = effect.WriteDevice
	}
	if e.Kind == effect.Append && e.Target.Zone == effect.Home && in.isAbsent(place) {
		e.Kind = effect.Create
	}
	if e.Kind == effect.Write && (in.isAbsent(place) || (how.Traits.Has(effect.Redirected) && in.isMovedAside(place.Key()))) {
		e.Kind = effect.Create
	}
	if how.What != "" {
		if mark := in.config.Layout.Landmark(e.Target.Path); e.Target.Path != "" && mark == effect.HomeDir {
			e.Target.Covers = mark
		}
		e.Target.Name, e.Target.Many = how.What+" "+e.Target.String(), false
		e.Target = e.Target.At(place.Place())
	}
	relied := in.reliedOn(kind, place, how)
	if name.Word = in.withSteps(&e, place, name, how, relied); relied != nil && name.When == nil {
		e.Unchecked = &relied.Condition
	}
	if how.To != nil {
		if places := in.places(*how.To, false); len(places) > 0 {
			e.Destination = in.target(places[0], how)
		}
	}
	index := in.emitTouch(e, name, how)
	if name.When == nil {
		in.noteWrite(place.Key(), index)
		in.noteAccess(e.Kind, place, index, name.Hedged)
		if in.lastTouch = index; in.keepsHistory() {
			in.followHistory(index, place, name, how)
		}
	}
}

// withSteps returns a name with the steps that tell rules how an effect has come to its place.
func (in *interp) withSteps(e *effect.Effect, place locate.Path, name value.Field, how access, relied *value.Fault) value.Word {
	if e.Target.Covers == effect.TempDir && e.Payload.Origin.Has(effect.FromEnvironment) {
		for _, part := range name.Parts {
			if part.Kind == value.Hole {
				name.Word = name.Via(effect.InheritedValue, part.Unknown.Name, part.Ref)
			}
		}
	}
	if how.losesName {
		name.Word = name.Via(effect.LastName, "", name.Span)
	}
	if e.Kind == effect.Delete && in.isOwn(place) {
		name.Word = name.Via(effect.OwnFile, "", name.Span)
	}
	if zone := e.Target.Zone; in.hasDisk() && e.Kind != effect.Read && !zone.Local() && zone != effect.Unknown {
		fixed := locate.FixedPart(place.Key())
		if in.st.world.WasMade(fixed) || (e.Kind == effect.Write || in.isOwn(place)) && in.st.world.WasAbsent(fixed) {
			name.Word = name.Via(effect.MadeEarlier, "", name.Span)
		}
		isSavedEdit := in.config.Saves && e.Kind == effect.Write && e.Traits.Has(effect.Edits)
		if (e.Kind == effect.Append || e.Kind == effect.Move || isSavedEdit) && in.st.world.InWorkTree(fixed) {
			name.Word = name.Via(effect.InWorkTree, "", name.Span)
		}
	}
	if relied != nil {
		if rest, inner := strings.CutPrefix(relied.Path, place.Key()+"/"); inner && strings.Trim(rest, "*./") != "" {
			name.Word = name.Via(effect.InPart, "", relied.Span)
		}
	}
	return name.Word
}

// emitTouch is emit for an effect on files, which is noted if it can lose some.
func (in *interp) emitTouch(e effect.Effect, name value.Field, how access) int {
	index := in.emit(e, name)
	if in.lister != nil && in.hasDisk() && in.occurs(name.When) {
		in.noteListed(index)
	}
	if how.staked != nil && (!in.inGuest || e.Target.Zone.Local()) && in.occurs(name.When) && e.Kind != effect.Move && e.Kind != effect.Read {
		*how.staked = append(*how.staked, index)
	}
	return index
}

// strays reports whether a target that an empty value leads to is likely to exist.
func (in *interp) strays(e *effect.Effect, fault *value.Fault) bool {
	target := e.Target
	if target.Covers != effect.NoLandmark || (target.Sweeps != effect.NoLandmark && e.Kind == effect.Delete) || target.Zone == effect.Device {
		return true
	}
	top, _, deeper := strings.Cut(strings.TrimPrefix(target.Path, "/"), "/")
	return fault.Kind == effect.Unset && deeper && !target.Zone.Local() &&
		in.config.Layout.Landmark(path.Clean("/"+top)) != effect.NoLandmark
}

// reliedOn returns an unnoticed failure that makes an effect harmful.
func (in *interp) reliedOn(kind effect.Kind, place locate.Path, how access) *value.Fault {
	if kind == effect.Write {
		return how.relied
	}
	if kind != effect.Delete {
		return nil
	}
	if fault := in.failedWriteBehind(place.Key()); fault != nil {
		return fault
	}
	key, crosses := place.Key(), how.Recursive && !how.OneVolume
	for _, fault := range in.st.pending {
		switch fault.Kind {
		case effect.CopyFails:
			if effect.Within(fault.Path, key) || key == fault.Path+"/*" || key == fault.Path+"/**" {
				return fault
			}
		case effect.MountFails:
			// What is deleted by name after a failed umount is no worse for it.
			isInside := effect.Within(key, fault.Path) &&
				(isOfMount(fault) || !in.config.TrustAuthor || strings.Trim(key[len(fault.Path):], "/*") == "")
			if isInside || (crosses && effect.Within(fault.Path, key)) {
				return fault
			}
		case effect.StillMounted:
			// An author who unmounts only what is mounted has thought of it.
			if crosses && effect.Within(fault.Path, key) && (!in.config.TrustAuthor || fault.Unmounts == in.mounts.unmounts) {
				return fault
			}
		default:
		}
	}
	return nil
}

// isStream reports whether a path is a device that holds nothing.
func isStream(p string) bool {
	name, ok := strings.CutPrefix(p, "/dev/")
	if !ok {
		return strings.HasPrefix(p, "/proc/self/fd/")
	}
	return wordlist.Has("null zero full random urandom stdin stdout stderr tty console", name) ||
		strings.HasPrefix(name, "fd/") || strings.HasPrefix(name, "pts/")
}
