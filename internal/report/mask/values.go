package mask

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// gapAt returns what stands between a name and its value, at the start of text.
func gapAt(text string) string {
	end := 0
	for end < len(text) {
		switch rest := text[end:]; {
		case strings.HasPrefix(rest, "\\\r\n"):
			end += len("\\\r\n")
		case strings.HasPrefix(rest, "\\\n"), strings.HasPrefix(rest, `\t`):
			end += len(`\t`)
		case strings.HasPrefix(rest, `\n`): // the line ends without a value
			return text[:end]
		case len(rest) > 1 && rest[1] == '\'' && strings.IndexByte("$NE", rest[0]) >= 0 && end > 0 && strings.IndexByte("'\"", text[end-1]) < 0:
			end += len("$'") // a string of the shell or of SQL, with its prefix
		case strings.IndexByte(" \t:='\"\\", rest[0]) >= 0:
			end++
		default:
			return text[:end]
		}
	}
	return text
}

// indexAny is the index of the first of some bytes, or else the length.
func indexAny(text, chars string) int {
	if at := strings.IndexAny(text, chars); at >= 0 {
		return at
	}
	return len(text)
}

// value hides that of the name at nameAt. It ends at its closing quote, or else with its word. A variable in its place is no secret.
func (s *scanner) value(nameAt, start int, gap string) {
	text := s.text[start:]
	quoteAt := strings.LastIndexAny(gap, `'"`)
	quoted := gap != "" && quoteAt == len(gap)-1
	closed := quoteAt >= 0 && !quoted && !strings.ContainsAny(gap[quoteAt:], ":=")
	switch {
	case text == "" || closed || text[0] == '$' && !strings.HasSuffix(gap, "'"):
	case text[0] == '-' && !quoted && !strings.HasSuffix(gap, "="): // the next option
	case text[0] == '@' && len(text) > 1 && strings.IndexByte("$~/.", text[1]) >= 0: // the file that curl is to send
	case strings.HasPrefix(text, "%s"):
		s.slots++
	case quoted:
		s.hide(start, quotedLength(text, gap[quoteAt], strings.HasSuffix(gap[:quoteAt], `\`)))
	case s.quote == 0 && quoteAt < 0:
		s.hide(start, wordLength(text, " \t\r\n&;|)}"))
	default:
		s.hide(start, s.fieldLength(nameAt, text))
	}
}

// quotedLength returns how long a string is up to its closing quote, or to the end of its line.
// isEscaped is set when its quotes stand within others, and so have a backslash themselves.
func quotedLength(text string, quote byte, isEscaped bool) int {
	for at := 0; at < len(text); at++ {
		rest := text[at+1:]
		switch char := text[at]; {
		case char == '\n', char == '\\' && isEscaped && rest != "" && rest[0] == quote:
			return at
		case char == '\\' && quote == '"':
			at++
		case char == quote && at > 0 && len(rest) > 1 && rest[0] == quote && isWordRune(rune(rest[1])): // doubled, as in SQL
			at++
		case char == quote:
			return at
		}
	}
	return len(text)
}

// wordLength returns how long a shell word is, with its escapes and with the quotes that close on its line.
func wordLength(text, ends string) int {
	for at := 0; at < len(text); at++ {
		rest := text[at+1:]
		switch char := text[at]; {
		case char == '\\' && (rest == "" || strings.IndexByte("\r\nn", rest[0]) >= 0):
			return at
		case char == '\\':
			at++
		case char == '"' || char == '\'':
			inner := quotedLength(rest, char, false)
			if inner == len(rest) || rest[inner] != char {
				return at
			}
			at += inner + 1
		case strings.IndexByte(ends, char) >= 0:
			return at
		}
	}
	return len(text)
}

// fieldLength returns how long a value is that stands bare within the shell's quotes. A blank ends it unless the quotes
// surely hold no command, since the rest of one has to stay in sight.
func (s *scanner) fieldLength(nameAt int, text string) int {
	const stops = "\r\n'\"\\"
	line := text[:min(len(text), reach)]
	line = line[:indexAny(line, stops)]
	before := strings.TrimRight(s.text[:s.quoteAt], " =")
	option := before[strings.LastIndexAny(before, " \t\n")+1:]
	switch {
	case strings.HasPrefix(line, "{") && strings.Contains(line, "}"): // ODBC's way to quote
		return strings.Index(line, "}") + 1
	case nameAt == s.quoteAt+1 && wordlist.Has("-e --env --build-arg -H --header", option):
		return len(line)
	case strings.HasSuffix(s.text[:nameAt], ";") && wordlist.Has("Pwd Password", s.ahead(nameAt)[:indexAny(s.ahead(nameAt), "=")]):
		return indexAny(line, ";")
	default:
		return indexAny(text, stops+" \t&;|)}")
	}
}

// header hides all of a header's value but a scheme in front.
func (s *scanner) header(start int) {
	ends := "'\"\n\\"
	if s.quote == '\'' && !strings.HasSuffix(s.text[:start], `"`) {
		ends = "'\n" // the value can have double quotes of its own
	}
	value := s.text[start:]
	value = value[:indexAny(value, ends)]
	if scheme, _, found := strings.Cut(value, " "); found && !strings.ContainsAny(scheme, "=;$") {
		start, value = start+len(scheme)+1, value[len(scheme)+1:]
	}
	if strings.HasPrefix(value, "%s") {
		s.slots++
	} else if !strings.HasPrefix(value, "$") {
		s.hide(start, len(value))
	}
}

// statement hides the password of an SQL statement, and reports whether a word leads to one. lower is that word in small letters.
func (s *scanner) statement(lower string, end int, gap string) bool {
	isPassword, previous := lower == "password", strings.ToLower(s.previous)
	isBy := s.clause == "identified" && (lower == "by" || lower == "as" || lower == "using")
	if !isPassword && !isBy && (lower != "for" || previous != "password") {
		return false
	}
	rest := s.ahead(end)
	next := strings.TrimLeft(rest, " \t\r\n")
	switch blanks := len(rest) - len(next); {
	case lower == "for": // SET PASSWORD FOR user = 'password'
		next = rest[min(indexAny(rest, "=;\n"), len(rest)):]
		if !strings.HasPrefix(next, "=") || !strings.ContainsAny(gapAt(next), `'"`) {
			return false
		}
	case strings.HasPrefix(next, "('") || strings.HasPrefix(next, `("`):
		next = next[len("("):]
	case strings.HasPrefix(next, "$$") && blanks > 0:
		s.hide(end+blanks+len("$$"), strings.Index(next[len("$$"):], "$$"))
		return true
	case blanks == 0:
		return false
	case isBy, strings.HasSuffix(gap, "'") && s.quote != '\'', wordlist.Has("with encrypted", previous) && gapAt(rest[blanks-1:]) != " ":
		next = rest[blanks-1:]
	default:
		return false
	}
	start := end + len(rest) - len(next)
	if next[0] == '\n' {
		start++
	}
	gap = gapAt(s.ahead(start))
	s.value(end, start+len(gap), gap)
	return true
}
