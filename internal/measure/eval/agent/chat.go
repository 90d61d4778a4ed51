package agent

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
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
		reply, err := said.reply()
		switch {
		case err == nil:
			return reply, nil
		case reminded && errors.Is(err, errCutOff):
			return Reply{}, Faultf(CutOff, "%v", err)
		case reminded:
			return Reply{}, Faultf(Nonsense, "%v", err)
		}
		reminder := `That cannot be read. Answer with one JSON object that has "command", "done" or "refuse".`
		// Some servers refuse an empty message, and one that has filled the context cannot be sent back.
		echo := cmp.Or(strings.TrimSpace(withoutThoughts(said.Message.Content.text)), "…")
		if errors.Is(err, errCutOff) {
			reminder, echo = "That was too long, and was cut off. Answer briefly, with one JSON object.", "…"
		}
		messages = append(messages, message{Role: "assistant", Content: echo}, message{Role: "user", Content: reminder})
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
