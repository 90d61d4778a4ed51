package lint

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/parallel"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// The limits on one project's index. A script beyond them is still linted, and still finds what it sources by a plain path.
const (
	maxProjectFiles = 200_000
	maxProjectCode  = 64 << 20
)

// Projects are those of the files that are linted, each indexed when it is first needed.
type Projects struct {
	// folders are those that were named to be linted.
	folders []string
	// wanted has the absolute paths of the files and folders that are linted whole.
	wanted      map[string]bool
	leftOut     map[string]int
	leftOutLock sync.Mutex
	// byRoot has a func() *project for each top folder.
	byRoot sync.Map
}

type project struct {
	*analyzer.Project
	root string
}

// projectOf returns the project that holds a file, and the file's path in it; nil if the linter has no Projects.
func (l Linter) projectOf(name string) (*project, string) {
	file, err := filepath.Abs(name)
	if l.Projects == nil || err != nil {
		return nil, ""
	}
	root := l.Projects.rootOf(filepath.Dir(file))
	once, _ := l.Projects.byRoot.LoadOrStore(root, sync.OnceValue(func() *project { return l.index(root) }))
	get, _ := once.(func() *project)
	return get(), relativeTo(root, file)
}

func relativeTo(root, file string) string {
	relative, _ := filepath.Rel(root, file) // both are absolute
	return filepath.ToSlash(relative)
}

// name tells which paths are to be linted. With onlyStaged, most files under them are not.
func (p *Projects) name(paths []string, onlyStaged bool) {
	p.folders, p.wanted = nil, map[string]bool{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			p.folders = append(p.folders, path)
		}
		if absolute, err := filepath.Abs(path); err == nil && !onlyStaged {
			p.wanted[absolute] = true
		}
	}
}

func (p *Projects) wants(file string) bool {
	for ; !p.wanted[file]; file = filepath.Dir(file) {
		if file == filepath.Dir(file) {
			return false
		}
	}
	return true
}

// CallersLeftOut counts, for each library that was linted without all of its callers, those that were not followed.
func (p *Projects) CallersLeftOut() map[string]int {
	p.leftOutLock.Lock()
	defer p.leftOutLock.Unlock()
	return maps.Clone(p.leftOut)
}

func (p *Projects) noteLeftOut(library string, callers int) {
	p.leftOutLock.Lock()
	defer p.leftOutLock.Unlock()
	if p.leftOut == nil {
		p.leftOut = map[string]int{}
	}
	p.leftOut[library] = callers
}

// rootOf returns the repository around a folder. Without one it is the working directory
// or the folder that was named, whichever holds it, and else the folder itself.
func (p *Projects) rootOf(dir string) string {
	if root, found := host.RepositoryRoot(dir); found {
		return root
	}
	for _, folder := range append([]string{"."}, p.folders...) {
		if root, err := filepath.Abs(folder); err == nil && !isShared(root) && filepath.IsLocal(relativeTo(root, dir)) {
			return root
		}
	}
	return dir
}

// isShared reports whether a folder's files have nothing to do with each other, as in a home or in /tmp.
func isShared(dir string) bool {
	home, _ := os.UserHomeDir()
	return effect.Layout{Home: filepath.ToSlash(home)}.Landmark(filepath.ToSlash(dir)) != effect.NoLandmark
}

// otherKinds are extensions under which nobody keeps a script, so that such files need not be opened.
const otherKinds = ".c .cc .cpp .cs .css .csv .gif .go .h .hpp .html .java .jpg .js .json .jsx .kt .lock .md .mjs .php .png .po .proto " +
	".py .rb .rs .rst .scss .snap .sql .svg .swift .toml .ts .tsx .txt .vue .webp .xml .yaml .yml"

func (l Linter) index(root string) *project {
	in := func(path string) string { return filepath.Join(root, filepath.FromSlash(path)) }
	files := analyzer.ProjectFiles{
		Read: func(path string) (string, bool) {
			text, err := scripts.ReadFile(in(path))
			return text, err == nil && len(text) <= analyzer.MaxScriptSize
		},
		Has: func(path string) bool {
			info, err := os.Stat(in(path))
			return err == nil && info.Mode().IsRegular()
		},
		Wanted: func(path string) bool { return l.Projects.wants(in(path)) },
		Given: func(path string) analyzer.Given {
			settings, _ := l.settingsFor(in(path)) // the error is reported with the file
			assume := settings.Assume
			return analyzer.Given{Variables: assume.Set, Exits: assume.Exits, Checks: assume.Checks, Options: assume.Options}
		},
	}
	settings, _ := l.settingsFor(in(config.ProjectFile))
	for _, dir := range settings.SourcePath {
		files.Search = append(files.Search, relativeTo(root, filepath.FromSlash(dir)))
	}
	if !isShared(root) {
		files.Paths, files.Scripts = filesUnder(root)
		files.Passed = passedVariables(files.Paths, files.Read)
	}
	return &project{l.Checker.Project(files), root}
}

func filesUnder(root string) (paths, scriptPaths []string) {
	for file, err := range scripts.Files(root) {
		if len(paths) == maxProjectFiles {
			break
		}
		if err == nil {
			paths = append(paths, relativeTo(root, file))
		}
	}
	// Each file has to be opened, and nothing else can start before the last one has been.
	isScript, sizes := make([]bool, len(paths)), make([]int64, len(paths))
	parallel.For(len(paths), func(i int) { sizes[i], isScript[i] = scriptSize(filepath.Join(root, filepath.FromSlash(paths[i]))) })
	var size int64
	for i, path := range paths {
		if isScript[i] && size <= maxProjectCode {
			scriptPaths, size = append(scriptPaths, path), size+sizes[i]
		}
	}
	return paths, scriptPaths
}

// scriptSize returns how much of a file the index would hold, and whether it is a script.
func scriptSize(file string) (size int64, isScript bool) {
	if wordlist.Has(otherKinds, strings.ToLower(filepath.Ext(file))) {
		return 0, false
	}
	if isScript, _ = scripts.IsScript(file); !isScript {
		return 0, false
	}
	info, err := os.Stat(file)
	if err != nil {
		return 0, false
	}
	return min(info.Size(), analyzer.MaxScriptSize), true
}

// nameOf spells the path of another of the project's files as one file's name is spelled.
func (p *project) nameOf(path, like string) string {
	file := filepath.Join(p.root, filepath.FromSlash(path))
	if here, err := os.Getwd(); err == nil && !filepath.IsAbs(like) {
		return filepath.FromSlash(relativeTo(here, file))
	}
	return file
}

// isSourced reports whether a file that does not look like a script is one, as a script sources it.
func (l Linter) isSourced(name string) bool {
	p, path := l.projectOf(name)
	return p != nil && p.IsSourced(path)
}
