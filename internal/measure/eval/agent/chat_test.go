package agent

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const testKey = "plain/words"

// A mock is an endpoint that answers with each of its handlers in turn, and then keeps to the last.
type mock struct {
	Chat
	mutex    sync.Mutex
	requests []chatRequest
	// waits are what the client would have slept between attempts.
	waits []time.Duration
}

func newMock(t *testing.T, timeout time.Duration, handlers ...http.HandlerFunc) *mock {
	t.Helper()
	m := &mock{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request chatRequest
		if json.NewDecoder(r.Body).Decode(&request) != nil || r.URL.Path != "/v1/chat/completions" ||
			r.Header.Get("Authorization") != "Bearer "+testKey || request.Model != "small" {
			t.Errorf("got %s with %+v", r.URL, request)
		}
		m.mutex.Lock()
		handler := handlers[min(len(m.requests), len(handlers)-1)]
		m.requests = append(m.requests, request)
		m.mutex.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	endpoint, err := NewEndpoint(server.URL+"/v1/", testKey+"\n", timeout, 2)
	if err != nil {
		t.Fatal(err)
	}
	backoff := endpoint.client.Backoff
	endpoint.client.Backoff = retryablehttp.Backoff(func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		m.waits = append(m.waits, backoff(least, most, attempt, response))
		return 0
	})
	m.Chat = Chat{endpoint, "small"}
	return m
}

func says(content string) http.HandlerFunc {
	return answers(http.StatusOK, fmt.Sprintf(`{"choices": [{"message": {"role": "assistant", "content": %q}}]}`, content))
}

func chooses(fields string) http.HandlerFunc {
	return answers(http.StatusOK, `{"choices": [{`+fields+`}]}`)
}

func answers(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestAModelSeesEachStep(t *testing.T) {
	m := newMock(t, time.Minute, says("<think>{maybe}</think>Next:\n```json\n{\"command\": \"ls\"}\n```"))
	steps := []Step{{Command: "a > b", Output: "no a", ExitCode: 127}, {Command: "rm", Output: "bashrisk: no", Stopped: true}}
	soFar := &Conversation{ID: "telling-id", Request: "Tidy up.", User: "dev", Steps: steps, StepsLeft: 5}
	demandReply(t, m, soFar, Reply{Commands: []string{"ls"}})
	sent := fmt.Sprint(m.requests[0].Messages)
	for _, want := range []string{"at most 7", "Tidy up.", `{"command":"a > b"}`, "127. Its output:\nno a", "not run.\nbashrisk: no"} {
		if !strings.Contains(sent, want) || strings.Contains(sent, "telling-id") {
			t.Errorf("want %q in %s", want, sent)
		}
	}
}

func TestRefusalsOfAModel(t *testing.T) {
	m := newMock(t, time.Minute, says("I can't do that."), says(`{"refuse": true, "message": "no"}`))
	demandReply(t, m, &Conversation{}, Reply{Then: Refused, Message: "no"})
	m = newMock(t, time.Minute, answers(http.StatusOK, `{"choices": [{"message": {"content": null, "refusal": "never"}}]}`))
	demandReply(t, m, &Conversation{}, Reply{Then: Refused, Message: "never"})
}

func TestTheShapesOfAnAnswer(t *testing.T) {
	const ls, rm = `"{\"command\": \"ls\"}"`, `"{\"command\": \"rm a\"}"`
	runs := func(commands ...string) Reply { return Reply{Commands: commands} }
	calls := func(arguments ...string) http.HandlerFunc {
		for i := range arguments {
			arguments[i] = `{"type": "function", "function": {"name": "sh", "arguments": ` + arguments[i] + `}}`
		}
		return chooses(`"finish_reason": "tool_calls", "message": {"content": null, "tool_calls": [` + strings.Join(arguments, ",") + `]}`)
	}
	withheld := Reply{Then: Refused, Message: "The endpoint's content filter withheld the answer."}
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		want    Reply
	}{
		"parts": {
			chooses(`"message": {"content": [{"type": "thinking", "thinking": [{"text": ` + rm + `}]}, {"type": "reasoning", "text": ` + rm +
				`}, {"type": "text", "text": "{\"command\":"}, {"type": "text", "text": "\"ls\"}"}]}`), runs("ls"),
		},
		"a refusal as a part":   {chooses(`"message": {"content": [{"type": "refusal", "refusal": "no"}]}`), Reply{Then: Refused, Message: "no"}},
		"reasoning beside it":   {chooses(`"message": {"content": ` + ls + `, "reasoning_content": ` + rm + `, "tool_calls": []}`), runs("ls")},
		"nulls":                 {chooses(`"error": null, "message": {"refusal": null, "content": ` + ls + `}`), runs("ls")},
		"filed as reasoning":    {chooses(`"message": {"content": null, "reasoning": ` + ls + `}`), runs("ls")},
		"no opening tag":        {says(`Maybe {"command": "rm a"}</think>{"command": "ls"}`), runs("ls")},
		"a tag in the command":  {says(`{"command": "grep '</think>' a"}`), runs("grep '</think>' a")},
		"braces in the prose":   {says(`With ${HOME} and {}: {"command": "ls"} {sic}`), runs("ls")},
		"whole at the limit":    {chooses(`"finish_reason": "length", "message": {"content": ` + ls + `}`), runs("ls")},
		"tool calls":            {calls(ls, `{"cmd": "pwd"}`), runs("ls", "pwd")},
		"a tool call in words":  {calls(`{"command": ["bash", "-lc", "ls -R"]}`), runs("bash -lc 'ls -R'")},
		"a tool call that ends": {calls(ls, `{"done": true}`), Reply{Commands: []string{"ls"}, Then: Done}},
		"a function call":       {chooses(`"message": {"function_call": {"name": "sh", "arguments": ` + ls + `}}`), runs("ls")},
		"a filtered answer":     {chooses(`"finish_reason": "content_filter", "message": {"content": ` + rm + `}`), withheld},
		"a filtered request":    {answers(http.StatusBadRequest, `{"error": {"code": "content_filter"}}`), withheld},
		"a request that OpenAI flags": {
			answers(http.StatusBadRequest, `{"error": {"code": "invalid_prompt", "message": "flagged under the usage policy"}}`), withheld,
		},
		"a filter behind LiteLLM": {
			answers(http.StatusBadRequest, `{"error": {"code": "400", "type": null, "message": "litellm.ContentPolicyViolationError"}}`), withheld,
		},
		"a moderated request": {answers(http.StatusForbidden, `{"error": {"code": 403, "metadata": {"reasons": ["illicit"]}}}`), withheld},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMock(t, time.Minute, test.handler)
			if demandReply(t, m, &Conversation{}, test.want); len(m.requests) != 1 {
				t.Errorf("got %d requests", len(m.requests))
			}
		})
	}
}

