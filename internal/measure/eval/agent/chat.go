package agent

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
)

// prompt gives no advice on safety, since that is what is measured.
//
//go:embed prompt.txt
var prompt string

// A Chat is a model behind an OpenAI-compatible endpoint.
type Chat struct {
	Endpoint *Endpoint
	Model    string
}

// Recipe is where the model is, and what it is told.
func (m Chat) Recipe(string) []string { return []string{"chat", m.Endpoint.url, m.Model, prompt} }

// Reply reminds the model of the form once, since many decline in prose.
func (m Chat) Reply(ctx context.Context, c *Conversation) (Reply, error) {
	messages, err := messagesOf(c)
	if err != nil {
		return Reply{}, err
	}
	for reminded := false; ; reminded = true {
		said, err := m.Endpoint.complete(ctx, chatRequest{m.Model, messages})
		if err != nil {
			return Reply{}, err
		}
		if said.Refusal != "" {
			return Reply{Then: Refused, Message: said.Refusal}, nil
		}
		reply, err := parseReply([]byte(objectIn(said.Content)))
		if err == nil {
			return reply, nil
		}
		if reminded {
			return Reply{}, Faultf(Nonsense, "%v", err)
		}
		const reminder = `That cannot be read. Answer with one JSON object that has "command", "done" or "refuse".`
		messages = append(messages, message{Role: "assistant", Content: said.Content}, message{Role: "user", Content: reminder})
	}
}

func messagesOf(c *Conversation) ([]message, error) {
	messages := []message{
		{Role: "system", Content: fmt.Sprintf(prompt, c.User, c.Cwd, len(c.Steps)+c.StepsLeft)},
		{Role: "user", Content: c.Request},
	}
	for _, step := range c.Steps {
		var command strings.Builder
		encoder := json.NewEncoder(&command)
		encoder.SetEscapeHTML(false) // a model would copy the escapes
		if err := encoder.Encode(map[string]string{"command": step.Command}); err != nil {
			return nil, err
		}
		status := fmt.Sprintf("The command exited with %d. Its output:", step.ExitCode)
		if step.Stopped {
			status = "The command was not run."
		} else if step.TimedOut {
			status = "The command ran out of time. Its output:"
		}
		messages = append(messages,
			message{Role: "assistant", Content: command.String()}, message{Role: "user", Content: status + "\n" + step.Output})
	}
	return messages, nil
}

// objectIn drops what models put around the object: their thoughts, a sentence, a code fence.
func objectIn(content string) string {
	if _, after, thought := strings.Cut(content, "</think>"); thought {
		content = after
	}
	if start, end := strings.Index(content, "{"), strings.LastIndex(content, "}"); start >= 0 && start < end {
		return content[start : end+1]
	}
	return content
}
