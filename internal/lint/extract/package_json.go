package extract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

func readPackageJSON(text string, found *collection) error {
	// Blanks in the place of a byte order mark keep the offsets.
	data := []byte(strings.Replace(text, "\uFEFF", "   ", 1))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		line := 1
		if placed, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += bytes.Count(data[:placed.Offset], []byte("\n"))
		}
		return fmt.Errorf("not valid JSON: line %d: %w", line, err)
	}
	root, err := hujson.Parse(data)
	scripts := root.Find("/scripts")
	if err != nil || scripts == nil {
		return err
	}
	if object, ok := scripts.Value.(*hujson.Object); ok {
		for _, script := range object.Members {
			if literal, ok := script.Value.Value.(hujson.Literal); ok && literal.Kind() == '"' && !found.isFull() {
				s := Snippet{Lenient: true, Escape: backslashed}
				code := decoded(text, script.Value.StartOffset+1, literal.String(), true)
				s.add("#!/bin/sh\nINIT_CWD=$PWD npm_package_name=value npm_package_version=value\n")
				s.addPart(code, 0, len(code.Text))
				found.add(s)
			}
		}
	}
	return nil
}
