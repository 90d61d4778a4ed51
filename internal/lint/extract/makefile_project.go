package extract

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/host"
	tasks "github.com/bashrisk/bashrisk/internal/taskfile"
)

// projectPath is where a task runner is told that the project lies, so that no finding depends on where it is checked out.
const projectPath = "/path/to/project"

// A taskProject is the files that a Makefile or justfile may read. No path or link leads out of it.
type taskProject struct {
	root *os.Root
	// file is the one that is linted, under projectPath. Its text need not be the one on disk.
	file, text string
}

func openTaskProject(file, text string) (*taskProject, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	top := topOf(filepath.Dir(file))
	relative, err := filepath.Rel(top, file)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(top)
	return &taskProject{root: root, file: path.Join(projectPath, filepath.ToSlash(relative)), text: text}, err
}

// topOf returns the repository of a folder. Without one it is the working directory if that holds the folder,
// or else the highest folder in a row that has a Makefile.
func topOf(dir string) string {
	exists := func(file string) bool {
		_, err := os.Stat(file)
		return err == nil
	}
	if root, found := host.RepositoryRoot(dir); found {
		return root
	}
	if cwd, err := os.Getwd(); err == nil && strings.HasPrefix(dir, cwd+string(filepath.Separator)) {
		return cwd
	}
	for parent := filepath.Dir(dir); parent != dir && (!exists(dir) || exists(filepath.Join(parent, "Makefile"))); {
		dir, parent = parent, filepath.Dir(parent)
	}
	return dir
}

func (p *taskProject) close() { _ = p.root.Close() } // it was only read

func (p *taskProject) dir() string { return path.Dir(p.file) }

// host returns the surroundings of a task runner that starts in a folder. A file outside the project is there, but cannot be read.
func (p *taskProject) host(dir string) tasks.Host {
	locate := func(file string) (name string, isInside bool) {
		if !path.IsAbs(file) {
			file = path.Join(dir, file)
		}
		name, isInside = strings.CutPrefix(path.Clean(file)+"/", projectPath+"/")
		return path.Clean(name), isInside
	}
	return tasks.Host{
		Dir: dir,
		Read: func(file string) (string, bool) {
			if name, isInside := locate(file); isInside {
				return p.read(name)
			}
			return "", false
		},
		Exists: func(file string) bool {
			name, isInside := locate(file)
			return !isInside || p.exists(name)
		},
		Glob: func(pattern string) ([]string, bool) {
			name, isInside := locate(pattern)
			if !isInside {
				return nil, false
			}
			files, err := fs.Glob(p.root.FS(), name)
			for i, file := range files {
				if files[i] = path.Join(projectPath, file); !path.IsAbs(pattern) {
					relative, _ := filepath.Rel(dir, files[i]) // both are absolute
					files[i] = filepath.ToSlash(relative)
				}
			}
			return files, err == nil
		},
		Getenv: func(name string) (string, bool) {
			if wordlist.Has("HOME PATH USER LOGNAME", name) {
				return tasks.Variable(name), true
			}
			if name == "PWD" {
				return dir, true
			}
			return "", false
		},
		Spend: func(int) {},
	}
}

func (p *taskProject) exists(name string) bool {
	_, err := p.root.Lstat(name)
	return err == nil || path.Join(projectPath, name) == p.file
}

func (p *taskProject) read(name string) (string, bool) {
	if path.Join(projectPath, name) == p.file {
		return p.text, true
	}
	if info, err := p.root.Stat(name); err != nil || !info.Mode().IsRegular() || effect.IsSecretName(path.Base(name)) {
		return "", false
	}
	file, err := p.root.Open(name)
	if err != nil {
		return "", false
	}
	defer file.Close()
	text, err := textfile.Read(file, analyzer.MaxScriptSize)
	return string(text), err == nil
}
