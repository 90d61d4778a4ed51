package foreign

import (
	"strings"
)

// A command is the words between two operators.
type command struct {
	// joiner is the operator before it: "|", "&&", "||", or "" at the start of a statement.
	joiner    string
	words     []word
	redirects []redirect
	// isCalled is set after PowerShell's &, which runs what the first word stands for.
	isCalled bool
}

type redirect struct {
	operator string
	target   word
}

type word struct {
	pieces []piece
	// follows is set when a comma ties it to the word before.
	follows bool
}

type piece struct {
	kind pieceKind
	// text is a variable's name, or the bracket that opens a group.
	text  string
	inner []command
}

type pieceKind uint8

const (
	bare pieceKind = iota
	quoted
	variable
	group
)

// maxDepth bounds the brackets within each other.
const maxDepth = 40

// A scanner cuts code into commands. It refuses nothing: what is left open ends with the text.
type scanner struct {
	language Language
	rest     string
	depth    int
	tooDeep  bool
}

func (s *scanner) accept(prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, found := strings.CutPrefix(s.rest, prefix); found {
			s.rest = rest
			return prefix, true
		}
	}
	return "", false
}

func (s *scanner) skips(prefixes ...string) bool {
	_, found := s.accept(prefixes...)
	return found
}

func (s *scanner) startsWithOneOf(chars string) bool {
	return s.rest != "" && strings.IndexByte(chars, s.rest[0]) >= 0
}

func (s *scanner) next() string {
	char := s.rest[:min(1, len(s.rest))]
	s.rest = s.rest[len(char):]
	return char
}

func (s *scanner) upTo(end string) (text string) {
	text, s.rest, _ = strings.Cut(s.rest, end)
	return text
}

// commands reads up to a closing bracket, or to the end if that is empty.
func (s *scanner) commands(closer string) []command {
	if s.depth++; s.depth > maxDepth {
		s.tooDeep, s.rest = true, ""
	}
	defer func() { s.depth-- }()
	var all []command
	var current command
	follows := false
	end := func(joiner string) {
		if len(current.words)+len(current.redirects) > 0 {
			all, current = append(all, current), command{}
		}
		if joiner != "" {
			current.joiner = joiner
		}
	}
	for s.rest != "" && (closer == "" || !s.skips(closer)) {
		if r, found := s.redirect(closer); found {
			current.redirects = append(current.redirects, r...)
			continue
		}
		switch joiner, joins := s.accept("&&", "||", "|&", "&|", "|"); {
		case joins && (joiner == "&&" || joiner == "||"):
			end(joiner)
		case joins:
			end("|")
		case s.skips(" ", "\t", "\r", s.language.escape()+"\n"):
		case s.language == PowerShell && s.skips(","):
			follows = true
		case s.language == PowerShell && s.skips("<#"):
			s.upTo("#>")
		case s.language != Cmd && s.skips("#"):
			s.upTo("\n")
			end("")
		case s.language == PowerShell && len(current.words) == 0 && s.skips("&"):
			current.isCalled = true
		case s.skips("\n", "&") || (s.language != Cmd && s.skips(";")):
			end("")
		default:
			current.words = append(current.words, word{s.pieces(closer), follows})
			follows = false
		}
	}
	end("")
	return all
}

// redirect reads one if it is next. Those that join two streams are dropped.
func (s *scanner) redirect(closer string) ([]redirect, bool) {
	start := s.rest
	stream, _ := s.accept("1", "2", "*", "&", "out+err", "o+e", "out", "err", "o", "e", "all")
	operator, found := s.accept(">>", ">", "<")
	// In nu a bare > compares.
	if !found || (s.language == Nu && stream == "") || (operator == "<" && (stream != "" || s.language == PowerShell)) {
		s.rest = start
		return nil, false
	}
	if s.skips("&1", "&2", "&-") || s.startsWithOneOf("|") {
		return nil, true
	}
	s.rest = strings.TrimLeft(strings.TrimLeft(s.rest, "&!?"), " \t")
	if stream == "2" || strings.HasPrefix(stream, "e") {
		operator = "2" + operator
	}
	if s.rest == "" || s.endsWord(closer) {
		return nil, true
	}
	return []redirect{{operator, word{pieces: s.pieces(closer)}}}, true
}

func (s *scanner) endsWord(closer string) bool {
	return s.startsWithOneOf(" \t\r\n|&"+closer) || (s.language != Cmd && s.startsWithOneOf(";")) ||
		(s.language == PowerShell && s.startsWithOneOf(",")) || (s.language != Nu && s.startsWithOneOf("<>"))
}

