package foreign

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// text returns the word without its quotes, if it holds no variable or group.
func (w word) text() string {
	var text strings.Builder
	for _, p := range w.pieces {
		if p.kind == variable || p.kind == group {
			return ""
		}
		text.WriteString(p.text)
	}
	return text.String()
}

// name is text in lower case, as Windows compares names.
func (w word) name() string { return strings.ToLower(w.text()) }

// start returns the unquoted text that the word starts with.
func (w word) start() string {
	if len(w.pieces) == 0 || w.pieces[0].kind != bare {
		return ""
	}
	return w.pieces[0].text
}

// drop returns the word without the first bytes of its start.
func (w word) drop(count int) word {
	w.pieces = slices.Clone(w.pieces)
	if w.pieces[0].text = w.pieces[0].text[count:]; w.pieces[0].text == "" {
		w.pieces = w.pieces[1:]
	}
	return w
}

// inner returns the commands of a word that is just one group.
func (w word) inner() ([]command, bool) {
	if len(w.pieces) != 1 || w.pieces[0].kind != group {
		return nil, false
	}
	return w.pieces[0].inner, true
}

// items returns the words of a list in brackets, or else the word itself.
func (w word) items() []word {
	commands, isGroup := w.inner()
	if !isGroup {
		return []word{w}
	}
	var items []word
	for _, c := range commands {
		items = append(items, c.words...)
	}
	return items
}

func (w word) isBlock() bool {
	_, isGroup := w.inner()
	return isGroup && w.pieces[0].text == "{"
}

func (w word) isPattern() bool {
	return slices.ContainsFunc(w.pieces, func(p piece) bool { return p.kind == bare && strings.ContainsAny(p.text, "*?{") })
}

// isExpression reports whether a statement that starts with the word is a value, and no command.
func (w word) isExpression() bool {
	start := w.start()
	return start == "" || strings.ContainsAny(start[:1], "0123456789[@-!=+") && !strings.HasPrefix(start, "7z")
}

func literal(text string) word { return word{pieces: []piece{{kind: bare, text: text}}} }

func (t *translator) words(words []word) string {
	spelled := make([]string, len(words))
	for i, w := range words {
		spelled[i] = t.word(w)
	}
	return strings.Join(spelled, " ")
}

func (t *translator) paths(words []word) string {
	spelled := make([]string, len(words))
	for i, w := range words {
		spelled[i] = t.path(w)
	}
	return strings.Join(spelled, " ")
}

// path spells the name of a file. On Windows it is the command that reads a pattern, so quotes do not hide one.
func (t *translator) path(w word) string {
	if !t.language.isOfWindows() {
		return t.word(w)
	}
	var pieces []piece
	for _, p := range w.pieces {
		if p.kind != bare && p.kind != quoted {
			pieces = append(pieces, p)
		} else if p.text != "" {
			pieces = appendText(pieces, bare, strings.ReplaceAll(p.text, `\`, "/"))
		}
	}
	if text := w.text(); len(text) == len("C:") && text[1] == ':' {
		pieces = append(pieces, piece{kind: bare, text: "/"})
	}
	return t.word(word{pieces: pieces})
}

func (t *translator) word(w word) string {
	var text strings.Builder
	for i, p := range w.pieces {
		afterVariable := i > 0 && w.pieces[i-1].kind == variable
		switch {
		case p.kind == variable:
			text.WriteString(t.variable(p.text))
		case p.kind == group && p.text == "{":
			text.WriteString(`"$( ` + maybe(t.list(p.inner)) + "; " + unread + `)"`)
		case p.kind == group && (t.language == Fish || t.language == Csh):
			text.WriteString("$( " + t.list(p.inner) + "\n)")
		case p.kind == group:
			text.WriteString(`"$( ` + t.list(p.inner) + "\n)\"")
		case p.kind == quoted:
			text.WriteString(quote(p.text))
		case afterVariable:
			text.WriteString(t.unquoted(withoutSelector(p.text), false))
		default:
			text.WriteString(t.unquoted(p.text, i == 0))
		}
	}
	if text.Len() == 0 {
		return "''"
	}
	return text.String()
}

// withoutSelector drops what picks an element of a variable, or the path of a file that it holds.
func withoutSelector(text string) string {
	if strings.HasPrefix(text, "[") {
		_, text, _ = strings.Cut(text, "]")
	}
	if wordlist.Has(".fullname .path .pspath .name .id", strings.ToLower(text)) {
		return ""
	}
	return text
}

// unquoted spells text in which stars, a tilde at the start and a list in braces keep their meaning.
func (t *translator) unquoted(text string, isFirst bool) string {
	special := "*?"
	if open := strings.IndexByte(text, '{'); !t.language.isOfWindows() && open >= 0 && strings.Count(text, "{") == 1 &&
		strings.Count(text, "}") == 1 && strings.Contains(text[open:], ",") && strings.LastIndexByte(text, ',') < strings.IndexByte(text, '}') {
		special += "{,}"
	}
	var spelled strings.Builder
	if isFirst && t.language != Cmd && (text == "~" || strings.HasPrefix(text, "~/")) {
		spelled.WriteString(`"$HOME"`)
		text = text[1:]
	}
	if strings.HasPrefix(text, "{") {
		spelled.WriteString("''") // it opens no block
	}
	for text != "" {
		end := strings.IndexAny(text+"*", special)
		if end > 0 {
			spelled.WriteString(quote(text[:end]))
		}
		spelled.WriteString(text[end:min(end+1, len(text))])
		text = text[min(end+1, len(text)):]
	}
	return spelled.String()
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func (t *translator) variable(name string) string {
	switch name = t.variableName(name); {
	case name == "argv":
		return `"$@"`
	case t.language.isOfWindows() && (name == "USERPROFILE" || name == "HOMEPATH"):
		return "${HOME}"
	case t.language.isOfWindows() && name == "HOMEDRIVE":
		return "''"
	case t.language.isOfWindows() && name == "SYSTEMDRIVE":
		return "C:"
	case t.language.isOfWindows() && (name == "TEMP" || name == "TMP"):
		return "/tmp" // Windows always sets it
	case t.language == Cmd && name == "CD":
		return "${PWD}"
	case name == "status":
		return "$?"
	default:
		return "${" + name + "}"
	}
}

func (t *translator) variableName(name string) string {
	if !t.language.isOfWindows() {
		return name
	}
	if name = strings.ToUpper(name); name == "_" {
		return "PSITEM"
	}
	return name
}
