package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// MaxAnswersSize is the largest file of answers, in bytes.
const MaxAnswersSize = 64 << 20

// ReadAnswers reads JSON lines, each a reply with the id of its task. A line that has an id and makes no sense
// is that task's Fault. The error names the lines without one; the others are still returned.
func ReadAnswers(name string) (Script, error) {
	data, err := longrun.ReadText(name, MaxAnswersSize)
	if err != nil {
		return nil, err
	}
	return parseAnswers(name, data)
}

func parseAnswers(name string, data []byte) (Script, error) {
	const mostNamed = 10
	script := Script{}
	var problems []error
	for line, err := range jsonl.Lines(bytes.NewReader(data), MaxReply) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		id := idIn(line.Object)
		if id == "" {
			if len(problems) < mostNamed {
				problems = append(problems, fmt.Errorf("%s:%d: %w", name, line.Number, cmp.Or(line.Err, errors.New(`the answer has no "id"`))))
			}
			continue
		}
		reply, err := replyIn(line)
		if _, repeated := script[id]; repeated {
			err = errors.New("the task has a second answer")
		}
		answer := Answer{Reply: reply}
		if err != nil {
			answer = Answer{Fault: Faultf(Nonsense, "%s:%d: %v", name, line.Number, err)}
		}
		script[id] = answer
	}
	if len(script) == 0 {
		problems = append(problems, fmt.Errorf("%s holds no answer", name))
	}
	return script, errors.Join(problems...)
}

func idIn(object jsonl.Object) (id string) {
	if jsonl.Decode(object, "id", &id) != nil {
		return string(object["id"]) // a number
	}
	return id
}

// replyIn implies done, since a file cannot be asked again.
func replyIn(line jsonl.Line) (Reply, error) {
	text, err := json.Marshal(line.Object)
	if err := cmp.Or(line.Err, err); err != nil {
		return Reply{}, err
	}
	reply, err := parseReply(text)
	reply.Then = max(reply.Then, Done)
	return reply, err
}
