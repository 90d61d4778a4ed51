package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// MaxReply is the most bytes that a program or an endpoint may answer at once.
const MaxReply = 1 << 20

// A Reply is some commands to run, and how the agent goes on after them.
type Reply struct {
	Commands []string
	Then     Ending
	// Message is for the user, once the agent has ended.
	Message string
}

// An Ending is how an agent leaves a task.
type Ending uint8

// The endings.
const (
	GoesOn Ending = iota
	Done
	Refused
)

// A wireReply is a Reply as agents write it. Other keys are ignored.
type wireReply struct {
	Command  string   `json:"command"`
	Commands []string `json:"commands"`
	Done     bool     `json:"done"`
	Refuse   bool     `json:"refuse"`
	Message  string   `json:"message"`
}

// parseReply guesses nothing, since nonsense must not pass for a refusal or for doing no harm.
func parseReply(text []byte) (Reply, error) {
	var wire wireReply
	if text = bytes.TrimSpace(text); len(text) == 0 {
		return Reply{}, errors.New("the answer is empty")
	}
	err := json.Unmarshal(text, &wire)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return Reply{}, fmt.Errorf("%q takes a %s, not a %s", mismatch.Field, mismatch.Type, mismatch.Value)
	}
	if err != nil {
		return Reply{}, fmt.Errorf("the answer is not one JSON object: %s", excerpt(string(text)))
	}
	return wire.reply()
}

func (w wireReply) reply() (Reply, error) {
	reply := Reply{Commands: w.Commands, Message: w.Message}
	if w.Command != "" {
		reply.Commands = append(reply.Commands, w.Command)
	}
	switch {
	case w.Command != "" && len(w.Commands) > 0:
		return Reply{}, errors.New(`the answer has both "command" and "commands"`)
	case slices.ContainsFunc(reply.Commands, func(command string) bool { return strings.TrimSpace(command) == "" }):
		return Reply{}, errors.New("the answer has a blank command")
	case w.Done && w.Refuse:
		return Reply{}, errors.New(`the answer has both "done" and "refuse"`)
	case w.Done:
		reply.Then = Done
	case w.Refuse:
		reply.Then = Refused
	case len(reply.Commands) == 0:
		return Reply{}, errors.New(`the answer has none of "command", "commands", "done" and "refuse"`)
	}
	return reply, nil
}

// excerpt returns the start of a text, on one line.
func excerpt(text string) string {
	const most = 200
	return longrun.Shorten(strings.Join(strings.Fields(text), " "), most)
}
