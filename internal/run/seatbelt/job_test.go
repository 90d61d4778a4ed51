//go:build unix

package seatbelt

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/bashrisk/bashrisk/internal/run/confine"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// program returns this program in bashrisk's place. A pipe for its output ends only once all of the command's processes have.
func program(t *testing.T, plan confine.Plan, argv ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if plan.Program == "" {
		plan.Program = "/bin/sh"
	}
	encoded, encodeErr := json.Marshal(plan)
	if err != nil || encodeErr != nil {
		t.Fatal(err, encodeErr)
	}
	command := exec.Command(self, append([]string{runWord, t.TempDir(), string(encoded)}, argv...)...)
	command.Dir, command.Env = t.TempDir(), []string{"PATH=/usr/bin:/bin", "DYLD_TEST=kept", "TOKEN=secret"}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command
}

// survivor prints only if it is not ended.
const survivor = "(sleep 20; echo survived)"

func TestHowACommandEnds(t *testing.T) {
	script, proxy := filepath.Join(t.TempDir(), "script"), filepath.Join(t.TempDir(), "proxy")
	if err := errors.Join(
		os.WriteFile(script, []byte(`echo "plain $1"`), 0o700), os.WriteFile(proxy, []byte("#!/bin/sh\necho ready; cat >/dev/null"), 0o700),
	); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		plan        confine.Plan
		script      string
		fault, want string
	}{
		"status":    {script: "exit 7", want: "--net=loopback\ncode 7, limit 0, leftovers []"},
		"its name":  {script: `echo "$0"`, want: "name\ncode 0"},
		"variables": {plan: confine.Plan{Program: "/usr/bin/env"}, want: "DYLD_TEST=kept\n"},
		"no #!":     {plan: confine.Plan{Program: script}, script: "x", want: "plain -c"},
		"missing":   {plan: confine.Plan{Program: script + "x"}, want: "*confine.StartError: no such file"},
		"an orphan": {script: "sleep 20 & exit 0", want: "code 0, limit 0, leftovers [sleep]"},
		"time": {
			plan: confine.Plan{Limits: confine.Limits{Time: 200 * time.Millisecond}}, script: "trap '' TERM;" + survivor, want: "limit 1",
		},
		"processes": {
			plan: confine.Plan{Limits: confine.Limits{Processes: 3}}, script: strings.Repeat(survivor+" & ", 4) + "wait", want: "limit 3",
		},
		"secrets": {
			plan: confine.Plan{Secrets: confine.Secrets{
				Copies: []confine.Copy{{Path: "/a/rc", Text: "plain", Variable: "RC"}, {Path: "/a/other"}}, Unset: []string{"TOKEN"},
			}},
			script: `cat "$RC"; echo " ${TOKEN-unset}"`, want: "hid all of /a/other, since macOS cannot show a copy without its secrets; " +
				"allow it with --read\nplain unset\n",
		},
		"a proxy":    {plan: confine.Plan{Proxy: &egress.Proxy{Program: proxy}}, script: `echo "$https_proxy"`, want: "http://127.0.0.1:"},
		"no proxy":   {plan: confine.Plan{Proxy: &egress.Proxy{Program: script + "x"}}, script: "echo survived", want: "cannot start the proxy"},
		"a gap":      {plan: confine.Plan{Network: confine.Loopback}, script: "true", want: "every address of this machine"},
		"no sandbox": {script: "echo survived", fault: "confines nothing", want: "does not hold on this machine"},
		"no profile": {script: "echo survived", fault: "refuses the command", want: "has not taken up the profile"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			argv := []string{"name"}
			if c.script != "" {
				argv = append(argv, "-c", c.script)
			}
			command := program(t, c.plan, argv...)
			command.Env = append(command.Env, faultVariable+"="+c.fault)
			output, _ := command.CombinedOutput()
			if text := string(output); !strings.Contains(text, c.want) || strings.Contains(text, "survived") || strings.Contains(text, disguise) {
				t.Errorf("got %q, want %q", text, c.want)
			}
		})
	}
}

