package files

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A truth is the answer of a test that may be open, such as one of a file's age.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// either returns the answer of a test that has two readings.
func either(a, b truth) truth {
	if a == b {
		return a
	}
	return maybe
}

// A findStart is a root as it is written, and where that leads.
type findStart struct {
	text string
	world.Operand
}

// A foundFile is one that gets to an action.
type foundFile struct {
	// text is how find prints it.
	text string
	// start is the root as it is written.
	start string
	world.Found
	// picked is set when a test of its own facts has had a say.
	sure, picked bool
	// through is set when find follows it if it is a link.
	through bool
}

// A findWalk applies an expression to the files of a world.
type findWalk struct {
	*findRun
	world *world.World
	// action is the term whose files are wanted; nil for those that pass the whole expression.
	action *findTerm

	walking world.Walking
	// childrenFirst is set when a folder comes after what it holds, and changes when the expression may change files.
	childrenFirst, changes bool
	// declines is set when every question of -ok is answered with no.
	declines bool

	file            foundFile
	reached, pruned truth
	// ran is set once a command may have been run on the file.
	ran bool
	// quits is set once -quit may have been reached, and open once there may be files that the walk has not seen.
	quits, open bool
}

func (f *findRun) newWalk(w *world.World, action *findTerm) *findWalk {
	walk := &findWalk{findRun: f, world: w, action: action}
	walk.childrenFirst, walk.changes = f.has("-depth -d -delete"), f.has("-delete "+findRunners)
	switch walk.walking.Unprivileged = !f.IsAnotherUser(); {
	case f.follows:
		walk.walking.Links = world.AllLinks
	case f.followsRoots:
		walk.walking.Links = world.FirstLink
	}
	answers, known := f.Stdin().Known()
	walk.declines = known && strings.Trim(answers, "nNoO\n") == ""
	return walk
}

func (f *findRun) has(names string) bool {
	return slices.ContainsFunc(f.all, func(t *findTerm) bool { return wordlist.Has(names, t.name) })
}

// starts returns the real roots, if there is a world and they can be told.
func (f *findRun) starts() (starts []findStart, known bool) {
	if f.World() == nil || slices.ContainsFunc(f.all, isUnclear) {
		return nil, false
	}
	for _, root := range f.roots {
		texts, known := f.Texts(root)
		if !known || root.When == nil && (len(texts) == 0 || slices.Contains(texts, "")) { // with no root, it may start here
			return nil, false
		}
		for _, text := range texts {
			for _, op := range f.Paths(f.Implied(text)) {
				op.Maybe = op.Maybe || root.Hedged
				if root.When == nil {
					starts = append(starts, findStart{text, op})
				}
			}
		}
	}
	return starts, !slices.ContainsFunc(starts, func(s findStart) bool { return !locate.IsLiteral(s.Path) })
}

// isUnclear reports whether a term leaves it open what the rest means. GNU may pass a ! over an option, on to the next test.
func isUnclear(t *findTerm) bool {
	return t.name == "-files0-from" || t.arg.Prefix() == "" && !t.isStray ||
		t.negated != nil && wordlist.Has(findSettings+" -daystart -follow -depth -xdev -mount -noleaf -warn -nowarn", t.negated.name)
}

func (f *findRun) setting(name string, usual int) int {
	for _, t := range slices.Backward(f.all) {
		if n, err := strconv.Atoi(t.operand().String()); t.name == name && err == nil {
			return n
		}
	}
	return usual
}

// walk returns the files that get to the action, parents first.
func (w *findWalk) walk(starts []findStart) (files []foundFile, err error) {
	if w.refused {
		return nil, nil
	}
	for _, start := range starts {
		found, failure := w.walkFrom(start)
		files, err = append(files, found...), cmp.Or(err, failure)
	}
	// The order within a folder is not known, so any file may be the one that find quits at.
	if w.quits && (len(files) > 1 || w.action == nil || !startsWithQuit(w.action.later)) {
		for i := range files {
			files[i].sure = false
		}
	}
	return files, err
}

func startsWithQuit(expression []value.Field) bool {
	return len(expression) == 1 && expression[0].Is("-quit")
}

