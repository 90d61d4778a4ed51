package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/trie"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// A linted script has no disk, but its own commands tell much about its paths. The state keeps the latest
// [world.Event] of each, and an effect that clashes with it gets a step that says so: the file was moved away,
// is no folder, holds content that nobody has read, or may be older than the script that cleans it up.
//
// A clash is only reported if it is sure. So an event lapses once anything may have changed the path unseen,
// which is told from a list of all that the walk has made so far, on whichever way.

// historyRun is what one run knows of paths apart from its states.
type historyRun struct {
	pathNames trie.Names
	// changes are the paths that have been made, with "" for something that may have made any.
	changes []string
	// programs counts those that have been started.
	programs int
	// lastWrite is the index of the latest effect that writes to a file, plus one.
	lastWrite int
	// backedUp are the files that have been copied or moved.
	backedUp []string
	landings []*landing
	mounts   mountRun
}

// keepsHistory is false for a command, where the disk tells more.
func (in *interp) keepsHistory() bool { return in.config.AnyCaller && in.host == "" }

func (in *interp) eventAt(key string) *world.Event {
	if slot, known := in.pathNames.Find(key); known {
		return in.st.history.Get(slot)
	}
	return nil
}

func (in *interp) setEvent(key string, kind world.EventKind) *world.Event {
	var event *world.Event
	if kind != 0 {
		event = &world.Event{Kind: kind, Span: in.command, Changes: len(in.changes), Programs: in.programs, Depth: in.depth}
	} else if in.eventAt(key) == nil {
		return nil
	}
	st := in.edit()
	st.history = st.history.With(in.pathNames.Slot(key), event)
	return event
}

// stillHolds reports whether nothing can have made a path since its event.
func (in *interp) stillHolds(event *world.Event, key string) bool {
	const mostChecked = 32
	since := in.changes[event.Changes:]
	return len(since) <= mostChecked && !slices.ContainsFunc(since, func(made string) bool { return made == "" || world.MayMake(made, key) })
}

// noteUnseenChange allows for something that may have made any path.
func (in *interp) noteUnseenChange() {
	if in.config.AnyCaller {
		in.changes = append(in.changes, "")
	}
}

// soleKey returns the path that a field names, if it surely is one.
func (in *interp) soleKey(name value.Field) (string, bool) {
	if !in.keepsHistory() || name.Hedged || name.When != nil {
		return "", false
	}
	places := in.places(name, true)
	if len(places) != 1 || places[0].IsGlob() {
		return "", false
	}
	return places[0].Key(), true
}

// markEffect gives a recorded effect a step, unless it has one of that kind.
func (in *interp) markEffect(index int, kind effect.StepKind, span effect.Span) {
	if index < 0 || index >= len(in.log.effects) {
		return
	}
	e := &in.log.effects[index]
	if _, marked := e.Step(kind); !marked {
		e.Steps = append(slices.Clip(e.Steps), effect.Step{Kind: kind, Span: span})
	}
}

// followHistory sets a recorded effect against what is known of its path, and brings that up to date.
func (in *interp) followHistory(index int, place locate.Path, name value.Field, how access) {
	key, kind := place.Key(), in.log.effects[index].Kind
	isSure := !name.Hedged && !place.IsGlob()
	if !name.Hedged {
		in.checkHistory(index, key, name, how)
	}
	if kind == effect.Write && (slices.Contains(in.backedUp, key) || in.eventAt(key).HasNoContent()) {
		in.markEffect(index, effect.BackedUp, effect.Span{})
	}
	if kind == effect.Delete {
		in.checkCleanUp(index, in.eventAt(key), name)
	}
	if kind != effect.Chmod && kind != effect.Chown && !how.lands && how.copyOf == "" {
		in.dropLandings(key)
	}
	old := in.eventAt(key)
	switch kind {
	case effect.Read:
		in.noteRead(key)
	case effect.Delete, effect.Move:
		in.noteRemoval(index, key, how)
		gone := map[effect.Kind]world.EventKind{effect.Delete: world.Deleted, effect.Move: world.Moved}[kind]
		if !isSure || how.Traits.Has(effect.OnlyEmpty) {
			gone = 0
		}
		in.setEvent(key, gone)
	case effect.Write, effect.Append, effect.Create:
		if kind != effect.Create || how.Traits.Has(effect.Redirected) {
			in.lastWrite = index + 1
		}
		in.changes = append(in.changes, key)
		if how.copyOf != "" && isSure {
			in.backedUp = append(in.backedUp, how.copyOf)
			copied := in.setEvent(key, world.Copied)
			copied.Of, copied.IsUnread = how.copyOf, how.movesFile
		} else if old != nil && !old.WasThere() && (kind != effect.Create || !old.IsGone()) && old.Kind != world.MadeFolder {
			in.setEvent(key, 0)
		}
	default:
	}
}

