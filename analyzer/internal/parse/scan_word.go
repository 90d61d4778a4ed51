package parse

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/varname"
)

// word scans up to the next metacharacter that is not quoted.
func (s *scanner) word() {
	const wordCost = 8 // short words take longer, byte for byte
	*s.budget -= wordCost
	if !s.atEnd() {
		defer func(start int) { s.lastWord = start }(s.pos)
	}
	for {
		start := s.pos
		switch char := s.peek(); {
		case varname.IsByte(char):
			s.advance(1)
		case s.accept("<(", ">("):
			s.substitution(start)
		case isOneOf(char, metacharacters):
			return
		case s.accept("?(", "*(", "+(", "@(", "!("):
			s.extendedGlob(start)
		default:
			s.part()
		}
	}
}

// wordOrJunk is word for a place where the scan has to move on, whatever comes next.
func (s *scanner) wordOrJunk() {
	start := s.pos
	if s.word(); s.pos == start {
		s.advance(1)
	}
}

func (s *scanner) extendedGlob(start int) {
	if s.sees(") {") || s.sees("){") || s.sees(")\n") { // the name of a function, as in a+()
		s.pos--
		return
	}
	s.matching('(', ')')
	// The parser counts parentheses even where they are quoted.
	if end := s.pos; !s.unclosed {
		s.offerRepair(start, anywhere, func() []change {
			if s.parses(": " + s.text[start:end]) {
				return nil
			}
			return s.makeUnknown(start, start, end, end)
		})
	}
}

// part scans a quoted string, an expansion or one character.
func (s *scanner) part() {
	start := s.pos
	switch {
	case s.accept("'"):
		s.upTo('\'', false)
	case s.accept("$'"):
		s.upTo('\'', true)
	case s.accept(`"`, `$"`):
		outer := s.inQuotes
		for s.inQuotes = true; !s.accept(`"`) && !s.runsOut(); {
			s.quotedPart()
		}
		s.inQuotes = outer
	default:
		s.quotedPart()
		return
	}
	if s.quotes != nil {
		s.checkQuote(start)
	}
}

// quotedPart scans an expansion or one character, as between double quotes.
func (s *scanner) quotedPart() {
	start := s.pos
	switch char := s.peek(); {
	case char == '\\':
		s.advance(2)
	case char != '$' && char != '`':
		s.advance(1)
	case s.accept("`"):
		s.upTo('`', true)
		s.offerExpansion(start, anywhere, func(end int) []change { return s.readApart(start, start+1, end) })
	case s.accept("${"):
		s.parameter(start)
	case s.accept("$["):
		if s.matching('[', ']'); !s.mayHideCode(start, s.pos) {
			s.offerExpansion(start, s.pos, func(end int) []change { return s.quoteArithmetic(start+2, end-1) })
		}
	case s.sees("$((") && s.doubleParentheses(start):
	case s.accept("$("):
		s.substitution(start)
	case !s.accept("$$"):
		s.advance(1)
	}
}

// offerExpansion offers a repair for the expansion that has just ended, if the parser refuses it on its own.
// Otherwise the error is only placed here, and is about what stands around it.
func (s *scanner) offerExpansion(start, reach int, changes func(end int) []change) {
	if s.unclosed {
		return
	}
	s.offerRepair(start, reach, func() []change {
		if text := s.text[start:s.pos]; s.parses(": "+text) && s.parses(`: "`+text+`"`) {
			return nil
		}
		return changes(s.pos)
	})
}

// runsOut reports whether the text has ended inside a quote or bracket.
func (s *scanner) runsOut() bool {
	s.unclosed = s.unclosed || s.atEnd()
	return s.atEnd()
}

// upTo passes text in which nothing nests, and the character that ends it.
func (s *scanner) upTo(last byte, hasEscapes bool) {
	for !s.runsOut() {
		char := s.peek()
		if s.advance(1); char == last {
			return
		} else if char == '\\' && hasEscapes {
			s.advance(1)
		}
	}
}

// matching scans past the bracket that closes one that is open.
func (s *scanner) matching(open, closing byte) {
	s.enter()
	defer s.leave()
	for depth := 1; depth > 0 && !s.runsOut(); s.part() {
		switch s.peek() {
		case closing:
			depth--
		case open:
			depth++
		}
	}
}

// subscript scans from [ to ], and returns what is between them. An error at start is about the subscript too.
func (s *scanner) subscript(start int) span {
	s.advance(1)
	inner := s.pos
	s.matching('[', ']')
	if s.unclosed || s.mayHideCode(inner, s.pos) {
		return span{}
	}
	end := s.pos - 1
	s.offerRepair(start, s.pos, func() []change {
		if s.parses("a[" + s.text[inner:end] + "]=") {
			return nil
		}
		return s.quoteArithmetic(inner, end)
	})
	return span{inner, end}
}

