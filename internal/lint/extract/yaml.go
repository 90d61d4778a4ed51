package extract

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A document is a YAML file with the offsets of its lines.
type document struct {
	text   string
	starts []int
	found  *collection
	// visits bounds the work that aliases and shared keys can multiply.
	visits int
}

const (
	maxVisits = 400_000
	// stride is how many bytes or keys cost as much as one visit.
	stride = 32
	// maxYAML is small since the parser needs up to 200 times a file's size.
	maxYAML = 1 << 20
)

func readYAML(text string, found *collection) error {
	if len(text) > maxYAML {
		return fmt.Errorf("larger than %d MiB", maxYAML>>20)
	}
	d := &document{text: text, found: found}
	for offset := range lines(text) {
		d.starts = append(d.starts, offset)
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var file yaml.Node
		err := decoder.Decode(&file)
		switch {
		case d.visits > maxVisits:
			return errors.New("its aliases and shared keys expand too far")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		case len(file.Content) == 0:
		case d.at(file.Content[0], "jobs") != nil || d.at(file.Content[0], "runs", "steps") != nil:
			d.actions(file.Content[0])
		default:
			d.gitLab(file.Content[0])
		}
	}
}

func (d *document) resolved(node *yaml.Node) *yaml.Node {
	d.visits++
	if node == nil || d.visits > maxVisits || d.found.isFull() {
		return nil
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	d.visits += (len(node.Value) + len(node.Content)) / stride
	return node
}

func (d *document) entries(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		mapping := d.resolved(node)
		for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i].Value, mapping.Content[i+1]) {
				return
			}
		}
	}
}

// at follows keys, and returns nil if one is missing.
func (d *document) at(node *yaml.Node, keys ...string) *yaml.Node {
	for _, want := range keys {
		mapping := d.resolved(node)
		node = nil
		for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
			if mapping.Content[i].Value == want {
				node = mapping.Content[i+1]
			}
		}
	}
	return d.resolved(node)
}

func (d *document) textAt(node *yaml.Node, keys ...string) string {
	if node = d.at(node, keys...); node == nil {
		return ""
	}
	return node.Value
}

// scalar returns a string with the place of each byte. Only a block takes any new code as it is.
func (d *document) scalar(node *yaml.Node) *Snippet {
	d.visits += node.Column / stride
	isBlock := node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	offset := len(d.text)
	switch {
	case isBlock && node.Line < len(d.starts):
		offset = d.starts[node.Line]
	case !isBlock && node.Line <= len(d.starts):
		offset = d.starts[node.Line-1]
		for range node.Column - 1 {
			_, size := utf8.DecodeRuneInString(d.text[offset:])
			offset += size
		}
		if strings.HasPrefix(d.text[offset:], "&") {
			offset += len(node.Anchor) + 1
		}
		if node.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 {
			offset += strings.IndexAny(d.text[offset:], `"'`) + 1
		}
	}
	code := decoded(d.text, offset, node.Value, node.Style&yaml.DoubleQuotedStyle != 0)
	code.Escape = verbatim
	switch {
	case node.Style&yaml.DoubleQuotedStyle != 0:
		code.Escape = backslashed
	case node.Style&yaml.SingleQuotedStyle != 0:
		code.Escape = func(text string) string { return strings.ReplaceAll(text, "'", "''") }
	}
	return code
}
