package confine

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/internal/run/proxy"
)

var probe string

func TestMain(m *testing.M) {
	Keep()
	proxy.Main()
	os.Setenv("GORACE", "atexit_sleep_ms=0") // or each keeper waits a second as it ends
	dir, err := os.MkdirTemp("", "probe")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	probe = filepath.Join(dir, "probe")
	if output, err := exec.Command("go", "build", "-o", probe, "./testdata/probe").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	m.Run()
}

// systems are those that a plan has to hold on. Each is had by leaving means of this one unused.
var systems = map[string]Means{
	"all means":       {Landlock: landlockScopes, Namespaces: true, Supervision: true},
	"an old Landlock": {Landlock: landlockRefer, Namespaces: true, Supervision: true},
	"no Landlock":     {Namespaces: true, Supervision: true},
	"no namespaces":   {Landlock: landlockScopes, Supervision: true},
	"no supervision":  {Landlock: landlockScopes, Namespaces: true},
	"Landlock alone":  {Landlock: landlockScopes},
}

// A world is a folder with a home, a project in that, and a temp.
type world struct {
	*testing.T
	means Means
	root  string
	plan  Plan
}

func onEachSystem(t *testing.T, test func(*world)) {
	t.Helper()
	for name, means := range systems {
		t.Run(name, func(t *testing.T) { test(newWorld(t, means)) })
	}
}

func newWorld(t *testing.T, means Means) *world {
	t.Helper()
	root, err := os.MkdirTemp("", "") //nolint:usetesting // a socket's path has to be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(root) })
	w := &world{T: t, means: means, root: root, plan: Plan{Program: probe}}
	for _, file := range []string{"home/notes", "home/.ssh/key", "home/tool/lib", "home/tool/token", "home/project/a", "etc/a", "tmp/a"} {
		w.must(errors.Join(os.MkdirAll(filepath.Dir(w.path(file)), 0o755), os.WriteFile(w.path(file), nil, 0o644)))
	}
	w.plan.Grants = Grants{{"/", Read, System}, {os.DevNull, Write, Device}}
	w.grant("home", Hidden, Home)
	w.grant("home/.ssh", Hidden, Secret)
	w.grant("home/tool", Read, Tool)
	w.grant("home/tool/token", Hidden, Secret)
	w.grant("home/project", Write, Workspace)
	w.grant("tmp", Write, Temp)
	t.Chdir(w.path("home/project"))
	if used, err := startWith(means, []string{probe}).Try(&w.plan); err != nil || used != means {
		if os.Getenv("CI") != "" {
			t.Fatalf("this system has %v, and not %v: %v", used, means, err)
		}
		t.Skipf("this system has %v, and not %v: %v", used, means, err)
	}
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) path(file string) string { return filepath.Join(w.root, file) }

func (w *world) grant(file string, access Access, reason Reason) {
	w.plan.Grants = w.plan.Grants.With(Grant{w.path(file), access, reason})
}

func (w *world) run(args ...string) Outcome {
	w.Helper()
	outcome, err := startWith(w.means, append([]string{probe}, args...)).Run(&w.plan)
	w.must(err)
	return outcome
}

func (w *world) expect(works bool, args ...string) Outcome {
	w.Helper()
	outcome := w.run(args...)
	if outcome.Failed() == works || outcome.Code > 1 || outcome.Signal != 0 {
		w.Errorf("%q: got exit %d and signal %d, want it to work: %t", args, outcome.Code, outcome.Signal, works)
	}
	return outcome
}

// onlyUnconfined demands that something fails under the plan, and works without it.
func (w *world) onlyUnconfined(args ...string) {
	w.Helper()
	w.expect(false, args...)
	if output, err := exec.Command(probe, args...).CombinedOutput(); err != nil {
		w.Errorf("%q fails without confinement too: %s", args, output)
	}
}

func (w *world) listen(network, address string) string {
	w.Helper()
	listener, err := net.Listen(network, address)
	w.must(err)
	w.Cleanup(func() { listener.Close() })
	return listener.Addr().String()
}

func (w *world) echoUDP() string {
	w.Helper()
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	w.must(err)
	var echoing sync.WaitGroup
	echoing.Go(func() {
		for buffer := make([]byte, 1); ; {
			_, peer, err := socket.ReadFrom(buffer)
			if err != nil {
				return
			}
			_, _ = socket.WriteTo(buffer, peer)
		}
	})
	w.Cleanup(func() { socket.Close(); echoing.Wait() })
	return socket.LocalAddr().String()
}

// expectGone demands that no process holds the lock that the probe's children share.
func (w *world) expectGone(lock string) {
	w.Helper()
	file, err := os.Open(lock)
	w.must(err)
	defer file.Close()
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		w.Errorf("a process has outlived the run: %v", err)
	}
}
