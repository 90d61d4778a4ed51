package analyzer

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
)

// IsScript reports whether a file is a shell script, by its shebang or else by
// its extension. head is the start of its content.
func IsScript(name, head string) bool {
	_, ok := dialectOf(name, head)
	return ok
}

// namedShell returns the one that a "# shellcheck shell=" comment names before the first command.
func namedShell(source string) string {
	for line := range strings.Lines(strings.TrimPrefix(source, parse.ByteOrderMark)) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !isComment && comment != "" {
			break
		}
		if _, rest, found := strings.Cut(comment, " shell="); found && strings.HasPrefix(strings.TrimSpace(comment), "shellcheck ") {
			shell, _, _ := strings.Cut(rest, " ")
			return strings.Replace(shell, "busybox", "sh", 1)
		}
	}
	return ""
}

func dialectOf(name, source string) (parse.Dialect, bool) {
	// The comment alone makes no script of a file of another kind.
	if dialect, known := parse.DialectOf(namedShell(source)); known && (name != "" || strings.Contains(source, "#!")) {
		return dialect, true
	}
	if program, _ := parse.Shebang(source); program != "" {
		return parse.DialectOf(program)
	}
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	if extension == "sh" {
		return parse.Bash, true // the extension says nothing of which shell
	}
	return parse.DialectOf(extension)
}
