package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/bashrisk/bashrisk/internal/base/decode"
)

// A document is a JSON object, perhaps with comments. Each edit replaces a few bytes of the text and parses it again,
// so all others stay as they are, and a value that was found before an edit is stale after it.
type document struct {
	text []byte
	root hujson.Value
	// err is the first failure to parse, after which edits do nothing.
	err error
}

const (
	byteOrderMark = "\uFEFF"
	blanks        = " \t\r\n"
)

// parseJSON keeps the offsets of a text that starts with a byte order mark, or ends in a comment.
func parseJSON(text []byte) (hujson.Value, error) {
	padded := slices.Clone(text)
	if bytes.Contains(text[bytes.LastIndexByte(text, '\n')+1:], []byte("//")) {
		padded = append(padded, '\n')
	}
	if bytes.HasPrefix(padded, []byte(byteOrderMark)) {
		copy(padded, "   ")
	}
	root, err := decode.ParseJSONC(padded)
	if err != nil {
		err = fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return root, err
}

// parseDocument gives an object to a text that has only blanks and comments.
func parseDocument(text []byte) (*document, error) {
	d := &document{text: text}
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return nil, errors.New("it is saved as UTF-16, and has to be UTF-8")
	}
	if d.root, d.err = parseJSON(text); d.err != nil {
		object := "{}" + d.newline()
		if len(bytes.TrimPrefix(text, []byte(byteOrderMark))) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
			object = d.newline() + object
		}
		completed := slices.Concat(text, []byte(object))
		if root, err := parseJSON(completed); err == nil {
			d.text, d.root, d.err = completed, root, nil
		}
	}
	if d.err == nil && d.root.Value.Kind() != '{' {
		d.err = errors.New("not a JSON object")
	}
	return d, d.err
}

// A splice puts text in place of the bytes from one offset to another.
type splice struct {
	from, to int
	text     string
}

// edit takes splices in the order of the text.
func (d *document) edit(splices ...splice) {
	text := d.text
	for _, s := range slices.Backward(splices) {
		text = slices.Concat(text[:s.from], []byte(s.text), text[s.to:])
	}
	if root, err := parseJSON(text); d.err == nil && err == nil {
		d.text, d.root = text, root
	} else if d.err == nil {
		d.err = err
	}
}

// An item is an element of a list, or a member of an object, which starts at its name.
type item struct {
	name  string
	start int
	value *hujson.Value
}

// itemsOf returns none for what is neither a list nor an object.
func itemsOf(container *hujson.Value) (items []item) {
	if container == nil {
		return nil
	}
	switch typed := container.Value.(type) {
	case *hujson.Object:
		for i, m := range typed.Members {
			name, _ := m.Name.Value.(hujson.Literal)
			items = append(items, item{name.String(), m.Name.StartOffset, &typed.Members[i].Value})
		}
	case *hujson.Array:
		for i, element := range typed.Elements {
			items = append(items, item{"", element.StartOffset, &typed.Elements[i]})
		}
	}
	return items
}

// member returns the last of that name, which is the one that counts; nil if there is none.
func member(object *hujson.Value, name string) *hujson.Value {
	for _, m := range slices.Backward(itemsOf(object)) {
		if m.name == name {
			return m.value
		}
	}
	return nil
}

// at returns the value that a path of names leads to; nil if there is none.
func (d *document) at(path ...string) *hujson.Value {
	value := &d.root
	for _, name := range path {
		value = member(value, name)
	}
	return value
}

func isA(kind hujson.Kind, value *hujson.Value) bool {
	return value != nil && value.Value.Kind() == kind
}

func decoded[T any](value *hujson.Value) (result T) {
	plain := value.Clone()
	plain.Standardize()
	_ = json.Unmarshal(plain.Pack(), &result) // what does not fit is someone else's
	return result
}

// newline is the line ending that most lines have.
func (d *document) newline() string {
	if 2*bytes.Count(d.text, []byte("\r\n")) > bytes.Count(d.text, []byte("\n")) {
		return "\r\n"
	}
	return "\n"
}

