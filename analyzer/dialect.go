package analyzer

import (
	"cmp"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
)

// IsScript reports whether a file is a shell script, by its shebang or else by
// its name or an editor's mode line. head is the start of its content.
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

// anyShell is the shell of a file that is known to be a script and no more, such as one that ends in .sh.
const anyShell = "any shell"

// shellOf returns the program that runs a file, or "" if nothing tells.
func shellOf(name, source string) string {
	// A comment alone makes no script of a file of another kind.
	if shell := namedShell(source); isShell(shell) && (name != "" || strings.Contains(source, "#!")) {
		return shell
	}
	if program, _ := parse.Shebang(source); program != "" || name == "" {
		return program
	}
	shell := shellByName(name, source)
	if shell == "" || shell == anyShell {
		return cmp.Or(shellByModeLine(source), shell)
	}
	return shell
}

func isShell(program string) bool {
	_, known := parse.DialectOf(program)
	return known
}

func dialectOf(name, source string) (parse.Dialect, bool) {
	shell := shellOf(name, source)
	if shell == anyShell {
		return parse.Bash, true
	}
	return parse.DialectOf(shell)
}

// parseScript reads all of a script, in the dialect that it names or else in the one that fits.
func parseScript(name, source string) *parse.Tree {
	if dialect, known := parse.DialectOf(shellOf(name, source)); known {
		return parse.Recover(source, dialect)
	}
	return parse.Guess(source)
}