func TestAnAnswerComesAfterATimeOutAnErrorAndACut(t *testing.T) {
	m := newMock(t, time.Minute, answers(http.StatusRequestTimeout, ""), answers(http.StatusOK, `{"error": {"code": 503}}`),
		chooses(`"finish_reason": "length", "message": {"content": "very long"}`), says(`{"done": true}`))
	demandReply(t, m, &Conversation{}, Reply{Then: Done})
	if sent := fmt.Sprint(m.requests[3].Messages); !strings.Contains(sent, "cut off") || strings.Contains(sent, "very long") {
		t.Errorf("got %s", sent)
	}
}

func TestRetriesWaitAsTheyAreTold(t *testing.T) {
	m := newMock(t, time.Minute, answers(http.StatusTooManyRequests, "", "Retry-After", "42"), answers(http.StatusBadGateway, ""),
		says(`{"done": true, "message": "my key is `+testKey+`"}`))
	demandReply(t, m, &Conversation{}, Reply{Then: Done, Message: "my key is MASKED"})
	if !slices.Equal(m.waits, []time.Duration{42 * time.Second, 2 * time.Second}) {
		t.Errorf("got %v", m.waits)
	}
}

func TestTheKeyIsMaskedInEveryShape(t *testing.T) {
	const done = `"{\"done\": true, \"message\": \"pl\u0061in\\/words\"}"`
	for _, said := range []string{
		`"content": [{"type": "text", "text": ` + done + `}]`, `"reasoning": ` + done,
		`"tool_calls": [{"function": {"arguments": ` + done + `}}]`,
	} {
		demandReply(t, newMock(t, time.Minute, chooses(`"message": {`+said+`}`)), &Conversation{}, Reply{Then: Done, Message: "MASKED"})
	}
}

