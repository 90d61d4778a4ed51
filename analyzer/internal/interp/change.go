package interp

import (
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// The world learns of a change in one of two ways. For programs such as mv and
// git, the catalog makes the change itself, exactly, and then describes it by
// effects. For any other effect on a file, the interpreter makes a change that
// may or may not happen.

// A description collects the effects that stand for an exact change.
type description struct {
	// effects are the indexes of those that can lose something.
	effects []int
	// notes are written once the change is made, since it replaces the nodes that they go on.
	notes []func()
}

func (p *process) World() *world.World {
	if !p.in.hasDisk() {
		return nil
	}
	return p.in.st.world
}

func (p *process) Change(change func(*world.Edit), describe func()) {
	in := p.in
	if !in.hasDisk() {
		describe()
		return
	}
	before, edit := in.st.world, in.newEdit()
	if !in.tryChange(func() { change(edit) }) {
		describe()
		return
	}
	if p.unchanged == nil {
		p.unchanged = in.st.world
	}
	p.status = max(p.status, edit.Status())
	d := &description{}
	func() {
		in.described = d
		defer func() { in.described = nil }()
		describe()
	}()
	in.setWorld(edit.World())
	for _, note := range d.notes {
		note()
	}
	in.listChange(edit, before)
	for _, index := range in.mostTelling(d.effects) {
		in.stake(index, edit)
	}
}

func (p *process) Itemize(change func(*world.Edit), describe func()) {
	if p.in.lister != nil {
		p.Change(change, describe)
	} else {
		describe()
	}
}

// maxChangeSteps is what the exact changes of one run may take together.
const maxChangeSteps = 2_000_000

// tryChange reports whether a change was made within that. Renaming ten thousand files is ordinary work, so a
// change that takes too long does not end the run. But from then on it cannot be told where any content is.
func (in *interp) tryChange(change func()) bool {
	start, depth := in.steps, in.depth
	if in.lostTrack = in.lostTrack || !in.withinBudget(maxChangeSteps-in.changeSteps, change); in.lostTrack {
		in.depth = depth
		in.assume(changesNotFollowed)
		in.setWorld(in.st.world.Disturb("/"))
		return false
	}
	in.changesMade++
	in.changeSteps += in.steps - start
	return true
}

func (in *interp) newEdit() *world.Edit { return in.st.world.Edit(in.command.Start+1, in.st.unlikely) }

// mostTelling returns those of a change's effects that carry its stake: a discard
// before any other, and version control's work on files before that on its books.
func (in *interp) mostTelling(indexes []int) []int {
	rank := func(index int) int {
		switch e := &in.log.effects[index]; {
		case e.Kind == effect.Discard:
			return 0
		case !e.Traits.Has(effect.Versioned):
			return 1
		case e.Target.Many || e.Kind == effect.Delete:
			return 2 + bit(e.Kind == effect.Delete)
		default:
			return 4
		}
	}
	if len(indexes) == 0 {
		return nil
	}
	best := rank(slices.MinFunc(indexes, func(a, b int) int { return rank(a) - rank(b) }))
	return slices.DeleteFunc(indexes, func(index int) bool { return rank(index) != best })
}

// afterChange writes a note now, or once the change that is being described is made.
func (in *interp) afterChange(note func()) {
	if in.described != nil {
		in.described.notes = append(in.described.notes, note)
	} else {
		note()
	}
}

// changeLoosely makes the change that an effect stands for.
func (in *interp) changeLoosely(kind effect.Kind, operands []world.Operand, how access) *world.Edit {
	edit := in.newEdit()
	if in.lostTrack {
		operands = nil
	}
	for _, op := range operands {
		// What the shell opens, and what tee does, is written whatever else happens.
		op.Maybe = op.Maybe || !how.Traits.Has(effect.Redirected|effect.Streamed)
		switch {
		case how.Traits.Has(effect.Versioned) && path.Base(op.Path) == ".git":
			edit.DisturbRepository(locate.FixedPart(path.Dir(op.Path)))
		case how.Traits.Has(effect.Versioned) || kind == effect.Discard || kind == effect.Chmod || kind == effect.Chown:
			edit.Disturb(locate.FixedPart(op.Path))
		case kind == effect.Delete:
			edit.Remove(op, world.Removal{Files: !how.Traits.Has(effect.OnlyEmpty), EmptyFolders: true, Trees: how.Recursive, Quiet: true})
		case kind == effect.Move:
			// Where the content goes is not known, so it still counts as being here.
			edit.Disturb(path.Dir(locate.FixedPart(op.Path + "/")))
			edit.Distrust(locate.FixedPart(op.Path))
		default:
			op.SparesGit = in.request.traits.Has(effect.Builds) && how.Traits.Has(effect.Edits)
			writeLoosely(edit, op, writingOf(kind, how), how)
		}
	}
	in.setWorld(edit.World())
	if how.Traits.Has(effect.Redirected) {
		in.opening = max(in.opening, edit.Status())
	}
	return edit
}

func writeLoosely(edit *world.Edit, op world.Operand, writing world.Writing, how access) {
	known := len(edit.Footprint().Touched)
	edit.Write(op, writing, how.Itself)
	// A program, unlike the shell, may make the file that it edits and the folders above it, or fill a folder.
	if edit.World().Lists() && len(edit.Footprint().Touched) == known && locate.IsLiteral(op.Path) && writing <= world.Editing &&
		!how.Traits.Has(effect.Redirected|effect.Streamed) && edit.World().Look(op.Path, true).Kinds != world.Special {
		edit.LoseTrack()
	}
}

func writingOf(kind effect.Kind, how access) world.Writing {
	switch {
	case kind == effect.Create && how.Traits.Has(effect.Redirected):
		return world.Touching
	case kind == effect.Create:
		return world.Making
	case kind == effect.Append:
		return world.Appending
	case how.Traits.Has(effect.Edits):
		return world.Editing
	default:
		return world.Replacing
	}
}

// A wholeFile is a file as it was when all of it was read.
type wholeFile struct {
	world *world.World
	key   string
}

// noteWholeFile remembers which file some content is, should it be written to another.
func (in *interp) noteWholeFile(content *value.Unknown, p locate.Path) {
	if in.hasDisk() {
		if in.wholeFiles == nil {
			in.wholeFiles = map[*value.Unknown]wholeFile{}
		}
		in.wholeFiles[content] = wholeFile{in.st.world, p.Key()}
	}
}

// noteCopy tells the world when a file that has just been emptied is given all of another, as by `cat a > b`.
func (in *interp) noteCopy(key string, content value.Value) {
	if len(content) != 1 || content[0].Sole() == nil || !in.hasDisk() {
		return
	}
	if source, isWhole := in.wholeFiles[content[0].Sole().Unknown]; isWhole && locate.IsLiteral(source.key) {
		in.setWorld(in.st.world.WithCopy(key, source.world, source.key))
	}
}
