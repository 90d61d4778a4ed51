package mask

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// logins hides a password that is joined to its user's name, and reports whether a word at some place leads to one.
func (s *scanner) logins(word string, at int, gap string) bool {
	end := at + len(word)
	rest := s.ahead(end)
	ends := " \t\r\n'\""
	if strings.HasSuffix(gap, `"`) || strings.HasSuffix(gap, "'") {
		ends = "\n" + gap[len(gap)-1:]
	}
	switch {
	case strings.HasPrefix(rest, "://"):
		s.urlLogin(end + len("://"))
	case strings.HasPrefix(rest, ":") && s.driverLogin(end+len(":")):
	case strings.HasPrefix(word, "-u") && strings.HasPrefix(rest, ":"):
		s.login(at+len("-u"), " \t\r\n'\"", ":")
	case gap == "" || word[0] != '-' && !wordlist.Has("sqlplus expdp impdp", word):
		return false
	case word[0] != '-':
		s.oracleLogin(end)
	case wordlist.Has("--user --proxy-user -U", word), len(word) <= len("-sSLu") && strings.HasSuffix(word, "u"),
		word == "-a" && wordlist.Has("http https xh", s.program()):
		separators := ":%" // the second is Samba's
		if s.program() == "lftp" {
			separators = ","
		}
		s.login(end+len(gap), ends, separators)
	default:
		return false
	}
	return true
}

// program returns the first word of the current simple command.
func (s *scanner) program() string {
	command := strings.TrimLeft(s.ahead(s.commandAt), " \t")
	return command[:indexAny(command, " \t")]
}

// login hides the password of user:password, or a token that stands in the user's place with no password.
func (s *scanner) login(start int, ends, separators string) {
	text := s.ahead(start)
	text = text[:indexAny(text, ends)]
	at := strings.IndexAny(text, separators)
	switch {
	case at < 0 || strings.Trim(text, "0123456789:") == "" || strings.HasPrefix(text[at+1:], "$") || strings.HasPrefix(text[at:], "://"):
	case text[at] == '%' && strings.ContainsAny(text[:at], "+ ") || at == 0 && text[at] == '%': // a format, as in date -u +%F
	case at+1 < len(text):
		s.hide(start+at+1, len(text)-at-1)
	case text[0] != '$':
		s.hide(start, at)
	}
}

// urlLogin hides the password before a URL's host, or a token that stands there alone.
func (s *scanner) urlLogin(start int) {
	const longestUser = 8
	text := s.ahead(start)
	text = text[:indexAny(text, " \t\r\n'\"")]
	authority := text[:indexAny(text, "/")]
	// A password can hold a slash, where a port would be all digits.
	_, port, _ := strings.Cut(authority, ":")
	if !strings.ContainsAny(authority, "@$[{<%") && strings.Trim(port, "0123456789") != "" {
		authority = text[:indexAny(text, "?")]
	}
	user, password, hasBoth := strings.Cut(authority[:max(strings.LastIndex(authority, "@"), 0)], ":")
	switch {
	case strings.HasPrefix(password, "$") || password == "" && strings.HasPrefix(user, "$"):
	case password != "":
		s.hide(start+len(user)+1, len(password))
	case hasBoth || len(user) > longestUser:
		s.hide(start, len(user))
	}
}

// driverLogin hides the password of user:password@tcp(host) or user:password@/database, and reports whether it starts at some place.
func (s *scanner) driverLogin(start int) bool {
	text := s.ahead(start)
	text = text[:indexAny(text, " \t\r\n'\"")]
	for _, mark := range [...]string{"@tcp(", `@tcp\(`, "@tcp4(", "@tcp6(", "@unix(", `@unix\(`, "@(", "@/"} {
		if length := strings.LastIndex(text, mark); length > 0 && text[0] != '$' && !strings.Contains(text[:length], "://") {
			s.hide(start, length)
			return true
		}
	}
	return false
}

// oracleLogin hides the password of user/password@database, the first operand after some place.
func (s *scanner) oracleLogin(start int) {
	for _, word := range s.wordsAfter(start) {
		text := s.text[word.Start:word.End]
		if text[0] == '-' {
			continue
		}
		if user, rest, found := strings.Cut(text, "/"); found && !strings.HasPrefix(rest, "$") && text[0] != '@' {
			s.hide(word.Start+len(user)+1, indexAny(rest, `@'"`))
		}
		return
	}
}
