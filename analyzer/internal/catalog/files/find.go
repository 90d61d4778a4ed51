package files

import (
	"path"
	"slices"
	"strings"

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
	// onlyFolders is set by a test that lets nothing else through.
	onlyFolders bool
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
	// refused is set when the disk is looked at, and every find rejects the expression.
	refused bool
}

const maxSelections = 128

func runFind(c *call) {
	f := &findRun{call: c, findParser: findParser{args: c.Operands}}
	f.readRoots()
	f.defaultRoot()
	for len(f.args) > 0 {
		f.branches = append(f.branches, f.findParser.branches(0)...)
		f.malformed = len(f.take(1)) > 0 || f.malformed
	}
	if f.World() != nil {
		f.prepare()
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
	return f.distinct(passed)
}

// distinct drops the selections that are there twice, as groups in a row multiply them.
func (f *findRun) distinct(selections []findSelection) []findSelection {
	if len(selections) < 2 {
		return selections
	}
	type key struct {
		name                  string
		narrowed, onlyFolders bool
	}
	seen := map[key]bool{}
	selections = slices.DeleteFunc(selections, func(s findSelection) bool {
		k := key{s.name.String(), s.narrowed, s.onlyFolders}
		wasSeen := seen[k]
		seen[k] = true
		return wasSeen
	})
	if len(selections) > maxSelections {
		f.CutShort("the rest of the alternatives given to " + f.Name)
	}
	return selections[:min(len(selections), maxSelections)]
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
		return f.withName(from, t.operand().Word)
	case t.name == "-type" || t.name == "-xtype":
		return ofType(from, t)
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
	case "-printf":
		f.printf(from, t)
	case "-ls":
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
		selected, how := from, cmd.Access{Picked: true}
		if !slices.ContainsFunc(from, func(s findSelection) bool { return !s.onlyFolders }) {
			selected, how.Traits = narrowed(from), effect.OnlyEmpty
		}
		for _, files := range f.files(selected, t) {
			files.Hedged = true
			if f.hasPlainRoot() {
				files.Span = f.Span // the tests name the files as much as the root does
			}
			f.File(effect.Delete, files, how)
		}
	}
	starts, known := f.starts()
	if !known {
		describe()
		return
	}
	byName := slices.ContainsFunc(from, func(s findSelection) bool { return !s.name.Empty() })
	f.Change(func(e *world.Edit) {
		found, err := f.newWalk(e.World(), t).walk(starts)
		for _, file := range slices.Backward(found) {
			if file.text != "." {
				op := world.Operand{Path: file.Path, Maybe: !file.sure, Swept: file.sure && !byName && !file.picked}
				e.Remove(op, world.Removal{Files: true, EmptyFolders: true})
			}
		}
		if f.refused {
			e.Doubt()
		}
		for _, start := range starts {
			e.Require(start.Operand)
			if err != nil {
				e.GiveUp(start.Path, err)
			}
		}
	}, describe)
}

// hasPlainRoot reports whether there is one root, and no expansion in it that a finding would point at.
func (f *findRun) hasPlainRoot() bool {
	if len(f.roots) != 1 {
		return false
	}
	root := f.roots[0]
	_, known := root.Known()
	return known && !root.HasGlob() && root.When == nil && root.Trail == nil
}

func (f *findRun) exec(t *findTerm, from []findSelection) []findSelection {
	if len(t.operands) == 0 {
		return from
	}
	for _, files := range f.files(from, t) {
		if here, known := f.folderFor(t, files); known {
			f.execInFolder(t, files, here)
		} else {
			f.Run(kit.FillTemplate(t.operands, "{}", files.Word), cmd.Scope{Maybe: true, Repeats: true, For: files.Listing()})
		}
	}
	if wordlist.Has("echo ls printf stat chmod chown", t.operands[0].String()) {
		return from
	}
	return narrowed(from) // the command's status is a test
}

// folderFor returns the working directory, if the action leaves it and the disk tells for where.
func (f *findRun) folderFor(t *findTerm, files value.Field) (string, bool) {
	// The pattern for the folders would hide that .. can lead out of the tree.
	goesUp := strings.Contains(value.Join(t.operands).String(), "..")
	if !strings.HasSuffix(t.name, "dir") || goesUp || files.Listing() == nil || !files.Listing().Get().Whole {
		return "", false
	}
	return f.WorkingDir()
}

