package permission

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/base/decode"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/host"
)

// A Place is where and how an agent runs.
type Place struct {
	// Folder holds the user's settings for it, and Project is where it was started.
	Folder, Project string
	// Arguments are its command line; nil if the system does not tell.
	Arguments host.Arguments
}

// upwards returns a name in the project's folder, and in each above it up to that of the repository.
func (p Place) upwards(name string) (paths []string) {
	root, found := host.RepositoryRoot(p.Project)
	for dir := p.Project; ; dir = filepath.Dir(dir) {
		if paths = append(paths, filepath.Join(dir, name)); !found || dir == root {
			return paths
		}
	}
}

// systemFolder returns where an administrator keeps an agent's settings.
func systemFolder(onLinux, elsewhere string) string {
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join("/Library/Application Support", elsewhere)
	case "windows":
		return filepath.Join(os.Getenv("ProgramData"), elsewhere)
	default:
		return filepath.Join("/etc", onLinux)
	}
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// read returns nothing for a file that is not there.
func (s *Set) read(file string) []byte {
	const maxSettings = 16 << 20
	content, err := textfile.ReadPlain(file, maxSettings)
	s.isPartial = s.isPartial || err != nil && !isMissing(err)
	return content
}

// filesIn returns those of a folder whose names have an ending.
func (s *Set) filesIn(dir, ending string) (files []string) {
	entries, err := os.ReadDir(dir)
	s.isPartial = s.isPartial || err != nil && !isMissing(err)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ending) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// settingsOf reads JSON, which may have comments.
func settingsOf[T any](s *Set, content []byte) (value T) {
	if len(bytes.TrimSpace(content)) == 0 {
		return value
	}
	if decode.JSONC(append(content, '\n'), &value) != nil {
		s.isPartial = true
	}
	return value
}

// entriesOf splits a list such as "Read,Bash(git log *) Edit" into its tools, each with what stands in its brackets.
func entriesOf(lists ...string) (entries []entry) {
	for _, list := range lists {
		depth, start := 0, 0
		for i, r := range list + "," {
			switch {
			case r == '(':
				depth++
			case r == ')':
				depth = max(depth-1, 0)
			case depth == 0 && (r == ',' || r == ' '), i == len(list):
				if tool, pattern, _ := strings.Cut(list[start:i], "("); tool != "" {
					entries = append(entries, entry{tool, strings.TrimSuffix(pattern, ")")})
				}
				start = i + 1
			}
		}
	}
	return entries
}

// An entry names a tool. Without a pattern it is for all of its calls.
type entry struct{ tool, pattern string }
