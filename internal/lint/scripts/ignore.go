package scripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/host"
)

// An ignore is one line of a .gitignore file.
type ignore struct {
	// base is the folder that the pattern is relative to, with a trailing separator.
	base              string
	pattern           string
	negated, dirsOnly bool
}

// ignores are in git's order: a later one overrides an earlier.
type ignores []ignore

// inheritedIgnores returns what the user and the repository around a folder ignore, apart from the folder's own file.
func inheritedIgnores(dir string) ignores {
	root, ok := host.RepositoryRoot(dir)
	if !ok {
		root = dir
	}
	var parents []string
	for parent := dir; parent != root; {
		parent = filepath.Dir(parent)
		parents = append(parents, parent)
	}
	list := ignores(nil).withFile(globalIgnoreFile(root), root).withFile(filepath.Join(root, ".git", "info", "exclude"), root)
	for _, parent := range slices.Backward(parents) {
		list = list.withFileIn(parent)
	}
	return list
}

// globalIgnoreFile asks git, since the setting can be in any of several files, and in those that they include.
func globalIgnoreFile(root string) string {
	output, err := exec.Command("git", "-C", root, "config", "--path", "--null", "--get", "core.excludesFile").Output()
	if err != nil {
		return filepath.Join(host.Folder("XDG_CONFIG_HOME", ".config"), "git", "ignore")
	}
	path := strings.TrimSuffix(string(output), "\x00")
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

// withFileIn adds the patterns of a folder's .gitignore, unless that is a link, which git does not follow there.
func (list ignores) withFileIn(dir string) ignores {
	path := filepath.Join(dir, ".gitignore")
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return list
	}
	return list.withFile(path, dir)
}

// withFile adds a file's patterns. As in git, a file that cannot be read ignores nothing.
func (list ignores) withFile(path, base string) ignores {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return list
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return list
	}
	list = slices.Clip(list)
	base = strings.TrimSuffix(base, string(filepath.Separator)) + string(filepath.Separator)
	for line := range strings.Lines(strings.TrimPrefix(Decode(data), "\uFEFF")) {
		if parsed, ok := parseIgnore(strings.TrimRight(line, "\r\n")); ok {
			parsed.base = base
			list = append(list, parsed)
		}
	}
	return list
}

func parseIgnore(line string) (ignore, bool) {
	if trimmed := strings.TrimRight(line, " "); strings.HasSuffix(trimmed, `\`) && trimmed != line {
		line = trimmed + " "
	} else {
		line = trimmed
	}
	if line == "" || line[0] == '#' {
		return ignore{}, false
	}
	var parsed ignore
	line, parsed.negated = strings.CutPrefix(line, "!")
	line, parsed.dirsOnly = strings.CutSuffix(line, "/")
	if !strings.Contains(line, "/") {
		line = "**/" + line
	}
	if strings.HasSuffix(line, "/**") {
		line += "/*" // to git, it matches what is inside and not the folder
	}
	// Braces are plain characters to git.
	parsed.pattern = quote.Braces(strings.TrimPrefix(line, "/"))
	return parsed, doublestar.ValidatePattern(parsed.pattern)
}

func (list ignores) match(path string, isDir bool) bool {
	for _, entry := range slices.Backward(list) {
		relative, under := strings.CutPrefix(path, entry.base)
		if under && (isDir || !entry.dirsOnly) && doublestar.MatchUnvalidated(entry.pattern, filepath.ToSlash(relative)) {
			return !entry.negated
		}
	}
	return false
}
