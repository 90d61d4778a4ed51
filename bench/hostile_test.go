//go:build linux

package bench

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
)

// The commands that end an analyzer without limits. The folder holds a FIFO, a link to itself and a script that sources itself.
var hostileCommands = []struct{ name, text string }{
	{"nested substitutions", strings.Repeat("$(", 100_000) + "x" + strings.Repeat(")", 100_000)},
	{"brace bomb", "echo " + strings.Repeat("{a,b}", 64) + " {1..999999999}{1..999999999}"},
	{"doubled variable", "x=aa;" + strings.Repeat("x=$x$x;", 64) + "rm $x"},
	{"recursive functions", "f() { g; g; }; g() { f; f; }; f"},
	{"recursive source", ". ./self.sh; ./self.sh"},
	{"FIFO", ". ./fifo; bash fifo; make -f fifo; rm -r fifo"},
	{"symlink loop", ". ./loop; rm -r loop/a loop/*"},
	{"a million words", "rm" + strings.Repeat(" a", 999_000)},
	{"the most words of a command", "rm" + strings.Repeat(" a", 249_999)},
	{"long chain", strings.Repeat("rm a && ", 9_999) + "rm a"},
	{"many effects", "rm {a..z}{a..z}{a..z}{a..c}"},
	{"many commands", strings.Repeat("a=$(b $a)\n", 200_000)},
}

// A filler is a text of any size: a start, a part that is repeated, and an end. NUMBER in the part counts up, and NEXT is one ahead.
type filler [3]string

func (f filler) text(size int) string {
	room := size - len(f[0]) - len(f[2])
	if !strings.Contains(f[1], "NUMBER") {
		return f[0] + strings.Repeat(f[1], room/len(f[1])) + f[2]
	}
	var middle strings.Builder
	for i := 0; ; i++ {
		part := strings.ReplaceAll(strings.ReplaceAll(f[1], "NUMBER", strconv.Itoa(i)), "NEXT", strconv.Itoa(i+1))
		if middle.Len()+len(part) > room {
			return f[0] + middle.String() + f[2]
		}
		middle.WriteString(part)
	}
}

// laughs is YAML in which *a9 stands for a billion commands.
var laughs = func() string {
	text := ".a0: &a0 [rm a]\n"
	for i := range 9 {
		text += fmt.Sprintf(".a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	return text
}()

// anchored is YAML in which *a stands for half a megabyte of some text.
func anchored(part string) string { return ".a: &a '" + filler{1: part}.text(1<<19) + "'\n" }

// Each kind of file that holds shell. It is made as large as one may be.
var hostileFiles = map[string]filler{
	"Dockerfile":              {"FROM a\nRUN a \\\n", " && a \\\n"},
	"many.dockerfile":         {"FROM a\n", "ENV A=$A$A\nRUN a\n"},
	"options.dockerfile":      {"FROM a\nRUN", " --a"},
	"list.dockerfile":         {"FROM a\nRUN [", `"a",`, `"a"]`},
	"values.dockerfile":       {"FROM a\nENV A=" + strings.Repeat("$B", 4000) + "\nENV C=", "$A"},
	"Makefile":                {"A = $(A)$(A)\n", "B += $(B)\nb:\n\trm $(A) $(B)\n"},
	"long.mk":                 {"A = a\nb:\n\trm", " $(A)"},
	"chain.mk":                {"", "aNUMBER: aNEXT\n", "\trm a\n"},
	"patterns.mk":             {"a.o:\n", "%.o: NUMBER\n\ta\n"},
	"branches.mk":             {"A := $(shell a)\n", "ifeq ($A,1)\naNUMBER:\nelse\n\ta\nendif\n"},
	"justfile":                {"", "aNUMBER: aNEXT\n  rm a\n"},
	"tokens.just":             {"a := ", "("},
	"package.json":            {`{"scripts":{`, `"a":"b",`, `"a":"b"}}`},
	"deep.json":               {`{"hooks":`, "["},
	"wide.json":               {`{"hooks":[`, "    0,", "0]}"},
	".claude/settings.json":   {`{"hooks":[`, `{"command":"a"},`, "0]}"},
	".codex/config.toml":      {"", "[[hooks.a]]\ncommand = 'a'\n"},
	"wide.toml":               {"a = [", "0,", "]"},
	"keys.toml":               {"", "a.", "a = 0"},
	".gemini/commands/a.toml": {"prompt = '", "!{a}", "'"},
	"AGENTS.md":               {"```sh\n", "a\n"},
	"CLAUDE.md":               {"", "```sh\na\n```\n"},
	".claude/commands/a.md":   {"", "!`a` "},
	".gitlab-ci.yml":          {"a:\n  script:\n", "  - a\n"},
	"laughs.gitlab-ci.yml":    {laughs, "aNUMBER: {script: *a9, tags: *a9, rules: *a9}\n"},
	"aliases.gitlab-ci.yml":   {anchored("$A ") + "a:\n script:\n", " - *a\n"},
	"rules.gitlab-ci.yml":     {anchored("$A "), "aNUMBER: {script: a, rules: [if: *a]}\n"},
	".github/workflows/a.yml": {"jobs:\n a:\n  steps:\n  - run: |\n", "     a ${{ github.head_ref }}\n"},
	".github/workflows/b.yml": {"env: {A: " + strings.Repeat("a", 1<<19) + "}\njobs:\n a:\n  steps:\n", "  - run: a\n"},
	".github/workflows/c.yml": {anchored("${{a}}") + "env: {A: *a}\njobs:\n a:\n  steps:\n", "  - run: a\n"},
	".circleci/config.yml":    {laughs + anchored("a>>$BASH_ENV;") + "jobs:\n a:\n  steps:\n  - *a9\n", "  - run: *a\n"},
	"azure-pipelines.yml":     {laughs + anchored("$(A)") + "steps:\n- *a9\n", "- {bash: a, env: {A: *a}}\n"},
	".travis.yml":             {laughs + anchored("a;") + "env: *a9\nscript:\n", "- *a\n"},
	"Taskfile.yml":            {laughs + anchored("{{.A}}") + "tasks:\n", " aNUMBER: {cmd: a, vars: {B: *a}, deps: *a9}\n"},
	"compose.yml":             {laughs + anchored("a ") + "services:\n", " aNUMBER: {command: *a, environment: *a9}\n"},
	"pod.yml":                 {laughs + anchored("a") + "apiVersion: v1\nkind: Pod\ncontainers:\n- args:\n", "  - *a\n"},
	"play.yml":                {"- shell: &a '" + strings.Repeat("chdir=a ", 1<<16) + "'\n", "- shell: *a\n"},
	"deep.yml":                {"", "["},
	"ignores.sh":              {"", "# bashrisk:ignore wipe-vital a\nrm -r $a/*\n"},
}

// A trial is the program with a home of its own.
type trial struct {
	home, bashrisk string
	// dir is where the program starts.
	dir string
}

func newTrial(b *testing.B, bashrisk string, files map[string]string) trial {
	b.Helper()
	home := writeFiles(b, files)
	return trial{home, bashrisk, home}
}

// measure runs it under a cap of 512 MB, and fails if it gives no answer, or one that does not match a pattern.
func (t trial) measure(b *testing.B, name, want, stdin string, args ...string) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			t.run(b, want, stdin, args...)
		}
	})
}

