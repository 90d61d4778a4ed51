package files

import (
	"slices"
	"strings"
	"sync"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A findSelection is a set of files that the tests so far let through.
type findSelection struct {
	// name is a pattern for the last part of the path; empty for any.
	name value.Word
	// narrowed is set by a test that picks files by something other than name.
	narrowed bool
}

// A findRun records what one find does. It describes the files by a pattern,
// and gives that the real listing where there is a world.
type findRun struct {
	*call
	findParser
	branches []findBranch
	shallow  bool
	acted    bool
	prunes   int
	// looseOr is an ungrouped -o whose left side has tests and no action.
	looseOr *value.Field
}

const maxSelections = 16

func runFind(c *call) {
	f := &findRun{call: c, findParser: findParser{args: c.Operands}}
	f.readRoots()
	f.defaultRoot()
	for len(f.args) > 0 {
		f.branches = append(f.branches, f.findParser.branches(0)...)
		f.take(1)
	}
	f.shallow = f.setting("-maxdepth", 0) == 1
	selected := f.alternatives(f.branches, []findSelection{{}}, true)
	if !f.acted {
		if len(selected) == 0 {
			selected = []findSelection{{}}
		}
		f.print(selected, nil, "\n")
	}
}

// alternatives returns what passes any of some branches.
func (f *findRun) alternatives(branches []findBranch, from []findSelection, outermost bool) []findSelection {
	var passed []findSelection
	for _, branch := range branches {
		actedBefore, prunesBefore := f.acted, f.prunes
		f.acted = false
		selected := from
		for _, t := range branch.terms {
			if t.name == "-prune" {
				f.prunes++
			}
			selected = f.apply(t, selected)
		}
		passed = append(passed, selected...)
		if inert := !f.acted && f.prunes == prunesBefore; inert && outermost && branch.or != nil && !branch.or.Is(",") {
			f.looseOr = branch.or
		}
		f.acted = f.acted || actedBefore
	}
	return passed[:min(len(passed), maxSelections)]
}

func (f *findRun) apply(t *findTerm, from []findSelection) []findSelection {
	switch {
	case t.inner != nil:
		return f.alternatives(t.inner, from, false)
	case t.negated != nil:
		// Leaving some files out still takes nearly all.
		if selected := f.apply(t.negated, from); !wordlist.Has("( -type -regex -iregex "+findPathTests+" "+findNameTests, t.negated.name) {
			return selected
		}
	case wordlist.Has(findNameTests, t.name):
		return withName(from, t.operand().Word)
	case t.name == "-type" || t.name == "-xtype":
		if kind := t.operand(); !kind.Is("f") && !kind.Is("d") {
			return narrowed(from)
		}
	case wordlist.Has(findValueTests, t.name) || strings.HasPrefix(t.name, "-newer"):
		if operand := t.operand(); !operand.Is("*") && !operand.Is(".*") {
			return narrowed(from)
		}
	case wordlist.Has(findPlainTests, t.name) || t.arg.Prefix() == "":
		return narrowed(from)
	default:
		return f.action(t, from)
	}
	return from
}

func (f *findRun) action(t *findTerm, from []findSelection) []findSelection {
	switch t.name {
	case "-delete":
		f.delete(t, from)
	case "-exec", "-execdir", "-ok", "-okdir":
		f.acted = true
		return f.exec(t, from)
	case "-print":
		f.print(from, t, "\n")
	case "-print0":
		f.print(from, t, "\x00")
	case "-printf", "-ls":
		f.PrintUnseen()
	case "-fprintf", "-fprint", "-fprint0", "-fls":
		f.Write(t.operand(), f.Produce(0))
	default:
		return from
	}
	f.acted = true
	return from
}

func (f *findRun) delete(t *findTerm, from []findSelection) {
	describe := func() {
		for _, files := range f.files(from, t) {
			files.Hedged = true
			f.File(effect.Delete, files, cmd.Access{})
		}
	}
	starts, known := f.starts()
	if !known {
		describe()
		return
	}
	byName := slices.ContainsFunc(from, func(s findSelection) bool { return !s.name.Empty() })
	f.Change(func(e *world.Edit) {
		found, err := (&findWalk{findRun: f, world: e.World(), action: t}).walk(starts)
		for _, file := range slices.Backward(found) {
			if file.text != "." {
				op := world.Operand{Path: file.Path, Maybe: !file.sure, Swept: file.sure && !byName}
				e.Remove(op, world.Removal{Files: true, EmptyFolders: true})
			}
		}
		for _, start := range starts {
			e.Require(start.Operand)
			if err != nil {
				e.GiveUp(start.Path, err)
			}
		}
	}, describe)
}

func (f *findRun) exec(t *findTerm, from []findSelection) []findSelection {
	if len(t.operands) == 0 {
		return from
	}
	for _, files := range f.files(from, t) {
		f.Run(kit.FillTemplate(t.operands, "{}", files.Word), cmd.Scope{Maybe: true, Repeats: true})
	}
	if wordlist.Has("echo ls printf stat chmod chown", t.operands[0].String()) {
		return from
	}
	return narrowed(from) // the command's status is a test
}

func (f *findRun) print(selected []findSelection, action *findTerm, terminator string) {
	var listing value.Value
	for _, files := range f.files(selected, action) {
		if files.When == nil {
			listing = listing.Append(value.Value{value.Concat(files.Word, value.Text(terminator))})
		}
	}
	f.Print(listing)
}

// files returns the paths that reach an action, or for nil the end of the expression.
func (f *findRun) files(selected []findSelection, action *findTerm) []value.Field {
	var paths []value.Field
	starts, known := f.starts()
	for _, root := range f.roots {
		for _, selection := range selected {
			files := root.With(value.FileNames(root.Under(f.pattern(selection)), f.Span, selection.shape()))
			if known {
				files.Parts[0].Unknown.Listing = f.listing(starts, action, len(paths) == 0)
			}
			if f.looseOr != nil && action != nil {
				files.Word = files.Via(effect.LooseOr, action.name, f.looseOr.Span)
			}
			if selection.name.Empty() && !selection.narrowed && action != nil && startsWithTest(action.later) {
				files.Word = files.Via(effect.BeforeTests, action.name, action.arg.Span)
			}
			paths = append(paths, files)
		}
	}
	return paths
}

// listing returns the real files that reach an action. Several patterns may describe them, of which the first lists them all.
func (f *findRun) listing(starts []findStart, action *findTerm, isFirst bool) *value.Listing {
	walk := &findWalk{findRun: f, world: f.World(), action: action}
	return &value.Listing{Names: sync.OnceValues(func() (names []value.ListedName, whole bool) {
		found, err := walk.walk(starts)
		for _, file := range found {
			if !locate.IsLiteral(file.Path) {
				return nil, false
			}
			if isFirst {
				names = append(names, value.ListedName{Text: file.text, Maybe: !file.sure})
			}
		}
		return names, err == nil
	})}
}

// defaultRoot adds ".", which find takes when no root is given or the only one vanishes.
func (f *findRun) defaultRoot() {
	if len(f.roots) == 0 {
		f.roots = []value.Field{f.Implied(".")}
	} else if gone, ok := f.roots[0].Vanished(); ok && len(f.roots) == 1 {
		f.roots = append(f.roots, gone.With(value.Text(".")))
	}
}

func withName(from []findSelection, pattern value.Word) []findSelection {
	if pattern.Is("*") {
		return from
	}
	pattern = value.Concat(pattern.Plain().WithFlags(value.Globbable).Fields("", true)...)
	if pattern.Empty() {
		return narrowed(from)
	}
	selected := slices.Clone(from)
	for i := range selected {
		selected[i].name = pattern
	}
	return selected
}

func narrowed(from []findSelection) []findSelection {
	selected := slices.Clone(from)
	for i := range selected {
		selected[i].narrowed = true
	}
	return selected
}

func (s findSelection) shape() value.Shape {
	if s.narrowed && !s.name.Empty() {
		return value.Some
	}
	return 0
}

func (f *findRun) pattern(selection findSelection) value.Word {
	switch {
	case !selection.name.Empty() && f.shallow:
		return selection.name
	case !selection.name.Empty():
		return value.Concat(value.Pattern("**/"), selection.name)
	case selection.narrowed:
		return value.AnyName(f.Span)
	case f.shallow:
		return value.Pattern("*")
	default:
		return value.Pattern("**")
	}
}

// startsWithTest reports whether a test follows before the next action or alternative.
func startsWithTest(expression []value.Field) bool {
	for _, arg := range expression[:min(len(expression), maxFindDepth)] {
		name := arg.String()
		if wordlist.Has(findNameTests, name) || wordlist.Has(findValueTests, name) || wordlist.Has(findPlainTests, name) {
			return true
		}
		if wordlist.Has("-o -or , -exec -execdir -delete", name) {
			return false
		}
	}
	return false
}
