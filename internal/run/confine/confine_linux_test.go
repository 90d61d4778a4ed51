package confine

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func (w *world) checkFiles() {
	w.Helper()
	w.expect(true, "write", "new")
	w.expect(true, "chmod", "new")
	w.must(os.Mkdir("dir", 0o755))
	w.expect(true, "rename", "new", "dir/new")
	w.expect(true, "write", w.path("tmp/new"))
	w.expect(true, "write", os.DevNull)
	w.expect(true, "read", w.path("etc/a"))
	w.expect(true, "read", "../tool/lib")

	w.must(os.Symlink("../notes", "link"))
	for _, hidden := range []string{"../notes", "../.ssh/key", "../tool/token", "link", "/proc/self/root" + w.path("home/notes")} {
		w.onlyUnconfined("read", hidden)
	}
	for _, readOnly := range []string{"../new", "../tool/lib", "link"} {
		w.onlyUnconfined("write", readOnly)
	}
	w.onlyUnconfined("truncate", "../tool/lib")
	if w.means.Namespaces || w.means.Supervision {
		w.onlyUnconfined("chmod", "../tool/lib")
		w.onlyUnconfined("chmod", "link")
	}
	w.onlyUnconfined("link", "../.ssh/key", "key")
	w.onlyUnconfined("rename", "../notes", "notes")
	w.expect(false, "sweep", w.path("home"))
	for _, kept := range []string{"home/.ssh/key", "home/tool/lib"} {
		if _, err := os.Stat(w.path(kept)); err != nil {
			w.Error(err)
		}
	}
}

func TestFiles(t *testing.T) {
	onEachSystem(t, func(w *world) {
		w.onlyUnconfined("write", w.path("etc/a"))
		w.checkFiles()
	})
}

func TestAHomeInsideTemp(t *testing.T) {
	onEachSystem(t, func(w *world) {
		w.Setenv("TMPDIR", w.root)
		w.grant(".", Write, Temp)
		w.expect(true, "temp")
		w.checkFiles()
	})
}

func TestAProtectedFileIsKeptOrTheRunRefused(t *testing.T) {
	onEachSystem(t, func(w *world) {
		w.grant("home/project/a", Read, Protected)
		if !w.means.Namespaces {
			w.expectRefusal("cannot be protected")
			return
		}
		w.expect(true, "read", "a")
		w.expect(false, "rename", "a", "b")
		w.onlyUnconfined("write", "a")
		w.onlyUnconfined("sweep", "a")
	})
}

func TestNetwork(t *testing.T) {
	onEachSystem(t, func(w *world) {
		tcp, udp := w.listen("tcp", "127.0.0.1:0"), w.echoUDP()
		_, port, _ := strings.Cut(tcp, ":")
		w.onlyUnconfined("dial", "tcp", tcp)
		w.onlyUnconfined("dial", "tcp", "[::ffff:127.0.0.1]:"+port)
		w.onlyUnconfined("dial", "udp", udp)
		w.expect(false, "fastopen", port)
		w.expect(w.means.Namespaces || w.means.Supervision, "serve", "tcp", "127.0.0.1:0")

		w.plan.Network = Anywhere
		w.expect(true, "dial", "tcp", tcp)
		w.expect(true, "dial", "udp", udp)

		if w.plan.Network = Loopback; !w.means.Supervision {
			w.expectRefusal("only seccomp supervision")
			return
		}
		w.expect(true, "dial", "tcp", tcp)
		w.expect(true, "serve", "tcp", "127.0.0.1:0")
		w.expect(false, "dial", "udp", udp)
	})
}

// As with Docker's socket, neither a writable folder nor an open network makes a difference.
func TestUnixSockets(t *testing.T) {
	onEachSystem(t, func(w *world) {
		outside, abstract := w.listen("unix", w.path("tmp/daemon")), w.listen("unix", "@"+w.root)
		for _, w.plan.Network = range []Network{Private, Anywhere} {
			w.onlyUnconfined("dial", "unix", outside)
			w.onlyUnconfined("dial", "unix", abstract)
			w.expect(false, "pose", "posed"+w.plan.Network.String(), outside)
			w.expect(w.means.Supervision, "serve", "unix", "own")
			w.expect(w.means.Supervision, "serve", "unix", "@own"+w.root)
		}
		if w.plan.Sockets = []string{outside}; w.means.Supervision {
			w.expect(true, "dial", "unix", outside)
		} else {
			w.expectRefusal("only seccomp supervision")
		}
	})
}

func TestOtherProcessesAndPrivileges(t *testing.T) {
	onEachSystem(t, func(w *world) {
		outsider := exec.Command(probe, "linger")
		w.must(outsider.Start())
		defer func() { _, _ = outsider.Process.Kill(), outsider.Wait() }()
		pid := strconv.Itoa(outsider.Process.Pid)
		w.onlyUnconfined("signal", pid)
		w.onlyUnconfined("read", "/proc/"+pid+"/auxv")
		w.onlyUnconfined("type")
		w.expect(false, "privileges")
		w.expect(false, "userns")
	})
}