func (in *interp) noteRead(key string) {
	if event := in.eventAt(key); event != nil && event.Kind == world.Filled {
		in.setEvent(key, world.MadeFile)
	} else if event != nil && event.IsUnread {
		in.setEvent(key, world.Copied).Of = event.Of
	}
}

func (in *interp) checkHistory(index int, key string, name value.Field, how access) {
	e, event := &in.log.effects[index], in.eventAt(key)
	mayFail := in.mayFailQuietly()
	if how.transfers || e.Kind == effect.Delete {
		in.checkQuotedGlob(index, name)
	}
	switch {
	case e.Kind == effect.Read || e.Kind == effect.Move:
		// A test has only looked for one kind, and what readlink has printed is another name for the file.
		isAlias := name.Sole() != nil && name.Sole().Unknown.Stands != nil
		gone := in.goneAt(key, true)
		if gone != nil && !mayFail && !isAlias && gone.Kinds != world.Folder && (gone.Kinds != world.File || !how.Recursive) {
			in.markGone(index, gone)
		}
	case how.movesFile:
		if event != nil && event.IsUnread && event.Programs+1 == in.programs && event.Depth == in.depth && event.Span != in.command {
			in.markEffect(index, effect.Unread, event.Span)
		}
	case e.Kind == effect.Write && how.Traits.Has(effect.Redirected):
		if event != nil && (event.Kind == world.MadeFolder || (event.Kind == world.Ensured && event.Programs == in.programs)) && !mayFail {
			in.markEffect(index, effect.NotAFile, event.Span)
		}
		if in.isUnread(event, 0) && event.Span != in.command {
			in.markEffect(index, effect.Unread, event.Span)
		}
		fallthrough
	case how.needsFolder:
		if gone := in.goneAt(path.Dir(key), false); gone != nil && gone.Kind != world.NotFound && !mayFail {
			in.markGone(index, gone)
		} else if above := in.eventAt(path.Dir(key)); above.IsFile() && !mayFail {
			in.markEffect(index, effect.NotAFolder, above.Span)
		}
	case e.Kind == effect.Delete:
		if in.isUnread(event, 1) {
			in.markEffect(index, effect.Unread, event.Span)
		}
	}
}

// mayFailQuietly reports whether the author has allowed for the current command failing.
func (in *interp) mayFailQuietly() bool { return in.tested > 0 || in.streams.stderr.kind == discarded }

func (in *interp) isMovedAside(key string) bool {
	event := in.eventAt(key)
	return event != nil && event.Kind == world.Moved
}

// goneAt returns the event that has taken a path away, or with above set a folder that holds it; nil if there is none.
func (in *interp) goneAt(key string, above bool) *world.Event {
	for at := key; len(at) > 1; at = path.Dir(at) {
		if event := in.eventAt(at); event.IsGone() && in.stillHolds(event, at) && (at == key || event.Kind != world.NotFound) {
			return event
		} else if event != nil || !above {
			break
		}
	}
	return nil
}

func (in *interp) markGone(index int, gone *world.Event) {
	kind := map[world.EventKind]effect.StepKind{world.Moved: effect.MovedAway, world.Deleted: effect.Removed, world.NotFound: effect.NotFound}
	if gone.Span != in.command && !in.config.Script.IsTest { // a test may stand in for the programs
		in.markEffect(index, kind[gone.Kind], gone.Span)
	}
}

// isUnread reports whether a file has been filled on this very way, and no other programs than some number have run since.
func (in *interp) isUnread(event *world.Event, programs int) bool {
	return event != nil && event.Kind == world.Filled && event.Programs+programs == in.programs &&
		event.Depth <= in.depth && in.depth <= event.Depth+programs // a delete may be the first of a chain
}

// noteFilled is told of a file that a statement has emptied and written to. A file of the kernel,
// which is told by its place or else by having no extension and a number for content, acts on each write.
func (in *interp) noteFilled(file value.Field) {
	key, isSole := in.soleKey(file)
	note := in.noteAt(key)
	if !isSole || note == nil || len(note.Text) == 0 || note.Text[0].TrimRight(value.Blanks).Empty() {
		return
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(key, "/"), "/")
	mayBeSetting := path.Ext(key) == "" && (locate.HasUnknown(key) || note.Text[0].TrimRight("\n").IsNumeric())
	kind := world.Filled
	if top == "proc" || top == "sys" || top == "dev" || mayBeSetting || in.tested > 0 {
		kind = 0
	}
	in.setEvent(key, kind)
}

