//go:build linux

package bench

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

var packages = flag.String("packages", "", "the `folder` that go run ./packaging/build -here has filled")

// BenchmarkPackagedHook has each package install the hook, and sets that command beside the one from go install.
func BenchmarkPackagedHook(b *testing.B) {
	if *packages == "" {
		b.Skip("needs -packages")
	}
	tarballs, _ := filepath.Glob(filepath.Join(*packages, "*.tgz"))
	wheels, _ := filepath.Glob(filepath.Join(*packages, "*.whl"))
	root := b.TempDir()
	mustRun(b, "go", "build", "-o", root+"/go/bin/bashrisk", "../cmd/bashrisk")
	mustRun(b, append([]string{"npm", "install", "--offline", "--global", "--prefix", root + "/npm"}, tarballs...)...)
	mustRun(b, "python3", "-m", "venv", root+"/wheel")
	mustRun(b, append([]string{root + "/wheel/bin/pip", "install", "--no-index"}, wheels...)...)

	type contender struct {
		name, home, command string
		times               []time.Duration
	}
	var contenders []*contender
	for _, name := range []string{"go", "npm", "wheel"} {
		home := writeFiles(b, map[string]string{"project/.git/HEAD": ""})
		contenders = append(contenders, &contender{name: name, home: home, command: installedHook(b, home, root+"/"+name+"/bin/bashrisk")})
	}
	for b.Loop() {
		for _, i := range rand.Perm(len(contenders)) {
			c := contenders[i]
			payload := `{"session_id":"a","cwd":"` + c.home + `/project","tool_name":"Bash","tool_input":{"command":"sudo true"}}`
			answer := start(b, c.home, strings.NewReader(payload), "sh", "-c", c.command)
			if !strings.Contains(answer.output, `"ask"`) {
				b.Fatal(answer.output)
			}
			c.times = append(c.times, answer.wall)
		}
	}
	b.ReportMetric(1000*median(contenders[0].times), "ms/go-install")
	for _, c := range contenders[1:] {
		b.ReportMetric(median(c.times)/median(contenders[0].times), c.name+"-times-that")
	}
}

func mustRun(b *testing.B, argv ...string) {
	b.Helper()
	if output, err := exec.Command(argv[0], argv[1:]...).CombinedOutput(); err != nil {
		b.Fatalf("%s: %v: %s", argv[0], err, output)
	}
}

// installedHook returns the command that a program puts into Claude Code's settings.
func installedHook(b *testing.B, home, program string) string {
	b.Helper()
	installed := start(b, home, nil, program, "install", "claude")
	var settings struct{ Hooks map[string][]hook.Entry }
	content, _ := os.ReadFile(filepath.Join(home, ".claude", "settings.json"))
	if err := json.Unmarshal(content, &settings); err != nil {
		b.Fatalf("%v: %s", err, installed.output)
	}
	return settings.Hooks["PreToolUse"][0].Hooks[0].Command
}