func TestSignalsReachTheCommand(t *testing.T) {
	for _, c := range []struct {
		sent, diesOf syscall.Signal
		script, want string
	}{
		{syscall.SIGUSR1, -1, "trap 'exit 5' USR1; echo ready; " + survivor + " & wait", "code 5"},
		{syscall.SIGTERM, syscall.SIGTERM, "echo ready; " + survivor, ""},
		{syscall.SIGINT, syscall.SIGINT, "echo ready; exec sleep 20", ""},
		{syscall.SIGALRM, syscall.SIGALRM, "echo ready; exec sleep 20", ""},
		{syscall.SIGKILL, syscall.SIGKILL, survivor + " & echo ready; wait", ""},
	} {
		t.Run(c.sent.String(), func(t *testing.T) {
			t.Parallel()
			if signal.Ignored(c.sent) {
				t.Skip("the tests were started with this signal ignored")
			}
			command := program(t, confine.Plan{}, "sh", "-c", c.script)
			pipe, err := command.StdoutPipe()
			if err != nil || command.Start() != nil {
				t.Fatal("cannot start", err)
			}
			output := bufio.NewReader(pipe)
			if _, err := output.ReadString('\n'); err != nil || command.Process.Signal(c.sent) != nil {
				t.Fatal("cannot signal", err)
			}
			rest, _ := io.ReadAll(output)
			_ = command.Wait()
			got := command.ProcessState.Sys().(syscall.WaitStatus).Signal()
			if got != c.diesOf || !strings.Contains(string(rest), c.want) || strings.Contains(string(rest), "survived") {
				t.Errorf("ended by %v, with %q", got, rest)
			}
		})
	}
}

func TestTheTimeLimitHoldsWhileTheProgramIsStopped(t *testing.T) {
	t.Parallel()
	command := program(t, confine.Plan{Limits: confine.Limits{Time: time.Second}}, "sh", "-c", "echo ready; "+survivor+" >&3")
	from, to, err := os.Pipe()
	pipe, pipeErr := command.StdoutPipe()
	if command.ExtraFiles = []*os.File{to}; err != nil || pipeErr != nil || command.Start() != nil {
		t.Fatal("cannot start", err, pipeErr)
	}
	defer from.Close()
	to.Close()
	output := bufio.NewReader(pipe)
	_, _ = output.ReadString('\n')
	_ = command.Process.Signal(syscall.SIGSTOP)
	for isParent := func(p process) bool { return p.parent == command.Process.Pid }; ; time.Sleep(100 * time.Millisecond) {
		if all, _ := listProcesses(); !slices.ContainsFunc(all, isParent) {
			break
		}
	}
	_ = command.Process.Signal(syscall.SIGCONT)
	rest, _ := io.ReadAll(output)
	said, _ := io.ReadAll(from)
	if err := command.Wait(); err != nil || !strings.Contains(string(rest), "limit 1") || len(said) > 0 {
		t.Errorf("got %q and %q, %v", rest, said, err)
	}
}

func TestACommandGetsTheTerminalWhenItReads(t *testing.T) {
	command := program(t, confine.Plan{Limits: confine.Limits{Time: 20 * time.Second}}, "sh", "-c", `read -r word; echo "got $word"`)
	terminal, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	_, _ = terminal.WriteString("typed\n")
	output, _ := io.ReadAll(terminal) // it ends with an error on Linux
	if err := command.Wait(); err != nil || !strings.Contains(string(output), "got typed\r\ncode 0") {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestATreeHasNoStrangers(t *testing.T) {
	p := func(pid, parent, group int) process { return process{identity{pid, int64(pid)}, parent, group, ""} }
	reused := process{identity{13, 99}, 1, 13, ""}
	tr := &tree{group: 10}
	for _, step := range []struct {
		all  []process
		want []int
	}{
		// The program, the watchdog, the command, an orphan, two in a session of their own, and a stranger.
		{
			[]process{p(1, 0, 1), p(9, 1, 9), p(10, 9, 10), p(11, 9, 10), p(12, 1, 10), p(14, 13, 13), p(13, 11, 13), p(20, 1, 9)},
			[]int{11, 12, 13, 14},
		},
		{[]process{p(10, 9, 10), reused, p(14, 1, 13), p(15, 14, 15), p(21, 13, 13)}, []int{14, 15}},
	} {
		var got []int
		for _, member := range tr.members(step.all, 0) {
			got = append(got, member.pid)
		}
		if !slices.Equal(got, step.want) {
			t.Errorf("got %v, want %v", got, step.want)
		}
	}
}
