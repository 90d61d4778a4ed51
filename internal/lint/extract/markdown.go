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
	var open *block
	for offset, line := range lines(text) {
		trimmed := strings.TrimLeft(line, " \t>")
		info := strings.TrimLeft(trimmed, "`~")
		switch fence := trimmed[:len(trimmed)-len(info)]; {
		case found.isFull():
			return nil
		case open == nil && len(fence) >= 3 && !strings.Contains(info, "`"):
			language := strings.ToLower(append(strings.Fields(strings.Trim(info, " {.}")), "")[0])
			open = &block{Snippet: Snippet{Lenient: true, Escape: verbatim}, fence: fence, indent: len(line) - len(trimmed)}
			open.isPrompt = slices.Contains([]string{"console", "shell-session", "shellsession", "terminal"}, language)
			open.isShell = open.isPrompt || slices.Contains([]string{"bash", "sh", "shell", "zsh", "shellscript"}, language)
			open.add("#!/bin/bash\n")
		case open == nil:
		case strings.HasPrefix(fence, open.fence) && strings.TrimSpace(info) == "":
			open.closeInto(found)
			open = nil
		case open.isShell:
			margin := min(open.indent, len(line)-len(trimmed))
			open.addLine(line[margin:], offset+margin)
		}
	}
	open.closeInto(found)
	return nil
}

func (b *block) closeInto(found *collection) {
	if b != nil && b.isShell {
		found.add(b.Snippet)
	}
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
