package files

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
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

// A findStart is a root as it is written, and where that leads.
type findStart struct {
	text string
	world.Operand
}

// A foundFile is one that gets to an action.
type foundFile struct {
	// text is how find prints it.
	text string
	world.Found
	sure bool
}

// A findWalk applies an expression to the files of a world.
type findWalk struct {
	*findRun
	world *world.World
	// action is the term whose files are wanted; nil for those that pass the whole expression.
	action *findTerm

	file            foundFile
	reached, pruned truth
}

// starts returns the real roots, if there is a world and they can be told.
func (f *findRun) starts() (starts []findStart, known bool) {
	if f.World() == nil || f.follows || slices.ContainsFunc(f.all, func(t *findTerm) bool {
		return t.name == "-follow" || t.name == "-files0-from" || t.arg.Prefix() == ""
	}) {
		return nil, false
	}
	for _, root := range f.roots {
		texts, known := f.Texts(root)
		if !known {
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
	least, most := w.setting("-mindepth", 0), w.setting("-maxdepth", math.MaxInt)
	childrenFirst := slices.ContainsFunc(w.all, func(t *findTerm) bool { return t.name == "-depth" || t.name == "-delete" })
	for _, start := range starts {
		// perhapsPruned is the outermost folder around the file that find may have left out.
		perhapsPruned := ""
		err = cmp.Or(err, w.world.Walk(start.Path, start.Slash || w.followsRoots, func(found world.Found) bool {
			text := start.text
			if found.Depth > 0 {
				text = strings.TrimSuffix(text, "/") + "/" + glob.Unquote(strings.TrimPrefix(found.Path[len(start.Path):], "/"))
			}
			if !strings.HasPrefix(found.Path, perhapsPruned+"/") {
				perhapsPruned = ""
			}
			w.file, w.reached, w.pruned = foundFile{text: text, Found: found}, no, no
			if found.Depth >= least {
				if passes := w.anyOf(w.branches, yes); w.action == nil {
					w.reached = passes
				}
			}
			if w.reached != no {
				w.file.sure = w.reached == yes && perhapsPruned == "" && !start.Maybe && !found.Kinds.Has(world.Absent)
				files = append(files, w.file)
			}
			if w.pruned == maybe && !childrenFirst {
				perhapsPruned = cmp.Or(perhapsPruned, found.Path)
			}
			return found.Depth < most && (w.pruned != yes || childrenFirst)
		}))
	}
	return files, err
}

// anyOf evaluates branches, given whether the evaluation gets to them.
func (w *findWalk) anyOf(branches []findBranch, gets truth) truth {
	result := no
	for _, branch := range branches {
		holds := yes
		for _, t := range branch.terms {
			holds = min(holds, w.test(t, min(gets, holds, yes-result)))
		}
		if result = max(result, holds); branch.or != nil && branch.or.Is(",") {
			result = no
		}
	}
	return result
}

func (w *findWalk) test(t *findTerm, gets truth) truth {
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
	case wordlist.Has(findNameTests, t.name):
		return w.matches(t, path.Base(w.file.text))
	case wordlist.Has(findPathTests, t.name):
		return w.matches(t, w.file.text)
	case t.name == "-type":
		return w.isOfType(t.operand().String())
	case t.name == "-empty":
		may, sure := w.world.IsEmpty(w.file.Path)
		if !sure && (may || w.file.Kinds == world.Folder && slices.ContainsFunc(w.all, func(t *findTerm) bool { return t.name == "-delete" })) {
			return maybe // the same find may empty it first
		}
		return truthOf(sure)
	case wordlist.Has("-true -a -and -print -print0 -printf -ls -delete -depth -xdev -mount -mindepth -maxdepth -regextype", t.name):
		return yes
	case t.name == "-false":
		return no
	default:
		return maybe
	}
}

func (w *findWalk) matches(t *findTerm, text string) truth {
	pattern, known := t.operand().Known()
	if !known || !locate.IsLiteral(w.file.Path) {
		return maybe
	}
	if strings.HasPrefix(t.name, "-i") {
		pattern, text = strings.ToLower(pattern), strings.ToLower(text)
	}
	return truthOf(glob.Match(strings.ReplaceAll(pattern, "(", `\(`), text))
}

func (w *findWalk) isOfType(letters string) truth {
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
			if w.file.Kinds.Has(world.Special) {
				return maybe
			}
		default:
			return maybe
		}
	}
	switch kinds := w.file.Kinds &^ world.Absent; {
	case !kinds.Has(wanted):
		return no
	case kinds&^wanted == 0:
		return yes
	default:
		return maybe
	}
}
