// Package makefile reads GNU Makefiles, and works out which shell commands a
// call of make would start, or which a file holds. It runs nothing.
package makefile

import (
	"math"
	"strings"
)

// A statement is one logical line.
type statement struct {
	Text string
	// Offset is where Text starts in its file, in bytes.
	Offset int
	// Tabbed is set for a line that starts with a tab, which after a rule is a line of its recipe.
	// Its Text is as written after that tab, with continuations and comments.
	Tabbed bool
}

// parse splits a Makefile into its statements, less the blank ones.
func parse(text string) []statement {
	var statements []statement
	for start := 0; start < len(text); {
		end := start
		for {
			line, _, more := strings.Cut(text[end:], "\n")
			end += len(line)
			line = strings.TrimSuffix(line, "\r")
			if !more || (len(line)-len(strings.TrimRight(line, `\`)))%2 == 0 {
				break
			}
			end++
		}
		line, tabbed := strings.CutPrefix(text[start:end], "\t")
		if strings.TrimSpace(line) != "" {
			statements = append(statements, statement{strings.TrimSuffix(line, "\r"), end - len(line), tabbed})
		}
		start = end + 1
	}
	return statements
}

// joined returns a line that is no recipe's without its continuations.
func joined(line string) string {
	pieces := strings.Split(line, "\n")
	for i, piece := range pieces {
		if i > 0 {
			piece = strings.TrimLeft(piece, " \t")
		}
		if i < len(pieces)-1 {
			piece = strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(piece, "\r"), `\`), " \t")
		}
		pieces[i] = piece
	}
	return strings.Join(pieces, " ")
}

// uncommented keeps the blanks before a comment, which make leaves in a value.
func uncommented(line string) string {
	if at := indexOutside(line, "#"); at >= 0 {
		line = line[:at]
	}
	return strings.ReplaceAll(line, `\#`, "#")
}

// indexOutside finds the first of some characters that is neither escaped nor within a reference.
func indexOutside(text, characters string) int {
	for i := 0; i < len(text); i++ {
		switch {
		case strings.IndexByte(characters, text[i]) >= 0:
			return i
		case text[i] == '\\':
			i++
		case text[i] == '$':
			i = referenceEnd(text, i) - 1
		}
	}
	return -1
}

// referenceEnd returns the end of the reference whose dollar is at start.
func referenceEnd(text string, start int) int {
	if start+1 >= len(text) || text[start+1] != '(' && text[start+1] != '{' {
		return min(start+2, len(text))
	}
	opening, closing := text[start+1], byte(')')
	if opening == '{' {
		closing = '}'
	}
	for i, depth := start+1, 0; i < len(text); i++ {
		switch text[i] {
		case opening:
			depth++
		case closing:
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

const noLimit = math.MaxInt

// splitArguments cuts at the commas outside brackets, into at most limit pieces.
func splitArguments(text string, limit int) []string {
	var args []string
	start, depth := 0, 0
	for i := 0; i < len(text) && len(args) < limit-1; i++ {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		case ',':
			if depth == 0 {
				args = append(args, text[start:i])
				start = i + 1
			}
		}
	}
	return append(args, text[start:])
}

func firstWord(line string) (word, rest string) {
	line = strings.TrimLeft(line, " \t")
	if end := strings.IndexAny(line, " \t("); end >= 0 {
		return line[:end], strings.TrimLeft(line[end:], " \t")
	}
	return line, ""
}

// An assignment is "name operator value".
type assignment struct{ name, operator, value string }

func parseAssignment(line string) (assignment, bool) {
	at := indexOutside(line, ":=")
	if at < 0 {
		return assignment{}, false
	}
	end := len(line) - len(strings.TrimLeft(line[at:], ":"))
	if !strings.HasPrefix(line[end:], "=") {
		return assignment{}, false
	}
	if at == end && at > 0 && strings.IndexByte("+?!", line[at-1]) >= 0 {
		at--
	}
	return assignment{strings.TrimSpace(line[:at]), line[at : end+1], strings.TrimLeft(line[end+1:], " \t")}, true
}
