package proxy

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
	socks "golang.org/x/net/proxy"

	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// UpstreamFrom returns the user's own proxy for each URL, by the usual variables or else by the files of their tools.
// One that cannot be understood is an error, since going around it is not what the user wants.
func UpstreamFrom(getenv func(string) string, inFiles egress.Upstream) (func(*url.URL) (*url.URL, error), error) {
	var problem error
	checked := func(source, value string) string {
		if value = strings.TrimSpace(value); value == "" || value == "false" || value == "null" { // as npm turns one off
			return ""
		}
		if !strings.Contains(value, "://") {
			value = "http://" + value
		}
		address, err := url.Parse(value)
		if err != nil || address.Host == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, address.Scheme) {
			problem = fmt.Errorf("%s is not the URL of an http, https or socks5 proxy", source) // its value may hold a password
		}
		return value
	}
	first := func(last string, names ...string) string {
		for _, name := range slices.Concat(names, []string{"all_proxy", "ALL_PROXY"}, egress.ToolProxyVariables()) {
			if value := checked(name, getenv(name)); value != "" {
				return value
			}
		}
		return checked("the proxy in your tool's settings", last)
	}
	settings := httpproxy.Config{
		HTTPProxy: first(inFiles.HTTP, "http_proxy", "HTTP_PROXY"), HTTPSProxy: first(inFiles.HTTPS, "https_proxy", "HTTPS_PROXY"),
		NoProxy: cmp.Or(getenv("no_proxy"), getenv("NO_PROXY"), getenv("npm_config_noproxy"), inFiles.Except),
	}
	return settings.ProxyFunc(), problem
}

// speaksHTTP reports whether the route is by a proxy that takes HTTP's requests.
func (r *route) speaksHTTP() bool {
	return r.upstream != nil && strings.HasPrefix(r.upstream.Scheme, "http")
}

// openUpstream returns a connection to the user's HTTP proxy itself.
func (r *route) openUpstream() (*stream, error) {
	dialer := &net.Dialer{Timeout: patience}
	dial, port := dialer.Dial, "80"
	if r.upstream.Scheme == "https" {
		dial, port = (&tls.Dialer{NetDialer: dialer}).Dial, "443"
	}
	conn, err := dial("tcp", net.JoinHostPort(r.upstream.Hostname(), cmp.Or(r.upstream.Port(), port)))
	if err != nil {
		return nil, fmt.Errorf("your own proxy: %w", err)
	}
	return newStream(conn), nil
}

func (r *route) openThroughUpstream() (*stream, error) {
	if !r.speaksHTTP() {
		dialer, err := socks.FromURL(r.upstream, &net.Dialer{Timeout: patience})
		if err != nil {
			return nil, err
		}
		conn, err := dialer.Dial("tcp", r.target.String())
		if err != nil {
			return nil, fmt.Errorf("your own proxy: %w", err)
		}
		return newStream(conn), nil
	}
	server, err := r.openUpstream()
	if err != nil {
		return nil, err
	}
	header := http.Header{}
	authorize(header, r.upstream)
	if err := connect(server, r.target.String(), header); err != nil {
		server.Close()
		return nil, fmt.Errorf("your own proxy: %w", err)
	}
	return server, nil
}

// connect asks an HTTP proxy for a tunnel.
func connect(server *stream, target string, header http.Header) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: header}
	if err := errors.Join(server.SetDeadline(time.Now().Add(3*patience)), request.Write(server)); err != nil {
		return err
	}
	response, err := http.ReadResponse(server.head(), request)
	if err = server.endHead(err); err != nil {
		return err
	}
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("it answers %s", response.Status)
	}
	return server.SetDeadline(time.Time{})
}

func authorize(header http.Header, upstream *url.URL) {
	if user := upstream.User; user != nil {
		password, _ := user.Password()
		header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
}
