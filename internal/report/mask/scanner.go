package mask

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A scanner finds secrets by their looks and by the words that announce them. It reads any text, since a command may not parse,
// and holds SQL, JSON and further commands in its quotes.
type scanner struct {
	text    string
	secrets []effect.Span
	// previous is the last word, and options are those by which the programs of this command take a password.
	previous, options string
	announcers        []announcer
	// quote is the one that is open since quoteAt, and optionsQuote the one that the program with the options stands in.
	quote, optionsQuote byte
	quoteAt             int
	// commandAt is where the current simple command starts.
	commandAt int
	// clause is the latest word that makes a later one announce a password, as "identified" does for "by".
	clause string
	// slots counts the secrets that are only a verb of printf.
	slots int
}

// reach is how far the scanner looks ahead of a word, which keeps its time linear.
const reach = 500

// secretsIn returns the secrets of a text, sorted by their start.
func secretsIn(text string) []effect.Span {
	s := scanner{text: text, announcers: verbs}
	if strings.Contains(text, "-") { // only options need the catalog
		s.announcers = announcers()
	}
	if strings.Contains(text, "netrc") {
		s.clause = "machine"
	}
	s.scan()
	s.keyBlocks()
	slices.SortFunc(s.secrets, func(a, b effect.Span) int { return a.Start - b.Start })
	return s.secrets
}

func (s *scanner) scan() {
	for at := 0; at < len(s.text); {
		end := at
		for end < len(s.text) && isWordRune(rune(s.text[end])) {
			end++
		}
		if end == at || s.isBlankEscape(at) {
			s.pass(at)
			at++
			continue
		}
		word := s.text[at:end]
		if !s.isHidden(at) {
			s.token(word, at)
			s.noteProgram(word)
			s.announced(word, at)
		}
		s.previous, at = word, end
	}
}

func isWordRune(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || r == '+')
}

// isBlankEscape reports whether a letter is that of \n, \r or \t, and so no part of the next word.
func (s *scanner) isBlankEscape(at int) bool {
	return at > 0 && s.text[at-1] == '\\' && strings.IndexByte("nrt", s.text[at]) >= 0
}

func (s *scanner) hide(start, length int) {
	if length > 0 {
		s.secrets = append(s.secrets, effect.Span{Start: start, End: start + length})
	}
}

// isHidden reports whether a place lies in the latest secret, whose own words announce nothing.
func (s *scanner) isHidden(at int) bool {
	return len(s.secrets) > 0 && s.secrets[len(s.secrets)-1].Contains(effect.Span{Start: at, End: at + 1})
}

// ahead returns the text from some place on, as far as the scanner looks.
func (s *scanner) ahead(start int) string { return s.text[start:min(len(s.text), start+reach)] }

// pass notes a character between words. Only one that ends the program's own command ends its options.
func (s *scanner) pass(at int) {
	switch char := s.text[at]; {
	case at > 0 && s.text[at-1] == '\\' && (s.quote != '\'' || char != '\''):
	case char == '\r' || char == '\n' && strings.HasSuffix(s.text[:at], "\\\r"):
	case char == s.quote:
		if s.quote = 0; s.optionsQuote == char {
			s.options = ""
		}
	case s.quote == 0 && (char == '"' || char == '\''):
		s.quote, s.quoteAt = char, at
	case strings.IndexByte(";|&\n", char) >= 0:
		if s.commandAt = at + 1; s.quote == s.optionsQuote {
			s.options = ""
		}
	case strings.HasPrefix(s.text[at:], "<<") && !strings.HasSuffix(s.text[:at], "<"):
		s.hereText(at)
	}
}

// An announcer is some words, and the options or words after them whose value is a password.
type announcer struct{ words, options string }

