package agent

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// MaxRetryAfter is the longest wait that an endpoint may ask for. A longer one fails the task.
const MaxRetryAfter = 5 * time.Minute

// An Endpoint serves chat completions as OpenAI's does. Nothing that it returns holds its key.
type Endpoint struct {
	url, key string
	client   *retryablehttp.Client
}

// NewEndpoint takes a base URL, and a key if it needs one. The timeout is that of each attempt.
func NewEndpoint(base, key string, timeout time.Duration, retries int) (*Endpoint, error) {
	address, err := url.Parse(base)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Host == "" {
		return nil, errors.New("the endpoint must be an http or https URL, such as http://localhost:8000/v1")
	}
	if key = strings.TrimSpace(key); strings.ContainsFunc(key, unicode.IsControl) {
		return nil, errors.New("the endpoint's key holds a control character")
	}
	const route = "/chat/completions"
	address.Path = strings.TrimSuffix(strings.TrimRight(address.Path, "/"), route) + route
	client := retryablehttp.NewClient()
	client.Logger, client.RetryMax, client.CheckRetry, client.ErrorHandler = nil, retries, shouldRetry, retryablehttp.PassthroughErrorHandler
	client.HTTPClient.Timeout = timeout
	// The key goes only where the user has sent it.
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Endpoint{address.String(), key, client}, nil
}

func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if retryablehttp.DefaultBackoff(0, 0, 0, response) > MaxRetryAfter {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

type chatRequest struct {
	Model    string    `json:"model"`
	Messages []message `json:"messages"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Refusal string `json:"refusal,omitempty"`
}

// complete returns the model's next message.
func (e *Endpoint) complete(ctx context.Context, request chatRequest) (message, error) {
	body, err := e.post(ctx, request)
	if ctx.Err() != nil {
		return message{}, ctx.Err()
	}
	if err != nil {
		return message{}, err
	}
	var completion struct{ Choices []struct{ Message message } }
	if len(body) > MaxReply {
		return message{}, Faultf(Nonsense, "the answer is larger than %d MiB", MaxReply>>20)
	}
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return message{}, Faultf(Nonsense, "the answer is no chat completion: %s", e.quote(string(body)))
	}
	said := completion.Choices[0].Message
	return message{Content: e.withoutKey(said.Content), Refusal: e.withoutKey(said.Refusal)}, nil
}

func (e *Endpoint) post(ctx context.Context, request chatRequest) (body []byte, err error) {
	payload, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	post, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, e.url, payload)
	if err != nil {
		return nil, e.faultOf(err)
	}
	post.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		post.Header.Set("Authorization", "Bearer "+e.key)
	}
	read := func(response *http.Response) (err error) {
		body, err = io.ReadAll(io.LimitReader(response.Body, MaxReply+1))
		return err
	}
	// Read here, a body that stalls or breaks off is tried again.
	post.SetResponseHandler(read)
	response, err := e.client.Do(post)
	if response != nil {
		defer response.Body.Close()
	}
	if err != nil {
		return nil, e.faultOf(err)
	}
	if response.StatusCode != http.StatusOK {
		if len(body) == 0 {
			_ = read(response) // the status says enough without it
		}
		return nil, Faultf(Unavailable, "status %d: %s", response.StatusCode, e.quote(string(body)))
	}
	return body, nil
}

func (e *Endpoint) faultOf(err error) *Fault {
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return Faultf(TimedOut, "no answer within %v", e.client.HTTPClient.Timeout)
	}
	// The URL may hold a key of its own.
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return Faultf(Unavailable, "%s", e.quote(err.Error()))
}

// quote returns some of what the server said, which may echo the request.
func (e *Endpoint) quote(text string) string { return excerpt(mask.Text(e.withoutKey(text))) }

// withoutKey leaves a key such as "none" alone, which local servers take and which commands may hold by chance.
func (e *Endpoint) withoutKey(text string) string {
	const shortestSecret = 6
	if len(e.key) < shortestSecret {
		return text
	}
	return strings.NewReplacer(e.key, mask.Hidden, strings.ReplaceAll(e.key, "/", `\/`), mask.Hidden).Replace(text)
}
