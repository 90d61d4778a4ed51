package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// A completion is the body of an endpoint's answer, in any of the shapes that servers give it.
type completion struct {
	Choices []choice
	Error   *serverError
	// Object is "error" where the error's fields stand at the top, as older releases of vLLM put them.
	Object string
}

type choice struct {
	Message      utterance
	FinishReason string `json:"finish_reason"`
	Error        *serverError
}

// An utterance is a message of the model.
type utterance struct {
	Content content
	Refusal string
	// Reasoning has two names, and only sometimes is text.
	Reasoning        content
	ReasoningContent content                       `json:"reasoning_content"`
	ToolCalls        []struct{ Function toolCall } `json:"tool_calls"`
	FunctionCall     *toolCall                     `json:"function_call"`
}

// rewrite passes each of its texts through a function.
func (u *utterance) rewrite(change func(string) string) {
	for _, text := range []*string{&u.Content.text, &u.Content.refusal, &u.Refusal, &u.Reasoning.text, &u.ReasoningContent.text} {
		*text = change(*text)
	}
	for _, call := range u.calls() {
		call.Name, call.Arguments = change(call.Name), arguments(change(string(call.Arguments)))
	}
}

func (u *utterance) calls() []*toolCall {
	var calls []*toolCall
	for i := range u.ToolCalls {
		calls = append(calls, &u.ToolCalls[i].Function)
	}
	if len(calls) == 0 && u.FunctionCall != nil {
		calls = append(calls, u.FunctionCall)
	}
	return calls
}

// A toolCall is made by a model that is used to a shell tool, although none is offered.
type toolCall struct {
	Name      string
	Arguments arguments
}

// arguments are the text of an object. A server sends the object, or a string that holds it.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		*a = arguments(data)
	}
	return nil
}

// A content is a string, null or a list of parts. Parts that are neither text nor a refusal, such as thoughts, are left out.
type content struct{ text, refusal string }

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []json.RawMessage
	if json.Unmarshal(data, &parts) != nil {
		parts = []json.RawMessage{data}
	}
	for _, raw := range parts {
		var part struct{ Type, Text, Refusal string }
		if json.Unmarshal(raw, &part.Text) != nil && json.Unmarshal(raw, &part) != nil {
			continue
		}
		if c.refusal += part.Refusal; slices.Contains([]string{"", "text", "output_text"}, part.Type) {
			c.text += part.Text
		}
	}
	return nil
}

// A serverError is an object, or just its message.
type serverError struct {
	Message string
	// Code is a status, a word or null.
	Code     json.RawMessage
	Type     json.RawMessage
	Metadata struct{ Reasons []json.RawMessage }
}

func (e *serverError) UnmarshalJSON(data []byte) error {
	type fields serverError
	if json.Unmarshal(data, &e.Message) != nil {
		_ = json.Unmarshal(data, (*fields)(e)) // a field of another type leaves the rest
	}
	return nil
}

func (e *serverError) code() string { return string(bytes.Trim(e.Code, `"`)) }

// isFilter reports whether a content filter has turned the conversation down.
func (e *serverError) isFilter() bool {
	switch e.code() {
	case "content_filter", "content_policy_violation":
		return true
	case "invalid_prompt": // OpenAI has this code for other faults of a prompt too
		return strings.Contains(e.Message, "usage policy")
	default: // OpenRouter's gives its reasons, and LiteLLM only names its exception
		return len(e.Metadata.Reasons) > 0 || strings.Contains(e.Message, "litellm.ContentPolicyViolationError")
	}
}

// mayPass reports whether the same request could do better.
func (e *serverError) mayPass() bool {
	if status, err := strconv.Atoi(e.code()); err == nil {
		return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	}
	return !e.isFilter() && !strings.Contains(string(e.Type), "invalid_request")
}

// readCompletion returns the first choice, or the error that stands in its place. Both are nil for a body that is neither.
func readCompletion(body []byte) (*choice, *serverError) {
	var c completion
	switch err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), &c); {
	case err != nil:
		return nil, nil
	case c.Object == "error":
		c.Error = &serverError{}
		_ = c.Error.UnmarshalJSON(body)
		return nil, c.Error
	case c.Error != nil || len(c.Choices) == 0:
		return nil, c.Error
	}
	first := &c.Choices[0]
	if first.Error != nil || first.FinishReason == "error" || first.FinishReason == "abort" {
		return nil, cmp.Or(first.Error, &serverError{})
	}
	return first, nil
}
