package hook

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A list in a tool's input is the words of one command, or several commands. Where its items do not tell, both count.

// A listKind is what the name of a field says of a list in it.
type listKind int

const (
	mostlyWords listKind = iota
	wordsOrCommands
	linesOfScript
)

// wordOf returns a string, a number or a boolean as a server would pass it on.
func wordOf(value json.RawMessage) (word string, isWord bool) {
	written := strings.TrimSpace(string(value))
	switch {
	case written == "" || written == "null" || written[0] == '{' || written[0] == '[':
		return "", false
	case written[0] == '"':
		return textOf(value), true
	default:
		return written, true
	}
}

// wordsOf returns nil for anything but a list of words.
func wordsOf(value json.RawMessage) (words []string) {
	for _, item := range listOf(decoded(value)) {
		if word, isWord := wordOf(item); isWord {
			words = append(words, word)
		} else if string(item) != "null" {
			return nil
		}
	}
	return words
}

// readingsOf returns the shell code that a string or a list of words can come to; nil for any other value.
func readingsOf(value json.RawMessage, kind listKind) []string {
	words := wordsOf(value)
	if text := textOf(value); words == nil && text != "" {
		return []string{text}
	}
	if len(words) <= 1 {
		return slices.DeleteFunc(words, func(word string) bool { return word == "" })
	}
	several := inOneShellOrApart(words)
	if kind == linesOfScript { // one alone may be half of a loop
		several = several[:1]
	}
	switch isArgv := slices.ContainsFunc(words, isOption); {
	case !isCommandLine(words[0]) && !isArgv && mayBeCommands(words, kind):
		return append([]string{spelled(words)}, several...)
	case !isCommandLine(words[0]):
		return []string{spelled(words)}
	case kind == linesOfScript:
		return several
	case isArgv:
		return []string{words[0] + " " + spelled(words[1:])}
	case strings.IndexAny(words[1], "/~*.") == 0 && !isCommandLine(words[1]): // as in "rm -rf", "/etc"
		return append(several, words[0]+" "+spelled(words[1:]))
	default:
		return several
	}
}

func isOption(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return strings.HasPrefix(name, "-") && !strings.Contains(name, " ")
}

// isCommandLine reports whether an item is more than a program, whose folder may have a blank in its name.
func isCommandLine(item string) bool {
	if path.IsAbs(item) && !strings.Contains(item, " -") && !strings.Contains(item, " /") && !strings.Contains(item, " ~") {
		item = path.Base(item)
	}
	return item == "" || strings.ContainsAny(item, " \t\n;&|<>#")
}

// mayBeCommands reports whether a list that starts with a lone program, and has no option, can still be several commands.
func mayBeCommands(items []string, kind listKind) bool {
	const takeText = "echo printf grep egrep fgrep rg ag ssh say logger"
	if kind == linesOfScript {
		return !wordlist.Has(takeText, items[0])
	}
	return !slices.ContainsFunc(items, func(item string) bool { return wordlist.Has(takeText, path.Base(item)) }) &&
		slices.ContainsFunc(items, func(item string) bool {
			return strings.Contains(item, " -") || kind == wordsOrCommands && isCommandLine(item)
		})
}

// typedBy returns what a text or a list of keys types. tmux puts nothing between its items, and other servers a blank.
func typedBy(value json.RawMessage) []string {
	keys, namesKey := wordsOf(value), false
	for i, key := range keys {
		switch key = strings.ToLower(key); {
		case wordlist.Has("enter return kpenter c-m c-j c-c c-u escape {enter} <enter> \n \r", key):
			keys[i], namesKey = "\n", true
		case key == "space" || key == " ":
			keys[i], namesKey = " ", true
		}
	}
	if !namesKey {
		return readingsOf(value, wordsOrCommands)
	}
	return []string{strings.Join(keys, ""), strings.Join(keys, " ")}
}

// spelled leaves operators, ~, variables and globs to the shell, since some servers act on those in a list of words too.
func spelled(argv []string) string {
	words := slices.Clone(argv)
	for i, word := range words {
		if !wordlist.Has("| || && > >> <", word) && (word == "" || strings.ContainsAny(word, " \t\r\n'\"\\`;&|<>(){}#!")) {
			words[i] = quote.Shell(word)
		}
	}
	return strings.Join(words, " ")
}

// withOperands adds the arguments and the input that a tool takes apart from its command.
func withOperands(script string, object Object) string {
	for name := range strings.FieldsSeq(operandFields) {
		if argv := wordsOf(object[name]); argv != nil {
			script += " " + spelled(argv)
		} else if word, isWord := wordOf(decoded(object[name])); isWord && word != "" {
			script += " " + word
		}
	}
	if stdin := object.Text("stdin", "stdin_text", "input"); stdin != "" {
		return "{ " + script + "\n} <<< " + quote.Shell(stdin)
	}
	return script
}
