package parse

import (
	"math"
	"strings"
)

// maxScanDepth is above the interpreter's limit on nesting.
const maxScanDepth = 512

// anywhere is the reach of a piece that the parser may read past the end of. The error can then be at any
// later place, or at the start of what holds the piece.
const anywhere = math.MaxInt

// A scanner finds where the pieces of shell text end, as bash does, and accepts anything. It builds no tree.
// As each piece ends it offers a remedy for the error at one offset, so the innermost piece has the first say.
// A piece that has had its remedy offers none, and leaves the error to the piece around it.
type scanner struct {
	text    string
	pos     int
	dialect Dialect
	// recovers is set when code that does not parse may be left out.
	recovers bool
	// errorAt is the offset at which the parser failed.
	errorAt int
	found   remedies
	budget  *int
	depth   int

	// open are the constructs that await a closing word, out to the nearest substitution.
	open []construct
	// substitutions counts the $( that are open.
	substitutions int
	inQuotes      bool
	// pending are the here-documents that start after this line.
	pending []heredoc
	// unclosed is set when a quote or bracket has run to the end of the text.
	unclosed bool
	// lastWord is where the word starts that ended last.
	lastWord int
	// quotes is set in a search for a missing quote.
	quotes *quoteSearch
}

// remedies are the ways to get past an error. Each is nil if there is none.
type remedies struct {
	// repair respells valid bash.
	repair []change
	// skip leaves a statement out, or closes one that never ends.
	skip []change
}

// scan reads the statements from an offset up to the one that holds the error.
func (d *draft) scan(from, errorAt int) remedies {
	s := d.scannerAt(from, errorAt)
	for s.skipLines(); !s.atEnd() && (s.pos <= errorAt || len(s.pending) > 0); s.skipLines() {
		s.statement()
	}
	return s.found
}

func (d *draft) scannerAt(from, errorAt int) *scanner {
	return &scanner{text: d.text, pos: from, dialect: d.tree.Dialect, recovers: d.recovers, errorAt: errorAt, budget: &d.budget}
}

// within returns a scanner of one part of the text, which offers nothing.
func (s *scanner) within(start, end int) *scanner {
	return &scanner{text: s.text[:end], pos: start, dialect: s.dialect, recovers: s.recovers, errorAt: -1, budget: s.budget, depth: s.depth}
}

func (s *scanner) hasError(start, reach int) bool {
	return s.errorAt >= 0 && (reach == anywhere || (start <= s.errorAt && s.errorAt < reach))
}

// offerRepair takes the changes of the innermost piece that holds the error and has any.
func (s *scanner) offerRepair(start, reach int, changes func() []change) {
	if s.found.repair == nil && s.hasError(start, reach) {
		s.found.repair = changes()
	}
}

// offerSkip is offerRepair for a piece that is replaced, together with its here-documents.
func (s *scanner) offerSkip(start, reach int, replaced change) {
	if s.found.skip != nil || !s.hasError(start, reach) || s.text[replaced.start:replaced.end] == replaced.text {
		return
	}
	s.found.skip = []change{replaced}
	for i := range s.pending {
		s.pending[i].skipped = replaced.start <= s.pending[i].start && s.pending[i].start < replaced.end
	}
}

// atEnd also ends the scan once its budget is spent.
func (s *scanner) atEnd() bool { return s.pos >= len(s.text) || *s.budget < 0 }

func (s *scanner) advance(bytes int) {
	s.pos = min(s.pos+bytes, len(s.text))
	*s.budget -= max(bytes, 1)
}

// enter is called by everything that recurses, and leave after it.
func (s *scanner) enter() {
	if s.depth++; s.depth > maxScanDepth {
		*s.budget = -1
	}
}

func (s *scanner) leave() { s.depth-- }

// peek returns the next byte. The end of the text reads as the end of a line.
func (s *scanner) peek() byte {
	if s.atEnd() {
		return '\n'
	}
	return s.text[s.pos]
}

func (s *scanner) sees(prefix string) bool {
	return s.pos < len(s.text) && s.text[s.pos] == prefix[0] && *s.budget >= 0 && strings.HasPrefix(s.text[s.pos:], prefix)
}

// accept passes the first of the prefixes that comes next.
func (s *scanner) accept(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if s.sees(prefix) {
			s.advance(len(prefix))
			return true
		}
	}
	return false
}

const metacharacters = " \t\n;&|<>()"

func isOneOf(char byte, set string) bool { return strings.IndexByte(set, char) >= 0 }

// keyword returns the next word if it is short enough to be a reserved one.
func (s *scanner) keyword() string {
	const longest = len("function")
	if s.atEnd() {
		return ""
	}
	ahead := s.text[s.pos:min(len(s.text), s.pos+longest+1)]
	if length := strings.IndexAny(ahead, metacharacters); length >= 0 {
		return ahead[:length]
	}
	return ahead
}

func (s *scanner) acceptKeyword(word string) bool { return s.keyword() == word && s.accept(word) }

func (s *scanner) skipBlanks() {
	for s.accept(" ", "\t", "\\\n") {
	}
}

func (s *scanner) skipToLineEnd() {
	length := strings.IndexByte(s.text[s.pos:], '\n')
	if length < 0 {
		length = len(s.text) - s.pos
	}
	s.advance(length)
}

// skipLines passes blanks, comments, line ends and the here-documents that follow those.
func (s *scanner) skipLines() {
	for {
		s.skipBlanks()
		switch {
		case s.sees("#"):
			s.skipToLineEnd()
		case s.accept("\n"):
			s.readHeredocs()
		default:
			return
		}
	}
}

// indentAt returns the indentation of the line that holds an offset.
func (s *scanner) indentAt(offset int) int {
	line := s.text[strings.LastIndexByte(s.text[:offset], '\n')+1 : offset]
	*s.budget -= len(line)
	return len(line) - len(strings.TrimLeft(line, " \t"))
}
