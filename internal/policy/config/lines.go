package config

import (
	"bytes"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A Key names a setting by its tables and its own name, and one item of it if it is a list.
type Key struct {
	Names []string
	// Item counts from 1, and is 0 for the setting as a whole.
	Item int
}

// KeyOf returns the key of a whole setting.
func KeyOf(names ...string) Key { return Key{Names: names} }

func (k Key) String() string { return strings.Join(k.Names, ".") }

// A mention is a place in a file that names a setting, or that starts an item of one.
type mention struct {
	names  []string
	isItem bool
	offset int
}

// Line returns the line that sets a key, and its number; 0 if none does.
func (f *File) Line(key Key) (number int, text string) {
	items := 0
	for _, m := range mentionsIn(f.Content) {
		if len(m.names) < len(key.Names) || !slices.EqualFunc(m.names[:len(key.Names)], key.Names, strings.EqualFold) {
			continue
		}
		if m.isItem && len(m.names) == len(key.Names) {
			items++
		}
		if items >= key.Item {
			start := bytes.LastIndexByte(f.Content[:m.offset], '\n') + 1
			line, _, _ := bytes.Cut(f.Content[start:], []byte("\n"))
			return bytes.Count(f.Content[:start], []byte("\n")) + 1, string(bytes.TrimSpace(line))
		}
	}
	return 0, ""
}

// Sets returns the names at the top of the file, such as "profile" and "paths", without its version.
func (f *File) Sets() []string {
	names := []string{}
	for _, m := range mentionsIn(f.Content) {
		if name := strings.ToLower(m.names[0]); name != "version" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// mentionsIn returns them in the order of the text, however it spells its tables: by headers, dotted keys or inline.
func mentionsIn(content []byte) (found []mention) {
	named := func(outer []string, node *unstable.Node) mention {
		m := mention{names: slices.Clone(outer)}
		for key := node.Key(); key.Next(); {
			m.names, m.offset = append(m.names, string(key.Node().Data)), int(key.Node().Raw.Offset)
		}
		return m
	}
	var visit func(names []string, node *unstable.Node)
	visit = func(names []string, node *unstable.Node) {
		if node.Kind == unstable.KeyValue {
			found = append(found, named(names, node))
			visit(found[len(found)-1].names, node.Value())
			return
		}
		for children := node.Children(); children.Next(); {
			if node.Kind == unstable.Array {
				found = append(found, mention{names, true, int(children.Node().Raw.Offset)})
			}
			visit(names, children.Node())
		}
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset(content); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			visit(table, node)
			continue
		}
		header := named(nil, node)
		header.isItem = node.Kind == unstable.ArrayTable
		table, found = header.names, append(found, header)
	}
	return found
}
