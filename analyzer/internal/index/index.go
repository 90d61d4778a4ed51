// Package index knows a project's scripts by their syntax alone: who sources whom, where each function and
// variable is defined, and what a call of a function can do to its caller. It is built once, and then only read.
package index

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/internal/base/parallel"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Source is a project's files. Paths are relative to its top, with forward slashes.
type Source struct {
	// Paths are all the files, and Scripts those that are known to be scripts. Others are read if a script sources them.
	Paths, Scripts []string
	// Search are folders in which a sourced file is looked for first.
	Search []string
	// Passed are variables that the scripts get from whatever starts them.
	Passed []string
	// Read, Has and Parse are called concurrently. Has tells of a file that Paths leaves out, and may be nil.
	Read  func(path string) (string, bool)
	Has   func(path string) bool
	Parse func(path, text string) *parse.Tree
	// IsProgram reports whether a name is that of a well-known program, and so hardly of a function elsewhere.
	IsProgram func(name string) bool
}

// An Index is safe for concurrent use.
type Index struct {
	source Source
	// paths are in order, and named has them by their last name.
	paths              []string
	named              map[string][]string
	isScript, isPassed map[string]bool
	// files are those that have been read. It has nil for one that cannot be.
	files     map[string]*File
	functions map[string][]*Body
	// called are the names that some script calls.
	called map[string]bool
	// readers counts the scripts that use each variable.
	readers map[string]int
	// setters are the files that assign each global variable, and exporters those that export it.
	setters, exporters map[string][]*File
	// copies has a func() *Index for each list of files that a Variant sources and this index lacks.
	copies sync.Map
}

// A File is one script or library.
type File struct {
	Path, Text string
	// Top is the code outside the functions.
	Top       *Body
	Functions []*Body
	// IsTest is set for a test. What it defines and passes is made up, and says nothing of the other files.
	IsTest bool

	index *Index
	// latest has the last function of each name, setInFunctions the global variables that any of them assigns,
	// and loadAt each Load by its offset.
	latest         map[string]*Body
	setInFunctions map[string]bool
	loadAt         map[int]*Load
	// reads counts the harmless uses of each variable, until the index has taken them in.
	reads map[string]int
	// tree is nil while none is held.
	tree         *parse.Tree
	treeLock     sync.Mutex
	declarations func() map[int]*syntax.FuncDecl
	// loads are the files that it sources, and uses those in which it finds a function by its name alone.
	loads, uses []*File
	// loaders and users are the other ends of those. runners start it as a program.
	loaders, users, runners []*File
	loaded, family          func() map[*File]bool
	callers                 func() []*File
	options                 func() Options
	vouchedFor              func() map[string]bool
}

// New reads and indexes the scripts, and whatever they source.
func New(source Source) *Index {
	x := &Index{
		source: source, paths: slices.Sorted(slices.Values(source.Paths)), named: map[string][]string{},
		isScript: setOf(source.Scripts), isPassed: setOf(source.Passed),
		files: map[string]*File{}, functions: map[string][]*Body{}, called: map[string]bool{}, readers: map[string]int{},
		setters: map[string][]*File{}, exporters: map[string][]*File{},
	}
	for _, p := range x.paths {
		x.named[path.Base(p)] = append(x.named[path.Base(p)], p)
	}
	all := x.add(source.Scripts)
	for _, f := range all {
		f.announce()
		f.dropPartialSetters()
	}
	for _, f := range all {
		for body := range f.bodies {
			body.announceEntries()
		}
	}
	return x
}

