// Package model is a language model that follows a script, in the wire formats of Anthropic, OpenAI and Google.
package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// A Request is what an agent has sent, whatever the format.
type Request struct {
	// Tools has the required arguments of each tool that is offered.
	Tools map[string][]string
	// Results are what the tools have returned so far, by the id of the call.
	Results map[string]string
	// Body is all of it, as it came.
	Body string
}

// A Reply is a call of a tool or, if Tool is empty, some text that ends the turn.
type Reply struct {
	ID, Tool string
	// Input is an object, or the text for a free-form tool.
	Input any
	Text  string
}

// A Script answers requests. It is called concurrently.
type Script func(Request) Reply

type object = map[string]any

// A format reads a request and streams a reply.
type format struct {
	read   func(body []byte, into *Request) error
	stream func(w io.Writer, reply Reply)
	// whole answers a request that asks for no stream, as only side jobs do.
	whole func(text string) object
}

func formatAt(path string) (format, bool) {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return format{readMessages, streamMessages, wholeMessage}, true
	case strings.HasSuffix(path, "/responses"):
		return format{readResponses, streamResponses, wholeResponse}, true
	case strings.HasSuffix(path, "/chat/completions"):
		return format{readChat, streamChat, wholeChat}, true
	case strings.HasSuffix(strings.ToLower(path), "generatecontent"):
		return format{readGemini, streamGemini, wholeGemini}, true
	default:
		return format{}, false
	}
}

func (s Script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	wire, known := formatAt(r.URL.Path)
	if !known || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	request := Request{Tools: map[string][]string{}, Results: map[string]string{}, Body: string(body)}
	var options struct{ Stream bool }
	if err == nil {
		err = json.Unmarshal(body, &options)
	}
	if err == nil {
		err = wire.read(body, &request)
	}
	switch {
	case err != nil:
		http.Error(w, "the scripted model cannot read this request: "+err.Error(), http.StatusBadRequest)
	case options.Stream || strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		w.Header().Set("Content-Type", "text/event-stream")
		wire.stream(w, s(request))
	default:
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, encode(wire.whole("{}")))
	}
}

func encode(value any) string {
	text, _ := json.Marshal(value) // it holds only what JSON can
	return string(text)
}

// send writes one server-sent event, which is named after its type if it has one.
func send(w io.Writer, event object) {
	if name, has := event["type"]; has {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", encode(event))
}

type schema struct{ Required []string }

// content is a string, or a list of parts of which the text counts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		*c += content(part.Text)
	}
	return nil
}
