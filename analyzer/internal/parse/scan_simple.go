package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/varname"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const declarations = "declare typeset local export readonly nameref"

// A span is a part of the text.
type span struct{ start, end int }

// A simple is a simple command that is being scanned.
type simple struct {
	start, end int
	// name is its first word that is no assignment, once that is seen.
	name string
	// words are those from the name on.
	words []span
	// arrays are the assignments of arrays and their elements before the name.
	arrays []assignment
	// stray counts the parentheses that are open, though a simple command can have none.
	stray int
}

// simpleCommand scans words and redirections, or a function's definition, and returns where they end.
// An operator that cannot stand here is taken in, so that it is left out with the command.
func (s *scanner) simpleCommand() int {
	c := &simple{start: s.pos, end: s.pos}
	for ; !s.endsCommand(c); s.skipBlanks() {
		switch {
		case s.redirection():
		case s.seesFunctionBody(c):
			return s.function(c)
		case s.accept("("):
			c.stray++
		case s.accept(")"):
			c.stray--
		case !s.accept(";", "&", "|"):
			s.commandWord(c)
		}
		c.end = s.pos
	}
	if c.name == "function" && len(c.words) == 2 && s.dialect != Zsh { // its body is on the next line
		return s.function(c)
	}
	if c.name == "let" {
		s.offerRepair(c.start, s.pos+1, func() []change { return s.respellLet(c) })
	} else if c.name != "" {
		s.offerRepair(c.start, c.end, func() []change { return s.quoteInlineArrays(c.arrays) })
	}
	s.offerSkip(c.start, c.end, change{c.start, c.end, leftOut})
	return c.end
}

func (s *scanner) endsCommand(c *simple) bool {
	switch char := s.peek(); {
	case char == '\n' || char == '#':
		return true
	case s.pos == c.start:
		return s.atCloser() // after ! or time
	case c.stray > 0:
		return false
	case char == ')' || s.closer() == ";;" || (s.dialect == Zsh && s.keyword() == "}"):
		return s.atCloser()
	default:
		return isOneOf(char, ";&|") && !s.sees("&>")
	}
}

func (s *scanner) commandWord(c *simple) {
	start := s.pos
	if c.name == "" {
		if a := s.assignment(true); a.assigns {
			if a.subscript.end > 0 || a.array.end > 0 {
				c.arrays = append(c.arrays, a)
			}
			return
		}
		c.name = s.text[start:s.pos]
	} else {
		s.argument(c.name)
	}
	c.words = append(c.words, span{start, s.pos})
}

// argument scans a word after the name of a command. Some builtins take assignments.
func (s *scanner) argument(command string) {
	start := s.pos
	switch {
	case wordlist.Has(declarations, command):
		a := s.assignment(false)
		reach := s.pos + 1
		if word := s.text[start:s.pos]; strings.Count(word, "[") > strings.Count(word, "]") {
			reach = anywhere
		}
		s.offerRepair(start, reach, func() []change {
			if s.parses("declare "+s.text[start:s.pos]) || a.array.end > 0 || s.text[start] == '"' {
				return nil
			}
			return []change{insertion(start, `""`)} // now the parser leaves it to the builtin
		})
	case wordlist.Has("eval alias let", command):
		if a := s.assignment(false); a.array.end > 0 && command != "let" {
			s.offerRepair(start, s.pos, func() []change { return s.quote(a.array.start, a.array.end) })
		}
	default:
		s.word()
	}
}

// An assignment is where the parts of a word lie that starts with a name. A part that it lacks ends at 0.
type assignment struct {
	start int
	// subscript is what stands between the brackets, and array includes its parentheses.
	subscript, array span
	assigns          bool
}

