package parse

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// endAtUnclosedWord ends a command with the line of a word that never ends. It takes back what was found after its start.
func (s *scanner) endAtUnclosedWord(start int, found remedies) int {
	s.pos, s.found, s.unclosed = max(start, s.lastWord), found, false
	s.pending = slices.DeleteFunc(s.pending, func(h heredoc) bool { return h.start > s.pos })
	word := s.pos
	s.skipToLineEnd()
	// The head of an if or a loop keeps its last keyword, and so its body.
	line := s.text[word:s.pos]
	if last := strings.LastIndexByte(line, ';'); last > 0 && wordlist.Has("then do", strings.TrimSpace(line[last+1:])) {
		s.pos = word + last
	}
	s.offerSkip(start, anywhere, change{start, s.pos, leftOut})
	if s.quotes != nil {
		s.quotes.unclosed++
	}
	return s.pos
}

// maxSuspects is how many strings are tried as the one that lacks its closing quote.
const maxSuspects = 8

// A quoteSearch looks for a missing quote. Such a string takes the next opening quote for its end. From there on
// code and strings have changed places, and the parser fails much later, often at the last quote of the file.
type quoteSearch struct {
	// suspects are where strings start that run over a line and end at what looks like an opening quote.
	suspects []int
	// assumed is the string that is taken to lack its end, or -1.
	assumed int
	// unclosed counts the words that never end.
	unclosed int
}

// findMissingQuote returns the start of a string before an error that, if it is left out, lets all other quotes pair up.
func (d *draft) findMissingQuote(errorAt int) (quote int, skip []change) {
	scanAll := func(assumed int) (*quoteSearch, remedies) {
		s := d.scannerAt(0, assumed)
		s.quotes = &quoteSearch{assumed: assumed}
		for s.skipLines(); !s.atEnd(); s.skipLines() {
			s.statement()
		}
		return s.quotes, s.found
	}
	search, _ := scanAll(-1)
	for _, suspect := range search.suspects {
		if search.unclosed == 0 || suspect > errorAt {
			break
		}
		if trial, found := scanAll(suspect); trial.unclosed == 1 {
			return suspect, found.skip
		}
	}
	return 0, nil
}

// checkQuote is called after each string of a search.
func (s *scanner) checkQuote(start int) {
	search := s.quotes
	switch {
	case start == search.assumed:
		s.pos, s.unclosed = len(s.text), true
	case s.unclosed || len(search.suspects) == maxSuspects || s.pos < start+len(`"a"`):
	case isOneOf(s.text[s.pos-2], " \t\n=(") && !isOneOf(s.peek(), metacharacters) && strings.Contains(s.text[start:s.pos], "\n"):
		search.suspects = append(search.suspects, start)
	}
}
