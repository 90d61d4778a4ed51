package extract

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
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
	// lookups counts cheaper steps, of which a stride makes a visit.
	lookups int
}

const (
	maxVisits = 2_000_000
	// stride is how many bytes or keys cost as much as one visit.
	stride = 32
	// maxYAML is small since the parser needs up to 200 times a file's size.
	maxYAML = 1 << 20
	// maxNesting bounds chains in which one definition builds on another.
	maxNesting = 12
)

// A yamlFormat finds the code in one document of a kind.
type yamlFormat func(d *document, root *yaml.Node)

func (format yamlFormat) read(text string, found *collection) error {
	roots, err := parseYAML(text)
	if err != nil {
		return err
	}
	d := &document{text: text, starts: yamlLineStarts(text), found: found}
	for _, root := range roots {
		format(d, root)
	}
	if d.visits > maxVisits {
		return errors.New("its aliases and shared keys expand too far")
	}
	return nil
}

func parseYAML(text string) ([]*yaml.Node, error) {
	if len(text) > maxYAML {
		return nil, fmt.Errorf("larger than %d MiB", maxYAML>>20)
	}
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var file yaml.Node
		switch err := decoder.Decode(&file); {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return nil, invalidError{"YAML", strings.TrimPrefix(err.Error(), "yaml: ")}
		}
		roots = append(roots, file.Content...)
	}
}

// yamlLineStarts counts lines as the parser does, for which three characters beyond CR and LF end one.
func yamlLineStarts(text string) []int {
	starts := []int{len(text) - len(strings.TrimPrefix(text, "\uFEFF"))}
	for at, r := range text {
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || (r == '\r' && !strings.HasPrefix(text[at:], "\r\n")) {
			starts = append(starts, at+utf8.RuneLen(r))
		}
	}
	return starts
}

// anyYAML tells the kind of a document by its keys.
func (d *document) anyYAML(root *yaml.Node) {
	has := func(key string, kind yaml.Kind) bool { return isKind(d.at(root, key), kind) }
	switch {
	case root.Kind == yaml.SequenceNode:
		d.ansible(root)
	case has("apiVersion", yaml.ScalarNode) && has("kind", yaml.ScalarNode):
		d.kubernetes(root)
	case has("tasks", yaml.MappingNode) && has("version", yaml.ScalarNode):
		d.taskfile(root)
	case has("services", yaml.MappingNode):
		d.compose(root)
	case has("language", yaml.ScalarNode) || has("script", yaml.SequenceNode) || has("script", yaml.ScalarNode):
		d.travis(root)
	case has("version", yaml.ScalarNode) && (has("jobs", yaml.MappingNode) || has("commands", yaml.MappingNode)):
		d.circleCI(root)
	case has("jobs", yaml.MappingNode) || d.at(root, "runs", "steps") != nil:
		d.actions(root)
	case has("steps", yaml.SequenceNode) || has("jobs", yaml.SequenceNode) || slices.ContainsFunc(d.items(d.at(root, "stages")), isMapping):
		d.azure(root)
	default:
		d.gitLab(root)
	}
}

func isKind(node *yaml.Node, kind yaml.Kind) bool { return node != nil && node.Kind == kind }

func isMapping(node *yaml.Node) bool { return isKind(node, yaml.MappingNode) }

func isText(node *yaml.Node) bool { return isKind(node, yaml.ScalarNode) && node.Tag != "!!null" }

func (d *document) resolved(node *yaml.Node) *yaml.Node {
	if node == nil {
		return nil
	}
	if d.visits++; d.visits > maxVisits || d.found.isFull() {
		return nil
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	d.visits += (len(node.Value) + len(node.Content)) / stride
	return node
}

func (d *document) spend(lookups int) {
	d.lookups += lookups
	d.visits += d.lookups / stride
	d.lookups %= stride
}

// entries yields the keys of a mapping with their values. Those that it merges with << come first, so the last of a name holds.
func (d *document) entries(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) { d.yieldEntries(node, 0, yield) }
}

