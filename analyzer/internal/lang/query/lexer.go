package query

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

type tokenKind uint8

const (
	symbol     tokenKind = iota // one character of punctuation
	word                        // a keyword, name or number
	quotedName                  // a name in quotes
	literal                     // a string, without its quotes
	clientLine                  // a command for the client, to the end of its line
)

type token struct {
	kind tokenKind
	text string
	// key is how a word or symbol compares: SQL's are in lower case.
	key string
}

// is reports whether the token is one of the space-separated words or symbols.
func (t token) is(keys string) bool { return t.key != "" && wordlist.Has(keys, t.key) }

type tokens []token

// at returns a token that matches nothing where there is none.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (ts tokens) from(i int) tokens { return ts[min(i, len(ts)):] }

// skip drops the leading tokens that are among keys.
func (ts tokens) skip(keys string) tokens {
	for ts.at(0).is(keys) {
		ts = ts[1:]
	}
	return ts
}

// until returns the index of the first of keys outside brackets, or else of the end of the enclosing brackets.
func (ts tokens) until(keys string) int {
	depth := 0
	for i, t := range ts {
		switch {
		case depth == 0 && t.is(keys):
			return i
		case t.kind != symbol:
		case t.is("( [ {"):
			depth++
		case t.is(") ] }"):
			depth--
			if depth < 0 {
				return i
			}
		}
	}
	return len(ts)
}

func (ts tokens) has(keys string) bool { return ts.at(ts.until(keys)).is(keys) }

// name returns the dotted name that the tokens start with.
func (ts tokens) name() string {
	const mostParts = 4
	parts := []string{ts.at(0).text}
	for i := 1; i < 2*mostParts && ts.at(i).is("."); i += 2 {
		parts = append(parts, ts.at(i+1).text)
	}
	return strings.Join(parts, ".")
}

// A lexer splits SQL or JavaScript into tokens, and drops the comments.
type lexer struct {
	language Language
	rest     string
	// delimiter ends a statement besides ";", once MySQL's client has been told so.
	delimiter string
	last      token
}

func (l *lexer) next() (token, bool) {
	for l.skipBlank() {
		continue
	}
	if l.rest == "" {
		return token{}, false
	}
	l.last = l.scan()
	return l.last, true
}

func (l *lexer) take(n int) string {
	n = min(n, len(l.rest))
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	return taken
}

// takeThrough returns the text before end, and drops both.
func (l *lexer) takeThrough(end string) (taken string) {
	taken, l.rest, _ = strings.Cut(l.rest, end)
	return taken
}

func (l *lexer) starts(prefix string) bool { return strings.HasPrefix(l.rest, prefix) }

func (l *lexer) skipBlank() bool {
	l.rest = strings.TrimLeft(l.rest, " \t\r\n\f\v")
	switch {
	case l.language == MySQL && (l.starts("/*!") || l.starts("/*M!")): // the server runs what such a comment holds
		l.rest = strings.TrimLeft(l.rest[len("/*"):], "M!0123456789")
	case l.language == MySQL && l.starts("*/"):
		l.take(len("*/"))
	case l.starts("/*"):
		l.skipBlockComment()
	case l.startsLineComment():
		l.takeThrough("\n")
	default:
		return false
	}
	return true
}

func (l *lexer) startsLineComment() bool {
	switch l.language {
	case Mongo:
		return l.starts("//")
	case CQL, Cypher:
		return l.starts("//") || l.starts("--")
	case MySQL:
		return l.starts("#") || (l.starts("--") && (len(l.rest) == len("--") || l.rest[len("--")] <= ' '))
	default:
		return l.starts("--") || (l.language == SQLite && l.starts("#") && l.atStatementStart())
	}
}

func (l *lexer) skipBlockComment() {
	nests := l.language == Postgres || l.language == TransactSQL
	l.take(len("/*"))
	for depth := 1; depth > 0 && l.rest != ""; l.take(1) {
		if l.starts("*/") {
			depth--
			l.take(1)
		} else if nests && l.starts("/*") {
			depth++
			l.take(1)
		}
	}
}

// skipRows passes over plain values in brackets without making tokens of them, since they are nearly all of a dump.
func (l *lexer) skipRows() {
	for l.delimiter == "" {
		l.rest = strings.TrimLeft(l.rest, "0123456789(),. \n")
		switch {
		case l.starts("NULL,"):
			l.take(len("NULL,"))
		case l.starts("'"):
			l.quoted('\'', l.language == MySQL)
		default:
			return
		}
	}
}

