package analyzer

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
)

// Lint finds the hazards and actions of a script that may be run anywhere, with
// any arguments. The dialect comes from a ShellCheck directive, its shebang or name's extension.
func (c *Checker) Lint(name, script string) *Result {
	return c.LintScript(Script{Name: name, Text: script})
}

// A Script is one to lint, with the means to follow what it sources.
type Script struct {
	Name, Text string
	// Include returns the text of a file that the command at some offset sources, given its name
	// as far as that is known. What the file's functions do is reported where the script calls them.
	Include func(name string, offset int) (text string, found bool)
}

// LintScript is Lint for a Script.
func (c *Checker) LintScript(script Script) *Result {
	config := Context{}.config()
	config.AnyCaller, config.Approximate, config.TrustAuthor, config.NoJournal = true, true, true, true
	config.Include = script.Include
	config.Dialect, _ = dialectOf(script.Name, script.Text)
	return c.run(&job{name: script.Name, source: script.Text, config: config, maxSize: MaxScriptSize})
}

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
