package script

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

type tokenKind uint8

const (
	noToken tokenKind = iota
	symbolToken
	nameToken
	numberToken
	textToken    // a piece of a string, with its escapes decoded
	stringToken  // inner holds pieces of text and groups
	commandToken // a string that the shell runs
	patternToken // a regular expression; inner is the code of its replacement
	groupToken   // text is the opening bracket, or blockMark
)

// blockMark is the text of a group that indentation or "end" closes.
const blockMark = "do"

// A token is a node of a tree, since brackets and strings hold their content.
type token struct {
	kind   tokenKind
	spaced bool
	text   string
	inner  []token
}

func (t token) is(texts string) bool {
	return (t.kind == symbolToken || t.kind == nameToken) && wordlist.Has(texts, t.text)
}

func (t token) opens(bracket string) bool { return t.kind == groupToken && t.text == bracket }

func (t token) isBlock() bool { return t.opens("{") || t.opens(blockMark) }

type lexer struct {
	*Language
	source string
	at     int
	// depth and tooDeep are shared with the lexers of embedded code.
	depth   int
	tooDeep *bool
	// resume is where the code goes on after this line's here-documents.
	resume int
	// indent is that of the current line.
	indent int
}

func tokenize(language *Language, source string) (tokens []token, complete bool) {
	l := lexer{Language: language, source: source, tooDeep: new(bool)}
	tokens = l.sequence("", -1)
	return tokens, !*l.tooDeep
}

func (l *lexer) embedded(source string) []token {
	inner := lexer{Language: l.Language, source: source, depth: l.depth, tooDeep: l.tooDeep}
	return inner.sequence("(", -1)
}

func (l *lexer) rest() string { return l.source[min(l.at, len(l.source)):] }

func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.source) {
		return l.source[l.at+ahead]
	}
	return 0
}

func (l *lexer) skipPast(end string) {
	before, _, _ := strings.Cut(l.rest(), end)
	l.at = min(l.at+len(before)+len(end), len(l.source))
}

// sequence reads to the end of the group that opener began. A Python block ends at a line that is indented no further than outer.
func (l *lexer) sequence(opener string, outer int) []token {
	l.depth++
	if l.depth > maxNesting {
		*l.tooDeep, l.at = true, len(l.source)
	}
	defer func() { l.depth-- }()
	var tokens []token
	start := 0 // of the statement
	for {
		spaced, newLine := l.skipSpace()
		if l.at >= len(l.source) {
			return tokens
		}
		if newLine && l.endsStatement(opener, tokens[start:]) {
			hasBody := l.awaitsBody(tokens[start:])
			if hasBody {
				tokens = append(tokens, l.group(blockMark, -1))
			}
			tokens = append(tokens, token{kind: symbolToken, text: ";"})
			if l.family == python && l.indent <= outer {
				return tokens
			}
			start = len(tokens)
			if hasBody {
				continue
			}
		}
		if l.closes(opener, tokens) {
			return tokens
		}
		next, ends := l.next(opener, tokens[start:])
		next.spaced = spaced
		tokens = append(tokens, next)
		if ends {
			tokens, start = append(tokens, token{kind: symbolToken, text: ";"}), len(tokens)+1
		}
		if ends && l.family == python && next.opens(blockMark) && l.indent <= outer {
			return tokens
		}
		if next.is(";") {
			start = len(tokens)
		}
	}
}

// awaitsBody reports whether a Ruby statement is a heading, whose body starts after the line.
func (l *lexer) awaitsBody(statement []token) bool {
	return l.family == ruby && len(statement) > 0 && statement[0].is("def for while until") && !last(statement).opens(blockMark)
}

func (l *lexer) closes(opener string, before []token) bool {
	switch {
	case opener == blockMark && l.family == ruby:
		if !strings.HasPrefix(l.rest(), "end") || isNameByte(l.peek(3)) || l.peek(3) == ':' || last(before).is(".") {
			return false
		}
		l.at += len("end")
	case opener != "" && opener != blockMark && strings.IndexByte(")]}", l.peek(0)) >= 0:
		l.at++
	default:
		return false
	}
	return true
}

func (l *lexer) endsStatement(opener string, statement []token) bool {
	switch {
	case l.sigils || opener == "(" || opener == "[":
		return false
	case l.family == python:
		return opener != "{"
	default:
		continues := strings.IndexByte(".?:+|&{", l.peek(0)) >= 0 && l.family == javascript || l.peek(0) == '.'
		heading := l.family == javascript && len(statement) == 2 && statement[0].is("if for while")
		return !continues && !heading && (last(statement).kind != symbolToken || last(statement).is("++ -- |"))
	}
}

// skipSpace also skips comments.
func (l *lexer) skipSpace() (spaced, newLine bool) {
	start, lineStart := l.at, 0
	for l.at < len(l.source) {
		switch char := l.peek(0); {
		case char == '\n':
			l.at, l.resume = max(l.at+1, l.resume), 0
			newLine, lineStart = true, l.at
		case char == ' ' || char == '\t' || char == '\r':
			l.at++
		case char == '\\' && l.peek(1) == '\n':
			l.at += 2
		case char == '#' && wordlist.Has(l.comments, "#"), char == '/' && l.peek(1) == '/' && wordlist.Has(l.comments, "//"):
			line, _, _ := strings.Cut(l.rest(), "\n")
			l.at += len(line)
		case char == '/' && l.peek(1) == '*' && wordlist.Has(l.comments, "//"):
			l.skipPast("*/")
		case char == '=' && l.bareCalls && newLine && l.at == lineStart && isNameByte(l.peek(1)):
			l.skipPast([...]string{perl: "\n=cut", ruby: "\n=end"}[l.family])
		default:
			if newLine {
				l.indent = l.at - lineStart
			}
			return l.at > start, newLine
		}
	}
	return true, newLine
}