func (w *findWalk) walkFrom(start findStart) (files []foundFile, err error) {
	least, most := w.setting("-mindepth", 0), w.setting("-maxdepth", math.MaxInt)
	walking := w.walking
	if start.Slash {
		walking.Links = max(walking.Links, world.FirstLink)
	}
	// perhapsPruned is the outermost folder around the file that find may have left out.
	perhapsPruned := ""
	err = w.world.Walk(start.Path, walking, func(found world.Found) bool {
		file := foundFile{text: start.text, start: start.text, Found: found}
		file.through = walking.Links == world.AllLinks || walking.Links == world.FirstLink && found.Depth == 0
		if found.Depth > 0 {
			file.text = strings.TrimSuffix(start.text, "/") + "/" + glob.Unquote(strings.TrimPrefix(found.Path[len(start.Path):], "/"))
		}
		if perhapsPruned != "" && !strings.HasPrefix(found.Path, perhapsPruned+"/") {
			perhapsPruned = ""
		}
		if w.try(file, found.Depth >= least); w.reached != no {
			w.file.sure = w.reached == yes && perhapsPruned == "" && !start.Maybe && !found.Kinds.Has(world.Absent)
			files = append(files, w.file)
		}
		if w.pruned == maybe && !w.childrenFirst {
			perhapsPruned = cmp.Or(perhapsPruned, found.Path)
		}
		enters := found.Depth < most && (w.pruned != yes || w.childrenFirst)
		w.open = w.open || found.Stale || found.Skipped && enters
		return enters
	})
	return files, err
}

// try evaluates the expression for a file, if that applies.
func (w *findWalk) try(file foundFile, applies bool) {
	w.file, w.reached, w.pruned, w.ran = file, no, no, false
	if applies {
		if passes := w.anyOf(w.branches, yes); w.action == nil {
			w.reached = passes
		}
	}
}

// anyOf evaluates branches, given whether the evaluation gets to them.
func (w *findWalk) anyOf(branches []findBranch, gets truth) truth {
	result := truthOf(len(branches) == 0)
	var beforeCommas []truth
	for _, branch := range branches {
		holds := yes
		for _, t := range branch.terms {
			holds = min(holds, w.test(t, min(gets, holds, yes-result)))
		}
		if result = max(result, holds); branch.or != nil && branch.or.Is(",") {
			beforeCommas, result = append(beforeCommas, result), no
		}
	}
	// The last part should decide, but GNU find may put the cheaper one first.
	for _, earlier := range beforeCommas {
		result = either(result, earlier)
	}
	return result
}

func (w *findWalk) test(t *findTerm, gets truth) truth {
	if w.declines && strings.HasPrefix(t.name, "-ok") {
		return no
	}
	if t == w.action {
		w.reached = gets
	}
	switch {
	case gets == no:
		return no
	case t.negated != nil:
		return yes - w.test(t.negated, gets)
	case t.inner != nil:
		return w.anyOf(t.inner, gets)
	case t.name == "-prune":
		w.pruned = max(w.pruned, gets)
		return yes
	case t.decide != nil:
		return t.decide(w)
	case t.name == "-type":
		return isOfType(w.file.Kinds, t.operand().String())
	case t.name == "-empty":
		return w.isEmpty()
	case t.name == "-quit":
		w.quits = true
		return no
	case wordlist.Has(findRunners, t.name):
		w.ran = true
		return max(maybe, truthOf(len(t.ending) > 0 && t.ending[0].Is("+")))
	case wordlist.Has(findAlwaysTrue, t.name):
		return yes
	case t.name == "-false":
		return no
	default:
		return maybe
	}
}

func (w *findWalk) isEmpty() truth {
	file := w.file.Path
	if w.file.through {
		file = w.world.Actual(file, true)
	}
	may, sure := w.world.IsEmpty(file)
	if w.ran || !sure && (may || w.file.Kinds == world.Folder && w.changes && w.childrenFirst) {
		return maybe // the same find may empty it first
	}
	return truthOf(sure)
}

func isOfType(kinds world.Kind, letters string) truth {
	var wanted world.Kind
	for letter := range strings.SplitSeq(letters, ",") {
		switch letter {
		case "f":
			wanted |= world.File
		case "d":
			wanted |= world.Folder
		case "l":
			wanted |= world.Link
		case "p", "s", "b", "c":
			if kinds.Has(world.Special) {
				return maybe
			}
		default:
			return maybe
		}
	}
	switch kinds &^= world.Absent; {
	case !kinds.Has(wanted):
		return no
	case kinds&^wanted == 0:
		return yes
	default:
		return maybe
	}
}