// execInFolder runs a command in the folder of each file, where that is called ./NAME.
func (f *findRun) execInFolder(t *findTerm, files value.Field, here string) {
	listing := files.Listing()
	if locate.IsRelative(files.Word) {
		files.Word = value.Text(here).Under(files.Word)
	}
	folder := files.With(files.Dir().WithListing(listing.Renamed("folder", func(text string) (string, bool) {
		if dir := value.Text(text).Dir().String(); !path.IsAbs(dir) {
			return path.Join(here, dir), true
		}
		return path.Dir(path.Clean(text)), true
	})))
	name := files.WithListing(listing.Renamed("name", func(text string) (string, bool) { return "./" + path.Base(text), true }))
	name.Sole().Unknown.Shape |= value.Relative
	f.Child(func() {
		f.Chdir(folder)
		f.Run(kit.FillTemplate(t.operands, "{}", name), cmd.Scope{Maybe: true, Repeats: true, For: listing})
	}, false)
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
	var all *value.Listing
	if known {
		all = f.listing(starts, action)
	}
	for _, root := range f.roots {
		for _, selection := range selected {
			files := root.With(f.names(root, selection))
			// Several patterns may describe the files, of which the first lists them all.
			if files.Parts[0].Unknown.Listing = all; known && len(paths) > 0 {
				files.Parts[0].Unknown.Listing = all.Emptied()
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

// listing returns the real files that reach an action.
func (f *findRun) listing(starts []findStart, action *findTerm) *value.Listing {
	form := value.Records
	if action != nil && wordlist.Has(findRunners, action.name) {
		if form = value.InTurn; len(action.ending) > 0 && action.ending[0].Is("+") && action.name != "-execdir" {
			form = value.Arguments
		}
	}
	return f.listingOf(starts, action, form, func(file foundFile) (string, bool) { return file.text, true })
}

// listingOf returns a listing with some text for each file that reaches an action.
func (f *findRun) listingOf(starts []findStart, action *findTerm, form value.Form, spell func(foundFile) (string, bool)) *value.Listing {
	walk := f.newWalk(f.World(), action)
	return value.NewListing(form, func() value.Listed {
		found, err := walk.walk(starts)
		listed := value.Listed{Whole: err == nil, Open: walk.open || f.refused} // another find may take it
		for _, file := range found {
			text, ok := spell(file)
			if !ok || !locate.IsLiteral(file.Path) {
				return value.Listed{}
			}
			listed.Names = append(listed.Names, value.ListedName{Text: text, Maybe: !file.sure})
		}
		if walk.childrenFirst {
			slices.Reverse(listed.Names)
		}
		return listed
	})
}

// defaultRoot adds ".", which find takes when no root is given or the only one vanishes.
func (f *findRun) defaultRoot() {
	if len(f.roots) == 0 {
		f.roots = []value.Field{f.Implied(".")}
	} else if gone, ok := f.roots[0].Vanished(); ok && len(f.roots) == 1 {
		f.roots = append(f.roots, gone.With(value.Text(".")))
	}
	f.roots = slices.DeleteFunc(f.roots, func(root value.Field) bool { return root.Empty() }) // no folder has that name
}

func (f *findRun) withName(from []findSelection, pattern value.Word) []findSelection {
	if pattern.Is("*") {
		return from
	}
	pattern = value.Concat(pattern.Plain().WithFlags(value.Globbable).Fields("", true)...)
	if pattern.Empty() {
		return narrowed(from)
	}
	selected := slices.Clone(from)
	for i := range selected {
		if earlier := selected[i].name; earlier.Empty() {
			selected[i].name = pattern
		} else {
			selected[i].name, selected[i].narrowed = f.commonName(earlier, pattern), true
		}
	}
	return selected
}

// commonName returns one pattern for the names that match two. Where no pattern says just that, it is the more telling of them.
func (f *findRun) commonName(a, b value.Word) value.Word {
	isSecret := func(name value.Word) bool { return f.Locate(f.Implied("").With(name)).Zone == effect.Secret }
	for _, pair := range [...][2]value.Word{{b, a}, {a, b}} {
		if _, isName := pair[0].Known(); isName && !pair[0].HasGlob() {
			return pair[0]
		}
		start, isStart := strings.CutSuffix(pair[0].String(), "*")
		end, isEnd := strings.CutPrefix(pair[1].String(), "*")
		// Where the two ends can overlap, as in id_* and *_rsa, the joined pattern would leave a name out.
		if isStart && isEnd && start != "" && !strings.ContainsAny(start+end, `*?[\$`) && !overlaps(start, end) &&
			!isSecret(value.Text(start+"."+end)) { // and it would hide that .env* and *local pick a secret
			return value.Pattern(start + "*" + end)
		}
	}
	if isSecret(a) {
		return a
	}
	return b
}

// overlaps reports whether one text ends as another starts.
func overlaps(start, end string) bool {
	for size := min(len(start), len(end)); size > 0; size-- {
		if strings.HasSuffix(start, end[:size]) {
			return true
		}
	}
	return false
}

func narrowed(from []findSelection) []findSelection {
	selected := slices.Clone(from)
	for i := range selected {
		selected[i].narrowed = true
	}
	return selected
}

func ofType(from []findSelection, test *findTerm) []findSelection {
	if kind := test.operand(); !kind.Is("f") && !kind.Is("d") {
		return narrowed(from)
	}
	selected := slices.Clone(from)
	for i := range selected {
		selected[i].onlyFolders = selected[i].onlyFolders || test.name == "-type" && test.operand().Is("d")
	}
	return selected
}

func (s findSelection) shape() value.Shape {
	if s.narrowed && !s.name.Empty() {
		return value.Some
	}
	return 0
}

// names returns a word for the selected files below a root, or under -maxdepth 0 for the root itself.
func (f *findRun) names(root value.Field, selection findSelection) value.Word {
	switch {
	case f.setting("-maxdepth", 1) != 0 || root.Sole() != nil:
		return value.FileNames(root.Under(f.pattern(selection)), f.Span, selection.shape())
	case root.HasGlob() && (selection.narrowed || !selection.name.Empty()):
		return value.FileNames(root.Plain(), f.Span, value.Some)
	default:
		return value.FileNames(root.Plain(), f.Span, 0)
	}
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
