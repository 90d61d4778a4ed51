package files

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A findSelection is a set of files that the tests so far let through.
type findSelection struct {
	// name is a pattern for the last part of the path; empty for any.
	name value.Word
	// narrowed is set by a test that picks files by something other than name.
	narrowed bool
}

// A findRun is the state of reading one find expression.
type findRun struct {
	*call
	roots   []value.Field
	args    []value.Field
	shallow bool
	acted   bool
	prunes  int
	// looseOr is an ungrouped -o whose left side has tests and no action.
	looseOr *value.Field
	depth   int
}

const (
	findNameTests  = "-name -iname"
	findValueTests = "-path -ipath -wholename -iwholename -regex -iregex -lname -ilname -newer -anewer -cnewer " +
		"-mtime -atime -ctime -mmin -amin -cmin -Btime -Bmin -used -size -perm -user -uid -group -gid -links -inum " +
		"-samefile -context -flags -mnewer -Bnewer"
	findPlainTests = "-empty -executable -nouser -nogroup"
	findSettings   = "-mindepth -maxdepth -regextype -fstype -files0-from"
	maxSelections  = 16
	maxFindDepth   = 64
)

func runFind(c *call) {
	f := &findRun{call: c, args: c.Operands}
	f.readRoots()
	for i, arg := range f.args {
		f.shallow = f.shallow || (arg.Is("-maxdepth") && i+1 < len(f.args) && f.args[i+1].Is("1"))
	}
	var selected []findSelection
	for len(f.args) > 0 {
		selected = append(selected, f.alternatives([]findSelection{{}})...)
		f.next()
	}
	if c.Operands == nil || len(selected) == 0 && !f.acted {
		selected = []findSelection{{}}
	}
	if !f.acted {
		f.print(selected, f.Implied(""), "\n")
	}
}

func (f *findRun) readRoots() {
	for len(f.args) > 0 {
		text := f.args[0].Prefix()
		switch {
		case wordlist.Has("-H -L -P -E -X -d -s -x -O0 -O1 -O2 -O3 -f --", text) && len(f.roots) == 0:
		case text == "-D" && len(f.roots) == 0 && len(f.args) > 1:
			f.args = f.args[1:]
		case strings.HasPrefix(text, "-") || text == "(" || text == "!":
			f.defaultRoot()
			return
		default:
			f.roots = append(f.roots, f.args[0])
		}
		f.args = f.args[1:]
	}
	f.defaultRoot()
}

// defaultRoot adds ".", which find takes when no root is given or the only one vanishes.
func (f *findRun) defaultRoot() {
	if len(f.roots) == 0 {
		f.roots = []value.Field{f.Implied(".")}
	} else if gone, ok := f.roots[0].Vanished(); ok && len(f.roots) == 1 {
		f.roots = append(f.roots, gone.With(value.Text(".")))
	}
}

func (f *findRun) next() value.Field {
	if len(f.args) == 0 {
		return f.Implied("")
	}
	arg := f.args[0]
	f.args = f.args[1:]
	return arg
}

func (f *findRun) peek(names string) bool {
	return len(f.args) > 0 && wordlist.Has(names, f.args[0].String())
}

// alternatives reads terms joined by -o, and returns what passes any of them.
func (f *findRun) alternatives(from []findSelection) []findSelection {
	var passed []findSelection
	for {
		actedBefore, prunesBefore := f.acted, f.prunes
		f.acted = false
		selected := from
		for len(f.args) > 0 && !f.peek("-o -or , )") {
			if f.peek("-prune") {
				f.prunes++
			}
			selected = f.term(selected)
		}
		passed = append(passed, selected...)
		inert := !f.acted && f.prunes == prunesBefore
		f.acted = f.acted || actedBefore
		if !f.peek("-o -or ,") {
			return passed[:min(len(passed), maxSelections)]
		}
		if or := f.next(); inert && f.depth == 0 && !or.Is(",") {
			f.looseOr = &or
		}
	}
}

