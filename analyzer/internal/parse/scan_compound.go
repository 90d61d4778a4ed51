package parse

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// leftOut stands for a statement that does not parse. Like any file that cannot be had, it may set, check or exit.
const leftOut = `. 'a statement that does not parse'`

// A construct is an open compound command.
type construct struct {
	start int
	// closers are the words that end the list being scanned.
	closers string
}

// closer returns the word or operator ahead if it is one that ends lists.
func (s *scanner) closer() string {
	switch word := s.keyword(); {
	case s.sees(")"):
		return ")"
	case s.sees(";;") || s.sees(";&") || s.sees(";|"):
		return ";;"
	case wordlist.Has("then elif else fi do done esac } end", word):
		return word
	default:
		return ""
	}
}

// atCloser reports whether an open construct ends here. A closer for an outer construct is either
// one too many, or shows that the inner one lacks its own. Only the indentation can tell which.
func (s *scanner) atCloser() bool {
	closer := s.closer()
	if closer == "" {
		return false
	}
	for i, open := range slices.Backward(s.open) {
		*s.budget--
		if wordlist.Has(open.closers, closer) {
			return i == len(s.open)-1 || s.indentAt(s.pos) <= s.indentAt(open.start)
		}
	}
	return false
}

// list scans the statements of the construct at start. It returns the one of the closers that is next, if any.
func (s *scanner) list(start int, closers string) string {
	s.open = append(s.open, construct{start, closers})
	for s.skipLines(); !s.atEnd() && !s.atCloser(); s.skipLines() {
		s.statement()
	}
	s.open = s.open[:len(s.open)-1]
	if closer := s.closer(); closer != "" && wordlist.Has(closers, closer) {
		return closer
	}
	return ""
}

// statement scans commands that are joined by operators, and the ; or & after them.
func (s *scanner) statement() {
	// In zsh a command can be empty, as in `do; a` or `a &; b`.
	if start := s.pos; s.dialect == Zsh && s.closer() == "" && s.accept(";") {
		s.overrideRepair(0, anywhere, []change{{start, s.pos, " "}})
		return
	}
	s.chain()
	if s.closer() != ";;" {
		s.accept(";", "&!", "&|", "&")
	}
}

func (s *scanner) chain() {
	start := s.pos
	end := s.command()
	reach := end
	for s.skipBlanks(); s.accept("&&", "||", "|&", "|"); s.skipBlanks() {
		end = s.pos
		if s.skipLines(); s.atEnd() || s.atCloser() {
			reach = s.pos + 1
			break
		}
		end = s.command()
		reach = end
	}
	s.offerSkip(start, reach, change{start, end, leftOut})
}

// command scans one command with its redirections, and returns where it ends.
func (s *scanner) command() int {
	s.enter()
	defer s.leave()
	s.prefixes()
	start, found := s.pos, s.found
	end := s.simpleOrCompound()
	if s.unclosed && s.substitutions == 0 {
		return s.endAtUnclosedWord(start, found)
	}
	return end
}

func (s *scanner) simpleOrCompound() int {
	start := s.pos
	if !s.compound() {
		return s.simpleCommand()
	}
	end := s.pos
	s.offerSkip(start, end, change{start, end, leftOut})
	for s.skipBlanks(); s.redirection(); s.skipBlanks() {
		end = s.pos
	}
	if s.dialect == Zsh && s.keyword() == "{" {
		return end // the body of a short if or while
	}
	if !isOneOf(s.peek(), "\n;&|#") && !s.atCloser() {
		s.acceptKeyword("always")
		s.skipBlanks()
		end = s.command()
	}
	return end
}

// prefixes passes the reserved words that can stand before a command.
func (s *scanner) prefixes() {
	for first := true; !s.atEnd(); first = false {
		start := s.pos
		switch {
		case s.acceptKeyword("!"):
			s.skipBlanks()
			s.offerRepair(start, s.pos, func() []change { return s.respellNegation(start, first) })
		case s.acceptKeyword("time"):
			s.skipBlanks()
			s.acceptKeyword("-p")
		case !s.acceptKeyword("coproc"):
			return
		}
		s.skipBlanks()
	}
}

