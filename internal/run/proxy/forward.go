package proxy

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// forward passes one plain request on, written anew, so that nothing unchecked can follow it on the connection.
// It returns an error only while the client has had no answer.
func (s *Server) forward(client *stream, target egress.Target, request *http.Request) error {
	way, err := s.route(target, request.Method)
	if err != nil {
		return err
	}
	dropHopHeaders(request.Header)
	open, write := way.open, request.Write
	if way.speaksHTTP() {
		open, write = way.openUpstream, request.WriteProxy
		authorize(request.Header, way.upstream)
	}
	server, err := open()
	if err != nil {
		return err
	}
	defer server.Close()
	if strings.EqualFold(request.Header.Get("Expect"), "100-continue") {
		request.Header.Del("Expect")
		_, _ = io.WriteString(client, "HTTP/1.1 100 Continue\r\n\r\n") // if the client is gone, reading the body fails
	}
	if _, has := request.Header["User-Agent"]; !has {
		request.Header.Set("User-Agent", "") // or Go's own is sent
	}
	request.Close = true
	// A server can answer before it has read all of the body.
	go func() {
		if write(server) != nil {
			server.closeWrite()
		} else if _, err := io.Copy(io.Discard, client.Conn); err != nil { // the client has broken off, or has had its answer
			server.Close()
		}
	}()
	response, err := finalResponse(server, request)
	if err != nil {
		return err
	}
	_ = relay(client, server, response) // the client sees that the body is cut short
	return nil
}

func finalResponse(server *stream, request *http.Request) (*http.Response, error) {
	for {
		response, err := http.ReadResponse(server.head(), request)
		if err = server.endHead(err); err != nil || response.StatusCode >= http.StatusOK {
			return response, err
		}
	}
}

func relay(client, server *stream, response *http.Response) error {
	if dropHopHeaders(response.Header); !response.Request.ProtoAtLeast(1, 1) {
		response.TransferEncoding = nil // such a client knows no chunks
	}
	if response.Close = true; response.ContentLength <= 0 || response.Body == http.NoBody {
		return response.Write(client.Conn)
	}
	// As the answer to HEAD only the head is written, and the body can take the fast way.
	head, out := *response, bufio.NewWriter(client.Conn)
	head.Request, head.Body = &http.Request{Method: http.MethodHead}, nil
	if err := errors.Join(head.Write(out), out.Flush()); err != nil {
		return err
	}
	return server.passTo(client.Conn, response.ContentLength)
}

// dropHopHeaders takes out those that are about one connection. Without Upgrade, no request turns into a tunnel.
func dropHopHeaders(header http.Header) {
	for name := range strings.SplitSeq(strings.Join(header.Values("Connection"), ","), ",") {
		header.Del(strings.TrimSpace(name))
	}
	for name := range strings.FieldsSeq("Connection Keep-Alive Proxy-Authenticate Proxy-Authorization Proxy-Connection Te Upgrade") {
		header.Del(name)
	}
}