func (l *lexer) group(opener string, outer int) token {
	return token{kind: groupToken, text: opener, inner: l.sequence(opener, outer)}
}

// next reads one token, and reports whether it ends its statement.
func (l *lexer) next(opener string, statement []token) (next token, ends bool) {
	if quoted, ok := l.quoted(statement); ok {
		return quoted, false
	}
	const pythonHeadings = "if elif else for while try except finally with def class async match case"
	switch char := l.peek(0); {
	case char == '(' || char == '[' || char == '{':
		indent := l.indent
		l.at++
		next = l.group(l.source[l.at-1:l.at], -1)
		l.indent = indent
		return next, false
	case char == ':' && l.family == python && (opener == "" || opener == blockMark) && at(statement, 0).is(pythonHeadings):
		l.at++
		return l.group(blockMark, l.indent), true
	case char == ';' && l.awaitsBody(statement):
		return l.group(blockMark, -1), true
	case isNameByte(char) && (char != '$' || !l.sigils):
		return l.word(statement), false
	case l.sigils && (char == '$' || char == '@' || char == '%' && expectsOperand(statement)), l.family == ruby && char == '@':
		return l.variable(), false
	default:
		return l.symbol(), false
	}
}

func (l *lexer) name() string {
	start := l.at
	for isNameByte(l.peek(0)) && (l.peek(0) != '$' || l.at == start || !l.sigils) {
		l.at++
	}
	return l.source[start:l.at]
}

func (l *lexer) word(statement []token) token {
	start := l.at
	text := l.name()
	if text[0] >= '0' && text[0] <= '9' {
		return token{kind: numberToken, text: text}
	}
	if l.family != ruby {
		return token{kind: nameToken, text: text}
	}
	if (l.peek(0) == '?' || l.peek(0) == '!') && l.peek(1) != '=' {
		l.at++
	}
	word := token{kind: nameToken, text: l.source[start:l.at]}
	switch leads := len(statement) == 0 || last(statement).is("="); {
	case last(statement).is(". :") || l.peek(0) == ':':
	case word.is("do begin"):
		return l.group(blockMark, -1)
	case leads && word.is("if unless case class module"):
		return token{
			kind:  groupToken,
			text:  blockMark,
			inner: append([]token{word, {kind: symbolToken, text: ";"}}, l.sequence(blockMark, -1)...),
		}
	case word.is("then else elsif when ensure"):
		return token{kind: symbolToken, text: ";"}
	}
	return word
}

// variable gives every sigil as "$", so that @ARGV and $ARGV[0] name the same thing.
func (l *lexer) variable() token {
	sigil := l.peek(0)
	l.at++
	if l.peek(0) == '#' || l.peek(0) == '$' && isNameByte(l.peek(1)) {
		l.at++
	}
	name := l.name()
	switch {
	case name != "":
	case sigil == '$' && strings.IndexByte("{ ", l.peek(0)) < 0 && l.at < len(l.source):
		l.at++
		name = l.source[l.at-1 : l.at]
	default:
		return token{kind: symbolToken, text: `\`}
	}
	return token{kind: nameToken, text: "$" + name}
}

func (l *lexer) symbol() token {
	const long = "=== !== ... ||= &&= ??= <=> == != <= >= => -> :: := += -= *= /= .= |= && || ?? ?. &. << >> ** ++ -- =~ !~ .. //"
	text := l.rest()[:1]
	for size := min(3, len(l.rest())); size > 1 && strings.IndexByte("=>:&|?.<*+-~/", l.peek(1)) >= 0; size-- {
		if candidate := l.rest()[:size]; !strings.Contains(candidate, " ") && wordlist.Has(long, candidate) {
			text = candidate
			break
		}
	}
	l.at += len(text)
	switch {
	case l.sigils && text[0] == '.' && text != "..":
		text = "+" + text[1:]
	case l.sigils && text == "->", text == "::", text == "?.", text == "&.":
		text = "."
	}
	return token{kind: symbolToken, text: text}
}

func isNameByte(char byte) bool {
	return char == '_' || char == '$' || char >= 0x80 || (char >= '0' && char <= '9') || (char|0x20 >= 'a' && char|0x20 <= 'z')
}

// expectsOperand tells the slash that opens a regular expression from a division, and the like.
func expectsOperand(statement []token) bool {
	before := last(statement)
	return before.kind == noToken || before.kind == symbolToken && !before.is("++ --") ||
		before.is("return if unless while until and or not split grep map print puts unlink keys values each when for foreach my join")
}

func at(tokens []token, index int) token {
	if index < 0 || index >= len(tokens) {
		return token{}
	}
	return tokens[index]
}

func last(tokens []token) token { return at(tokens, len(tokens)-1) }