// parameter scans the rest of a ${…}.
func (s *scanner) parameter(start int) {
	s.enter()
	defer s.leave()
	if isOneOf(s.peek(), " \t\n|") {
		s.bracedCommands(start)
		return
	}
	operands := s.operands()
	for depth := 1; depth > 0 && !s.runsOut(); s.part() {
		if char := s.peek(); char == '}' {
			depth--
		} else if char == '{' && s.dialect == Zsh && !s.inQuotes {
			depth++
		}
	}
	s.offerExpansion(start, s.pos, func(end int) []change {
		if changes := s.quoteOperands(operands); changes != nil {
			return changes
		}
		return s.makeUnknown(start, start+2, end-1, end)
	})
}

// bracedCommands scans the rest of `${ a; }`, which runs commands in ksh and from bash 5.3 on.
// Without the semicolon it is a bad expansion to older ones.
func (s *scanner) bracedCommands(start int) {
	rest := s.text[s.pos:]
	length := strings.IndexAny(rest, ";&\n}$`\"'\\")
	if *s.budget -= max(length, 0); length >= 0 && rest[length] == '}' {
		s.advance(length + 1)
		s.offerRepair(start, anywhere, func() []change { return []change{{start, s.pos, unknownValue}} })
		return
	}
	s.accept("|")
	s.list(start, "}")
	s.unclosed = !s.accept("}") || s.unclosed
}

// operands scans the start of a ${…}, and returns its subscript and the bounds of its slice, which are arithmetic.
func (s *scanner) operands() []span {
	var operands []span
	s.accept("#", "!")
	name := s.pos
	for varname.IsByte(s.peek()) {
		s.advance(1)
	}
	if s.dialect == Zsh || (s.pos == name && !s.accept("@", "*")) {
		return nil
	}
	if s.accept("[") {
		if operands = append(operands, s.operand(']')); !s.accept("]") {
			return nil
		}
	}
	if s.accept(":") && !isOneOf(s.peek(), "-+=?") {
		if operands = append(operands, s.operand(':')); s.accept(":") {
			operands = append(operands, s.operand('}'))
		}
	}
	return operands
}

// operand scans up to a character outside brackets, or to the end of the ${…}.
func (s *scanner) operand(last byte) span {
	start := s.pos
	for depth := 0; !s.atEnd() && s.peek() != '}' && (depth > 0 || s.peek() != last); s.part() {
		if isOneOf(s.peek(), "[(") {
			depth++
		} else if isOneOf(s.peek(), "])") {
			depth--
		}
	}
	return span{start, s.pos}
}

// doubleParentheses scans (( )) or $(( )), and returns false if the parentheses do not close together.
// Bash then reads a subshell, and so does the scanner.
func (s *scanner) doubleParentheses(start int) bool {
	before := *s
	isCommand := !s.accept("$")
	s.advance(2)
	inner := s.pos
	s.matching('(', ')')
	end := s.pos - 1
	apart := []change{insertion(inner-1, " ")}
	switch {
	case s.unclosed || !s.accept(")"):
		unclosed := s.unclosed
		if *s = before; !unclosed {
			s.offerRepair(start, anywhere, func() []change { return apart })
		}
		return false
	case !isCommand:
		s.offerExpansion(start, s.pos, func(int) []change { return s.quoteArithmetic(inner, end) })
	case s.dialect == POSIX && !s.recovers: // where sh is not bash, these are subshells
		s.offerRepair(start, s.pos, func() []change { return apart })
	default:
		s.offerRepair(start, s.pos, func() []change { return s.quoteArithmetic(inner, end) })
	}
	return true
}

// substitution scans the commands of a $( or <(, and the closing parenthesis.
func (s *scanner) substitution(start int) {
	s.enter()
	defer s.leave()
	open, pending, inQuotes := s.open, s.pending, s.inQuotes
	s.open, s.pending, s.inQuotes = nil, nil, false
	s.substitutions++
	s.list(start, ")")
	s.substitutions--
	s.open, s.pending, s.inQuotes = open, append(pending, s.pending...), inQuotes
	s.unclosed = !s.accept(")") || s.unclosed
}

// mayHideCode reports whether brackets that make one word in bash hold commands or redirections to dash or zsh.
// Either may be what runs a command, so there they are not repaired.
func (s *scanner) mayHideCode(start, end int) bool {
	return !s.recovers && strings.ContainsAny(s.text[start:end], ";&|<>\n")
}