// noteTested records the answer to a test of a path, on the side of the current state.
func (in *interp) noteTested(name value.Field, operator string, found bool) {
	places := in.places(name, true)
	for _, place := range places {
		in.noteRead(place.Key())
		in.dropLandings(place.Key())
	}
	if len(places) != 1 || name.When != nil {
		return
	}
	key := places[0].Key()
	switch event := in.eventAt(key); {
	case !found && name.Hedged:
	case !found && (operator == "-e" || operator == "-f" || operator == "-d"):
		in.setEvent(key, world.NotFound).Kinds = map[string]world.Kind{"-e": world.Anything, "-f": world.File, "-d": world.Folder}[operator]
	case !found && operator == "-s":
		in.setEvent(key, world.Blank)
	case found && event.IsGone():
		in.setEvent(key, 0)
	case found && event == nil:
		in.setEvent(key, world.Seen)
		if dir := path.Dir(key); in.eventAt(dir) == nil {
			in.setEvent(dir, world.Seen)
		}
	}
}

// noteMade records a folder that a program makes. fresh is set if its name is new, and strict if the program fails where there is one.
func (in *interp) noteMade(dir value.Field, fresh, strict bool) {
	key, isSole := in.soleKey(dir)
	if !isSole {
		return
	}
	event, parent := in.eventAt(key), in.eventAt(path.Dir(key))
	isThere := event != nil && (event.Kind == world.MadeFolder || event.Kind == world.Ensured)
	if strict && isThere && event.Span != in.command && event.Programs+1 == in.programs && !in.mayFailQuietly() {
		in.markEffect(in.lastTouch, effect.AlreadyThere, event.Span)
	}
	isNew := func(e *world.Event) bool { return e.IsGone() || (e != nil && e.Kind == world.MadeFolder) }
	kind := world.Ensured
	if !event.WasThere() && (fresh || strict || isNew(event) || isNew(parent)) {
		kind = world.MadeFolder
	}
	in.setEvent(key, kind).IsLenient = !strict
}

// checkEntered looks at the folder that cd is given.
func (in *interp) checkEntered(dir value.Field) {
	key, isSole := in.soleKey(dir)
	if !isSole {
		return
	}
	event := in.eventAt(key)
	isFile := event.IsFile()
	gone := in.goneAt(key, true)
	isJustGone := gone != nil && gone.Kind != world.NotFound && gone.Programs == in.programs
	if (gone != nil && !isJustGone && (in.tested > 0 || gone.Kinds == world.File)) || (gone == nil && !isFile) {
		return
	}
	index := in.emit(effect.Effect{Kind: effect.Read, Target: in.target(in.places(dir, true)[0], access{})}, dir)
	if isFile {
		in.markEffect(index, effect.NotAFolder, event.Span)
	} else {
		in.markGone(index, gone)
	}
}

// checkQuotedGlob marks a name that holds a pattern which the shell has not expanded.
func (in *interp) checkQuotedGlob(index int, name value.Field) {
	if in.config.Script.IsTest && !strings.ContainsAny(in.textOf(name.Span), "*?") {
		return // tests try odd names
	}
	if hasQuotedGlob(name.Word) && in.st.opts&noglob == 0 && name.Span != in.command && !strings.Contains(in.textOf(name.Span), `\`) {
		in.markEffect(index, effect.QuotedGlob, name.Span)
	}
}

func hasQuotedGlob(word value.Word) bool {
	return slices.ContainsFunc(word.Parts, func(p value.Part) bool {
		return p.Kind == value.Literal && (strings.Contains(p.Text, "*") || strings.Contains(p.Text, "???"))
	})
}

// checkTestedGlob is checkQuotedGlob for a test, which has no effect otherwise.
// Only text within quotes counts, as [ gets the rest expanded.
func (in *interp) checkTestedGlob(s subject) {
	text := in.textOf(s.span)
	if !in.keepsHistory() || len(text) < 2 || text[0] != '"' || strings.Index(text[1:], `"`) != len(text)-2 || len(s.value) > 1 {
		return
	}
	name := value.Field{Word: s.words()[0], Span: s.span}
	if places := in.places(name, true); len(places) > 0 && strings.Contains(text, "*") && hasQuotedGlob(name.Word) {
		in.checkQuotedGlob(in.emit(effect.Effect{Kind: effect.Read, Target: in.target(places[0], access{})}, name), name)
	}
}
