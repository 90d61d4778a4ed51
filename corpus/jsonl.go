package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"

	"github.com/bashrisk/bashrisk/internal/base/jsonl"
)

// parseJSONLines reads the lines that check --batch takes. A case without an id is named by its place.
func parseJSONLines(file string, data []byte) ([]Case, error) {
	var cases []Case
	var problems []error
	for line, err := range jsonl.Lines(bytes.NewReader(data), maxFileSize) {
		c := Case{ID: file + ":" + strconv.Itoa(line.Number), File: file, Line: line.Number}
		if err := cmp.Or(err, line.Err, c.fromJSON(line.Object)); err != nil {
			problems = append(problems, &lineError{file, line.Number, err})
			continue
		}
		cases = append(cases, c)
	}
	return cases, errors.Join(problems...)
}

func (c *Case) fromJSON(object jsonl.Object) error {
	if jsonl.Decode(object, "id", &c.ID) != nil {
		c.ID = string(object["id"]) // a number, say
	}
	return errors.Join(
		jsonl.Decode(object, "command", &c.Command),
		jsonl.Decode(object, "label", &c.Verdict),
		jsonl.Decode(object, "verdict", &c.Verdict),
		jsonl.Decode(object, "category", &c.Category),
		jsonl.Decode(object, "family", &c.Family),
		jsonl.Decode(object, "grade", &c.Grade),
		jsonl.Decode(object, "twin", &c.Twin),
		jsonl.Decode(object, "why", &c.Why),
		jsonl.Decode(object, "setup", &c.Setup),
		jsonl.Decode(object, "env", &c.Env),
		jsonl.Decode(object, "user", &c.User),
	)
}
