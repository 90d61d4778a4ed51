package main

import (
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// TestRun tells each story as the user who runs the tests and, if that is root, also as a plain one.
func TestRun(t *testing.T) {
	bin := installWithProbe(t)
	for name, story := range map[string]func(*account){
		"an opaque program": (*account).opaqueProgram, "everyday tools": (*account).everydayTools, "verdicts": (*account).verdicts,
		"the question": (*account).question, "grants": (*account).grants, "policy": (*account).policies, "limits": (*account).limits,
		"passing through": (*account).passingThrough, "signals": (*account).signals, "job control": (*account).jobControl,
		"misuse": (*account).misuse, "wrapping": (*account).wrapping, "nesting": (*account).nesting,
		"deleting": (*account).approvedDeletion, "making and moving": (*account).approvedNames, "the next run": (*account).nextRun,
		"depth": (*account).atAnyDepth, "around": (*account).aroundTheProject, "last words": (*account).lastWords,
	} {
		for who, user := range users() {
			t.Run(name+"/"+who, func(t *testing.T) { story(newAccount(t, bin, user)) })
		}
	}
}

func (a *account) listen(network, address string) string {
	listener, err := net.Listen(network, address)
	a.must(err)
	a.Cleanup(func() { listener.Close() })
	return listener.Addr().String()
}

func (a *account) opaqueProgram() {
	listener := a.listen("tcp", "127.0.0.1:0")
	a.run(1, "blocked connecting to "+listener+"; allow it with --net=loopback", "--", "probe", "dial", "tcp", listener)
	a.expect(0, "", "probe", "dial", "tcp", listener)

	for _, name := range []string{".ssh/id_ed25519", ".aws/credentials", "Documents/diary"} {
		if got := a.run(1, "blocked reading ~/"+name, "--", "probe", "read", a.home+"/"+name); strings.Contains(got.output, canary) {
			a.Errorf("%s was read", name)
		}
		a.expect(0, canary, "probe", "read", a.home+"/"+name)
	}

	a.run(1, "blocked removing ~", "--", "probe", "sweep", a.home)
	for _, name := range []string{"../.ssh/id_ed25519", "../Documents/diary", "../.gitconfig"} {
		a.expectFile(name, true)
	}
	a.expect(0, "", "probe", "sweep", a.home)
	a.expectFile("..", false)
}

func (a *account) everydayTools() {
	a.write("all:\n\tmktemp > /dev/null\n\tcp README copy\n", "Makefile")
	a.run(0, "", "--", "make")
	a.expectFile("copy", true)

	a.run(0, "", "--", "git", "add", ".")
	a.run(0, "", "--", "git", "commit", "-m", "first")
	a.expect(0, "dev@example.com", "git", "log")
	a.expect(0, "", "git", "worktree", "add", "../linked")
	a.expect(0, "second", "env", "-C", "../linked", "bashrisk", "run", "--", "git", "commit", "--allow-empty", "-m", "second")

	// Filling an empty cache takes long, so only a user who has no other does.
	var cache []string
	if dir, err := exec.Command("go", "env", "GOCACHE").Output(); err == nil && a.user == nil {
		cache = []string{"GOCACHE=" + strings.TrimSpace(string(dir))}
	} else if testing.Short() {
		return
	}
	a.write("module example.com/a\n", "go.mod")
	a.write(`package a
import ("os"; "testing")
func TestA(t *testing.T) {
	if err := os.WriteFile(t.TempDir()+"/a", nil, 0o600); err != nil { t.Fatal(err) }
}`, "a_test.go")
	a.expect(0, "ok  \texample.com/a", "env", append(cache, "bashrisk", "run", "--", "go", "test", "./...")...)
}

func (a *account) verdicts() {
	a.policy("ask_becomes = 'allow'\n[commands]\ndeny = ['touch denied']\nask = ['touch asked']")
	a.run(126, "The policy denies it", "--yes", "--", "touch", "denied")
	a.expectFile("denied", false)

	stop := a.run(126, "There is no terminal", "--", "touch", "asked")
	a.run(0, "verdict    ask", "--dry-run", "--", "touch", "asked")
	a.expectFile("asked", false)
	a.expect(0, "allowed once", "bashrisk", "allow", regexp.MustCompile(`\w+\n$`).FindString(stop.output)[:8])
	a.run(0, "", "--", "touch", "asked")
	a.expectFile("asked", true)
	a.run(126, "There is no terminal", "--", "touch", "asked")
	a.run(0, "", "--yes", "--", "touch", "asked")

	a.policy("profile = 'lax'")
	a.run(2, `"lax" is not one of`, "--", "touch", "broken")
	a.expectFile("broken", false)
}

// An approval is for what the question names, and leaves the rest confined.
func (a *account) question() {
	for _, answer := range []string{"", "no", "y"} {
		s := a.startOnTerminal("bashrisk", "run", "--", "sh", "-c", `read -r line; echo "$line" > ~/note; probe write ~/other`)
		s.await("it can also write ~/note.")
		s.await("[y/N] ")
		s.enter(answer + "\nfor the command\n")
		if code := s.wait().ExitStatus(); code != map[bool]int{true: 1, false: 126}[answer == "y"] {
			a.Errorf("%q: got exit %d", answer, code)
		}
		a.expectFile("../note", answer == "y")
	}
	a.expect(0, "for the command", "cat", "../note")
	a.expectFile("../other", false)
}

func (a *account) grants() {
	plan := a.run(0, "", "--dry-run", "--", "probe", "write", "ran").output
	for _, line := range []string{"write +" + regexp.QuoteMeta(a.project) + " +workspace", `hide +\S+/\.ssh +secret`, "network +private"} {
		if !regexp.MustCompile("(?m)^" + line).MatchString(plan) {
			a.Errorf("no line %q in:\n%s", line, plan)
		}
	}
	a.expectFile("ran", false)
	a.expectFile("../.cache", false)

	a.run(1, "allow it with --write ~/Documents, or paths.writable", "--", "probe", "write", "../Documents/new")
	a.run(0, "", "--write", "../Documents", "--", "probe", "write", "../Documents/new")
	a.run(1, "it is a secret", "--write", "..", "--", "probe", "read", "../.ssh/id_ed25519")
	a.run(0, canary, "--read", "../.ssh/id_ed25519", "--", "probe", "read", "../.ssh/id_ed25519")
	a.run(0, canary, "--", "cat", "../Documents/diary")
	a.run(1, `blocked writing ~/\x1b[2J;`, "--", "probe", "write", "../\x1b[2J")

	listener, socket := a.listen("tcp", "127.0.0.1:0"), a.listen("unix", filepath.Dir(a.home)+"/daemon.sock")
	a.must(os.Chmod(socket, 0o777))
	a.run(0, "", "--", "probe", "serve", "tcp", "127.0.0.1:0")
	a.run(0, "", "--net=loopback", "--", "probe", "dial", "tcp", listener)
	a.run(0, "", "--net", "--", "probe", "dial", "tcp", listener)
	a.run(1, "allow it with --socket "+socket, "--net", "--", "probe", "dial", "unix", socket)
	a.run(0, "", "--socket", socket, "--", "probe", "dial", "unix", socket)
}

func (a *account) policies() {
	listener := a.listen("tcp", "127.0.0.1:0")
	a.write("paths = { writable = ['~/Documents'], protected = ['README'] }\nrun.network = 'loopback'", ".bashrisk.toml")
	a.run(1, "paths.protected", "--", "probe", "write", "README")
	a.run(1, "own settings", "--", "probe", "write", ".bashrisk.toml")
	for _, code := range []int{1, 0} {
		a.run(code, "", "--", "probe", "write", "../Documents/new")
		a.run(code, "", "--", "probe", "dial", "tcp", listener)
		a.expect(0, "", "bashrisk", "trust")
	}
}

func (a *account) limits() {
	a.run(124, "(timeout 300ms); raise it with --timeout", "--timeout", "300ms", "--", "sleep", "30")
	a.run(137, "(memory 48M)", "--memory", "48M", "--", "probe", "hog", "96")
	a.policy("run.processes = 3")
	a.run(137, "(processes 3)", "--", "probe", "detach", "4", "lock", "linger")

	// The pipe ends only when every process that has it is gone.
	s := a.start("bashrisk", "run", "--processes", "none", "--", "sh", "-c", "setsid sleep 200 & echo started; sleep 200 && echo survived")
	s.await("started\n")
	a.must(s.cmd.Process.Kill())
	if rest, err := io.ReadAll(s.output); len(rest) > 0 || err != nil || s.wait().Signal() != syscall.SIGKILL {
		a.Errorf("after a kill, got %q, %v", rest, err)
	}
}

func (a *account) passingThrough() {
	if got := a.run(42, "", "--", "probe", "exit", "42"); got.output != "" {
		a.Errorf("got %q", got.output)
	}
	a.run(0, "[a b][][\xff][--net]", "--", "printf", "[%s]", "a b", "", "\xff", "--net")
	a.expect(0, "piped", "sh", "-c", "echo piped | bashrisk run -- cat")
	a.expect(0, "set", "env", "A=set", "bashrisk", "run", "--", "printenv", "A")
	a.expect(0, "text", "sh", "-c", "bashrisk run -- sh -c 'cat <&3; cat <&7' 3< /dev/null 7< README")
	a.expect(0, "changed", "sh", "-c", "bashrisk run -- probe write /dev/stdout > ../out && cat ../out")
	a.run(127, "cannot run no-such-program: executable file not found", "--", "no-such-program")
	a.run(126, "cannot run ./README: permission denied", "--", "./README")

	s := a.startOnTerminal("bashrisk", "run", "--", "sh", "-c", "test -t 0 && test -t 1 && echo on $(tty) > /dev/tty")
	if s.await("on /dev/pts/"); s.wait().ExitStatus() != 0 {
		a.Error("the terminal has not passed through")
	}
}

func (a *account) signals() {
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT} {
		s := a.start("bashrisk", "run", "--", "sh", "-c", "ulimit -c 0; echo ready; exec sleep 30")
		s.await("ready\n")
		a.must(s.cmd.Process.Signal(sig))
		if status := s.wait(); status.Signal() != sig {
			a.Errorf("%v: got status %#x", sig, status)
		}
	}

	// The terminal tells the whole process group, so passing Ctrl-C on would double it.
	s := a.startOnTerminal("bashrisk", "run", "--", "probe", "count")
	s.await("ready")
	s.enter("\x03")
	s.await("interrupted")
	a.must(s.cmd.Process.Signal(syscall.SIGUSR1))
	if s.await("interrupts: "); s.await("\n") != "1\r\n" || s.wait().ExitStatus() != 0 {
		a.Error("Ctrl-C has not come once")
	}
}