func (d *document) yieldEntries(node *yaml.Node, depth int, yield func(string, *yaml.Node) bool) bool {
	mapping := d.resolved(node)
	if !isMapping(mapping) || depth > maxNesting {
		return true
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Tag != "!!merge" {
			continue
		}
		for _, merged := range slices.Backward(d.items(pair[1])) {
			if !d.yieldEntries(merged, depth+1, yield) {
				return false
			}
		}
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Tag != "!!merge" && !yield(pair[0].Value, pair[1]) {
			return false
		}
	}
	return true
}

// items returns those of a list. Anything else is a list of one, as most formats allow.
func (d *document) items(node *yaml.Node) []*yaml.Node {
	switch node = d.resolved(node); {
	case node == nil:
		return nil
	case node.Kind != yaml.SequenceNode:
		return []*yaml.Node{node}
	}
	items := make([]*yaml.Node, 0, len(node.Content))
	for _, item := range node.Content {
		if item = d.resolved(item); item != nil {
			items = append(items, item)
		}
	}
	return items
}

// at follows keys, and returns nil if one is missing.
func (d *document) at(node *yaml.Node, keys ...string) *yaml.Node {
	for _, want := range keys {
		mapping := node
		node = nil
		for key, child := range d.entries(mapping) {
			if key == want {
				node = child
			}
		}
	}
	return d.resolved(node)
}

// walk visits each key under a node with its value, and what is under that if visit returns true. An item of a list has no key.
func (d *document) walk(node *yaml.Node, visit func(key string, node *yaml.Node) bool) {
	// An alias can lead back to a node that holds it.
	seen := map[*yaml.Node]bool{}
	var enter func(key string, node *yaml.Node)
	enter = func(key string, node *yaml.Node) {
		if node = d.resolved(node); node == nil || !visit(key, node) || len(node.Content) == 0 || seen[node] {
			return
		}
		seen[node] = true
		for key, child := range d.entries(node) {
			enter(key, child)
		}
		if node.Kind == yaml.SequenceNode {
			for _, item := range node.Content {
				enter("", item)
			}
		}
	}
	enter("", node)
}

// allText returns the strings under a node, each on a line.
func (d *document) allText(node *yaml.Node) string {
	var text strings.Builder
	d.walk(node, func(_ string, node *yaml.Node) bool {
		if isText(node) {
			text.WriteString(node.Value + "\n")
		}
		return true
	})
	return text.String()
}

// scope returns the variables in a mapping of names to strings.
func (d *document) scope(node *yaml.Node, holes func(text string) []hole) scope {
	s := scope{}
	for name, child := range d.entries(node) {
		s[name] = d.valueAt(child, holes)
	}
	return s
}

// valueAt returns that of a string. holes is nil if it can have none.
func (d *document) valueAt(node *yaml.Node, holes func(text string) []hole) value {
	text := d.textAt(node)
	if holes == nil {
		return filled(text, nil)
	}
	return filled(text, holes(text))
}

func (d *document) textAt(node *yaml.Node, keys ...string) string {
	if node = d.at(node, keys...); !isText(node) {
		return ""
	}
	return node.Value
}

// scalar returns a string with the place of each byte. Anything else gives no code.
func (d *document) scalar(node *yaml.Node) *Snippet {
	if !isText(node) || d.visits > maxVisits {
		return &Snippet{}
	}
	if node.Line == 0 { // it is in another file
		code := &Snippet{}
		code.add(node.Value)
		return code
	}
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
		offset = afterProperties(d.text, offset)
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

// afterProperties skips the anchor and the tag that a value can start with.
func afterProperties(text string, offset int) int {
	const blanks = " \t\r\n"
	for offset < len(text) && (text[offset] == '&' || text[offset] == '!') {
		length := strings.IndexAny(text[offset:], blanks)
		if length < 0 {
			break
		}
		offset = len(text) - len(strings.TrimLeft(text[offset+length:], blanks))
	}
	return offset
}