// pieces reads a word. It takes at least one character.
func (s *scanner) pieces(closer string) []piece {
	var pieces []piece
	for first := true; s.rest != "" && (first || !s.endsWord(closer)); first = false {
		if expansion, found := s.expansion(); found {
			pieces = append(pieces, expansion)
			continue
		}
		opens := s.startsWithOneOf(s.language.brackets()) && (s.language != Cmd || first)
		switch {
		case opens:
			pieces = append(pieces, s.group(s.next()))
		case s.language == PowerShell && s.skips("@'"):
			pieces = append(pieces, piece{kind: quoted, text: s.upTo("\n'@")})
		case s.language == PowerShell && s.skips(`@"`):
			pieces = append(pieces, s.doubleQuoted("\n\"@")...)
		case s.language != Cmd && s.skips("'"):
			pieces = append(pieces, s.singleQuoted())
		case s.skips(`"`):
			pieces = append(pieces, s.doubleQuoted(`"`)...)
		case s.language != Nu && s.skips(s.language.escape()):
			pieces = append(pieces, piece{kind: quoted, text: s.next()})
		default:
			pieces = appendText(pieces, bare, s.plainText())
		}
	}
	return pieces
}

// plainText reads one character, and those after it that mean nothing in any of the languages.
func (s *scanner) plainText() string {
	end := 1 + strings.IndexAny(s.rest[1:], " \t\r\n|&;,<>(){}'\"`\\^$%@")
	if end == 0 {
		end = len(s.rest)
	}
	text := s.rest[:end]
	s.rest = s.rest[end:]
	return text
}

func appendText(pieces []piece, kind pieceKind, text string) []piece {
	const longest = 1024 // joining without end would take quadratic time
	if last := len(pieces) - 1; last >= 0 && pieces[last].kind == kind && len(pieces[last].text) < longest {
		pieces[last].text += text
		return pieces
	}
	return append(pieces, piece{kind: kind, text: text})
}

func (s *scanner) group(opener string) piece {
	closer := ")"
	switch opener {
	case "{":
		closer = "}"
	case "`":
		closer = opener
	}
	return piece{kind: group, text: opener, inner: s.commands(closer)}
}

func (s *scanner) singleQuoted() piece {
	var text strings.Builder
	for s.rest != "" {
		switch {
		case s.language == Fish && (strings.HasPrefix(s.rest, `\'`) || strings.HasPrefix(s.rest, `\\`)),
			(s.language == PowerShell || s.language == Elvish) && strings.HasPrefix(s.rest, "''"):
			s.next()
		case s.skips("'"):
			return piece{kind: quoted, text: text.String()}
		}
		text.WriteString(s.next())
	}
	return piece{kind: quoted, text: text.String()}
}

func (s *scanner) doubleQuoted(closer string) []piece {
	pieces := []piece{{kind: quoted}}
	for s.rest != "" && !s.skips(closer) {
		if s.language == Csh && s.skips("`") {
			pieces = append(pieces, s.group("`"))
		} else if expansion, found := s.expansion(); found {
			pieces = append(pieces, expansion)
		} else {
			if s.language != Cmd && s.language != Csh && len(s.rest) > 1 && strings.ContainsAny(s.rest[1:2], "\"$\\`") {
				s.skips(s.language.escape())
			}
			pieces = appendText(pieces, quoted, s.plainText())
		}
	}
	return pieces
}

// expansion reads a variable or $(…), if one is next.
func (s *scanner) expansion() (piece, bool) {
	start := s.rest
	if s.language == Cmd {
		return s.percentVariable()
	}
	if s.skips("$(") {
		return s.group("$("), true
	}
	if !s.skips("$") {
		return piece{}, false
	}
	braced := s.skips("{")
	prefix := s.rest[:min(len(s.rest), len("env:"))]
	if strings.EqualFold(prefix, "env:") || (s.language == Nu && prefix == "env.") ||
		(s.language == Elvish && strings.HasPrefix(prefix, "E:")) {
		s.rest = s.rest[strings.IndexAny(prefix, ":.")+1:]
	}
	name := s.name()
	if name == "" {
		s.rest = start
		return piece{}, false
	}
	if braced {
		s.upTo("}")
	}
	return piece{kind: variable, text: name}, true
}

// percentVariable reads %NAME%, or the %f of a loop.
func (s *scanner) percentVariable() (piece, bool) {
	start := s.rest
	if s.skips("%%", "%") {
		if name := s.name(); name != "" && (s.skips("%") || len(name) == 1) {
			return piece{kind: variable, text: name}, true
		}
	}
	s.rest = start
	return piece{}, false
}

func (s *scanner) name() string {
	rest := strings.TrimLeft(s.rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
	name := s.rest[:len(s.rest)-len(rest)]
	s.rest = rest
	return name
}