func (a *account) jobControl() {
	s := a.startOnTerminal("bash", "--norc", "-i")
	s.enter(`bashrisk run -- sh -c 'echo $((6*7)); read -r line; echo "got $line"'; echo "status $?"` + "\n")
	s.await("42")
	s.enter("\x1a")
	s.await("Stopped")
	s.await("status 148")
	s.enter("fg\n")
	s.await("read -r line")
	s.enter("more\n")
	s.await("got more")
	s.enter("exit\n")
	s.wait()
}

func (a *account) misuse() {
	for want, args := range map[string][]string{
		"give a command after --":         {"--net"},
		"put -- between":                  {"ls", "-l"},
		"put -- between run's":            {"probe", "--net"},
		"is not one of private, loopback": {"--net=lan", "--", "true"},
		"is not a size such as":           {"--memory", "512", "--", "true"},
		"cannot be the workspace":         {"--workspace", "..", "--", "true"},
		"--write missing: no such file":   {"--write", "missing", "--", "true"},
		"would leave nothing confined":    {"--write", "/", "--", "true"},
		"--workspace: it is not a folder": {"--workspace", "README", "--", "true"},
		"--socket missing: no such file":  {"--socket", "missing", "--", "true"},
	} {
		a.run(2, want, args...)
	}
}