func (f *findRun) term(from []findSelection) []findSelection {
	arg := f.next()
	name := arg.String()
	switch {
	case f.depth > maxFindDepth:
	case name == "(":
		f.depth++
		from = f.alternatives(from)
		f.depth--
		f.next()
	case name == "!" || name == "-not":
		// Leaving some files out still takes nearly all.
		negatesNames := f.peek("( -type -path -ipath -wholename -regex -iregex " + findNameTests)
		f.depth++
		selected := f.term(from)
		f.depth--
		if !negatesNames {
			return selected
		}
	case wordlist.Has(findNameTests, name):
		return withName(from, f.next().Word)
	case name == "-type" || name == "-xtype":
		if kind := f.next(); !kind.Is("f") && !kind.Is("d") {
			return narrowed(from)
		}
	case wordlist.Has(findValueTests, name) || strings.HasPrefix(name, "-newer"):
		if operand := f.next(); !operand.Is("*") && !operand.Is(".*") {
			return narrowed(from)
		}
	case wordlist.Has(findPlainTests, name) || arg.Prefix() == "":
		return narrowed(from)
	case wordlist.Has(findSettings, name):
		f.next()
	default:
		return f.action(arg, from)
	}
	return from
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

func (f *findRun) action(arg value.Field, from []findSelection) []findSelection {
	switch arg.String() {
	case "-delete":
		for _, files := range f.files(from, arg, f.args) {
			files.Hedged = true
			f.File(effect.Delete, files, cmd.Access{})
		}
	case "-exec", "-execdir", "-ok", "-okdir":
		return f.exec(arg, from)
	case "-print":
		f.print(from, arg, "\n")
	case "-print0":
		f.print(from, arg, "\x00")
	case "-printf":
		f.next()
		f.PrintUnseen()
	case "-ls":
		f.PrintUnseen()
	case "-fprintf":
		f.Write(f.next(), f.Produce(0))
		f.next()
	case "-fprint", "-fprint0", "-fls":
		f.Write(f.next(), f.Produce(0))
	default:
		return from
	}
	f.acted = true
	return from
}

func (f *findRun) exec(arg value.Field, from []findSelection) []findSelection {
	end := 0
	for end < len(f.args) && !f.args[end].Is(";") && (!f.args[end].Is("+") || end == 0 || !f.args[end-1].Is("{}")) {
		end++
	}
	template := f.args[:end]
	f.args = f.args[min(end+1, len(f.args)):]
	f.acted = true
	if len(template) == 0 {
		return from
	}
	for _, files := range f.files(from, arg, f.args) {
		f.Run(kit.FillTemplate(template, "{}", files.Word), cmd.Scope{Maybe: true, Repeats: true})
	}
	if wordlist.Has("echo ls printf stat chmod chown", template[0].String()) {
		return from
	}
	return narrowed(from) // the command's status is a test
}

func (f *findRun) print(selected []findSelection, action value.Field, terminator string) {
	var listing value.Value
	for _, files := range f.files(selected, action, f.args) {
		if files.When == nil {
			listing = listing.Append(value.Value{value.Concat(files.Word, value.Text(terminator))})
		}
	}
	f.Print(listing)
}

// files returns the paths that reach an action; later is the expression after it.
func (f *findRun) files(selected []findSelection, action value.Field, later []value.Field) []value.Field {
	var paths []value.Field
	for _, root := range f.roots {
		for _, selection := range selected {
			files := root.With(value.FileNames(root.Under(f.pattern(selection)), f.Span, selection.shape()))
			if f.looseOr != nil && !action.Empty() {
				files.Word = files.Via(effect.LooseOr, action.String(), f.looseOr.Span)
			}
			if selection.name.Empty() && !selection.narrowed && startsWithTest(later) {
				files.Word = files.Via(effect.BeforeTests, action.String(), action.Span)
			}
			paths = append(paths, files)
		}
	}
	return paths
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