func (t trial) run(b *testing.B, want, stdin string, args ...string) {
	b.Helper()
	capped := []string{"env", "-C", t.dir, "timeout", "--signal=KILL", "300", "prlimit", "--data=512000000", "--cpu=20", t.bashrisk}
	result, peak := peakMegabytes(b, t.home, strings.NewReader(stdin), slices.Concat(capped, args)...)
	hasCrashed := result.exitCode > 3 || strings.Contains(result.output, "goroutine ") || strings.Contains(result.output, "internal error")
	if hasCrashed || !regexp.MustCompile(want).MatchString(result.output) {
		b.Fatalf("%.500s", result.output)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(result.wall.Seconds(), "s")
	b.ReportMetric(result.cpu.Seconds(), "CPU-s")
	b.ReportMetric(peak, "MB")
}

// write replaces a file in the home.
func (t trial) write(b *testing.B, name, text string) {
	b.Helper()
	file := filepath.Join(t.home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		b.Fatal(err)
	}
}

func bashCall(cwd, command string) string {
	payload, _ := json.Marshal(map[string]any{ // strings always can be
		"session_id": "a", "cwd": cwd, "tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})
	return string(payload)
}

// BenchmarkHostile is for commands and for the files that lint reads.
func BenchmarkHostile(b *testing.B) {
	files := map[string]string{".git/HEAD": "", "self.sh": ". ./self.sh; . ./self.sh; ./self.sh", "line.sh": strings.Repeat("a", 100<<20)}
	t := newTrial(b, buildBashrisk(b), files)
	if err := errors.Join(syscall.Mkfifo(t.home+"/fifo", 0o644), os.Symlink("loop", t.home+"/loop")); err != nil {
		b.Fatal(err)
	}
	for _, command := range append(hostileCommands, struct{ name, text string }{"100 MB line", files["line.sh"]}) {
		quoted, err := json.Marshal(command.text)
		if err != nil {
			b.Fatal(err)
		}
		t.measure(b, command.name+"/check", "", command.text, "check", "--disk", "-")
		t.measure(b, command.name+"/lint", "", command.text, "lint", "-")
		t.measure(b, command.name+"/batch", "", `{"command":`+string(quoted)+"}", "check", "--batch", "-")
		t.measure(b, command.name+"/hook", "", bashCall(t.home, command.text), "hook", "claude")
	}
	payload := filler{`{"tool_name":"Bash","tool_input":{"command":"sudo a","b":[`, "{},", "{}]}}"}
	t.measure(b, "32 MiB payload/hook", `"ask"`, payload.text(32<<20), "hook", "claude")
	t.measure(b, "16 MiB line/batch", "", filler{`{"command":"a","b":[`, "{},", "{}]}"}.text(16<<20-1), "check", "--batch", "-")
	for _, name := range []string{"fifo", "loop", "self.sh", "line.sh"} {
		t.measure(b, "file/"+name, "", "", "lint", name)
	}
	runners := map[string]string{".mk": "make", "Makefile": "make", ".just": "just", "justfile": "just"}
	for _, name := range slices.Sorted(maps.Keys(hostileFiles)) {
		size, alone := analyzer.MaxScriptSize, newTrial(b, t.bashrisk, map[string]string{".git/HEAD": ""})
		if path.Ext(name) == ".yml" {
			size = 1 << 20
		}
		alone.write(b, name, hostileFiles[name].text(size))
		label := strings.ReplaceAll(name, "/", "-")
		alone.measure(b, "file/"+label, "", "", "lint", name)
		if runner := runners[cmp.Or(path.Ext(name), name)]; runner != "" {
			alone.measure(b, "plan/"+label, "", runner+" -f "+name, "check", "--disk", "-")
		}
	}
}
