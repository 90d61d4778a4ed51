package script

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/escape"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// quoting is what acts inside a string.
type quoting uint8

const (
	verbatim quoting = iota
	escaped
	interpolated
)

func literal(text string) token {
	return token{kind: stringToken, inner: []token{{kind: textToken, text: text}}}
}

// quoted reads a string, a regular expression or the like, if one starts here.
func (l *lexer) quoted(statement []token) (token, bool) {
	if l.family == python {
		return l.pythonString()
	}
	switch char := l.peek(0); {
	case char == '\'' && l.family != javascript:
		return l.stringOf(stringToken, verbatim), true
	case char == '\'' || char == '"' && l.family == javascript:
		return l.stringOf(stringToken, escaped), true
	case char == '"' || char == '`' && l.family == javascript:
		return l.stringOf(stringToken, interpolated), true
	case char == '`':
		return l.stringOf(commandToken, interpolated), true
	case char == '/' && l.regexes && expectsOperand(statement) && !last(statement).is("<"):
		l.skipPattern()
		return token{kind: patternToken}, true
	case char == '<' && l.bareCalls && l.peek(1) == '<':
		return l.hereDocument()
	case char == '<' && l.family == perl && expectsOperand(statement):
		return l.angleBrackets(), true
	case l.family == perl && !last(statement).is(". - sub"):
		return l.perlQuote()
	case l.family == ruby:
		return l.rubyQuote(statement)
	default:
		return token{}, false
	}
}

