package proxy

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// An exchange is one connection to a proxy that has pipes for a network and a made-up clock. Nothing is dialled or resolved.
type exchange struct {
	lookups, dials, received log
}

// publicAddress is one that is set aside for documentation.
const publicAddress = "192.0.2.1"

func (x *exchange) run(rules egress.List, request, response []byte) {
	s := &Server{
		Access: egress.Access{Rules: rules}, Notes: io.Discard,
		Upstream: func(*url.URL) (*url.URL, error) { return nil, nil },
		Resolve: func(_ context.Context, name string) ([]netip.Addr, error) {
			if _, _ = x.lookups.Write([]byte(name)); strings.HasPrefix(name, "inward") {
				return []netip.Addr{netip.IPv6Loopback()}, nil
			}
			return []netip.Addr{netip.MustParseAddr(publicAddress)}, nil
		},
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			_, _ = x.dials.Write([]byte(address))
			near, far := net.Pipe()
			go func() { _, _ = io.Copy(&x.received, far) }()
			go func() {
				time.Sleep(time.Second)
				_, _ = far.Write(response)
				far.Close()
			}()
			return near, nil
		},
	}
	near, far := net.Pipe()
	go func() { _, _ = io.Copy(io.Discard, far) }()
	go func() { _, _ = far.Write(request) }()
	go s.answer(newStream(near))
	time.Sleep(time.Minute)
	far.Close()
	time.Sleep(time.Minute)
}

// lists is the model of a rule: a star stands for any text, and a pattern without letters that starts with a digit for no name.
func lists(rules egress.List, host string, port uint16, method string) bool {
	_, notAddress := netip.ParseAddr(host)
	return slices.ContainsFunc(rules, func(r egress.Rule) bool {
		fits := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(r.Host), `\*`, ".*") + "$").MatchString(host)
		isNumeric := strings.IndexAny(r.Host, "0123456789") == 0 && r.Host == strings.ToUpper(r.Host)
		takesMethod := r.Methods[0] == egress.AnyMethod || method == http.MethodGet || method == http.MethodHead
		return fits && takesMethod && (r.Port == 0 || r.Port == port) && (!isNumeric || notAddress == nil)
	})
}

// FuzzProxy demands that only what is listed is looked up and reached, that a server gets one request or a tunnel's
// bytes as they are, and that every goroutine ends. The first rule allows only GET.
func FuzzProxy(f *testing.F) {
	const hosts, hello = "get.test *.a.test inward.test b.test:443 127.0.* [::1]:81", "\x16\x03\x01\x00\x05\x01\x00\x00\x01\x00"
	for _, request := range []string{
		"GET http://get.test/a?b HTTP/1.1\r\nConnection: Upgrade, X\r\nUpgrade: h2c\r\n\r\nPOST http://get.test/ HTTP/1.1\r\n\r\n",
		"PUT http://dev@X.a.test.:81/ HTTP/1.1\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nX: y\r\n\r\n",
		"POST http://127.0.0.1/ HTTP/1.0\r\nHost: c.test\r\nContent-Length: 1\r\n\r\nab", "HEAD http://inward.test/ HTTP/1.1\r\n\r\n",
		"CONNECT b.test:443 HTTP/1.1\r\n\r\n" + hello, "CONNECT [::1]:81 HTTP/1.1\r\n\r\n", "CONNECT get.test:443 HTTP/1.1\r\n\r\n" + hello,
		"CONNECT 127.0.example.com:80 HTTP/1.1\r\n\r\n", hello,
	} {
		f.Add(hosts, []byte(request), []byte("HTTP/1.1 103 Early\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nab"))
	}
	f.Fuzz(func(t *testing.T, hosts string, request, response []byte) {
		var rules egress.List
		for host := range strings.FieldsSeq(hosts) {
			if rule, err := egress.ParseRule(host, ""); err == nil {
				rules = append(rules, rule)
			}
		}
		if len(rules) > 0 {
			rules[0].Methods = []string{http.MethodGet}
		}
		var x exchange
		synctest.Test(t, func(*testing.T) { x.run(rules, request, response) })
		if x.dials.String() != "" || x.lookups.String() != "" {
			x.check(t, rules, request)
		}
	})
}

func (x *exchange) check(t *testing.T, rules egress.List, sent []byte) {
	t.Helper()
	rest := bufio.NewReader(bytes.NewReader(sent))
	request, err := http.ReadRequest(rest)
	if err != nil {
		t.Fatalf("went on after %v", err)
	}
	host, port := strings.TrimSuffix(strings.ToLower(request.URL.Hostname()), "."), uint16(80)
	if given, err := netip.ParseAddrPort("[::]:" + request.URL.Port()); err == nil {
		port = given.Port()
	}
	if address, err := netip.ParseAddr(host); err == nil {
		host = address.Unmap().String()
	}
	if name := x.lookups.String(); name != "" && name != host || !lists(rules, host, port, request.Method) {
		t.Fatalf("%s %s:%d has passed, and %q was looked up", request.Method, host, port, name)
	}
	if x.dials.String() == "" {
		return
	}
	dialled := netip.MustParseAddrPort(x.dials.String())
	isListed := func(host string) bool { return lists(rules, host, port, request.Method) }
	if dialled.Port() != port || dialled.Addr().IsLoopback() && !isListed(dialled.Addr().String()) && !isListed(egress.Localhost) {
		t.Fatalf("%s was reached for %s:%d", dialled, host, port)
	}
	if after, _ := io.ReadAll(rest); request.Method != http.MethodConnect {
		checkForwarded(t, request, x.received.String())
	} else if x.received.String() != string(after) {
		t.Fatalf("%q came out of the tunnel as %q", after, &x.received)
	}
}

func checkForwarded(t *testing.T, sent *http.Request, received string) {
	t.Helper()
	rest := bufio.NewReader(strings.NewReader(received))
	request, err := http.ReadRequest(rest)
	if err != nil {
		return // a server refuses it too
	}
	_, err = io.Copy(io.Discard, request.Body)
	after, _ := io.ReadAll(rest)
	if request.Method != sent.Method || request.Host != sent.URL.Host || request.Header["Upgrade"] != nil || err == nil && len(after) > 0 {
		t.Fatalf("the server got %q", received)
	}
}
