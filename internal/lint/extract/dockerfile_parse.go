package extract

import (
	"fmt"
	"iter"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// This file splits a Dockerfile as BuildKit's parser does. That parser links protobuf, whose start-up would slow the hook.

// An instruction is one of a Dockerfile.
type instruction struct {
	// keyword is in upper case. That of an ONBUILD instruction is the one after it.
	keyword   string
	isOnBuild bool
	options   []string
	// arguments is the rest, with its continued lines joined.
	arguments *Snippet
	documents []hereDocument
}

type hereDocument struct {
	name string
	// dropsTabs is set for <<-.
	dropsTabs bool
	// lines has a line end after each line. end is the line that ends it.
	lines, end *Snippet
}

// escapeOf returns the character that continues a line, which a directive at the top of the file can change.
func escapeOf(text string) byte {
	for _, line := range lines(text) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		key, value, _ := strings.Cut(comment, "=")
		if key = strings.ToLower(strings.TrimSpace(key)); !isComment || !wordlist.Has("syntax escape check", key) {
			break
		}
		if key == "escape" && strings.TrimSpace(value) == "`" {
			return '`'
		}
	}
	return '\\'
}

// A dockerfileParser takes a file line by line.
type dockerfileParser struct {
	escape byte
	// joined is the lines so far of an instruction that is continued.
	joined *Snippet
	// open is an instruction that waits for its here-documents, and filled counts those that have ended.
	open   *instruction
	filled int
}

func instructionsOf(text string, escape byte) iter.Seq2[*instruction, error] {
	return func(yield func(*instruction, error) bool) {
		p := dockerfileParser{escape: escape, joined: &Snippet{}}
		for offset, line := range lines(text) {
			if p.open == nil {
				p.addLine(line, offset)
			} else {
				p.addToDocument(line, offset)
			}
			if p.open != nil && p.filled == len(p.open.documents) {
				if !yield(p.open, nil) {
					return
				}
				p.open, p.filled = nil, 0
			}
		}
		if p.open == nil && strings.TrimSpace(p.joined.Text) != "" { // the last line is continued
			p.open = newInstruction(p.joined)
		}
		switch {
		case p.open == nil:
		case p.filled == len(p.open.documents):
			yield(p.open, nil)
		default:
			line := 1 + strings.Count(text[:p.open.arguments.places[0].start], "\n")
			yield(nil, invalidError{"Dockerfile", fmt.Sprintf("line %d: no line ends the here-document %q", line, p.open.documents[p.filled].name)})
		}
	}
}

func (p *dockerfileParser) addLine(line string, offset int) {
	if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
		return
	}
	content, isContinued := strings.CutSuffix(strings.TrimRight(line, " \t\r"), string(p.escape))
	if isContinued && !strings.HasSuffix(content, string(p.escape)) {
		p.joined.addAt(content, offset)
		return
	}
	p.joined.addAt(line, offset)
	p.open, p.joined = newInstruction(p.joined), &Snippet{}
}

func (p *dockerfileParser) addToDocument(line string, offset int) {
	document, indentation := &p.open.documents[p.filled], 0
	if document.dropsTabs {
		indentation = len(line) - len(strings.TrimLeft(line, "\t"))
	}
	if document.lines == nil {
		document.lines, document.end = &Snippet{Escape: verbatim}, &Snippet{}
	}
	line, offset = line[indentation:], offset+indentation
	if line == document.name {
		document.end.addAt(line, offset)
		p.filled++
		return
	}
	document.lines.addAt(line, offset)
	document.lines.addFor("\n", place{int32(offset + len(line)), int32(offset + len(line))})
}

func newInstruction(joined *Snippet) *instruction {
	in := &instruction{arguments: &Snippet{Escape: verbatim}}
	whole := strings.TrimRightFunc(joined.Text, unicode.IsSpace)
	word, rest := cutDockerWord(strings.TrimSpace(whole), '\\')
	if in.isOnBuild = strings.EqualFold(word, "ONBUILD"); in.isOnBuild {
		word, rest = cutDockerWord(rest, '\\')
	}
	in.keyword = strings.ToUpper(word)
	for strings.HasPrefix(rest, "--") {
		word, rest = cutDockerWord(rest, '\\')
		in.options = append(in.options, word)
	}
	in.arguments.addPart(joined, len(whole)-len(rest), len(whole))
	if wordlist.Has("RUN COPY ADD", in.keyword) && strings.Contains(rest, "<<") && jsonWords(rest) == nil {
		in.documents = hereDocumentsIn(rest)
	}
	return in
}

// cutDockerWord returns the first word with its quotes, and what follows the blanks after it.
func cutDockerWord(text string, escape byte) (word, rest string) {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == escape && quote != '\'':
			i++
		case quote != 0 && b == quote:
			quote = 0
		case quote != 0:
		case b == '"' || b == '\'':
			quote = b
		case strings.IndexByte(" \t\v\f\r", b) >= 0:
			return text[:i], strings.TrimLeft(text[i:], " \t\v\f\r")
		}
	}
	return text, ""
}

func hereDocumentsIn(arguments string) (documents []hereDocument) {
	for arguments != "" {
		var word string
		word, arguments = cutDockerWord(arguments, '\\')
		name, opens := strings.CutPrefix(strings.TrimLeft(word, "0123456789"), "<<")
		if opens && name == "" {
			name, arguments = cutDockerWord(arguments, '\\')
		}
		name, dropsTabs := strings.CutPrefix(name, "-")
		if opens && name != "" && !strings.Contains(name, "<") {
			name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '"' || r == '\'' || r == '\\' }), "")
			documents = append(documents, hereDocument{name: name, dropsTabs: dropsTabs})
		}
	}
	return documents
}