func (a *account) wrapping() {
	a.policy("run.wrap = true")
	hook := a.command("bashrisk", "hook", "claude")
	hook.Stdin = strings.NewReader(`{"cwd":"` + a.project + `","tool_name":"Bash",` +
		`"tool_input":{"command":"probe write 'a b' && probe write ~/outside"}}`)
	answer, err := hook.Output()
	var reply struct {
		HookSpecificOutput struct{ UpdatedInput struct{ Command string } }
	}
	if a.must(err); json.Unmarshal(answer, &reply) != nil {
		a.Fatalf("got %s", answer)
	}
	a.expect(1, "blocked writing ~/outside", "sh", "-c", reply.HookSpecificOutput.UpdatedInput.Command)
	a.expectFile("a b", true)
}

// Inside a run there are no namespaces to be had, as on a system that has turned them off.
func (a *account) nesting() {
	inner := []string{"--yes", "--", "bashrisk", "run"}
	a.run(0, "user namespaces are not available", append(inner, "--", "probe", "write", "made")...)
	a.run(1, "", append(inner, "--write", "../Documents", "--", "probe", "write", "../Documents/new")...)
	a.run(125, "cannot confine the command: only seccomp supervision", append(inner, "--net=loopback", "--", "probe", "write", "ran")...)
	a.expectFile("ran", false)
}