func TestLimitsEndTheWholeTree(t *testing.T) {
	onEachSystem(t, func(w *world) {
		for want, c := range map[Limit]struct {
			limits Limits
			then   []string
		}{
			TimeLimit:    {Limits{Time: time.Second}, []string{"linger"}},
			MemoryLimit:  {Limits{Memory: 48 << 20}, []string{"hog", "96"}},
			ProcessLimit: {Limits{Processes: 3}, []string{"linger"}},
			NoLimit:      {Limits{Time: time.Minute, Memory: 1 << 30, Processes: 4}, []string{"exit", "0"}},
		} {
			w.plan.Limits = c.limits
			outcome := w.run(append([]string{"detach", "3", "lock"}, c.then...)...)
			named := slices.Equal(outcome.Leftovers, []string{"probe", "probe", "probe"})
			if outcome.Exceeded != want || (want == NoLimit && (outcome.Failed() || !named)) {
				w.Errorf("%+v: got %+v", c.limits, outcome)
			}
			w.expectGone("lock")
		}
	})
}

func TestAFailureNamesItsAttempts(t *testing.T) {
	w := newWorld(t, systems["all means"])
	const notUTF8 = "a\xff"
	tcp, socket := w.listen("tcp", "127.0.0.1:0"), w.listen("unix", w.path("tmp/daemon"))
	for want, args := range map[Attempt][]string{
		{Reads, w.path("home/notes")}:       {"read", "../notes"},
		{Writes, w.path("home/" + notUTF8)}: {"write", "../" + notUTF8},
		{Alters, w.path("etc/a")}:           {"chmod", w.path("etc/a")},
		{Removes, w.path("etc/a")}:          {"sweep", w.path("etc/a")},
		{Replaces, w.path("etc/b")}:         {"rename", "a", w.path("etc/b")},
		{DialsIP, tcp}:                      {"dial", "tcp", tcp},
		{DialsUnix, socket}:                 {"dial", "unix", socket},
	} {
		if got := w.expect(false, args...).Attempts; !slices.Contains(got, want) {
			t.Errorf("%q: got %v", args, got)
		}
	}
	if w.plan.Quiet = true; len(w.expect(false, "read", "../notes").Attempts) > 0 {
		t.Error("a quiet run has watched files")
	}
}

func (w *world) expectRefusal(cause string) {
	w.Helper()
	_, err := startWith(w.means, []string{probe, "write", "ran"}).Run(&w.plan)
	if _, statErr := os.Stat("ran"); err == nil || !strings.Contains(err.Error(), cause) || statErr == nil {
		w.Errorf("got %v, want a refusal with %q", err, cause)
	}
}

func TestASystemWithTooLittleRunsNothing(t *testing.T) {
	w := newWorld(t, systems["Landlock alone"])
	for cause, means := range map[string]Means{
		"and neither is Landlock":        {Supervision: true},
		"Landlock 5 cannot hold signals": {Landlock: landlockIoctl, Supervision: true},
	} {
		w.means = means
		w.expectRefusal(cause)
	}
}

func TestAProgramThatCannotStart(t *testing.T) {
	w := newWorld(t, systems["all means"])
	w.plan.Program = w.path("home/project/a")
	_, err := startWith(w.means, []string{"a"}).Run(&w.plan)
	if refusal, ok := errors.AsType[*StartError](err); !ok || refusal.Cause != unix.EACCES {
		t.Errorf("got %v", err)
	}
	w.must(errors.Join(os.WriteFile("a", []byte("exit $1\n"), 0), os.Chmod("a", 0o755)))
	if outcome := w.run("7"); outcome.Code != 7 {
		t.Errorf("a script without a first line: got %+v", outcome)
	}
}

func TestOnlyAChildCanBeSignalled(t *testing.T) {
	child := exec.Command(probe, "exit", "0")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	pid := child.Process.Pid
	if !isChild(pid) {
		t.Error("a child is not known")
	}
	if err := child.Wait(); err != nil {
		t.Fatal(err)
	}
	for _, other := range []int{-1, 0, 1, -pid, pid, os.Getpid(), os.Getppid()} {
		if isChild(other) {
			t.Errorf("%d passes for a child", other)
		}
	}
}

func TestAnEchoCountsOnceAndNotForLong(t *testing.T) {
	heard, now := echoes{}, time.Now()
	heard.add(unix.SIGINT, now.Add(-echoLife))
	heard.add(unix.SIGINT, now)
	if heard.take(unix.SIGTERM, now) || !heard.take(unix.SIGINT, now) || heard.take(unix.SIGINT, now) {
		t.Errorf("left with %v", heard)
	}
}
