package parse

import "strings"

// A heredoc is a here-document whose body is still to come.
type heredoc struct {
	// span is its delimiter as it is written.
	span
	stripsTabs bool
	// skipped is set if its command is left out.
	skipped bool
}

// openHeredoc scans what follows <<.
func (s *scanner) openHeredoc() {
	stripsTabs := s.accept("-")
	s.skipBlanks()
	start := s.pos
	if s.word(); s.pos > start && !s.unclosed {
		s.pending = append(s.pending, heredoc{span: span{start, s.pos}, stripsTabs: stripsTabs})
	}
}

func (s *scanner) readHeredocs() {
	pending := s.pending
	s.pending = nil
	for _, h := range pending {
		written := s.text[h.start:h.end]
		delimiter, start := removeQuotes(written), s.pos
		last := s.findDelimiter(delimiter, h.stripsTabs)
		if h.skipped && s.found.skip != nil && s.found.skip[len(s.found.skip)-1].end <= start {
			s.found.skip = append(s.found.skip, change{start, s.pos, ""})
		}
		if s.seesEndOfSubstitution() { // bash ends the document here, and the parser reads on
			s.overrideRepair(0, anywhere, []change{insertion(s.pos, "\n")})
		}
		if strings.ContainsAny(written, "$`") {
			s.offerRepair(h.start, h.end, func() []change { return s.renameDelimiter(h.span, span{start, last.start}, last) })
		}
		if delimiter == written && s.errorAt >= 0 {
			s.expandedBody(start, last.start)
		}
		s.accept("\n")
	}
}

// findDelimiter passes the body of a here-document and its delimiter, and returns where that is.
func (s *scanner) findDelimiter(delimiter string, stripsTabs bool) span {
	for !s.atEnd() {
		for stripsTabs && s.sees("\t") {
			s.advance(1)
		}
		start := s.pos
		if (delimiter == "" || s.accept(delimiter)) && (s.peek() == '\n' || s.seesEndOfSubstitution()) {
			return span{start, s.pos}
		}
		s.skipToLineEnd()
		s.advance(1)
	}
	return span{s.pos, s.pos}
}

func (s *scanner) seesEndOfSubstitution() bool {
	return s.substitutions > 0 && strings.HasPrefix(strings.TrimLeft(s.text[s.pos:], " \t"), ")")
}

// expandedBody scans a body whose delimiter is not quoted. Bash reads the substitutions in it only when it runs them.
func (s *scanner) expandedBody(start, end int) {
	body := s.within(start, end)
	body.errorAt, body.found.repair = s.errorAt, s.found.repair
	for !body.atEnd() {
		part, repair := body.pos, body.found.repair
		isSubstitution := body.sees("$(")
		if body.quotedPart(); body.unclosed {
			body.found.repair = repair
			body.offerRepair(part, anywhere, func() []change { return s.leaveOutExpansion(part, end, "\n") })
		} else if isSubstitution {
			body.offerExpansion(part, anywhere, func(end int) []change { return s.readApart(part, part+2, end) })
		}
	}
	s.found.repair = body.found.repair
}

func removeQuotes(word string) string {
	var plain strings.Builder
	var quote byte
	for i := 0; i < len(word); i++ {
		switch char := word[i]; {
		case char == quote:
			quote = 0
		case quote == 0 && (char == '\'' || char == '"'):
			quote = char
		case quote == 0 && (strings.HasPrefix(word[i:], "$'") || strings.HasPrefix(word[i:], `$"`)):
		case char == '\\' && i+1 < len(word) && (quote == 0 || (quote == '"' && isOneOf(word[i+1], "$`\"\\"))):
			i++
			plain.WriteByte(word[i])
		default:
			plain.WriteByte(char)
		}
	}
	return plain.String()
}
