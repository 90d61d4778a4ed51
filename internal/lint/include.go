package lint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
)

// An includer finds the files that one script sources.
type includer struct {
	script, text string
	// dirs are the folders of the files that it has found.
	dirs  []string
	reads map[string]int
}

func newIncluder(script, text string) *includer { return &includer{script: script, text: text} }

// include looks beside the script, in the working directory and at the top of the repository, and leaves
// out a first part that only run time can tell. Files of the machine, such as /etc/profile, are never read.
func (i *includer) include(name string, offset int) (string, bool) {
	before := i.text[:min(offset, len(i.text))]
	if named := directive(commentsBefore(before), "source"); named != "" && i.reads[named] == 0 {
		name = named
	} else if first, rest, found := strings.Cut(name, "/"); found && strings.Contains(first, "$") {
		name = rest
	}
	if filepath.IsAbs(name) || strings.ContainsAny(name, "$~*") || effect.IsSecretName(filepath.Base(name)) {
		return "", false
	}
	own := filepath.Dir(i.script)
	dirs := slices.Concat([]string{own}, i.dirs, []string{"."})
	if search := directive(commentsBefore(before)+"\n"+header(i.text), "source-path"); search != "" {
		dirs = append([]string{strings.Replace(search, "SCRIPTDIR", own, 1)}, dirs...)
	}
	if absolute, err := filepath.Abs(own); err == nil {
		if root, found := host.RepositoryRoot(absolute); found {
			dirs = append(dirs, root)
		}
	}
	for _, dir := range dirs {
		if text, found := i.read(name, filepath.Join(dir, name)); found {
			return text, true
		}
	}
	return "", false
}

func (i *includer) read(name, path string) (string, bool) {
	const mostReads = 8 // files can source each other
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || i.reads[name] >= mostReads || path == filepath.Clean(i.script) {
		return "", false
	}
	text, err := scripts.ReadFile(path)
	if i.reads == nil {
		i.reads = map[string]int{}
	}
	i.reads[name]++
	i.dirs = append(i.dirs, filepath.Dir(path))
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), err == nil
}

// commentsBefore returns the comment lines right above the line in which a text ends.
func commentsBefore(text string) string {
	end := max(strings.LastIndexByte(text, '\n'), 0)
	start := end
	for start > 0 {
		previous := max(strings.LastIndexByte(text[:start], '\n'), 0)
		if !strings.HasPrefix(strings.TrimSpace(text[previous:start]), "#") {
			break
		}
		start = previous
	}
	return text[start:end]
}

// header returns the comments before a script's first command.
func header(text string) string {
	end := 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); trimmed != "" && trimmed[0] != '#' {
			break
		}
		end += len(line)
	}
	return text[:end]
}

// directive returns the value of a key in a "# shellcheck key=value" comment.
func directive(comments, key string) string {
	for line := range strings.Lines(comments) {
		_, settings, found := strings.Cut(line, "shellcheck ")
		if _, value, has := strings.Cut(" "+settings, " "+key+"="); found && has {
			if value = strings.TrimSpace(value); strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
				value, _, _ = strings.Cut(value[1:], value[:1])
				return value
			}
			value, _, _ = strings.Cut(value, " ")
			return value
		}
	}
	return ""
}
