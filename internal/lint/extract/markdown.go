package extract

import (
	"slices"
	"strings"
)

// A block is a fenced one that is being read.
type block struct {
	Snippet
	fence    string
	indent   int
	isShell  bool
	isPrompt bool
	// continues is set when the last command has not ended.
	continues bool
}

func readMarkdown(text string, found *collection) error {
	// A reader works through the blocks in one shell, but each may stand alone too.
	assigned := usageOf(text).assigned
	r := runner{start: "#!/bin/bash\n", lenient: true}
	run := func(code *Snippet) {
		own := usageOf(code.Text).assigned
		r.builtIn = func(name string) value {
			if assigned[name] && !own[name] {
				return valueOf(given, name)
			}
			return agentVariable(name)
		}
		found.run(r, code, holesIn(code.Text, "${", promptVariableAt))
	}
	var open *block
	for offset, line := range lines(text) {
		trimmed := strings.TrimLeft(line, " \t>")
		info := strings.TrimLeft(trimmed, "`~")
		switch fence := trimmed[:len(trimmed)-len(info)]; {
		case found.isFull():
			return nil
		case open == nil && len(fence) >= 3 && !strings.Contains(info, "`"):
			language := strings.ToLower(append(strings.Fields(strings.Trim(info, " {.}")), "")[0])
			open = &block{Snippet: Snippet{Escape: verbatim}, fence: fence, indent: len(line) - len(trimmed)}
			open.isPrompt = slices.Contains([]string{"console", "shell-session", "shellsession", "terminal"}, language)
			open.isShell = open.isPrompt || slices.Contains([]string{"bash", "sh", "shell", "zsh", "shellscript", "!"}, language)
		case open == nil:
			runInline(line, offset, run)
		case strings.HasPrefix(fence, open.fence) && strings.TrimSpace(info) == "":
			open.close(run)
			open = nil
		case open.isShell:
			margin := min(open.indent, len(line)-len(trimmed))
			open.addLine(line[margin:], offset+margin)
		}
	}
	open.close(run)
	return nil
}

func (b *block) close(run func(code *Snippet)) {
	if b != nil && b.isShell {
		run(&b.Snippet)
	}
}

// runInline reads each !`command` in a line, which an agent runs before it reads the text.
func runInline(line string, offset int, run func(code *Snippet)) {
	commands := holesIn(line, "!`", func(rest string) (int, value) {
		_, length := enclosed(rest, "!`", "`", "")
		return length, nil
	})
	for _, h := range commands {
		if h.start == 0 || line[h.start-1] == ' ' || line[h.start-1] == '\t' {
			code := &Snippet{Escape: verbatim}
			code.addAt(line[h.start+len("!`"):h.end-len("`")], offset+h.start+len("!`"))
			run(code)
		}
	}
}

// promptVariableAt reads what an editor fills in, such as ${input:name} in a prompt file, and the ${{ … }} of a workflow that is quoted.
func promptVariableAt(text string) (int, value) {
	if !hasAnyPrefix(text, "${{ ${input: ${workspaceFolder ${fileDirname ${fileBasename") {
		return noHole, nil
	}
	length := bracedLength(text)
	return length, valueOf(given, text[:max(length, 0)])
}

// addLine leaves out prompts and what stands between them, and makes a plain word of a <placeholder>.
func (b *block) addLine(line string, offset int) {
	if command, prompted := strings.CutPrefix(line, "$ "); prompted {
		line, offset, b.isPrompt = command, offset+len("$ "), true
	} else if b.isPrompt && !b.continues {
		return
	}
	b.continues = strings.HasSuffix(line, `\`)
	code := []byte(line)
	for open := range code {
		if code[open] != '<' {
			continue
		}
		const longest = 40
		name, _, closes := strings.Cut(line[open+1:min(len(line), open+longest)], ">")
		if closes && name != "" && !strings.ContainsAny(name, " <(&$\"'") {
			code[open], code[open+len(name)+1] = '_', '_'
		}
	}
	b.addAt(string(code), offset)
	b.add("\n")
}