// assignment scans a word that may be one. Only before the name of a command may its subscript hold blanks.
func (s *scanner) assignment(isPrefix bool) assignment {
	a := assignment{start: s.pos}
	for varname.IsByte(s.peek()) {
		s.advance(1)
	}
	if syntax.ValidName(s.text[a.start:s.pos]) {
		if isPrefix && s.sees("[") {
			a.subscript = s.subscript(a.start)
		}
		a.assigns = s.accept("=", "+=")
	}
	if open := s.pos; a.assigns && s.accept("(") {
		s.elements()
		a.array = span{open, s.pos}
	}
	s.word()
	switch s.lastWord = a.start; {
	case s.unclosed:
	case a.array.end > 0 && a.array.end < s.pos: // a=(b)c assigns text
		s.offerRepair(a.start, s.pos, func() []change { return s.quote(a.array.start, a.array.end) })
	case a.subscript.end == 0:
	case !a.assigns:
		s.offerRepair(a.start, s.pos, func() []change { return s.quoteWord(a) })
	case a.array.end > 0:
		s.offerRepair(a.start, s.pos, func() []change { return s.quote(a.array.start, a.array.end) })
	}
	return a
}

// elements scans those of an array, and the closing parenthesis.
func (s *scanner) elements() {
	for s.skipLines(); !s.accept(")"); s.skipLines() {
		start := s.pos
		switch {
		case s.atEnd():
			s.unclosed = true
			return
		case s.accept("("):
			s.matching('(', ')')
		case s.sees("["):
			s.element(start)
		default:
			s.wordOrJunk()
		}
	}
}

// element scans one that starts with a bracket.
func (s *scanner) element(start int) {
	key := s.subscript(start)
	assigns := s.accept("=")
	value := s.pos
	switch s.word(); {
	case s.unclosed:
	case !assigns: // a glob, or [key]+=value
		s.overrideRepair(start, s.pos, append([]change{insertion(start, `""`)}, s.quoteIfSpaced(key)...))
	case strings.HasPrefix(s.text[value:], "="):
		s.offerRepair(start, s.pos, func() []change { return s.quote(value, s.pos) })
	}
}

// seesFunctionBody reports whether the words so far are the head of a function or a Bats test.
func (s *scanner) seesFunctionBody(c *simple) bool {
	if s.sees("(") && strings.HasPrefix(strings.TrimLeft(s.text[s.pos+1:], " \t"), ")") {
		return len(c.words) <= 1 || c.name == "function" || s.dialect == Zsh
	}
	if c.name == "function" {
		return s.keyword() == "{" || (len(c.words) == 2 && (s.sees("(") || wordlist.Has("if for while until case [[", s.keyword())))
	}
	return (c.name == "@test" || (c.name == "repeat" && s.dialect == Zsh)) && (s.keyword() == "{" || s.keyword() == "do")
}

func (s *scanner) function(c *simple) int {
	if s.sees("(") {
		s.advance(strings.IndexByte(s.text[s.pos:], ')') + 1)
	}
	head := s.pos
	if count := len(c.words); (count == 1 && c.name != "function") || (count == 2 && c.name == "function") {
		name := c.words[count-1]
		s.offerRepair(c.start, head, func() []change { return s.rename(name.start, name.end) })
	}
	s.offerSkip(c.start, head, change{c.start, head, unread + "()"})
	if s.skipLines(); s.acceptKeyword("do") {
		s.body(c.start, "done")
		return s.pos
	}
	if s.atEnd() || s.atCloser() {
		s.offerSkip(c.start, s.pos+1, change{c.start, head, leftOut})
		return head
	}
	return s.command()
}

// redirection scans one, if it comes next.
func (s *scanner) redirection() bool {
	start := s.pos
	for '0' <= s.peek() && s.peek() <= '9' {
		s.advance(1)
	}
	switch {
	case s.sees("<(") || s.sees(">("):
	case s.accept("<<<", "&>>", "&>", ">>", ">|", ">&", "<&", "<>", ">"):
		s.target()
		return true
	case s.accept("<<"):
		s.openHeredoc()
		return true
	case s.accept("<"):
		s.target()
		return true
	}
	s.pos = start
	return false
}

func (s *scanner) target() {
	end := s.pos
	if s.skipBlanks(); s.peek() == '#' {
		s.pos = end
		return
	}
	s.word()
}
