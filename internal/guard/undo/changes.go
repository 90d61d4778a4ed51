package undo

import (
	"cmp"
	"context"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Settle notes what a call has changed, now that it is over.
func (s Store) Settle(ctx context.Context, call string) error {
	isOfCall := func(m mention) bool { return m.call == call }
	if s.latest(isOfCall) == nil {
		return nil
	}
	lock, err := s.lock(ctx, false)
	if err != nil {
		return err
	}
	defer lock.Close()
	save := s.latest(isOfCall)
	if save == nil {
		return nil
	}
	save.settle(ctx)
	if ctx.Err() != nil { // a file that could not be read in time would pass for changed
		return ctx.Err()
	}
	return s.write(save, false)
}

func (s *Save) settle(ctx context.Context) {
	s.IsSettled = true
	for i := range s.Files {
		if file := &s.Files[i]; file.differs(ctx) {
			file.Changed, file.After = true, stampOf(file.place())
		}
	}
	for i := range s.Repositories {
		gone := s.Repositories[i].missing(ctx)
		s.Repositories[i].Changed = !gone.isEmpty()
	}
}

// A Restoration is what an undo would put back: only what differs from the disk.
type Restoration struct {
	// Saves are those that it draws on.
	Saves        []*Save
	Files        []Difference
	Repositories []Repository
	// Newer is a minor change that was passed over for this one; nil if there is none.
	Newer *Restoration
}

// IsEmpty reports whether there is nothing to put back.
func (r *Restoration) IsEmpty() bool { return len(r.Files) == 0 && len(r.Repositories) == 0 }

// A Difference is a saved file, and what is in its place.
type Difference struct {
	File
	Now State
}

// A State is what has become of a file since it was saved.
type State uint8

// The states.
const (
	Missing       State = iota // nothing is in its place
	ChangedByCall              // it is as the call left it
	MaybeEdited                // it differs, and it is not known how the call left it
	EditedSince                // it has changed again since the call
)

// A Choice says which files of a save are wanted.
type Choice struct {
	// Paths are files and folders; none for all.
	Paths []string
	// Insists is set when a file is wanted although the call is known to have left it alone.
	Insists bool
}

func (c Choice) has(path Name) bool {
	return len(c.Paths) == 0 || slices.ContainsFunc(c.Paths, func(wanted string) bool { return effect.Within(string(path), wanted) })
}

// Newest returns what the newest save of a list has, after which something was really lost or changed.
// A minor change counts only if its path is named, or if there is no other.
func Newest(ctx context.Context, saves []*Save, choice Choice) *Restoration {
	var minor *Restoration
	wasDeclined, later := declinedAmong(saves), &laterSaves{}
	for i, save := range saves {
		if minor != nil && save.IsMinor() || !choice.Insists && wasDeclined(save) {
			continue
		}
		later.saves = saves[:i]
		switch r := save.restoration(ctx, later, choice); {
		case r.IsEmpty():
		case r.isMinor() && len(choice.Paths) == 0:
			minor = cmp.Or(minor, r)
		default:
			r.Newer = minor
			return r
		}
	}
	return cmp.Or(minor, &Restoration{})
}

// Named returns what a person has asked for by a save, by paths, or both. Without a save, each path comes from the newest
// that has it as lost. If no call is known to have changed what is named, any saved version that differs will do.
func Named(ctx context.Context, save *Save, saves []*Save, choice Choice) *Restoration {
	find := func(choice Choice) (r *Restoration) {
		for _, choice.Insists = range [...]bool{false, true} {
			if save == nil {
				r = Newest(ctx, saves, choice)
			} else {
				r = Of(ctx, save, slices.DeleteFunc(slices.Clone(saves), func(other *Save) bool { return !other.Time.After(save.Time) }), choice)
			}
			// What a call is known to have changed may be back already, and then the rest of its save is not meant.
			if !r.IsEmpty() || save != nil && len(choice.Paths) == 0 && save.hasChanged() {
				break
			}
		}
		return r
	}
	if save != nil {
		return find(choice)
	}
	all, taken := &Restoration{}, map[Name]bool{}
	for _, path := range choice.Paths {
		part := find(Choice{Paths: []string{path}})
		for _, file := range part.Files {
			if !taken[file.Path] {
				all.Files, taken[file.Path] = append(all.Files, file), true
			}
		}
		all.Repositories = append(all.Repositories, part.Repositories...)
		if !part.IsEmpty() && !slices.Contains(all.Saves, part.Saves[0]) {
			all.Saves = append(all.Saves, part.Saves[0])
		}
	}
	return all
}

func (s *Save) hasChanged() bool {
	return slices.ContainsFunc(s.Files, func(file File) bool { return file.Changed && !file.IsMinor }) ||
		slices.ContainsFunc(s.Repositories, func(repository Repository) bool { return repository.Changed })
}

// Holds reports whether a save has a file, or any below a folder.
func (s *Save) Holds(path string) bool {
	choice := Choice{Paths: []string{path}}
	return slices.ContainsFunc(s.Paths(), func(saved string) bool { return choice.has(Name(saved)) }) ||
		slices.ContainsFunc(s.Files, func(file File) bool { return choice.has(file.Path) || choice.has(file.Actual) }) ||
		slices.ContainsFunc(s.Repositories, func(repository Repository) bool { return choice.has(repository.Root) })
}

// declinedAmong returns the test of whether a person was asked about a call, and an agent that reports its calls has not reported it.
func declinedAmong(saves []*Save) func(*Save) bool {
	reports := map[string]bool{}
	for _, save := range saves {
		reports[save.Agent] = reports[save.Agent] || save.IsSettled
	}
	return func(save *Save) bool { return save.Asked && !save.IsSettled && reports[save.Agent] }
}

// Of returns what one save has. later are the saves that came after it.
func Of(ctx context.Context, save *Save, later []*Save, choice Choice) *Restoration {
	return save.restoration(ctx, &laterSaves{saves: later}, choice)
}

func (s *Save) restoration(ctx context.Context, later *laterSaves, choice Choice) *Restoration {
	r := &Restoration{Saves: []*Save{s}}
	counts := func(changed bool) bool { return changed || !s.IsSettled || choice.Insists }
	differs := map[string]bool{}
	for _, file := range s.Files {
		if counts(file.Changed) && (choice.has(file.Path) || choice.has(file.Actual)) && file.differs(ctx) {
			differs[databaseOf(string(file.Path))] = true
		}
	}
	for _, file := range s.Files {
		// A database comes back with its journals.
		if differs[databaseOf(string(file.Path))] && file.differs(ctx) {
			r.Files = append(r.Files, Difference{file, stateOf(&file, s, later)})
		}
	}
	for _, repository := range s.Repositories {
		if !counts(repository.Changed) {
			continue
		}
		gone := repository.missing(ctx)
		gone.Staged = slices.DeleteFunc(gone.Staged, func(staged Staged) bool { return !choice.has(gone.Root + "/" + staged.Path) })
		if !choice.has(gone.Root) {
			gone.Refs, gone.Stashes = nil, nil
		}
		if !gone.isEmpty() {
			r.Repositories = append(r.Repositories, gone)
		}
	}
	return r
}

// laterSaves are those that came after some save. The list may grow between questions, and each save is read once.
type laterSaves struct {
	saves []*Save
	read  int
	paths map[Name]bool
}

// have reports whether one of them was made for a predicted change to a file.
func (l *laterSaves) have(path Name) bool {
	if l.paths == nil {
		l.paths = map[Name]bool{}
	}
	for ; l.read < len(l.saves); l.read++ {
		for _, file := range l.saves[l.read].Files {
			if file.IsMinor || !l.saves[l.read].IsPrecaution {
				l.paths[file.Path] = true
			}
		}
	}
	return l.paths[path]
}

func stateOf(file *File, save *Save, later *laterSaves) State {
	switch now := stampOf(file.place()); {
	case now == stamp{}:
		return Missing
	case save.IsSettled && file.Changed && now == file.After:
		return ChangedByCall
	case save.IsSettled || later.have(file.Path):
		return EditedSince
	default:
		return MaybeEdited
	}
}

// OfConversation returns the oldest saved version of all that the calls of a conversation have changed.
func OfConversation(ctx context.Context, saves []*Save, conversation string, choice Choice) *Restoration {
	all := &Restoration{}
	taken := map[Name]bool{}
	latest := map[Name]State{}
	var parts []*Restoration
	wasDeclined, later := declinedAmong(saves), &laterSaves{}
	for i, save := range saves {
		if later.saves = saves[:i]; save.Conversation == conversation && !wasDeclined(save) {
			parts = append(parts, save.restoration(ctx, later, choice))
		}
	}
	// Only the last call that changed a file tells whether it has been edited since.
	for _, part := range slices.Backward(parts) {
		for _, file := range part.Files {
			latest[file.Path] = file.Now
		}
	}
	for _, part := range slices.Backward(parts) {
		files, repositories := len(all.Files), len(all.Repositories)
		for _, file := range part.Files {
			if file.Now = latest[file.Path]; !taken[file.Path] {
				all.Files = append(all.Files, file)
			}
		}
		// A version that the disk has again still stands before the later ones.
		for _, file := range part.Saves[0].Files {
			taken[file.Path] = taken[file.Path] || file.Changed || !part.Saves[0].IsSettled
		}
		// The oldest comes last, so that it prevails.
		all.Repositories = append(part.Repositories, all.Repositories...)
		if len(all.Files) > files || len(all.Repositories) > repositories {
			all.Saves = append(all.Saves, part.Saves...)
		}
	}
	return all
}