// margin returns the indentation of the line that holds an offset.
func (d *document) margin(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// step is one level of indentation.
func (d *document) step() string {
	if items := itemsOf(&d.root); len(items) > 0 && d.margin(items[0].start) != "" {
		return d.margin(items[0].start)
	}
	return "  "
}

// commaAfter returns the offset of the comma that follows a value; -1 if none does.
func (d *document) commaAfter(value *hujson.Value) int {
	if at := value.EndOffset + len(value.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

// add puts a value last in a list, or under a name last in an object, laid out like the items before it.
func (d *document) add(container *hujson.Value, name string, value any) {
	items, closing := itemsOf(container), container.EndOffset-1
	isOneLine := !bytes.Contains(d.text[container.StartOffset:closing], []byte("\n"))
	// It goes after the comments that stand last, which are about what is before them.
	at := len(bytes.TrimRight(d.text[:closing], blanks))
	if end := bytes.IndexByte(d.text[at:closing], '\n'); end >= 0 {
		at = len(bytes.TrimSuffix(d.text[:at+end], []byte("\r")))
	}
	text := string(compact(value))
	if name != "" {
		text = string(compact(name)) + ": " + text
	}
	margin := d.margin(container.StartOffset)
	switch {
	case len(items) > 0 && !isOneLine:
		text = d.onOwnLines(d.margin(items[len(items)-1].start), name, value)
	case len(items) == 0 && isOneLine:
		text = d.onOwnLines(margin+d.step(), name, value) + d.newline() + margin
	case len(items) == 0:
		text = d.onOwnLines(margin+d.step(), name, value)
	}
	switch {
	case len(items) == 0:
		d.edit(splice{at, at, text})
	case d.commaAfter(items[len(items)-1].value) >= 0:
		d.edit(splice{at, at, text + ","})
	default:
		end := items[len(items)-1].value.EndOffset
		d.edit(splice{end, end, ","}, splice{at, at, text})
	}
}

func (d *document) onOwnLines(margin, name string, value any) string {
	text := bytes.NewBufferString("\n" + margin)
	if name != "" {
		text.WriteString(string(compact(name)) + ": ")
	}
	_ = json.Indent(text, compact(value), margin, d.step()) // it has just been encoded
	return strings.ReplaceAll(text.String(), "\n", d.newline())
}

// set gives a member of an object a plain value.
func (d *document) set(object *hujson.Value, name string, value any) {
	if old := member(object, name); old != nil {
		d.edit(splice{old.StartOffset, old.EndOffset, string(compact(value))})
	} else {
		d.add(object, name, value)
	}
}

// ensure makes a path lead to an object or a list, whichever the empty one is. Null, and an empty one of the other kind, give way.
func (d *document) ensure(empty string, path ...string) error {
	name, value := path[len(path)-1], d.at(path...)
	switch {
	case value == nil:
		d.add(d.at(path[:len(path)-1]...), name, json.RawMessage(empty))
	case isA(hujson.Kind(empty[0]), value):
	case isA('n', value):
		d.edit(splice{value.StartOffset, value.EndOffset, empty})
	case (isA('{', value) || isA('[', value)) && len(itemsOf(value)) == 0:
		d.edit(splice{value.StartOffset, value.StartOffset + 1, empty[:1]}, splice{value.EndOffset - 1, value.EndOffset, empty[1:]})
	case empty == "{}":
		return fmt.Errorf("%q is not an object", name)
	default:
		return fmt.Errorf("%q is not a list", name)
	}
	return d.err
}

// remove takes an item out of its container, with its comma and its line. The comments around it stay.
func (d *document) remove(container, value *hujson.Value) {
	items := itemsOf(container)
	index := slices.IndexFunc(items, func(it item) bool { return it.value == value })
	start := items[index].start
	from := len(bytes.TrimRight(d.text[:start], blanks))
	rest := bytes.TrimLeft(d.text[value.EndOffset:], ", \t\r")
	if end := bytes.LastIndexByte(d.text[from:start], '\n'); end >= 0 && rest[0] == '\n' {
		from = len(bytes.TrimSuffix(d.text[:from+end], []byte("\r")))
	} else if end >= 0 {
		from = start // the line before may end in a comment, which would swallow what follows
	}
	cut := splice{from, value.EndOffset, ""}
	switch comma := d.commaAfter(value); {
	case comma >= 0:
		d.edit(cut, splice{comma, comma + 1, ""})
	case index > 0:
		comma = d.commaAfter(items[index-1].value)
		d.edit(splice{comma, comma + 1, ""}, cut)
	default:
		d.edit(cut)
	}
}

// removeIfVacant removes a member that is an empty list or object, unless a comment would go with it, or it hides one of the same name.
func (d *document) removeIfVacant(object *hujson.Value, name string) {
	named := slices.DeleteFunc(itemsOf(object), func(it item) bool { return it.name != name })
	if len(named) == 1 && len(itemsOf(named[0].value)) == 0 && !bytes.Contains(d.text[named[0].start:named[0].value.EndOffset], []byte("/")) {
		d.remove(object, named[0].value)
	}
}

// compact returns a value of plain types as JSON, with > and & as people write them.
func compact(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(text.Bytes())
}
