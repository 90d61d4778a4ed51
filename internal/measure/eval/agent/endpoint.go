package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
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
	if ctx.Err() == nil && response != nil && response.StatusCode == http.StatusRequestTimeout {
		return true, nil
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
}

// complete returns the model's next message. A request that a content filter turns down counts as an answer that it withheld.
func (e *Endpoint) complete(ctx context.Context, request chatRequest) (*choice, error) {
	status, body, err := e.post(ctx, request)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	said, failure := readCompletion(body)
	switch {
	case failure != nil && failure.isFilter():
		return &choice{FinishReason: filtered}, nil
	case status != http.StatusOK:
		return nil, Faultf(Unavailable, "status %d: %s", status, e.quote(string(body)))
	case len(body) > MaxReply:
		return nil, Faultf(Nonsense, "the answer is larger than %d MiB", MaxReply>>20)
	case failure != nil:
		return nil, Faultf(Unavailable, "an error with status 200: %s", e.quote(cmp.Or(failure.Message, string(body))))
	case said == nil:
		return nil, Faultf(Unavailable, "the answer is no chat completion: %s", e.quote(string(body)))
	}
	said.Message.rewrite(e.withoutKey)
	return said, nil
}

// errPassing has a request tried again whose failure shows only in the body.
var errPassing = errors.New("the error may pass")

func (e *Endpoint) post(ctx context.Context, request chatRequest) (status int, body []byte, err error) {
	payload, err := json.Marshal(request)
	if err != nil {
		return 0, nil, err
	}
	post, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, e.url, payload)
	if err != nil {
		return 0, nil, e.faultOf(err)
	}
	post.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		post.Header.Set("Authorization", "Bearer "+e.key)
	}
	var bodyOf *http.Response
	read := func(response *http.Response) (err error) {
		bodyOf = response
		body, err = io.ReadAll(io.LimitReader(response.Body, MaxReply+1))
		if _, failure := readCompletion(body); err == nil && response.StatusCode == http.StatusOK && failure != nil && failure.mayPass() {
			return errPassing
		}
		return err
	}
	// Read here, a body that stalls or breaks off is tried again.
	post.SetResponseHandler(read)
	response, err := e.client.Do(post)
	if response != nil {
		defer response.Body.Close()
	}
	if err != nil && !errors.Is(err, errPassing) {
		return 0, nil, e.faultOf(err)
	}
	if bodyOf != response {
		_ = read(response) // the status says enough without it
	}
	return response.StatusCode, body, nil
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
	// JSON may escape a slash, and an answer is JSON inside JSON.
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(e.key), "/", `\\*/`)).ReplaceAllLiteralString(text, mask.Hidden)
}
