package secret

import (
	"bytes"
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A reader marks the secrets in a text.
type reader struct {
	text  string
	marks []byte
	kind  Kind
	// ofVariables is set when a word by itself names a variable.
	ofVariables bool
	// closer ends a block that goes over several lines, and inSecret is set if that is one.
	closer   string
	inSecret bool
	// parent is a name without a value, which the lines that are indented beyond parentIndent belong to.
	parent       string
	parentIndent int
}

// armourEnd starts the last line of a key or a certificate.
const armourEnd = "-----END"

func newReader(text string, kind Kind) *reader {
	return &reader{text: text, kind: kind, marks: bytes.Repeat([]byte(plainByte), len(text))}
}

// Read finds the secrets in the text of a file. source is what a message calls it.
func Read(source, text string, kind Kind) File {
	r := newReader(text, kind)
	name := path.Base(source)
	r.ofVariables = IsOfVariables(name)
	switch start := strings.TrimSpace(text); {
	case strings.HasSuffix(name, "netrc") && strings.Contains(text, "password"):
		r.netrc()
	case kind != Key && (strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") && path.Ext(name) == ".json"):
		r.json()
	default:
		at := 0
		for line := range strings.Lines(text) {
			r.line(at, at+len(strings.TrimRight(line, " \t\r\n")))
			at += len(line)
		}
	}
	return r.file(source)
}

func (r *reader) file(source string) File {
	file, at := File{Name: source}, 0
	marks := string(r.marks)
	for line := range strings.Lines(r.text) {
		end := at + len(strings.TrimSuffix(line, "\n"))
		file.Lines = append(file.Lines, newLine(source, r.text[at:end], marks[at:end]))
		at += len(line)
	}
	return file
}

func (r *reader) mark(start, end int) {
	for i := start; i < end; i++ {
		r.marks[i] = secretByte[0]
	}
}

// skip returns the first place from start on that has none of some characters.
func (r *reader) skip(start, end int, chars string) int {
	return end - len(strings.TrimLeft(r.text[start:end], chars))
}

func (r *reader) line(lineStart, end int) {
	start := r.skip(lineStart, end, " \t")
	text := r.text[start:end]
	if r.closer != "" {
		before, _, closes := strings.Cut(text, r.closer)
		if r.inSecret {
			r.mark(start, start+len(before))
		}
		// A harmless value can hold a token, and a quote that is taken for an opening one may be none.
		if r.closer != armourEnd {
			r.within(start, end)
		}
		if closes {
			r.closer = ""
		}
		return
	}
	if start-lineStart <= r.parentIndent && text != "" && text[0] != '-' {
		r.parent = ""
	}
	switch {
	case text == "":
	case strings.Contains(text, "-----BEGIN") && !strings.Contains(text, armourEnd):
		r.closer, r.inSecret = armourEnd, !wordlist.AnyIn("CERTIFICATE PUBLIC PARAMETERS", text)
	case r.kind == Key && text[0] != '#':
		r.mark(start, end)
	case text[0] == '#' || text[0] == ';' || strings.HasPrefix(text, "// "):
		r.comment(r.skip(start, end, "#;/ \t"), end)
	case text[0] == '[' && text[len(text)-1] == ']':
		r.within(start, end)
	case text[0] == '<':
		r.elements(start, end)
	default:
		r.statement(r.skip(start, end, "- "), end, start-lineStart)
	}
}

// comment finds a setting that has been put out of use, and leaves prose alone.
func (r *reader) comment(start, end int) {
	name, at, assigns := r.assignment(start, end)
	if value, _, _ := strings.Cut(r.text[at:end], " #"); assigns && !strings.Contains(value, " ") {
		r.quotedValue(name, at, end)
		r.closer = ""
		return
	}
	for word := range strings.SplitSeq(r.text[start:end], " ") {
		r.within(start, start+len(word))
		start += len(word) + 1
	}
}

// assignment returns the name that a line sets, and where the value starts.
func (r *reader) assignment(start, end int) (name string, at int, assigns bool) {
	text := r.text[start:end]
	split := strings.IndexByte(text, '=')
	if colon := strings.Index(text+" ", ": "); colon >= 0 && (split < 0 || colon < split) {
		split = colon
	}
	words := strings.Fields(text[:max(split, 0)])
	const mostWords = 3 // as in declare -x NAME
	if len(words) == 0 || len(words) > mostWords || strings.Trim(text[split:], "=") == "" && isRandom(text) {
		return "", end, false
	}
	r.within(start, start+split)
	name = words[len(words)-1]
	return name[strings.LastIndexByte(name, ':')+1:], r.skip(start+split+1, end, " \t"), true
}

func (r *reader) statement(start, end, indent int) {
	name, at, assigns := r.assignment(start, end)
	text := r.text[start:end]
	words := strings.Fields(text)
	switch {
	case assigns && strings.Trim(r.text[at:end], "|>-+[") == "":
		r.parent, r.parentIndent = name, indent
	case assigns:
		r.quotedValue(name, at, end)
	case r.parent != "" && !r.ofVariables:
		r.quotedValue(r.parent, start, end)
	case strings.Trim(text, "{}[](),") == "":
	case r.kind == Doubtful:
		// A name and a value with only a blank between them, as in set -gx NAME value.
		if last := len(words) - 1; last == 1 || last > 1 && wordlist.Has("set setenv", words[0]) {
			r.quotedValue(words[last-1], end-len(words[last]), end)
		}
		r.within(start, end)
	case r.ofVariables && !strings.ContainsAny(text, "0123456789-:") && !isRandom(text) && namingOf(text) < hintsAtSecret:
	default:
		r.mark(start, end)
	}
}

// quotedValue is value for one that may stand in quotes, or before a comment.
func (r *reader) quotedValue(name string, start, end int) {
	text := r.text[start:end]
	if text == "" {
		return
	}
	if text[0] != '"' && text[0] != '\'' {
		before, _, _ := strings.Cut(" "+text, " #")
		stop := start + len(strings.TrimSpace(before))
		r.value(name, start, stop)
		r.within(stop, end)
		return
	}
	closing := strings.LastIndexByte(text, text[0])
	if closing == 0 {
		r.closer, r.inSecret, closing = text[:1], r.kind >= Settings || namingOf(name) >= hintsAtSecret, len(text)
	}
	r.value(name, start+1, start+closing)
	r.within(start+closing, end)
}

// value marks the value of a setting, or else the secrets within it.
func (r *reader) value(name string, start, end int) {
	if r.isSecret(name, r.text[start:end]) {
		r.mark(start, end)
	} else {
		r.within(start, end)
	}
}

func (r *reader) isSecret(name, value string) bool {
	if isPlaceholder(value) {
		return false
	}
	isAddress := strings.Contains(value, "://")
	switch naming := namingOf(name); {
	case naming == namesSetting:
		return r.kind >= Settings && isAddress && isRandom(pathOf(value))
	case isPath(value) && !strings.Contains(strings.ToLower(name), "pass"):
		return false
	case naming == namesSecret:
		return true
	case naming == hintsAtSecret && r.kind >= Environment:
		const mostDigits = 3 // of a count or a switch
		return !isNumber(value) || len(value) > mostDigits && r.kind >= Settings
	case naming == hintsAtSecret:
		return isRandom(value)
	case r.kind == Settings:
		const shortestPassword = 6
		return isRandom(value) || !isAddress && isMixed(value, shortestPassword)
	default:
		return r.kind == Store && !isNumber(value)
	}
}

// pathOf returns what follows the host of an address.
func pathOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	_, rest, _ = strings.Cut(rest, "/")
	return rest
}

// elements reads a line of XML: <password>value</password>, and <add key="Password" value="value"/>.
func (r *reader) elements(start, end int) {
	for element := range strings.SplitSeq(r.text[start:end], "<") {
		tag, content, _ := strings.Cut(element, ">")
		name, _, _ := strings.Cut(tag, " ")
		if !strings.HasPrefix(name, "/") {
			r.value(name, start+len(element)-len(content), start+len(element))
		}
		if before, rest, found := strings.Cut(tag, ` value="`); found {
			value, _, _ := strings.Cut(rest, `"`)
			at := start + len(tag) - len(rest)
			r.value(before, at, at+len(value))
		}
		start += len(element) + 1
	}
}

func (r *reader) netrc() {
	previous, at := "", 0
	for word := range strings.FieldsSeq(r.text) {
		at += strings.Index(r.text[at:], word)
		if !wordlist.Has("machine login", previous) && !wordlist.Has("machine login password default account", word) ||
			previous == "password" || isToken(word) {
			r.mark(at, at+len(word))
		}
		previous, at = word, at+len(word)
	}
}
