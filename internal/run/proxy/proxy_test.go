package proxy

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// A log can be written and read at once.
type log struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (l *log) Write(text []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(text)
}

func (l *log) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}

// A rig is a proxy before one server. Every name leads to 127.0.0.1 but nowhere.test, which has no address.
type rig struct {
	*testing.T
	proxy, port          string
	notes, seen, lookups log
}

// newRig takes rules such as "a.test" or "a.test GET POST", and the user's environment.
func newRig(t *testing.T, environment map[string]string, rules ...string) *rig {
	t.Helper()
	r := &rig{T: t}
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		fmt.Fprintf(&r.seen, "%s %s%s %s%s\n", request.Method, request.Host, request.URL.Path, body, request.Header.Get("Proxy-Authorization"))
		switch request.URL.Path {
		case "/chunked":
			w.(http.Flusher).Flush()
		case "/unchanged":
			w.Header().Set("Content-Length", "5")
			w.WriteHeader(http.StatusNotModified)
		}
		fmt.Fprint(w, "hello")
	}))
	t.Cleanup(origin.Close)
	_, r.port, _ = net.SplitHostPort(origin.Listener.Addr().String())
	upstream, err := UpstreamFrom(func(name string) string { return environment[name] }, egress.Upstream{})
	r.must(err)
	s := &Server{Notes: &r.notes, Upstream: upstream, Resolve: func(_ context.Context, name string) ([]netip.Addr, error) {
		if fmt.Fprintln(&r.lookups, name); name == "nowhere.test" {
			return nil, errors.New("no such host")
		}
		return []netip.Addr{netip.MustParseAddr("::ffff:127.0.0.1")}, nil
	}, Dial: new(net.Dialer).DialContext}
	for _, text := range rules {
		words := strings.Fields(text)
		rule, err := egress.ParseRule(words[0], "")
		if r.must(err); len(words) > 1 {
			rule.Methods = words[1:]
		}
		s.Access.Rules = append(s.Access.Rules, rule)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	t.Cleanup(func() { listener.Close() })
	go s.Serve(listener)
	r.proxy = listener.Addr().String()
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// expect sends raw text, in which PORT is the server's, and demands some parts of the answer.
func (r *rig) expect(request string, parts ...string) {
	r.Helper()
	var answer bytes.Buffer
	conn, err := net.Dial("tcp", r.proxy)
	r.must(err)
	defer conn.Close()
	_, err = io.WriteString(conn, strings.NewReplacer("PORT", r.port, "\n", "\r\n").Replace(request))
	r.must(err)
	_, err = answer.ReadFrom(conn)
	r.must(err)
	r.has(&answer, parts...)
}

func (r *rig) has(text fmt.Stringer, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if part = strings.ReplaceAll(part, "PORT", r.port); !strings.Contains(text.String(), part) {
			r.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (r *rig) is(text *log, want string) {
	r.Helper()
	if want = strings.ReplaceAll(want, "PORT", r.port); text.String() != want {
		r.Errorf("got %q, want %q", text, want)
	}
}

func get(host string) string { return "GET http://" + host + ":PORT/ HTTP/1.1\nHost: x\n\n" }

// tunnelTo sends its request without waiting for the tunnel.
func tunnelTo(host string) string {
	return "CONNECT " + host + ":PORT HTTP/1.1\n\nGET /inside HTTP/1.1\nHost: x\nConnection: close\n\n"
}

func TestOnlyListedHostsAreReachedOrLookedUp(t *testing.T) {
	r := newRig(t, nil, "a.test", "*.b.test", "c.test:1", "127.0.0.1")
	r.expect(get("A.test."), "200 OK", "hello")
	r.expect(tunnelTo("x.y.b.test"), "200 Connection established", "hello")
	for _, host := range []string{"b.test", "c.test", "xa.test", "a.test.x.test", "localhost"} {
		r.expect(get(host), "403 Forbidden", "--allow-host "+host+":PORT")
		r.expect(tunnelTo(host), "403 Forbidden")
	}
	r.is(&r.seen, "GET A.test.:PORT/ \nGET x/inside \n")
	r.is(&r.lookups, "a.test\nx.y.b.test\n")
	r.has(&r.notes, "bashrisk: blocked connecting to b.test:PORT; allow it with --allow-host b.test:PORT\n")
	if lines := strings.Count(r.notes.String(), "\n"); lines != 5 {
		t.Errorf("got %d lines for 5 hosts", lines)
	}
}

func TestANameThatLeadsInwardNeedsItsAddressListed(t *testing.T) {
	r := newRig(t, nil, "a.test", "*", "127.0.0.1:1")
	r.expect(get("a.test"), "403",
		"leads to the loopback address 127.0.0.1; allow it with --allow-host a.test:PORT --allow-host 127.0.0.1:PORT")
	r.expect(tunnelTo("a.test"), "403")
	r.expect(tunnelTo("localhost"), "403")
	r.expect(get("[::ffff:127.0.0.1]"), "403", "a loopback address")
	r.expect(get("nowhere.test"), "502", "cannot reach nowhere.test:PORT: no such host")
	r.is(&r.seen, "")
	newRig(t, nil, "localhost").expect(get("localhost"), "hello")
}

func TestMethodsHoldForPlainHTTPAndCloseTunnels(t *testing.T) {
	r := newRig(t, nil, "a.test GET", "127.0.0.1")
	const post = "POST http://a.test:PORT/ HTTP/1.1\nHost: x\nContent-Length: 4\n\ndata"
	r.expect(post, "403", "a POST request to a.test:PORT")
	r.expect(tunnelTo("a.test"), "403", "a tunnel hides them")
	r.expect("HEAD http://a.test:PORT/ HTTP/1.1\n\n", "200 OK", "Content-Length: 5")
	r.expect("GET http://a.test:PORT/ HTTP/1.1\nConnection: Upgrade\nUpgrade: h2c\nProxy-Authorization: own\n\n"+post, "hello")
	r.is(&r.seen, "HEAD a.test:PORT/ \nGET a.test:PORT/ \n")
}

func TestBodiesArriveWhole(t *testing.T) {
	r := newRig(t, nil, "127.0.0.1")
	r.expect("PUT http://127.0.0.1:PORT/chunked HTTP/1.1\nExpect: 100-continue\nTransfer-Encoding: chunked\n\n4\ndata\n0\n\n",
		"100 Continue", "5\r\nhello\r\n0\r\n\r\n")
	r.expect("GET http://127.0.0.1:PORT/unchanged HTTP/1.1\n\n", "304")
	r.expect("GET http://127.0.0.1:PORT/chunked HTTP/1.0\n\n", "\r\n\r\nhello")
	r.has(&r.seen, "PUT 127.0.0.1:PORT/chunked data\n")
}

func TestBadRequestsAreTurnedAway(t *testing.T) {
	r := newRig(t, nil, "*", "127.0.0.1")
	for _, request := range []string{
		"nonsense\n\n", "GET / HTTP/1.1\nHost: 127.0.0.1:PORT\n\n", "GET https://a.test:PORT/ HTTP/1.1\n\n", "CONNECT a.test HTTP/1.1\n\n",
		"* http://a.test:PORT/ HTTP/1.1\n\n", get("127.1"), get("a\u202e.test"), get("*.test"),
		get("0x7f000001"),
	} {
		r.expect(request, "400 Bad Request")
	}
	for _, head := range []string{"X: " + strings.Repeat("x", longestHead) + "\n", strings.Repeat("X: x\n", longestHead/16)} {
		r.expect("GET http://a.test:PORT/ HTTP/1.1\n"+head+"\n", "400 Bad Request", "has too many lines")
	}
	r.is(&r.seen, "")
}

func TestNotesAreBounded(t *testing.T) {
	r := newRig(t, nil)
	for i := range mostNotes + 5 {
		r.expect(get(fmt.Sprintf("h%d.test", i)), "403")
	}
	lines := slices.Collect(strings.Lines(r.notes.String()))
	if len(lines) != mostNotes+1 || !strings.Contains(lines[mostNotes], "not named") {
		t.Errorf("got %q", lines)
	}
}

func TestTheUsersOwnProxyIsHonoured(t *testing.T) {
	var asked log
	own := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprintln(&asked, request.Method, request.RequestURI, request.Header.Get("Proxy-Authorization"))
		conn, _, _ := w.(http.Hijacker).Hijack()
		defer (&stream{Conn: conn}).finish()
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\nfrom your own")
	}))
	defer own.Close()
	address := "dev:secret@" + own.Listener.Addr().String()
	environment := map[string]string{"http_proxy": address, "ALL_PROXY": "http://" + address, "NO_PROXY": "direct.test"}
	r := newRig(t, environment, "nowhere.test", "direct.test", "127.0.0.1")
	r.expect(get("nowhere.test"), "from your own")
	r.expect(tunnelTo("nowhere.test"), "200 Connection established", "from your own")
	r.expect(get("direct.test"), "hello")
	r.expect(get("other.test"), "403")
	newRig(t, environment, "inward.test").expect(get("inward.test"), "403", "loopback address")
	r.is(&asked, "GET http://nowhere.test:PORT/ Basic ZGV2OnNlY3JldA==\nCONNECT nowhere.test:PORT Basic ZGV2OnNlY3JldA==\n")

	for scheme, want := range map[string]string{"http": "variable.test", "https": "file.test"} {
		environment = map[string]string{"HTTP_PROXY": "variable.test", "npm_config_proxy": "false"}
		inFiles := egress.Upstream{HTTP: "file.test", HTTPS: "file.test"}
		choose, err := UpstreamFrom(func(name string) string { return environment[name] }, inFiles)
		r.must(err)
		if got, _ := choose(&url.URL{Scheme: scheme, Host: "a.test"}); got == nil || got.Host != want {
			t.Errorf("%s: got %v, want %s", scheme, got, want)
		}
	}
	environment = map[string]string{"HTTPS_PROXY": "ftp://dev:secret@a.test"}
	_, err := UpstreamFrom(func(name string) string { return environment[name] }, egress.Upstream{})
	if err == nil || !strings.Contains(err.Error(), "HTTPS_PROXY") || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestTheUsersOwnSOCKSProxyIsHonoured(t *testing.T) {
	own, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer own.Close()
	go func() {
		conn, err := own.Accept()
		if err != nil {
			return
		}
		defer (&stream{Conn: conn}).finish()
		const greeting, beforeName, name = 3, 5, len("nowhere.test")
		request := make([]byte, beforeName+name+2)
		_, _ = io.ReadFull(conn, request[:greeting])
		fmt.Fprint(conn, "\x05\x00")
		_, _ = io.ReadFull(conn, request)
		fmt.Fprintf(conn, "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00this is %s", request[beforeName:][:name])
	}()
	r := newRig(t, map[string]string{"all_proxy": "socks5h://" + own.Addr().String()}, "nowhere.test")
	r.expect(tunnelTo("nowhere.test"), "this is nowhere.test")
}

func TestHTTPSPassesThrough(t *testing.T) {
	r := newRig(t, nil, "example.com", "127.0.0.1")
	origin := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "sealed") }))
	defer origin.Close()
	client := origin.Client()
	client.Transport.(*http.Transport).Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: r.proxy})
	client.Transport.(*http.Transport).DialContext = nil
	response, err := client.Get(strings.Replace(origin.URL, "127.0.0.1", "example.com", 1))
	r.must(err)
	defer response.Body.Close()
	if line, _ := bufio.NewReader(response.Body).ReadString('\n'); line != "sealed\n" {
		t.Errorf("got %q", line)
	}
	r.is(&r.lookups, "example.com\n")
}

// BenchmarkEndlessHeads reports all that the proxy allocates while each of its connections sends a head that never ends.
func BenchmarkEndlessHeads(b *testing.B) {
	var head bytes.Buffer
	head.WriteString("GET http://a.test/ HTTP/1.1\r\n")
	for i := 0; head.Len() < 1<<20; i++ {
		fmt.Fprintf(&head, "%x:\n", i)
	}
	for b.Loop() {
		var before, after runtime.MemStats
		var clients sync.WaitGroup
		runtime.ReadMemStats(&before)
		for range mostConnections {
			near, far := net.Pipe()
			go new(Server).answer(newStream(near))
			go func() { _, _ = far.Write(head.Bytes()) }()
			clients.Go(func() {
				defer far.Close()
				if line, err := bufio.NewReader(far).ReadString('\n'); !strings.Contains(line, "400") {
					b.Error(line, err)
				}
			})
		}
		clients.Wait()
		runtime.ReadMemStats(&after)
		b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/1e6, "MB-allocated")
	}
}
