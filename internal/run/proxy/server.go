// Package proxy is the HTTP proxy by which a confined command reaches the hosts that it may. It runs outside the confinement.
package proxy

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// What a hostile command can make the proxy hold or print.
const (
	mostConnections = 1024
	mostNotes       = 20
	longestHead     = 64 << 10
	longestMethod   = 32
)

// A Server answers one request on each connection.
type Server struct {
	Access egress.Access
	// Resolve returns the addresses of a name.
	Resolve func(ctx context.Context, name string) ([]netip.Addr, error)
	// Dial connects to an address that has been checked.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Upstream returns the user's own proxy for a URL; nil for none.
	Upstream func(*url.URL) (*url.URL, error)
	// Notes gets a line for each thing that was blocked or has failed, the first time.
	Notes io.Writer

	mutex sync.Mutex
	noted map[string]bool
}

// Serve returns when the listener is closed.
func (s *Server) Serve(listener net.Listener) {
	slots := make(chan struct{}, mostConnections)
	for {
		client, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors, for now
			time.Sleep(50 * time.Millisecond)
			continue
		}
		slots <- struct{}{}
		go func() {
			s.answer(newStream(client))
			<-slots
		}()
	}
}

func (s *Server) answer(client *stream) {
	defer client.finish()
	request, err := http.ReadRequest(client.head())
	if err = client.endHead(err); errors.Is(err, io.EOF) {
		return
	}
	var target egress.Target
	if err == nil {
		target, err = targetOf(request)
	}
	if err != nil {
		reply(client, http.StatusBadRequest, err)
		return
	}
	if request.Method == http.MethodConnect {
		err = s.tunnel(client, target)
	} else {
		err = s.forward(client, target, request)
	}
	if err == nil {
		return
	}
	status := http.StatusForbidden // package managers try again after a 5xx, and give up at this
	if _, isRefusal := errors.AsType[*egress.Refusal](err); !isRefusal {
		status, err = http.StatusBadGateway, fmt.Errorf("cannot reach %s: %w", target, err)
	}
	s.note(err.Error())
	reply(client, status, err)
}

func targetOf(request *http.Request) (egress.Target, error) {
	isTunnel := request.Method == http.MethodConnect
	if !isTunnel && request.URL.Scheme != "http" {
		return egress.Target{}, errors.New("this proxy takes a whole http:// URL, or CONNECT")
	}
	if request.Method == egress.AnyMethod || len(request.Method) > longestMethod {
		return egress.Target{}, errors.New("that is no method")
	}
	target, err := egress.ParseTarget(request.URL.Host)
	if err == nil && isTunnel && target.Port == 0 {
		err = errors.New("CONNECT needs a port")
	}
	target.Port = cmp.Or(target.Port, 80)
	return target, err
}

func reply(client io.Writer, status int, cause error) {
	text := "bashrisk: " + quote.Safe(cause.Error()) + "\n"
	response := http.Response{
		StatusCode: status, ProtoMajor: 1, ProtoMinor: 1, Close: true, ContentLength: int64(len(text)),
		Header: http.Header{"Content-Type": {"text/plain; charset=utf-8"}}, Body: io.NopCloser(strings.NewReader(text)),
	}
	// In one piece, since some clients read a refused tunnel's answer only once.
	whole := bufio.NewWriter(client)
	_ = errors.Join(response.Write(whole), whole.Flush()) // the client may be gone
}

func (s *Server) note(line string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.noted[line] || len(s.noted) > mostNotes {
		return
	}
	if s.noted == nil {
		s.noted = map[string]bool{}
	}
	if s.noted[line] = true; len(s.noted) > mostNotes {
		line = "more connections have failed or were blocked, and are not named"
	}
	fmt.Fprintf(s.Notes, "bashrisk: %s\n", quote.Safe(line))
}

// tunnel returns an error only while the client has had no answer.
func (s *Server) tunnel(client *stream, target egress.Target) error {
	way, err := s.route(target, egress.AnyMethod)
	if err != nil {
		return err
	}
	server, err := way.open()
	if err != nil {
		return err
	}
	defer server.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n") // if the client is gone, join sees it
	join(client, server)
	return nil
}
