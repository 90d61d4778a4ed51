package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

// settings are an agent's JSON file, which is edited so that its other bytes stay as they are.
type settings struct {
	root   hujson.Value
	top    *hujson.Object
	indent string
	// unwrapped is set when the events are members of top.
	unwrapped bool
}

const maxSettingsSize = 16 << 20

func parseSettings(content []byte, unwrapped bool) (*settings, error) {
	content, err := textfile.Read(bytes.NewReader(content), maxSettingsSize)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(content)) == 0 {
		content = []byte("{}\n")
	}
	root, err := hujson.Parse(content)
	if err != nil {
		return nil, fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, isObject := root.Value.(*hujson.Object)
	if !isObject {
		return nil, errors.New("not a JSON object")
	}
	s := &settings{root, top, "  ", unwrapped}
	if len(top.Members) > 0 {
		if before := string(top.Members[0].Name.BeforeExtra); strings.Contains(before, "\n") {
			s.indent = before[strings.LastIndexByte(before, '\n')+1:]
		}
	}
	return s, nil
}

// bytes gives the file the byte order mark and line endings that it had.
func (s *settings) bytes(original []byte) []byte {
	content := s.root.Pack()
	if bytes.Contains(original, []byte("\r\n")) {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	if mark := []byte("\uFEFF"); bytes.HasPrefix(original, mark) {
		content = append(mark, content...)
	}
	return content
}

// member returns the last of that name, which is the one that counts.
func member(object *hujson.Object, name string) *hujson.Value {
	for i := range slices.Backward(object.Members) {
		if nameOf(object.Members[i]) == name {
			return &object.Members[i].Value
		}
	}
	return nil
}

func nameOf(m hujson.ObjectMember) string {
	name, _ := m.Name.Value.(hujson.Literal)
	return name.String()
}

func as[T hujson.ValueTrimmed](value *hujson.Value) (typed T) {
	if value != nil {
		typed, _ = value.Value.(T)
	}
	return typed
}

func decoded[T any](value hujson.Value) (result T) {
	value = value.Clone()
	value.Standardize()
	_ = json.Unmarshal(value.Pack(), &result) // what does not fit is someone else's
	return result
}

func (s *settings) newline(depth int) hujson.Extra {
	return []byte("\n" + strings.Repeat(s.indent, depth))
}

// opening moves the comments after a list's last item to before the one that is added.
func (s *settings) opening(after *hujson.Extra, depth int) hujson.Extra {
	comments := bytes.TrimRight(*after, " \t\n")
	*after = s.newline(depth - 1)
	return slices.Concat(comments, s.newline(depth))
}

// ensure returns an object's member, and first adds it if it is missing or null.
func (s *settings) ensure(object *hujson.Object, name string, empty hujson.ValueTrimmed, depth int) *hujson.Value {
	value := member(object, name)
	if value == nil {
		object.Members = append(object.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: s.opening(&object.AfterExtra, depth), Value: hujson.String(name)},
			Value: hujson.Value{BeforeExtra: []byte(" "), Value: empty},
		})
		return member(object, name)
	}
	if value.Value.Kind() == 'n' {
		value.Value = empty
	}
	return value
}

func (s *settings) add(wanted hook.EventEntry) error {
	hooks, depth := s.top, 2
	if !s.unwrapped {
		hooks, depth = as[*hujson.Object](s.ensure(s.top, "hooks", &hujson.Object{}, 1)), 3
	}
	if hooks == nil {
		return errors.New(`"hooks" is not an object`)
	}
	list := as[*hujson.Array](s.ensure(hooks, wanted.Event, &hujson.Array{}, depth-1))
	if list == nil {
		return fmt.Errorf("%q is not a list", wanted.Event)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(s.indent, depth), s.indent)
	if err := encoder.Encode(wanted.Entry); err != nil {
		return err
	}
	value, err := hujson.Parse(bytes.TrimSpace(text.Bytes()))
	value.BeforeExtra = s.opening(&list.AfterExtra, depth)
	list.Elements = append(list.Elements, value)
	return err
}

// takeOwn removes our hooks, and whatever that leaves empty, and returns them.
func (s *settings) takeOwn() []hook.EventEntry {
	var taken []hook.EventEntry
	hooks := as[*hujson.Object](member(s.top, "hooks"))
	if s.unwrapped {
		hooks = s.top
	}
	if hooks == nil {
		return nil
	}
	hooks.Members = slices.DeleteFunc(hooks.Members, func(event hujson.ObjectMember) bool {
		list, count := as[*hujson.Array](&event.Value), len(taken)
		for _, own := range takeFrom(list) {
			taken = append(taken, hook.EventEntry{Event: nameOf(event), Entry: own})
		}
		return len(taken) > count && len(list.Elements) == 0
	})
	if len(taken) > 0 && len(hooks.Members) == 0 {
		s.top.Members = slices.DeleteFunc(s.top.Members, func(m hujson.ObjectMember) bool { return m.Value.Value == hujson.ValueTrimmed(hooks) })
	}
	return taken
}

func takeFrom(list *hujson.Array) []hook.Entry {
	if list == nil {
		return nil
	}
	var taken []hook.Entry
	list.Elements = slices.DeleteFunc(list.Elements, func(element hujson.Value) bool {
		object := as[*hujson.Object](&element)
		if object == nil {
			return false
		}
		found := decoded[hook.Entry](element)
		if argvOf(found) != nil {
			taken = append(taken, found)
			return true
		}
		group := as[*hujson.Array](member(object, "hooks"))
		if found.Hooks = takeFrom(group); len(found.Hooks) == 0 {
			return false
		}
		taken = append(taken, found)
		return len(group.Elements) == 0
	})
	return taken
}

// isBare reports whether nothing of the user's is left.
func (s *settings) isBare() bool {
	return s.root.IsStandard() && !slices.ContainsFunc(s.top.Members, func(m hujson.ObjectMember) bool { return nameOf(m) != "version" })
}
