package analyzer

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

// LintScript is Lint for a Script. To lint many files that source each other, use a [Project].
func (c *Checker) LintScript(script Script) *Result {
	j := newLintJob(script.Name, script.Text)
	j.index, j.config.Include = newIndex(ProjectFiles{}), script.Include
	return c.run(j)
}

func newLintJob(name, text string) *job {
	config := Context{}.config()
	config.AnyCaller, config.Approximate, config.TrustAuthor, config.NoJournal = true, true, true, true
	config.Dialect, _ = dialectOf(name, text)
	return &job{name: name, source: text, config: config, maxSize: MaxScriptSize}
}
