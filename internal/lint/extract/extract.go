// Package extract finds the shell code in files of other kinds, and where each byte of it stands there.
package extract

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// A Reader finds the snippets of one kind of file.
type Reader func(text string, found *collection) error

// Variables and shared lines are repeated in each snippet, so a small file can stand for any amount of code.
const (
	maxSnippets = 20_000
	maxCode     = 4 << 20
)

var errTooMuch = fmt.Errorf("holds more than %d pieces or %d MiB of shell code", maxSnippets, maxCode>>20)

// A collection is the snippets of one file.
type collection struct {
	// path is the file's, for a reader that follows what it includes.
	path     string
	snippets []Snippet
	size     int
}

func (c *collection) add(s Snippet) {
	c.snippets = append(c.snippets, s)
	c.size += len(s.Text)
}

// isFull tells a reader to stop.
func (c *collection) isFull() bool { return len(c.snippets) > maxSnippets || c.size > maxCode }

// Snippets returns those of a file's text.
func (read Reader) Snippets(path, text string) ([]Snippet, error) {
	found := collection{path: path}
	switch err := read(text, &found); {
	case err != nil:
		return nil, err
	case found.isFull():
		return nil, errTooMuch
	default:
		return found.snippets, nil
	}
}

// ReaderFor returns the reader for a file by its path; nil if it holds no embedded shell.
// More kinds of file are read when they are named than when they are come upon in a folder.
func ReaderFor(path string, named bool) Reader {
	if absolute, err := filepath.Abs(path); err == nil && strings.Count(path, string(filepath.Separator)) < 2 {
		path = absolute
	}
	path = strings.ToLower(filepath.ToSlash(path))
	name := path[strings.LastIndexByte(path, '/')+1:]
	extension := filepath.Ext(path)
	isOne := func(names ...string) bool { return slices.Contains(names, name) }
	switch {
	case extension == ".yml" || extension == ".yaml":
		isCI := strings.Contains(path, ".github/workflows/") || strings.Contains(path, ".gitlab/ci/") ||
			strings.HasSuffix(name, ".gitlab-ci"+extension) || name == "action"+extension
		return readerIf(isCI || named, readYAML)
	case extension == ".md" || extension == ".markdown" || extension == ".mdc":
		isForAgents := isOne("agents.md", "claude.md", "claude.local.md", "skill.md", "gemini.md", "copilot-instructions.md")
		return readerIf(isForAgents || named, readMarkdown)
	case isOne("package.json"):
		return readPackageJSON
	case isOne("makefile", "gnumakefile") || extension == ".mk":
		return readMakefile
	case isOne("dockerfile", "containerfile") || extension == ".dockerfile":
		return readDockerfile
	default:
		return readerIf(strings.HasPrefix(name, "dockerfile.") && !slices.Contains(notDockerfiles, extension), readDockerfile)
	}
}

var notDockerfiles = []string{".sh", ".bash", ".go", ".py", ".js", ".ts", ".rs", ".dockerignore", ".in", ".j2", ".tmpl", ".template"}

func readerIf(condition bool, read Reader) Reader {
	if condition {
		return read
	}
	return nil
}

// lines yields each line without its ending, with its offset.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		ending := "\n"
		if !strings.Contains(text, ending) {
			ending = "\r"
		}
		for offset := len(text) - len(strings.TrimPrefix(text, "\uFEFF")); offset < len(text); {
			line, _, _ := strings.Cut(text[offset:], ending)
			if !yield(offset, strings.TrimSuffix(line, "\r")) {
				return
			}
			offset += len(line) + 1
		}
	}
}
