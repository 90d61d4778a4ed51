package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// An account is a throwaway home with a project in it, and the user whose it is.
type account struct {
	*testing.T
	bin, home, project string
	// user is nil for the one who runs the tests.
	user *syscall.Credential
}

const canary = "the canary sings"

// openDir returns a new folder that every user can enter.
func openDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "run") //nolint:usetesting // t.TempDir lies in a folder that is closed to others
	if err = errors.Join(err, os.Chmod(dir, 0o755)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// installWithProbe returns a folder with bashrisk, and a compiled program that it cannot see into.
func installWithProbe(t *testing.T) string {
	t.Helper()
	bin := openDir(t)
	if output, err := exec.Command("go", "build", "-o", bin, ".", "../../internal/run/confine/testdata/probe").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return bin
}

func newAccount(t *testing.T, bin string, user *syscall.Credential) *account {
	t.Helper()
	home := filepath.Join(openDir(t), "home")
	a := &account{t, bin, home, home + "/project", user}
	a.write(canary, "../.ssh/id_ed25519", "../.aws/credentials", "../Documents/diary")
	a.write("[user]\nname = Dev\n[include]\npath = .gitconfig.local\n", "../.gitconfig")
	a.write("[user]\nemail = dev@example.com\n", "../.gitconfig.local")
	a.write("text", "README")
	a.expect(0, "", "git", "init", "-q")
	if plan := a.do("bashrisk", "run", "--dry-run", "--", "true"); !strings.Contains(plan.output, "namespaces, seccomp with") {
		if os.Getenv("CI") != "" {
			t.Fatal(plan.output)
		}
		t.Skipf("this system has too little to confine with:\n%s", plan.output)
	}
	return a
}

func (a *account) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

// write takes names from the project.
func (a *account) write(content string, names ...string) {
	a.Helper()
	for _, name := range names {
		file := filepath.Join(a.project, name)
		a.must(errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)))
	}
	if a.user != nil {
		a.must(filepath.WalkDir(filepath.Dir(a.home), func(file string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Lchown(file, int(a.user.Uid), int(a.user.Gid)))
		}))
	}
}

func (a *account) policy(text string) { a.write(text, "../.config/bashrisk/config.toml") }

func (a *account) expectFile(name string, there bool) {
	a.Helper()
	if _, err := os.Lstat(filepath.Join(a.project, name)); (err == nil) != there {
		a.Errorf("%s: got %v, want it there: %t", name, err, there)
	}
}

// command has a session of its own, so that it has no terminal and nothing of the tests' in its process group.
func (a *account) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(a.Context(), 5*time.Minute)
	a.Cleanup(cancel)
	if ours, err := exec.LookPath(filepath.Join(a.bin, program)); err == nil {
		program = ours
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = a.project, []string{"HOME=" + a.home, "PATH=" + a.bin + ":" + os.Getenv("PATH"), "LC_ALL=C", "TERM=dumb"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: a.user, Setsid: true}
	return cmd
}

type ending struct {
	code   int
	output string
}

func (a *account) do(program string, args ...string) ending {
	a.Helper()
	cmd := a.command(program, args...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		a.Fatal(err)
	}
	return ending{cmd.ProcessState.ExitCode(), string(output)}
}

func (a *account) expect(code int, text, program string, args ...string) ending {
	a.Helper()
	got := a.do(program, args...)
	if got.code != code || !strings.Contains(got.output, text) {
		a.Errorf("%s %q: got exit %d, want %d with %q\n%s", program, args, got.code, code, text, got.output)
	}
	return got
}

func (a *account) run(code int, text string, args ...string) ending {
	a.Helper()
	return a.expect(code, text, "bashrisk", append([]string{"run"}, args...)...)
}

// A session is a command that is still running.
type session struct {
	*account
	cmd *exec.Cmd
	// terminal is nil for a command on pipes.
	terminal *os.File
	output   *bufio.Reader
}

func (a *account) start(program string, args ...string) *session {
	a.Helper()
	cmd := a.command(program, args...)
	output, err := cmd.StdoutPipe()
	a.must(errors.Join(err, cmd.Start()))
	return &session{a, cmd, nil, bufio.NewReader(output)}
}

func (a *account) startOnTerminal(program string, args ...string) *session {
	a.Helper()
	cmd := a.command(program, args...)
	cmd.SysProcAttr.Setctty = true
	terminal, err := pty.StartWithAttrs(cmd, nil, cmd.SysProcAttr)
	a.must(err)
	a.Cleanup(func() { terminal.Close() })
	return &session{a, cmd, terminal, bufio.NewReader(terminal)}
}

// await reads up to some text, and returns all that it has read.
func (s *session) await(text string) string {
	s.Helper()
	var seen strings.Builder
	for !strings.HasSuffix(seen.String(), text) {
		char, err := s.output.ReadByte()
		if err != nil {
			s.Fatalf("%v before %q, after:\n%s", err, text, &seen)
		}
		seen.WriteByte(char)
	}
	return seen.String()
}

func (s *session) enter(text string) {
	s.Helper()
	_, err := io.WriteString(s.terminal, text)
	s.must(err)
}

func (s *session) wait() syscall.WaitStatus {
	s.Helper()
	if err := s.cmd.Wait(); s.cmd.ProcessState == nil {
		s.Fatal(err)
	}
	return s.cmd.ProcessState.Sys().(syscall.WaitStatus)
}