// compound scans a compound command, if one starts here.
func (s *scanner) compound() bool {
	start := s.pos
	switch word := s.keyword(); {
	case s.sees("((") && s.doubleParentheses(start):
	case s.sees("(") && !s.sees("()"):
		s.advance(1)
		s.body(start, ")")
	case s.acceptKeyword("{"):
		s.body(start, "}")
	case word == "if":
		s.clause("then elif else fi", "fi")
	case word == "while" || word == "until":
		s.clause("do done", "done")
	case word == "for" || word == "select" || (word == "foreach" && s.dialect == Zsh):
		s.forLoop(word)
	case s.acceptKeyword("case"):
		s.caseClause(start)
	case s.acceptKeyword("[["):
		s.testClause()
		// Where an operand is missing, the parser takes ]] for it and fails further on.
		if s.found.skip == nil && s.errorAt >= s.pos && !s.parses(s.text[start:s.pos]) {
			s.offerSkip(start, anywhere, change{start, s.pos, leftOut})
		}
	default:
		return false
	}
	return true
}

func (s *scanner) body(start int, closer string) {
	s.list(start, closer)
	s.close(start, closer)
}

// close passes the word that ends a construct, or offers to add it.
func (s *scanner) close(start int, closer string) {
	if s.closer() == closer {
		s.advance(len(closer))
	} else {
		s.offerSkip(start, s.pos+1, insertion(s.pos, "\n"+closer+"\n"))
	}
}

// clause scans an if or a while. It leaves the order of the keywords to the parser.
func (s *scanner) clause(keywords, last string) {
	start := s.pos
	s.advance(len(s.keyword()))
	if s.dialect == Zsh && s.bracedClause(start, keywords, last) {
		return
	}
	for keyword := s.list(start, keywords); keyword != "" && keyword != last; keyword = s.list(start, keywords) {
		s.advance(len(keyword))
	}
	s.close(start, last)
}

// bracedClause scans zsh's `if (( a )) { b } else { c }`. For the usual form it scans the first condition, and returns false.
func (s *scanner) bracedClause(start int, keywords, last string) bool {
	var changes []change
	for opener := "; then"; ; {
		if s.skipLines(); opener != "" {
			s.open = append(s.open, construct{start, keywords})
			if !s.atCloser() {
				s.statement()
			}
			s.open = s.open[:len(s.open)-1]
		}
		brace := s.pos
		if !s.acceptKeyword("{") {
			return false
		}
		s.body(brace, "}")
		end := s.pos
		changes = append(changes, change{brace, brace + 1, opener})
		s.skipBlanks()
		if s.acceptKeyword("else") {
			opener = ""
		} else if !s.acceptKeyword("elif") {
			if s.pos = end; last == "fi" && s.text[end-1] == '}' {
				s.overrideRepair(start, end, append(changes, change{end - 1, end, "\nfi"}))
			}
			return true
		}
		changes = append(changes, change{end - 1, end, "\n"})
	}
}

// overrideRepair offers the changes for a piece that the parser never reads right, whatever is inside it.
func (s *scanner) overrideRepair(start, reach int, changes []change) {
	if s.hasError(start, reach) {
		s.found.repair = changes
	}
}

func (s *scanner) forLoop(keyword string) {
	start := s.pos
	s.advance(len(keyword))
	s.skipBlanks()
	if open := s.pos; s.accept("((") {
		s.matching('(', ')')
		end := s.pos - 1
		if s.accept(")") {
			s.offerRepair(open, s.pos+1, func() []change { return s.quoteLoopHeader(open+2, end) })
		}
	} else {
		s.loopWords()
	}
	s.offerSkip(start, s.pos, change{start, s.pos, "while " + leftOut + ";"})
	s.skipBlanks()
	if separator := s.pos; s.accept(";") && len(s.found.skip) > 0 && s.found.skip[0].start == start {
		s.found.skip[0].end = separator + 1
	}
	s.skipLines()
	switch {
	case keyword == "foreach":
		s.body(start, "end")
	case s.acceptKeyword("do") || (s.dialect != Zsh && s.keyword() != "{"):
		s.body(start, "done")
	case !s.atCloser():
		s.chain()
	}
}