func (l *lexer) pythonString() (token, bool) {
	size := 0
	for size < 2 && strings.IndexByte("rbfuRBFU", l.peek(size)) >= 0 {
		size++
	}
	if l.peek(size) != '"' && l.peek(size) != '\'' {
		return token{}, false
	}
	prefix := strings.ToLower(l.rest()[:size])
	l.at += size
	quote := l.rest()[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(l.rest(), triple) {
		quote = triple
	}
	l.at += len(quote)
	start := l.at
	for l.at < len(l.source) && !strings.HasPrefix(l.rest(), quote) {
		l.skipCharacter()
	}
	body := l.source[start:l.at]
	l.at = min(l.at+len(quote), len(l.source))
	switch {
	case strings.Contains(prefix, "f"):
		return token{kind: stringToken, inner: l.pieces(body)}, true
	case strings.Contains(prefix, "r"):
		return literal(body), true
	default:
		return literal(escape.Decode(body)), true
	}
}

func (l *lexer) skipCharacter() {
	if l.peek(0) == '\\' {
		l.at++
	}
	l.at = min(l.at+1, len(l.source))
}

// delimited returns the text between the delimiter that stands here and its partner.
func (l *lexer) delimited(how quoting) string {
	opener := l.peek(0)
	closer := opener
	if pair := strings.IndexByte("([{<", opener); pair >= 0 {
		closer = ")]}>"[pair]
	}
	l.skipCharacter()
	start := l.at
	for depth := 0; l.at < len(l.source); {
		switch char := l.peek(0); {
		case char == closer && depth == 0:
			l.at++
			return l.source[start : l.at-1]
		case char == closer:
			depth--
		case char == opener:
			depth++
		case how == interpolated && !l.sigils && strings.HasPrefix(l.rest(), l.interpolation):
			l.at += len(l.interpolation)
			l.skipBraces()
			continue
		}
		l.skipCharacter()
	}
	return l.source[start:]
}

// skipBraces moves past the brace that closes an open one, and returns the text before it.
func (l *lexer) skipBraces() string {
	start := l.at
	for depth := 1; l.at < len(l.source); l.at++ {
		if l.peek(0) == '{' {
			depth++
		} else if l.peek(0) == '}' {
			depth--
			if depth == 0 {
				l.at++
				return l.source[start : l.at-1]
			}
		}
	}
	return l.source[start:]
}

func (l *lexer) stringOf(kind tokenKind, how quoting) token {
	body := l.delimited(how)
	switch how {
	case verbatim:
		body = escape.Unquote(body, `\'`)
	case escaped:
		body = escape.Decode(body)
	default:
		return token{kind: kind, inner: l.pieces(body)}
	}
	return token{kind: kind, inner: literal(body).inner}
}

// pieces splits the body of a string into text and the expressions in it.
func (l *lexer) pieces(body string) []token {
	var pieces []token
	s := lexer{Language: l.Language, source: body}
	start := 0
	flush := func(end int) {
		pieces = append(pieces, token{kind: textToken, text: escape.Decode(escape.Unquote(body[start:end], "$@`#"))})
	}
	for s.at < len(body) {
		from := s.at
		switch rest := s.rest(); {
		case l.family == python && (strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}")):
			flush(from + 1)
			s.at += 2
		case strings.HasPrefix(rest, l.interpolation):
			flush(from)
			s.at += len(l.interpolation)
			code := s.skipBraces()
			if l.sigils {
				code = "$" + code
			}
			pieces = append(pieces, token{kind: groupToken, text: "(", inner: l.embedded(code)})
		case l.sigils && (rest[0] == '$' || rest[0] == '@' && l.family == perl) && isNameByte(s.peek(1)):
			flush(from)
			s.at++
			s.name()
			if s.peek(0) == '{' || s.peek(0) == '[' {
				s.delimited(verbatim)
			}
			pieces = append(pieces, token{kind: groupToken, text: "(", inner: l.embedded(body[from:s.at])})
		default:
			s.skipCharacter()
			continue
		}
		start = s.at
	}
	flush(len(body))
	return pieces
}

func (l *lexer) skipPattern() {
	inClass := false
	for l.at++; l.at < len(l.source) && l.peek(0) != '\n' && (inClass || l.peek(0) != '/'); l.skipCharacter() {
		inClass = l.family == javascript && (l.peek(0) == '[' || inClass && l.peek(0) != ']')
	}
	if l.peek(0) == '/' {
		l.at++
		l.name()
	}
}

func (l *lexer) hereDocument() (token, bool) {
	start := l.at
	l.at += len("<<")
	if l.peek(0) == '~' || l.peek(0) == '-' {
		l.at++
	}
	quote, mark := l.peek(0), ""
	switch {
	case quote == '"' || quote == '\'':
		mark = l.delimited(verbatim)
	case quote >= 'A' && quote <= 'Z':
		mark = l.name()
	default:
		l.at = start
		return token{}, false
	}
	if l.resume <= l.at {
		line, _, _ := strings.Cut(l.rest(), "\n")
		l.resume = min(l.at+len(line)+1, len(l.source))
	}
	from, end := l.resume, l.resume
	for line := range strings.Lines(l.source[from:]) {
		l.resume += len(line)
		if strings.TrimSpace(line) == mark {
			break
		}
		end = l.resume
	}
	if quote == '\'' {
		return literal(l.source[from:end]), true
	}
	return token{kind: stringToken, inner: l.pieces(l.source[from:end])}, true
}

// angleBrackets reads Perl's <HANDLE> and <*.glob> as the calls that they stand for.
func (l *lexer) angleBrackets() token {
	body := l.delimited(verbatim)
	function, argument := "readline", l.embedded(body)
	if strings.ContainsAny(body, "*?/~") {
		function = "glob"
		argument = []token{{kind: stringToken, inner: l.pieces(body)}}
	}
	return token{
		kind:  groupToken,
		text:  "(",
		inner: []token{{kind: nameToken, text: function}, {kind: groupToken, text: "(", inner: argument}},
	}
}

func (l *lexer) perlQuote() (token, bool) {
	start := l.at
	operator := l.name()
	if !wordlist.Has("q qq qw qx qr m s tr y", operator) || strings.IndexByte("=;)}$ \n\x00", l.peek(0)) >= 0 {
		l.at = start
		return token{}, false
	}
	switch operator {
	case "q":
		return l.stringOf(stringToken, verbatim), true
	case "qq":
		return l.stringOf(stringToken, interpolated), true
	case "qx":
		return l.stringOf(commandToken, interpolated), true
	case "qw":
		return l.wordList(), true
	}
	delimiter, replacement := l.peek(0), ""
	l.delimited(verbatim)
	if wordlist.Has("s tr y", operator) && l.at < len(l.source) {
		if strings.IndexByte("([{<", delimiter) < 0 {
			l.at--
		} else {
			l.skipSpace()
		}
		replacement = l.delimited(verbatim)
	}
	if flags := l.name(); operator == "s" && strings.Contains(flags, "e") {
		return token{kind: patternToken, inner: l.embedded(replacement)}, true
	}
	return token{kind: patternToken}, true
}

func (l *lexer) rubyQuote(statement []token) (token, bool) {
	char, letter := l.peek(0), l.peek(1)
	afterSpace := l.at > 0 && l.source[l.at-1] == ' '
	switch {
	case char == ':' && isNameByte(letter) && (afterSpace || expectsOperand(statement)):
		l.at++
		return literal(l.name()), true
	case char != '%':
		return token{}, false
	case strings.IndexByte("([{", letter) >= 0 && expectsOperand(statement):
		l.at++
		return l.stringOf(stringToken, interpolated), true
	case strings.IndexByte("qQwWixr", letter) < 0 || strings.IndexByte("([{<|!/'\"", l.peek(2)) < 0:
		return token{}, false
	}
	l.at += 2
	switch letter {
	case 'q', 'r':
		return l.stringOf(stringToken, verbatim), true
	case 'Q':
		return l.stringOf(stringToken, interpolated), true
	case 'x':
		return l.stringOf(commandToken, interpolated), true
	default:
		return l.wordList(), true
	}
}

func (l *lexer) wordList() token {
	list := token{kind: groupToken, text: "["}
	for word := range strings.FieldsSeq(l.delimited(verbatim)) {
		list.inner = append(list.inner, literal(word), token{kind: symbolToken, text: ","})
	}
	return token{kind: groupToken, text: "(", inner: []token{list}}
}