func (l *lexer) atStatementStart() bool {
	return l.last.key == ";" || l.last.kind == clientLine || l.last == token{}
}

func (l *lexer) scan() token {
	char := l.rest[0]
	switch {
	case l.delimiter != "" && l.starts(l.delimiter):
		return token{symbol, l.take(len(l.delimiter)), ";"}
	case l.language == MySQL && (l.starts(`\G`) || l.starts(`\g`)):
		return token{symbol, l.take(len(`\g`)), ";"}
	case l.startsClientLine():
		return token{kind: clientLine, text: strings.TrimSpace(l.takeThrough("\n"))}
	case char == '\'' || (l.language == Mongo && (char == '"' || char == '`' || (char == '/' && l.last.is("( , : = [")))):
		escapes := l.language == MySQL || l.language == Mongo || (l.language == Postgres && l.last.is("e"))
		if char == '/' {
			return token{kind: literal, text: l.quoted(char, escapes), key: "/"} // a pattern
		}
		return token{kind: literal, text: l.quoted(char, escapes)}
	case char == '"' && l.language == MySQL:
		return token{kind: literal, text: l.quoted(char, true)}
	case char == '"' || char == '`':
		return token{kind: quotedName, text: l.quoted(char, false)}
	case char == '[' && (l.language == TransactSQL || l.language == SQLite):
		return token{kind: quotedName, text: l.quoted(']', false)}
	case char == '$' && l.language == Postgres:
		if tag := l.rest[:min(len(l.rest), 2+l.wordLength(l.rest[1:]))]; len(tag) > 1 && strings.HasSuffix(tag, "$") {
			l.take(len(tag))
			return token{kind: literal, text: l.takeThrough(tag)}
		}
	}
	length := l.wordLength(l.rest)
	if length == 0 {
		text := l.take(1)
		return token{symbol, text, text}
	}
	text := l.take(length)
	if l.language == Mongo {
		return token{word, text, text}
	}
	return token{word, text, strings.ToLower(text)}
}

func (l *lexer) startsClientLine() bool {
	named := func(names string) bool {
		return l.atStatementStart() && wordlist.Has(names, strings.ToLower(l.rest[:l.wordLength(l.rest)]))
	}
	switch l.language {
	case Postgres:
		return l.starts(`\`) || l.atStatementStart() && (l.starts("@") || l.starts("!source ") || l.starts("!load "))
	case MySQL:
		return l.starts(`\`) || named("source system delimiter tee pager")
	case SQLite:
		return l.starts(".") && l.atStatementStart()
	case TransactSQL:
		return l.starts("!!") || l.starts(":!!") || l.starts(":r ")
	case CQL:
		return named("source")
	default:
		return false
	}
}

func (l *lexer) wordLength(text string) int {
	for i := range len(text) {
		char := text[i]
		letter := char|0x20 >= 'a' && char|0x20 <= 'z'
		if !letter && (char < '0' || char > '9') && char != '_' && char < 0x80 && (char != '#' || l.language != TransactSQL) {
			return i
		}
	}
	return len(text)
}

// quoted takes a string, in which a doubled end stands for itself.
func (l *lexer) quoted(end byte, escapes bool) string {
	if plain, rest, closes := strings.Cut(l.rest[1:], string(end)); closes && !strings.Contains(plain, `\`) && (rest == "" || rest[0] != end) {
		l.rest = rest
		return plain
	}
	var text strings.Builder
	for l.take(1); l.rest != ""; text.WriteString(l.take(1)) {
		if escapes && l.rest[0] == '\\' {
			l.take(1)
		} else if l.rest[0] == end {
			l.take(1)
			if l.rest == "" || l.rest[0] != end {
				break
			}
		}
	}
	return text.String()
}

// arguments splits a line at blanks, but not within quotes.
func arguments(line string) []string {
	var args []string
	l := lexer{rest: line}
	for {
		if l.rest = strings.TrimLeft(l.rest, " \t\r"); l.rest == "" {
			return args
		}
		if quote := l.rest[0]; quote == '\'' || quote == '"' {
			args = append(args, l.quoted(quote, quote == '"'))
		} else if end := strings.IndexAny(l.rest, " \t\r"); end >= 0 {
			args = append(args, l.take(end))
		} else {
			return append(args, l.rest)
		}
	}
}