// loopWords scans `name in a b`, or zsh's `name (a b)`.
func (s *scanner) loopWords() {
	name := s.pos
	s.word()
	end := s.pos
	s.offerRepair(name-len("select "), end+1, func() []change { return s.rename(name, end) })
	for hasList := false; ; {
		end = s.pos
		if s.skipBlanks(); !hasList && s.peek() == '\n' {
			if ahead := strings.TrimLeft(s.text[s.pos:], " \t\n"); strings.HasPrefix(ahead, "in ") {
				s.skipLines()
			}
		}
		switch word := s.keyword(); {
		case !hasList && s.accept("("):
			s.matching('(', ')')
			return
		case isOneOf(s.peek(), "\n;#") || (!hasList && (word == "do" || word == "{")):
			s.pos = end
			return
		default:
			hasList = hasList || word == "in"
			s.wordOrJunk()
		}
	}
}

func (s *scanner) caseClause(start int) {
	s.skipBlanks()
	s.word()
	if separator := s.pos; s.dialect == Zsh && s.accept(";") {
		s.offerRepair(start, s.pos, func() []change { return []change{{separator, s.pos, " "}} })
	}
	s.skipLines()
	s.acceptKeyword("in")
	s.open = append(s.open, construct{start, "esac"})
	for s.skipLines(); !s.atEnd() && (s.sees(")") || !s.atCloser() || s.seesPattern()); s.skipLines() {
		s.patterns()
		if s.list(start, ";; esac") == ";;" {
			s.accept(";;&", ";;", ";&", ";|")
		}
	}
	s.open = s.open[:len(s.open)-1]
	s.close(start, "esac")
}

// seesPattern reports whether the reserved word ahead is a pattern of a case, as in `done)`.
func (s *scanner) seesPattern() bool {
	word := s.keyword()
	ahead := strings.TrimLeft(s.text[s.pos+len(word):], " \t")
	return word != "esac" && (strings.HasPrefix(ahead, ")") || strings.HasPrefix(ahead, "|"))
}

// patterns scans those of one item of a case, with their closing parenthesis.
func (s *scanner) patterns() {
	start := s.pos
	optional := s.accept("(")
	for depth := 0; s.peek() != '\n' && depth >= 0; s.skipBlanks() {
		switch {
		case s.accept("("):
			depth++
		case s.accept(")"):
			// In zsh's `(a|b)c)` the first parenthesis was not the optional one.
			if depth--; depth < 0 && optional && s.dialect == Zsh && !isOneOf(s.peek(), " \t\n;") {
				depth, optional = 0, false
			}
		default:
			s.wordOrJunk()
		}
	}
	s.offerSkip(start, s.pos, change{start, s.pos, unknownValue + ") "})
}

// testClause scans up to ]], or to where a command would end if that is missing.
func (s *scanner) testClause() {
	opening := max(s.pos-len("[["), 0)
	for mayBreak := true; ; {
		end := s.pos
		if s.skipBlanks(); s.peek() == '\n' || s.peek() == '#' {
			ahead := s.within(s.pos, len(s.text))
			ahead.skipLines()
			if ahead.atEnd() || (!mayBreak && !ahead.accept("&&", "||", ")", "]]")) {
				s.pos = end
				return
			}
			s.skipLines()
		}
		switch {
		case s.acceptKeyword("]]"):
			return
		case s.sees(";"):
			return
		case s.acceptKeyword("=~"):
			s.regularExpression(opening)
			mayBreak = false
		default:
			if mayBreak = s.accept("&&", "||", "(") || s.acceptKeyword("!"); !mayBreak {
				s.wordOrJunk()
			}
		}
	}
}

// regularExpression scans the operand of =~, in which | and all that is between parentheses are ordinary.
// The parser may blame the [[ at opening for it.
func (s *scanner) regularExpression(opening int) {
	s.skipBlanks()
	start := s.pos
	for {
		if s.word(); s.accept("(") {
			s.matching('(', ')')
		} else if !s.accept("|") {
			break
		}
	}
	if end := s.pos; !s.unclosed && end > start {
		s.offerRepair(opening, end+1, func() []change {
			if s.parses("[[ a =~ " + s.text[start:end] + " ]]") {
				return nil
			}
			return s.makeUnknown(start, start, end, end)
		})
	}
}
