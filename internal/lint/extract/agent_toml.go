package extract

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// longestKey is far more than those that are read have, with their tables.
const longestKey = 200

// readAgentTOML reads the hooks in the settings of Codex, and the !{…} in the prompt of one of Gemini's commands.
func readAgentTOML(text string, found *collection) error {
	var parser unstable.Parser
	// Blanks in the place of a byte order mark keep the offsets.
	parser.Reset([]byte(strings.Replace(text, "\uFEFF", "   ", 1)))
	table := ""
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table, unstable.ArrayTable:
			table = tomlKey(node)
			table = table[:min(len(table), longestKey)]
		case unstable.KeyValue:
			readTOMLValue(text, table+tomlKey(node), node.Value(), found)
		default:
		}
	}
	if err, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		// The highlight is a slice of the data, so what is left of its capacity tells where it starts.
		before := text[:min(max(cap(parser.Data())-cap(err.Highlight), 0), len(text))]
		return invalidError{"TOML", fmt.Sprintf("line %d: %v", strings.Count(before, "\n")+1, err)}
	}
	return parser.Error()
}

// tomlKey returns the parts of a key, each after a dot.
func tomlKey(node *unstable.Node) string {
	var key strings.Builder
	for parts := node.Key(); parts.Next(); {
		key.WriteString("." + string(parts.Node().Data))
	}
	return key.String()
}

func readTOMLValue(text, key string, node *unstable.Node, found *collection) {
	switch {
	case len(key) > longestKey:
	case node.Kind == unstable.KeyValue:
		readTOMLValue(text, key+tomlKey(node), node.Value(), found)
	case node.Kind != unstable.String:
		for children := node.Children(); children.Next(); {
			readTOMLValue(text, key, children.Node(), found)
		}
	case strings.HasPrefix(key, ".hooks.") && strings.HasSuffix(key, ".command"):
		found.run(hookRunner(), tomlCode(text, node), nil)
	case key == ".prompt":
		prompt := tomlCode(text, node)
		for _, h := range holesIn(prompt.Text, "!{", func(rest string) (int, value) { return bracedLength(rest), nil }) {
			code := &Snippet{Escape: prompt.Escape}
			code.addPart(prompt, h.start+len("!{"), h.end-len("}"))
			found.run(hookRunner(), code, holesIn(code.Text, "{{args}}", func(string) (int, value) {
				return len("{{args}}"), valueOf(optional, "args")
			}))
		}
	}
}

func tomlCode(text string, node *unstable.Node) *Snippet {
	offset := int(node.Raw.Offset)
	quote := text[offset : offset+1]
	if strings.HasPrefix(text[offset:], strings.Repeat(quote, 3)) {
		offset += 2
	}
	code := decoded(text, offset+1, string(node.Data), quote == `"`)
	if code.Escape = verbatim; quote == `"` {
		code.Escape = backslashed
	}
	return code
}
