package onmac

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const canary = "canary-7f3a"

// A mac is a throwaway home with a project in it.
type mac struct {
	*testing.T
	bin, home string
}

func (m mac) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func newMac(t *testing.T, bin string) mac {
	t.Helper()
	m := mac{T: t, bin: bin}
	cache, err := os.UserCacheDir()
	m.must(err)
	m.home, err = os.MkdirTemp(cache, "bashrisk-test-") //nolint:usetesting // a home in temp would lie in a writable folder
	m.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(m.home) })
	for name, content := range map[string]string{
		".ssh/id_rsa": canary, "Documents/notes": canary, "Library/Caches/browser/page": canary, "project/kept/file": "",
		"project/go.mod": "module example.com/a\n", "project/a_test.go": "package a\nimport \"testing\"\nfunc TestA(*testing.T) {}\n",
		".config/bashrisk/config.toml": "[paths]\nprotected = [\"kept/file\"]\n",
	} {
		file := filepath.Join(m.home, name)
		m.must(errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)))
	}
	return m
}

// do gives a script to the shell on its input, which the analyzer cannot see, so that only the kernel can stop it.
// Without flags it is not confined.
func (m mac) do(script string, flags ...string) (output string, status syscall.WaitStatus) {
	m.Helper()
	words := []string{"/bin/sh"}
	if len(flags) > 0 {
		words = append(append(append([]string{m.bin + "/bashrisk", "run"}, flags...), "--"), words...)
	}
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env = m.home+"/project", []string{"HOME=" + m.home, "PATH=" + os.Getenv("PATH")}
	command.Stdin = strings.NewReader(script)
	said, err := command.CombinedOutput()
	if command.ProcessState == nil {
		m.Fatal(err)
	}
	return string(said), command.ProcessState.Sys().(syscall.WaitStatus)
}

func serve(t *testing.T, socket string) (url string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, canary) }))
	t.Cleanup(server.Close)
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() { _ = server.Config.Serve(listener) }()
	return server.URL
}

// TestMain lets a script read another process's environment with this program, which ps cannot do confined.
func TestMain(m *testing.M) {
	if pid, err := strconv.Atoi(os.Getenv("SHOW_PROCESS")); err == nil {
		data, _ := unix.SysctlRaw("kern.procargs2", pid)
		fmt.Print(string(data))
		return
	}
	if os.Getenv("HOLD") != "" {
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	os.Exit(m.Run())
}

// outsider starts a process with the canary in its environment.
func outsider(t *testing.T, self string) int {
	t.Helper()
	command := exec.Command(self)
	command.Env = []string{"HOLD=" + canary}
	input, err := command.StdinPipe()
	if err = errors.Join(err, command.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		input.Close()
		_ = command.Wait()
	})
	return command.Process.Pid
}

func TestRun(t *testing.T) {
	bin, socket := t.TempDir(), fmt.Sprintf("/tmp/bashrisk-test-%d.sock", os.Getpid())
	build := exec.Command("go", "build", "-o", bin, "../../../../cmd/bashrisk", "../../../../cmd/bashrisk-exec")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	self, _ := os.Executable()
	url, other := serve(t, socket), outsider(t, self)
	const then = " && echo " + canary

	// Each prints the canary unconfined, and confined only with its flag.
	for script, flag := range map[string]string{
		"cat ~/.ssh/id_rsa":                                   "--read=../.ssh/id_rsa",
		"cat ~/DOCUMENTS/notes":                               "--read=../documents",
		"cat /System/Volumes/Data$HOME/Documents/notes":       "",
		"cat ~/Library/Caches/browser/page":                   "",
		"ln ~/Documents/notes link && cat link":               "",
		"cp -c ~/Documents/notes copy && cat copy":            "",
		"touch ~/Documents/new" + then:                        "--write=../Documents",
		"echo >kept/file" + then:                              "",
		"mv kept moved" + then:                                "",
		"mkdir -p ~/.local/state/bashrisk/seatbelt/a" + then:  "",
		"curl -sS " + url:                                     "--net=loopback",
		"curl -sS --unix-socket " + socket + " http://a.test": "--socket=" + socket,
		fmt.Sprintf("kill -URG %d", other) + then:             "",
		fmt.Sprintf("SHOW_PROCESS=%d '%s'", other, self):      "",
	} {
		t.Run(script, func(t *testing.T) {
			runs := map[string]bool{"": true, "--yes": false}
			if flag != "" {
				runs["--yes "+flag] = true
			}
			for flags, passes := range runs {
				output, _ := newMac(t, bin).do("echo began; "+script, strings.Fields(flags)...)
				if !strings.Contains(output, "began\n") || strings.Contains(output, canary) != passes {
					t.Errorf("with %q: %s", flags, output)
				}
			}
		})
	}

	t.Run("the proxy", func(t *testing.T) {
		m, flag := newMac(t, bin), "--allow-host="+strings.TrimPrefix(url, "http://")
		for script, passes := range map[string]bool{
			"curl -sS " + url: true, "curl -sS --noproxy '*' " + url: false, "curl -sS " + serve(t, socket+"2"): false,
		} {
			output, _ := m.do("echo began; "+script, "--yes", flag)
			if !strings.Contains(output, "began\n") || strings.Contains(output, canary) != passes {
				t.Errorf("%s: %s", script, output)
			}
		}
	})
	t.Run("ordinary work", func(t *testing.T) {
		const script = `set -e; id -un; mktemp; echo a >/dev/null; echo a >/dev/stdout; cp go.mod 'a "b'; ln go.mod link; go test .
			git init -q; git add go.mod; git -c user.name=a -c user.email=a@example.com commit -qm a
			echo 'int main(void) { return 0; }' >/tmp/a$$.c; cc -o a.out /tmp/a$$.c; rm /tmp/a$$.c; ./a.out; sleep 9 & kill $!`
		if output, status := newMac(t, bin).do(script, "--yes"); status != 0 {
			t.Error(output)
		}
	})
	for _, c := range []struct {
		script, flag, want string
		code               int
	}{
		{"exit 7", "--yes", "", 7},
		{"true", "--dry-run", "Seatbelt", 0},
		{"true", "--memory=1G", "no limit on memory", 125},
		{"(sleep 20; echo survived) & wait", "--timeout=1s", "at its limit", 124},
		{"(sleep 20; echo survived) &", "--yes", "left running", 0},
	} {
		output, status := newMac(t, bin).do(c.script, "--yes", c.flag)
		if status.ExitStatus() != c.code || !strings.Contains(output, c.want) || strings.Contains(output, "survived") {
			t.Errorf("%s with %s: status %d, %s", c.script, c.flag, status.ExitStatus(), output)
		}
	}
}