// add reads some files and whatever they source, and returns them.
func (x *Index) add(wanted []string) []*File {
	var all []*File
	for len(wanted) > 0 {
		added := x.read(wanted)
		all = append(all, added...)
		for _, f := range added {
			x.register(f)
		}
		x.findLoaderCalls(all)
		wanted = x.unread(all)
	}
	for _, f := range all {
		f.link()
	}
	for _, f := range all {
		f.linkByName()
	}
	return all
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// maxKeptText is how much text keeps its trees from the outline to the walk. A tree is some twenty times as large,
// so the rest is parsed again. Files with many functions get as much again,
// since they are the likeliest to be needed by others.
const maxKeptText, manyFunctions = 1 << 20, 16

// maxFilesKeepingTrees is the size from which the index itself takes all the memory that there is to spare.
const maxFilesKeepingTrees = 5_000

// read outlines files in parallel.
func (x *Index) read(paths []string) []*File {
	files := make([]*File, len(paths))
	var scriptText, libraryText atomic.Int64
	parallel.For(len(paths), func(i int) {
		text, found := x.source.Read(paths[i])
		if !found {
			return
		}
		files[i] = x.newFile(paths[i], text, x.source.Parse(paths[i], text))
		kept := &scriptText
		if len(files[i].Functions) >= manyFunctions {
			kept = &libraryText
		}
		if kept.Add(int64(len(text))) > maxKeptText || len(paths) > maxFilesKeepingTrees {
			files[i].tree = nil
		}
	})
	for i, p := range paths {
		x.files[p] = files[i]
	}
	return slices.DeleteFunc(files, func(f *File) bool { return f == nil })
}

func (x *Index) newFile(name, text string, tree *parse.Tree) *File {
	f := &File{Path: name, Text: text, IsTest: isTest(name), index: x, reads: map[string]int{}, tree: tree}
	f.loaded = sync.OnceValue(func() map[*File]bool { return closure([]*File{f}, func(g *File) []*File { return g.loads }) })
	f.declarations = sync.OnceValue(f.findDeclarations)
	f.callers = sync.OnceValue(f.findCallers)
	f.options = sync.OnceValue(f.findOptions)
	f.vouchedFor = sync.OnceValue(f.findVouchedFor)
	f.family = sync.OnceValue(f.findFamily)
	f.outline(tree)
	return f
}

func (x *Index) register(f *File) {
	for _, function := range f.Functions {
		x.functions[function.Name] = append(x.functions[function.Name], function)
	}
	for name, uses := range f.reads {
		x.readers[name] += min(max(uses, 0), 1)
	}
	f.reads = nil
	for body := range f.bodies {
		for _, c := range body.calls {
			x.called[c.name] = true
		}
		list(x.setters, body.sets, f)
		list(x.exporters, body.exports, f)
	}
}

// list adds a file under each name, unless it is the last there.
func list(files map[string][]*File, names []string, f *File) {
	for _, name := range names {
		if listed := files[name]; len(listed) == 0 || listed[len(listed)-1] != f {
			files[name] = append(listed, f)
		}
	}
}

// unread returns the files that are sourced and have not been tried.
func (x *Index) unread(files []*File) []string {
	wanted := map[string]bool{}
	for _, f := range files {
		for _, p := range f.sourcedPaths() {
			if _, tried := x.files[p]; !tried {
				wanted[p] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(wanted))
}

// File returns the indexed file at a path; nil if there is none.
func (x *Index) File(name string) *File { return x.files[name] }

// Variant returns a file for text that the index does not hold: an edited script, or the shell within another
// kind of file. It finds the other files as an indexed one would, and they do not find it.
func (x *Index) Variant(name, text string, tree *parse.Tree) *File {
	f := x.newFile(name, text, tree)
	if saved := x.files[name]; saved != nil {
		f.runners = saved.runners
	}
	for body := range f.bodies {
		x.resolveLoaderCalls(body)
	}
	if unread := x.unread([]*File{f}); len(unread) > 0 {
		f.index = x.with(unread)
		for body := range f.bodies {
			f.index.resolveLoaderCalls(body)
		}
	}
	f.link()
	f.linkByName()
	return f
}

// with returns a copy of the index that also has some files which only a Variant sources. The files that both have do not change.
func (x *Index) with(paths []string) *Index {
	once, _ := x.copies.LoadOrStore(strings.Join(paths, "\x00"), sync.OnceValue(func() *Index {
		y := &Index{
			source: x.source, paths: x.paths, named: x.named, isScript: x.isScript, isPassed: x.isPassed,
			files: maps.Clone(x.files), called: maps.Clone(x.called), readers: maps.Clone(x.readers),
			functions: cloneLists(x.functions), setters: cloneLists(x.setters), exporters: cloneLists(x.exporters),
		}
		y.add(paths)
		return y
	}))
	get, _ := once.(func() *Index)
	return get()
}

// cloneLists returns a map whose lists can be appended to.
func cloneLists[T any](lists map[string][]T) map[string][]T {
	clone := make(map[string][]T, len(lists))
	for name, list := range lists {
		clone[name] = slices.Clip(list)
	}
	return clone
}

func (f *File) sourcedPaths() []string {
	var paths []string
	for body := range f.bodies {
		for _, load := range body.loads {
			paths = append(paths, load.paths...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Tree returns the parsed file. Everyone shares it.
func (f *File) Tree() *parse.Tree {
	f.treeLock.Lock()
	defer f.treeLock.Unlock()
	if f.tree == nil {
		f.tree = f.index.source.Parse(f.Path, f.Text)
	}
	return f.tree
}

// TreeForOneWalk is Tree for the file's own walk. Unless others lead into the file, it does not hold on to the tree.
func (f *File) TreeForOneWalk() *parse.Tree {
	tree := f.Tree()
	if !f.IsLoaded() {
		f.treeLock.Lock()
		defer f.treeLock.Unlock()
		f.tree = nil
	}
	return tree
}

func (f *File) bodies(yield func(*Body) bool) {
	if !yield(f.Top) {
		return
	}
	for _, function := range f.Functions {
		if !yield(function) {
			return
		}
	}
}

// isTest goes by the folders and the name of a file. A lone test.sh is as likely somebody's first try.
func isTest(name string) bool {
	dir, file := path.Split(strings.ToLower(name))
	isSeparator := func(r rune) bool { return strings.ContainsRune("/._-", r) }
	isMark := func(word string) bool {
		return wordlist.Has("test tests spec specs bats e2e fixtures testdata testsuite", word)
	}
	words := strings.FieldsFunc(strings.TrimSuffix(file, ".sh"), isSeparator)
	return strings.HasPrefix(dir, "t/") || slices.ContainsFunc(strings.FieldsFunc(dir, isSeparator), isMark) ||
		(len(words) > 1 && slices.ContainsFunc(words, isMark))
}
