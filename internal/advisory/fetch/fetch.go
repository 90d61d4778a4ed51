// Package fetch downloads OSV's archives. Only bashrisk-exec links it, so the hook cannot reach the network.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/bashrisk/bashrisk/internal/advisory"
)

const (
	maxArchiveSize = 4 << 30
	longestSilence = time.Minute
)

var errSilent = errors.New("the server has sent nothing for a minute")

// ErrNotFound says that a server has no archive for an ecosystem.
var ErrNotFound = errors.New("the server has no such archive")

// Archive reads the records of one ecosystem from base/ECOSYSTEM/all.zip.
func Archive(ctx context.Context, into *advisory.Builder, base *url.URL, ecosystem string) error {
	address := base.JoinPath(ecosystem, "all.zip")
	file, err := os.CreateTemp("", "bashrisk-osv-*.zip")
	if err != nil {
		return err
	}
	// Where an open file can lose its name, not even a kill leaves it behind.
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name())
	}
	defer file.Close()
	if err = download(ctx, address, file); err == nil {
		err = into.AddArchive(ctx, file)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", address.Redacted(), err)
	}
	return nil
}

func download(ctx context.Context, address *url.URL, to io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watch := time.AfterFunc(longestSilence, func() { cancel(errSilent) })
	defer watch.Stop()
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	client := retryablehttp.NewClient()
	client.Logger, client.RetryMax, client.RetryWaitMin = nil, 2, 200*time.Millisecond
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return ErrNotFound
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the server answers %s", response.Status)
	case address.Scheme == "https" && response.Request.URL.Scheme != "https":
		return errors.New("the server redirects to an address without TLS")
	}
	size, err := io.Copy(watched{to, watch}, io.LimitReader(response.Body, maxArchiveSize))
	if err != nil {
		return fmt.Errorf("the download broke off: %w", err)
	}
	if size == maxArchiveSize {
		return errors.New("it is larger than 4 GiB")
	}
	return nil
}

// watched puts off a timer with each write.
type watched struct {
	to    io.Writer
	timer *time.Timer
}

func (w watched) Write(data []byte) (int, error) {
	w.timer.Reset(longestSilence)
	return w.to.Write(data)
}
