package confine

import (
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/internal/run/egress"
)

func TestTheProxyIsTheOnlyWayOut(t *testing.T) {
	onEachSystem(t, func(w *world) {
		listed, other, udp := w.listen("tcp", "127.0.0.1:0"), w.listen("tcp", "127.0.0.1:0"), w.echoUDP()
		rule, ruleErr := egress.ParseRule(listed, "")
		self, err := os.Executable()
		w.must(errors.Join(ruleErr, err))
		w.plan.Proxy = &egress.Proxy{Program: self, Access: egress.Access{Rules: egress.List{rule}}}
		if !w.means.Namespaces && !w.means.Supervision {
			w.expectRefusal("keep the command to the proxy")
			return
		}
		w.expect(true, "tunnel", listed)
		w.expect(false, "tunnel", other)
		w.onlyUnconfined("dial", "tcp", listed)
		w.onlyUnconfined("dial", "udp", udp)
		_, port, _ := strings.Cut(listed, ":")
		w.expect(false, "fastopen", port)
		w.plan.Proxy.Rules[0].Relayed = true
		w.expect(true, "dial", "tcp", listed)
		w.expect(false, "dial", "tcp", other)
		if _, err := unix.Wait4(-1, nil, unix.WNOHANG, nil); !errors.Is(err, unix.ECHILD) {
			w.Errorf("a proxy has outlived its run: %v", err)
		}
	})
}

func TestAPublishedPortIsLeftAloneOrGivenBack(t *testing.T) {
	w := newWorld(t, systems["all means"])
	w.plan.Published = true
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	address := taken.Addr().String()
	w.expect(true, "serve", "tcp", address)
	taken.Close()

	ended := make(chan Outcome)
	go func() { ended <- w.run("greet", address, "read", "pipe") }()
	w.must(unix.Mkfifo("pipe", 0o600))
	eventually := func(try func() (io.Closer, error)) {
		w.Helper()
		for end := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			if opened, err := try(); err == nil {
				opened.Close()
				return
			} else if time.Now().After(end) {
				w.Fatal(err)
			}
		}
	}
	eventually(func() (io.Closer, error) { return net.Dial("tcp", address) })
	eventually(func() (io.Closer, error) { return net.Listen("tcp", address) })
	w.must(os.WriteFile("pipe", nil, 0o600))
	if outcome := <-ended; outcome.Failed() {
		t.Errorf("got %+v", outcome)
	}
}
