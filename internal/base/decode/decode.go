// Package decode reads JSON and TOML that anyone may have written. The libraries take hundreds of bytes for a value
// that a file spells in two, and one of them recurses without a limit, so a file's size alone bounds too little.
package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
)

const (
	maxValues = 1_000_000
	// maxValuesWithComments is lower, since that library holds a tree of its own beside the result.
	maxValuesWithComments = 500_000
	// maxDepth is that of encoding/json.
	maxDepth = 10_000
)

// ErrTooMany is the error for a text that may be valid, but is not read.
var ErrTooMany = errors.New("it holds too many values")

// checkCount counts the marks that can start a value, in strings too. Those of a table count threefold.
func checkCount(data []byte, tableMarks string, most int) error {
	count := bytes.Count(data, []byte(",")) + bytes.Count(data, []byte("["))
	for _, mark := range []byte(tableMarks) {
		count += 3 * bytes.Count(data, []byte{mark})
	}
	if count > most {
		return ErrTooMany
	}
	return nil
}

// JSON is json.Unmarshal.
func JSON(data []byte, into any) error {
	if err := checkCount(data, "{", maxValues); err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// TOML is toml.Unmarshal, whose time still grows with the square of the number of keys.
func TOML(data []byte, into any) error {
	if err := checkCount(data, "{.", maxValues); err != nil {
		return err
	}
	return toml.Unmarshal(data, into)
}

// JSONC is JSON for a text that may have comments and trailing commas. It overwrites those in data.
func JSONC(data []byte, into any) error {
	root, err := ParseJSONC(data)
	if err != nil {
		return err
	}
	root.Standardize()
	return json.Unmarshal(root.Pack(), into)
}

// ParseJSONC is hujson.Parse.
func ParseJSONC(data []byte) (hujson.Value, error) {
	if err := checkCount(data, "{", maxValuesWithComments); err != nil {
		return hujson.Value{}, err
	}
	if isTooDeep(data) {
		return hujson.Value{}, fmt.Errorf("it is nested more than %d levels deep", maxDepth)
	}
	return hujson.Parse(data)
}

// isTooDeep passes over strings and comments, in which a closing bracket would hide a level.
func isTooDeep(data []byte) bool {
	for depth := 0; len(data) > 0; {
		switch first, rest := data[0], data[1:]; {
		case first == '"':
			data = afterString(rest)
		case first == '/' && bytes.HasPrefix(rest, []byte("/")):
			_, data, _ = bytes.Cut(rest, []byte("\n"))
		case first == '/' && bytes.HasPrefix(rest, []byte("*")):
			_, data, _ = bytes.Cut(rest[1:], []byte("*/"))
		case first == '[' || first == '{':
			if data, depth = rest, depth+1; depth > maxDepth {
				return true
			}
		case first == ']' || first == '}':
			data, depth = rest, depth-1
		default:
			data = rest
		}
	}
	return false
}

func afterString(data []byte) []byte {
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '\\':
			i++
		case '"':
			return data[i+1:]
		}
	}
	return nil
}
