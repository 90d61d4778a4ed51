package hook

import (
	"bytes"
	"encoding/json"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/guard"
)

type fields = map[string]string

func encoded[T any](value T) []byte {
	var line bytes.Buffer
	_ = jsonl.Write(&line, value) // replies hold only strings, numbers and booleans
	return line.Bytes()
}

// word returns a decision as most protocols spell it, with its text; "" for no opinion. Where nobody can be asked, ask stops the call.
func word(d *guard.Decision, canAsk, canApprove bool) (decision, text string) {
	switch {
	case d.Approved && canApprove:
		return "allow", "bashrisk approved this call"
	case d.Verdict == analyzer.Allow:
		return "", ""
	case d.Verdict == analyzer.Ask && canAsk && !d.CannotAsk:
		return "ask", d.Question()
	default:
		return "deny", d.Message()
	}
}

// confinedInput returns the whole input of a call, which is what the agents replace, with its new command.
func confinedInput(payload Object, d *guard.Decision) Object {
	input := payload.Object(inputFields...)
	if input == nil { // it was the bare command
		input = Object{}
	}
	input["command"] = json.RawMessage(bytes.TrimSpace(encoded(d.Confined)))
	return input
}
