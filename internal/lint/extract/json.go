package extract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/bashrisk/bashrisk/internal/base/decode"
)

// parseJSON takes a blank file, and if lenient, comments and trailing commas.
func parseJSON(text string, lenient bool) (*hujson.Value, error) {
	// Blanks in the place of a byte order mark keep the offsets.
	data := []byte(strings.Replace(text, "\uFEFF", "   ", 1))
	if len(bytes.TrimSpace(data)) == 0 {
		return &hujson.Value{}, nil
	}
	if !lenient {
		if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
			return nil, invalidError{"JSON", fmt.Sprintf("line %d: %v", 1+bytes.Count(data[:err.Offset], []byte("\n")), err)}
		}
	}
	root, err := decode.ParseJSONC(data)
	if err != nil && !errors.Is(err, decode.ErrTooMany) {
		err = invalidError{"JSON", strings.TrimPrefix(err.Error(), "hujson: ")}
	}
	return &root, err
}

// members yields those of an object, or the items of an array without a name.
func members(node *hujson.Value) iter.Seq2[string, *hujson.Value] {
	return func(yield func(string, *hujson.Value) bool) {
		if node == nil {
			return
		}
		switch parent := node.Value.(type) {
		case *hujson.Object:
			for i := range parent.Members {
				if !yield(jsonText(&parent.Members[i].Name), &parent.Members[i].Value) {
					return
				}
			}
		case *hujson.Array:
			for i := range parent.Elements {
				if !yield("", &parent.Elements[i]) {
					return
				}
			}
		}
	}
}

// jsonText returns "" for anything but a string.
func jsonText(node *hujson.Value) string {
	if node != nil {
		if text, ok := node.Value.(hujson.Literal); ok && text.Kind() == '"' {
			return text.String()
		}
	}
	return ""
}

func jsonCode(file string, node *hujson.Value) *Snippet {
	if node == nil {
		return &Snippet{}
	}
	code := decoded(file, node.StartOffset+1, jsonText(node), true)
	code.Escape = backslashed
	return code
}
