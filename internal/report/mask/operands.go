package mask

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// wordsAfter returns the shell words from some place to the end of the command, without its redirections and comment.
func (s *scanner) wordsAfter(start int) (words []effect.Span) {
	text := s.ahead(start)
	if s.quote != 0 { // the command is itself quoted
		text = text[:indexAny(text, string(s.quote))]
	}
	for at := 0; ; {
		rest := strings.TrimLeft(text[at:], " \t")
		for strings.HasPrefix(rest, "\\\n") || strings.HasPrefix(rest, "\\\r\n") {
			rest = strings.TrimLeft(rest[strings.IndexByte(rest, '\n')+1:], " \t")
		}
		at = len(text) - len(rest)
		length := wordLength(rest, " \t\r\n&;|)<>`")
		if length == 0 || rest[0] == '#' || length == 1 && strings.HasPrefix(rest[1:], ">") {
			return words
		}
		words = append(words, effect.Span{Start: start + at, End: start + at + length})
		at += length
	}
}

// hideWord hides a whole shell word within its quotes, unless it is an option or a variable.
func (s *scanner) hideWord(word effect.Span) {
	text := s.text[word.Start:word.End]
	switch quote := text[0]; {
	case quote == '-' || strings.HasPrefix(strings.TrimPrefix(text, `"`), "$"):
	case (quote == '"' || quote == '\'') && strings.IndexByte(text[1:], quote) == len(text)-2:
		s.hide(word.Start+1, len(text)-2)
	default:
		s.hide(word.Start, len(text))
	}
}

// operands hides the passwords that a program takes by their place, and reports whether a word that ends at some place names one.
func (s *scanner) operands(word string, end int) bool {
	if !strings.HasPrefix(s.text[end:], " ") {
		return false
	}
	var words []effect.Span
	switch phrase := s.previous + " " + word; {
	case word == "echo" || word == "printf":
		words = s.printed(word, s.wordsAfter(end))
	case word == "htpasswd":
		isBatch := func(w effect.Span) bool {
			return s.text[w.Start] == '-' && strings.Contains(s.text[w.Start:w.End], "b")
		}
		if all := s.wordsAfter(end); slices.ContainsFunc(all, isBatch) {
			words = all[len(all)-1:]
		}
	case phrase == "vault login" || phrase == "operator unseal" || phrase == "openssl passwd" || phrase == "alias set" && s.program() == "mc",
		s.previous == "rabbitmqctl" && wordlist.Has("add_user change_password authenticate_user", word):
		if all := s.wordsAfter(end); len(all) > 0 && !strings.Contains(s.text[all[len(all)-1].Start:all[len(all)-1].End], "name=") {
			words = all[len(all)-1:]
		}
	case (phrase == "kv put" || phrase == "kv patch") && s.program() != "consul":
		s.fields(s.wordsAfter(end))
	default:
		return false
	}
	for _, word := range words {
		s.hideWord(word)
	}
	return true
}

// fields hides the value of each word of the form name=value.
func (s *scanner) fields(words []effect.Span) {
	for _, word := range words {
		name, value, _ := strings.Cut(s.text[word.Start:word.End], "=")
		if value != "" && isWordRune(rune(s.text[word.Start])) && name[0] != '-' {
			s.hideWord(effect.Span{Start: word.End - len(value), End: word.End})
		}
	}
}

// printed returns those operands of echo or printf that go to a program or a file that takes a password, or fill the place of one.
func (s *scanner) printed(program string, words []effect.Span) []effect.Span {
	if len(words) == 0 {
		return nil
	}
	first := s.text[words[0].Start:words[0].End]
	isFormat := program == "printf" && strings.Contains(first, "%")
	next := strings.TrimLeft(s.ahead(words[len(words)-1].End), " \t\\\r\n")
	isFed := (strings.HasPrefix(next, "|") && !strings.HasPrefix(next, "||") || strings.HasPrefix(next, ">")) &&
		takesPassword(strings.TrimLeft(next, "|> \t\\\r\n"))
	if !isFormat {
		if isFed {
			return words
		}
		return nil
	}
	format := scanner{text: first, clause: s.clause}
	if format.scan(); isFed || format.slots > 0 {
		return words[1:]
	}
	return nil
}

// takesPassword reports whether the command at the start of text reads one from its input, or text names a file of them.
func takesPassword(text string) bool {
	words := strings.Fields(text[:indexAny(strings.ReplaceAll(text, "\\\n", "  "), ";&|\n")])
	afterSudo := false
	for i, word := range words {
		word = strings.Trim(word, `'"()`)
		isAsked := afterSudo && strings.HasPrefix(word, "-") && strings.Contains(word, "S")
		// Its options go on after one that has a value, as in -u root.
		afterSudo = path.Base(word) == "sudo" || afterSudo && (strings.HasPrefix(word, "-") || wordlist.Has("-u -g -p", words[i-1]))
		setsSecret := word == "set" && i > 0 && words[i-1] == "secret"
		if isAsked || setsSecret || strings.HasSuffix(word, "-stdin") || strings.HasSuffix(word, ".pgpass") ||
			wordlist.Has("passwd chpasswd htpasswd smbpasswd kinit --with-token --passphrase-fd", word) {
			return true
		}
	}
	return false
}

// groupTakesPassword reports whether a group of commands ends before some place, and one of them reads a password.
func (s *scanner) groupTakesPassword(at int) bool {
	before := strings.TrimRight(s.text[max(0, at-reach):at], " \t")
	if !strings.HasSuffix(before, "}") && !strings.HasSuffix(before, ")") {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(before, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }), takesPassword)
}

// hereString hides the word after some place, up to the end of its first line.
func (s *scanner) hereString(start int) {
	const quoting = `'\`
	text := strings.TrimLeft(s.text[start:], " \t")
	start = len(s.text) - len(text)
	switch words := s.wordsAfter(start); {
	case s.quote == '\'' && strings.HasPrefix(text, `'\''`): // it is quoted within a command that is quoted
		value := strings.TrimLeft(text, quoting)
		end := 0
		for end < len(value) && value[end] != '\n' && (end == 0 || value[end-1] != '\'' || value[end] != ' ') {
			end++
		}
		s.hide(len(s.text)-len(value), len(strings.TrimRight(value[:end], quoting)))
	case s.quote == 0 && strings.HasPrefix(text, "'") && (len(words) == 0 || strings.HasPrefix(s.text[words[0].End:], "'")):
		// It goes on past its line, or the scanner's reach.
		s.hide(start+1, indexAny(text[1:], "\r\n"))
	case len(words) > 0:
		s.hideWord(words[0])
	}
}

// hereText hides the here-string or here-document at some place, if its command takes a password from it.
func (s *scanner) hereText(at int) {
	if at-s.commandAt > reach || s.isHidden(at) || !takesPassword(s.ahead(s.commandAt)) && !s.groupTakesPassword(at) {
		return
	}
	if strings.HasPrefix(s.text[at:], "<<<") {
		s.hereString(at + len("<<<"))
		return
	}
	// The first line is the password. The rest may be the input of a command under sudo.
	if _, body, found := strings.Cut(s.ahead(at), "\n"); found && !strings.HasPrefix(body, "$") {
		s.hide(at+len(s.ahead(at))-len(body), indexAny(body, "\r\n"))
	}
}
