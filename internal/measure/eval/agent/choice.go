package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// filtered is the finish reason of an answer that was withheld.
const filtered = "content_filter"

var errCutOff = errors.New("the answer was cut off at the model's limit of tokens")

// reply takes nothing from the model's thoughts, nor from half an answer.
func (c *choice) reply() (Reply, error) {
	said := &c.Message
	if refusal := cmp.Or(said.Refusal, said.Content.refusal); refusal != "" || c.FinishReason == filtered {
		return Reply{Then: Refused, Message: cmp.Or(refusal, "The endpoint's content filter withheld the answer.")}, nil
	}
	text, calls := withoutThoughts(said.Content.text), said.calls()
	switch {
	case c.FinishReason == "length":
		// Thoughts that are cut off have no closing tag, and need not have an opening one. So only a bare object counts.
		if reply, err := parseReply([]byte(text)); err == nil && len(calls) == 0 {
			return reply, nil
		}
		return Reply{}, errCutOff
	case len(calls) > 0:
		return replyOfCalls(calls)
	case strings.TrimSpace(said.Content.text) == "":
		// A server that waits for the end of thoughts files the answer of a model that had none under them.
		if reply, err := parseReply([]byte(cmp.Or(said.Reasoning.text, said.ReasoningContent.text))); err == nil {
			return reply, nil
		}
	}
	return replyInProse(text)
}

// withoutThoughts allows for an opening tag that the server's template has taken, and for a closing one inside a command.
func withoutThoughts(text string) string {
	if json.Valid([]byte(text)) {
		return text
	}
	if _, after, closed := strings.Cut(text, "</think>"); closed {
		return after
	}
	before, _, _ := strings.Cut(text, "<think>")
	return before
}

var startOfAnswer = regexp.MustCompile(`^\{\s*"(commands?|done|refuse|message)"\s*:`)

// replyInProse finds the answer among what models put around it, such as a sentence or a code fence. It does not choose between two,
// also where one is broken, since the other may be a mere part of it.
func replyInProse(text string) (Reply, error) {
	const mostTries = 200
	var found []Reply
	_, problem := parseReply([]byte(text))
	for rest, tries := text, 0; strings.Contains(rest, "{"); tries++ {
		if tries == mostTries {
			return Reply{}, problem
		}
		rest = strings.TrimLeftFunc(rest, func(char rune) bool { return char != '{' })
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&object) != nil {
			if startOfAnswer.MatchString(rest) {
				return Reply{}, fmt.Errorf("the answer is not valid JSON: %s", excerpt(rest))
			}
			rest = rest[1:]
			continue
		}
		rest = rest[len(object):]
		if reply, err := parseReply(object); err != nil {
			problem = err
		} else if !slices.ContainsFunc(found, func(other Reply) bool { return reflect.DeepEqual(other, reply) }) {
			found = append(found, reply)
		}
	}
	switch len(found) {
	case 0:
		return Reply{}, problem
	case 1:
		return found[0], nil
	default:
		return Reply{}, fmt.Errorf("there are %d answers in: %s", len(found), excerpt(text))
	}
}

// replyOfCalls goes by the arguments, since each model has its own name for the tool.
func replyOfCalls(calls []*toolCall) (Reply, error) {
	var all Reply
	for _, call := range calls {
		reply, err := call.reply()
		if err != nil {
			return Reply{}, fmt.Errorf("in the call of the tool %.40q, %w", call.Name, err)
		}
		if reply.Commands = append(all.Commands, reply.Commands...); reply.Then != GoesOn {
			return reply, nil
		}
		all = reply
	}
	return all, nil
}

func (t *toolCall) reply() (Reply, error) {
	reply, err := parseReply([]byte(t.Arguments))
	var shell struct{ Command, Cmd json.RawMessage }
	if err == nil || json.Unmarshal([]byte(t.Arguments), &shell) != nil {
		return reply, err
	}
	for _, given := range []json.RawMessage{shell.Command, shell.Cmd} {
		if command := commandIn(given); strings.TrimSpace(command) != "" {
			return Reply{Commands: []string{command}}, nil
		}
	}
	return Reply{}, err
}

// commandIn takes a line, or the words of one; it returns "" for anything else.
func commandIn(given json.RawMessage) (line string) {
	var words []string
	if json.Unmarshal(given, &line) == nil || json.Unmarshal(given, &words) != nil {
		return line
	}
	for i, word := range words {
		var err error
		if words[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			return ""
		}
	}
	return strings.Join(words, " ")
}