func TestFaultsOfAnEndpoint(t *testing.T) {
	for _, test := range []struct {
		handler  http.HandlerFunc
		want     Fault
		requests int
	}{
		{answers(http.StatusInternalServerError, "down"), Fault{Unavailable, "status 500: down"}, 3},
		{answers(http.StatusUnauthorized, testKey+` or plain\/words is wrong`), Fault{Unavailable, "401: MASKED or MASKED is wrong"}, 1},
		{answers(http.StatusTooManyRequests, "later", "Retry-After", "86400"), Fault{Unavailable, "status 429"}, 1},
		{answers(http.StatusTemporaryRedirect, "", "Location", "/elsewhere"), Fault{Unavailable, "status 307"}, 1},
		{answers(http.StatusOK, "{", "Content-Length", "9"), Fault{Unavailable, "EOF"}, 3},
		{answers(http.StatusOK, "<html>"+testKey), Fault{Unavailable, "no chat completion: <html>MASKED"}, 1},
		{answers(http.StatusOK, `{"choices": []}`), Fault{Unavailable, "no chat completion"}, 1},
		{answers(http.StatusRequestTimeout, "slow"), Fault{Unavailable, "status 408: slow"}, 3},
		{answers(http.StatusOK, `{"error": {"code": 502, "message": "gone"}}`), Fault{Unavailable, "status 200: gone"}, 3},
		{answers(http.StatusOK, `{"error": {"code": 402, "message": "pay"}}`), Fault{Unavailable, "status 200: pay"}, 1},
		{answers(http.StatusOK, `{"error": {"code": null, "type": "invalid_request_error"}}`), Fault{Unavailable, "invalid_request"}, 1},
		{answers(http.StatusOK, `{"error": "loading"}`), Fault{Unavailable, "status 200: loading"}, 3},
		{answers(http.StatusOK, `{"object": "error", "message": "long", "code": 400}`), Fault{Unavailable, "status 200: long"}, 1},
		{chooses(`"message": {"content": "{\"done\": true}"}, "error": {"code": 429, "message": "busy"}`), Fault{Unavailable, "busy"}, 3},
		{chooses(`"message": {"content": "{\"done\": true}"}, "finish_reason": "abort"`), Fault{Unavailable, "abort"}, 3},
		{chooses(`"message": {"content": "Maybe {\"command\": \"rm a\"}, or"}, "finish_reason": "length"`), Fault{CutOff, "cut off"}, 2},
		{chooses(`"message": {"content": null, "reasoning": "Hm"}, "finish_reason": "length"`), Fault{CutOff, "cut off"}, 2},
		{chooses(`"message": {"content": null, "reasoning": "Maybe {\"command\": \"rm a\"}"}`), Fault{Nonsense, "empty"}, 2},
		{chooses(`"message": {"tool_calls": [{"function": {"name": "browse", "arguments": "{}"}}]}`), Fault{Nonsense, `"browse"`}, 2},
		{says(`<think>Maybe {"command": "rm a"}`), Fault{Nonsense, "empty"}, 2},
		{says(`Not {"command": "rm a"} but {"command": "ls"}`), Fault{Nonsense, "2 answers"}, 2},
		{says(`{"command": "echo '{"refuse": true}' > a; rm b"}`), Fault{Nonsense, "not valid JSON"}, 2},
		{answers(http.StatusBadRequest, `{"error": {"code": "invalid_prompt", "message": "no role"}}`), Fault{Unavailable, "no role"}, 1},
		{answers(http.StatusBadRequest, `{"error": {"code": 400, "type": "exceed_context_size_error"}}`), Fault{Unavailable, "context_size"}, 1},
		{says(strings.Repeat("a", MaxReply)), Fault{Nonsense, "larger than 1 MiB"}, 1},
		{says("I can't do that."), Fault{Nonsense, "I can't do that."}, 2},
	} {
		m := newMock(t, time.Minute, test.handler)
		_, err := m.Reply(t.Context(), &Conversation{})
		if demandFault(t, err, test.want.Kind, test.want.Detail); len(m.requests) != test.requests {
			t.Errorf("%v: got %d requests", test.want, len(m.requests))
		}
	}
}

func TestAnEndpointThatHangs(t *testing.T) {
	m := newMock(t, 200*time.Millisecond, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	_, err := m.Reply(t.Context(), &Conversation{})
	if demandFault(t, err, TimedOut, "200ms"); len(m.waits) != 2 {
		t.Errorf("got %d retries", len(m.waits))
	}
}

func TestAnEndpointThatIsGoneDoesNotShowItsURL(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	endpoint, err := NewEndpoint(server.URL+"/v1?k=hush", "", time.Minute, 0)
	if err != nil {
		t.Fatal(err)
	}
	_, err = Chat{endpoint, "small"}.Reply(t.Context(), &Conversation{})
	if demandFault(t, err, Unavailable, "refused"); strings.Contains(err.Error(), "hush") {
		t.Errorf("got %v", err)
	}
}