// verbs are the announcers that many programs share, or whose passwords follow a word that is no option.
var verbs = []announcer{
	{"login", "-p"},
	{"secret", "--body -b --value --from-literal"},
	{"put-parameter", "--value"},
	{"secretsmanager", "--secret-string"},
	{"mysqladmin mariadb-admin nmcli", "password"},
	{"redis-cli redis-server valkey-cli valkey-server", "AUTH auth requirepass --requirepass masterauth --masterauth"},
}

var known struct {
	once       sync.Once
	announcers []announcer
}

// announcers returns the verbs, and the programs that the catalog has such options for.
func announcers() []announcer {
	known.once.Do(func() {
		known.announcers = slices.Clone(verbs)
		for programs, options := range analyzer.PasswordOptions() {
			known.announcers = append(known.announcers, announcer{programs, options})
		}
	})
	return known.announcers
}

func (s *scanner) noteProgram(word string) {
	for _, entry := range s.announcers {
		if wordlist.Has(entry.words, word) && !strings.Contains(s.options, entry.options+" ") {
			if s.options == "" {
				s.optionsQuote = s.quote
			}
			s.options += entry.options + " "
		}
	}
}

// announced hides the secrets that a word at some place announces.
func (s *scanner) announced(word string, at int) {
	end, lower := at+len(word), strings.ToLower(word)
	gap := gapAt(s.ahead(end))
	assigns := strings.ContainsAny(gap, ":=")
	if wordlist.Has("identified machine", lower) || lower == "login" && s.previous == "default" {
		s.clause = strings.Replace(lower, "login", "machine", 1)
	}
	switch {
	case s.operands(word, end), s.logins(word, at, gap), s.statement(lower, end, gap):
	case at > 0 && s.text[at-1] == '<' && strings.HasPrefix(s.text[end:], ">") && effect.IsSecretVariable(word):
		s.hide(end+1, strings.Index(s.ahead(end+1), "</"+word)) // an element of XML
	case at > 0 && s.text[at-1] == '$', gap == "" && word[0] != '-':
	case len(word) > 2 && word[0] == '-' && wordlist.Has(s.options, word[:2]):
		s.value(at, at+2, "")
	case assigns && (strings.HasSuffix(lower, "authorization") || lower == "cookie"):
		s.header(end + len(gap))
	case word == "--from-literal" && wordlist.Has(s.options, word):
		if name, _, found := strings.Cut(s.ahead(end+len(gap)), "="); found && !strings.Contains(name, " ") {
			s.value(at, end+len(gap)+len(name)+1, gap+"=")
		}
	case wordlist.Has(s.options, word), s.namesSecret(word, at, assigns):
		s.value(at, end+len(gap), gap)
	}
}

// namesSecret reports whether a word is the name of a variable, an option, a field or a header that holds one.
func (s *scanner) namesSecret(word string, at int, assigns bool) bool {
	lower := strings.ToLower(word)
	switch {
	case word == "NOPASSWD": // of sudoers
		return false
	case lower == "bearer", lower == "--oauth2-bearer":
		return true
	case s.clause == "machine" && word == "password":
		return true
	case !assigns:
		isSetting := s.previous == "set" || at > 0 && s.text[at-1] == '.' && strings.Contains(s.text[max(s.commandAt, at-reach):at], "config ")
		return (word[0] == '-' || word[0] == '_' || isSetting) && effect.IsSecretVariable(word)
	case word == "PWD": // in a connection string, and not the shell's
		return !strings.HasPrefix(s.text[at:], "PWD=/") && s.quote != 0 || strings.HasSuffix(s.text[:at], ";")
	default:
		isKey := strings.HasSuffix(word, "_KEY") || word[0] != '-' && strings.HasSuffix(lower, "-key") ||
			strings.HasPrefix(lower, "x-") && strings.HasSuffix(lower, "key")
		return isKey || wordlist.Has("key sig signature pwd accountkey sharedaccesskey x-jfrog-art-api x-honeycomb-team", lower) ||
			effect.IsSecretVariable(word)
	}
}
