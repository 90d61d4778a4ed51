package parse

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// This file has the respellings of valid bash. Each keeps every command that bash
// would run, and returns nil for a piece that it has respelled before.

// unknownValue is an expansion that lower makes unknown.
const unknownValue = "${" + unread + "}"

// unknownOpening starts an unknown value that holds other expansions.
const unknownOpening = "${" + unread + "-"

// parses reports whether the parser accepts a piece of code on its own.
func (s *scanner) parses(code string) bool {
	const startCost = 128
	*s.budget -= startCost + len(code)
	_, err := parseText(code, s.dialect)
	return err == nil
}

// quote puts double quotes around all that is not yet quoted between two offsets. Expansions still take place in them.
func (s *scanner) quote(start, end int) []change {
	var changes []change
	isOpen := false
	for inner := s.within(start, end); !inner.atEnd(); inner.part() {
		isQuoted := isOneOf(inner.peek(), `'"`) || inner.sees("$'") || inner.sees(`$"`)
		if isQuoted == isOpen {
			changes, isOpen = append(changes, insertion(inner.pos, `"`)), !isOpen
		}
	}
	if isOpen {
		changes = append(changes, insertion(end, `"`))
	}
	return changes
}

// quoteArithmetic makes one word of an expression or a subscript. To bash it is text between
// double quotes, which is expanded first and only then taken as arithmetic or as a key.
func (s *scanner) quoteArithmetic(start, end int) []change {
	if strings.TrimSpace(s.text[start:end]) == "" {
		return []change{insertion(start, "0")}
	}
	return s.quote(start, end)
}

func (s *scanner) isArithmetic(operand span) bool {
	return s.parses("(( " + s.text[operand.start:operand.end] + " ))")
}

// quoteOperands quotes the first of the subscript and the bounds of a slice that the parser refuses.
func (s *scanner) quoteOperands(operands []span) []change {
	for _, operand := range operands {
		text := s.text[operand.start:operand.end]
		if text != "@" && text != "*" && !s.parses(": ${a["+text+"]} ${a: "+text+"}") {
			return s.quoteArithmetic(operand.start, operand.end)
		}
	}
	return nil
}

// quoteLoopHeader quotes the first of the three expressions of a `for (( ))` that the parser refuses.
func (s *scanner) quoteLoopHeader(start, end int) []change {
	for header := s.within(start, end); !header.atEnd(); header.advance(1) {
		from := header.pos
		for !header.atEnd() && header.peek() != ';' {
			header.part()
		}
		if strings.TrimSpace(s.text[from:header.pos]) != "" && !s.isArithmetic(span{from, header.pos}) {
			return s.quote(from, header.pos)
		}
	}
	return nil
}

// makeUnknown replaces the piece from start to end by an unknown value, which expands what lies from innerStart to innerEnd.
func (s *scanner) makeUnknown(start, innerStart, innerEnd, end int) []change {
	if strings.HasPrefix(s.text[start:], unknownOpening) {
		return nil
	}
	return slices.Concat([]change{{start, innerStart, unknownOpening}}, s.quote(innerStart, innerEnd), []change{{innerEnd, end, "}"}})
}

// readApart is for backquotes, and a $( in a here-document, whose code bash parses by itself when it gets there.
// An error in that code is none of the script's. A command is still refused for it, since the code may only be beyond the parser.
func (s *scanner) readApart(start, codeStart, end int) []change {
	code := s.text[codeStart : end-1]
	if s.text[start] == '`' {
		code = strings.NewReplacer(`\\`, `\`, "\\`", "`", `\$`, "$").Replace(code)
	}
	apart := &draft{tree: &Tree{Dialect: s.dialect}, text: code, recovers: s.recovers, budget: *s.budget - len(code)}
	problem := apart.mend(parseText(code, s.dialect))
	if *s.budget = apart.budget; problem != nil {
		return s.leaveOutExpansion(start, end, "")
	}
	return []change{{start, end, "$( " + apart.text + "\n)"}}
}

// leaveOutExpansion puts unseen code in place of a substitution that does not parse, in a script.
func (s *scanner) leaveOutExpansion(start, end int, after string) []change {
	if !s.recovers {
		return nil
	}
	return []change{{start, end, "$(" + leftOut + ")" + after}}
}

// respellLet makes plain words of the arguments of let, which the parser takes for arithmetic.
func (s *scanner) respellLet(c *simple) []change {
	if s.peek() == '#' && s.errorAt >= c.end {
		return []change{insertion(c.end, ";")}
	}
	var changes []change
	for _, word := range c.words[1:] {
		changes = append(changes, s.quote(word.start, word.end)...)
	}
	switch {
	case changes != nil:
		return changes
	case s.peek() == '#':
		return []change{insertion(c.end, ";")}
	default:
		return []change{insertion(c.words[0].start, `\`)} // no keyword now
	}
}

// respellNegation is for a ! that the parser refuses: before another, before nothing, or after time.
func (s *scanner) respellNegation(start int, isFirst bool) []change {
	switch {
	case s.keyword() == "!":
		return []change{{start, s.pos + 1, ""}}
	case isOneOf(s.peek(), "\n;#"):
		return []change{{start, start + 1, "false"}}
	case !isFirst:
		before := strings.TrimSuffix(strings.TrimRight(s.text[:start], " \t"), " -p")
		if timed, ok := strings.CutSuffix(before, "time"); ok {
			return []change{{len(timed), start, ""}}
		}
	}
	return nil
}

// quoteInlineArrays is for `a=(b c) command`, where bash assigns the text, and for `a[1]=b command`, where it assigns nothing.
func (s *scanner) quoteInlineArrays(arrays []assignment) []change {
	if len(arrays) == 0 {
		return nil
	}
	first := arrays[0]
	if first.subscript.end == 0 {
		return s.quote(first.array.start, first.array.end)
	}
	return append([]change{insertion(first.start, "_=")}, s.quote(first.subscript.start, first.subscript.end)...)
}

// quoteWord is for the name of a command that starts like the assignment of an element.
func (s *scanner) quoteWord(a assignment) []change {
	return append([]change{insertion(a.start, `""`)}, s.quoteIfSpaced(a.subscript)...)
}

// quoteIfSpaced keeps what is between the brackets of a glob in one word.
func (s *scanner) quoteIfSpaced(inner span) []change {
	if !strings.ContainsAny(s.text[inner.start:inner.end], metacharacters) {
		return nil
	}
	return s.quote(inner.start, inner.end)
}

// rename is for the name of a function or of a loop's variable, which bash checks only when it gets there.
func (s *scanner) rename(start, end int) []change {
	// The parser takes the names of these builtins for keywords.
	const keywords = declarations + " let"
	if name := s.text[start:end]; name == "" || (syntax.ValidName(name) && !wordlist.Has(keywords, name)) {
		return nil
	}
	return []change{{start, end, unread}}
}

// renameDelimiter is for a here-document with $ or ` in its delimiter, where bash expands nothing.
func (s *scanner) renameDelimiter(first, body, last span) []change {
	if strings.Contains(s.text[body.start:body.end], unread) {
		return nil
	}
	name := unread
	if written := s.text[first.start:first.end]; removeQuotes(written) != written {
		name = "'" + unread + "'"
	}
	changes := []change{{first.start, first.end, name}}
	if last.end > last.start {
		changes = append(changes, change{last.start, last.end, unread})
	}
	return changes
}
