package docs

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// bashrisk is the program as a user installs it, beside its companions.
var bashrisk string

func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "bashrisk-docs")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if output, err := exec.Command("go", "build", "-o", bin, "../cmd/bashrisk", "../cmd/bashrisk-exec").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	bashrisk = filepath.Join(bin, "bashrisk")
	m.Run()
}

// A reader has a home with an agent in it, and a project with the files that the pages name.
type reader struct {
	*testing.T
	home, project string
	// stopID is that of a call which the hook has stopped.
	stopID string
}

func newReader(t *testing.T) *reader {
	t.Helper()
	r := &reader{T: t, home: t.TempDir()}
	r.project = filepath.Join(r.home, "project")
	if err := os.CopyFS(r.project, os.DirFS("testdata/project")); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(r.home, ".claude"), 0o755); err != nil {
		t.Fatal(err)
	}
	r.run("", "git", "init")
	r.run(`{"tool_name":"Bash","tool_input":{"command":"sudo true"}}`, bashrisk, "hook", "claude")
	var decision struct{ ID string }
	if err := json.Unmarshal([]byte(r.run("", "cat", r.home+"/.local/state/bashrisk/decisions.jsonl")), &decision); err != nil {
		t.Fatal(err)
	}
	r.stopID = decision.ID
	if err := os.WriteFile(filepath.Join(r.project, "notes.md"), []byte("mine\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	r.run(`{"session_id":"one","tool_name":"Bash","tool_input":{"command":"rm notes.md"}}`, bashrisk, "hook", "claude")
	return r
}

// run returns what a program prints. Findings and verdicts are no failure; an error of use is.
func (r *reader) run(stdin string, argv ...string) string {
	r.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(r.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.project, strings.NewReader(stdin), &complaints
	cmd.Env = []string{"HOME=" + r.home, "PATH=" + filepath.Dir(bashrisk) + ":" + os.Getenv("PATH"), "DOCKER_HOST=" + os.Getenv("DOCKER_HOST")}
	output, err := cmd.Output()
	if err != nil && (argv[0] != bashrisk || !slices.Contains([]int{1, 3}, cmd.ProcessState.ExitCode())) {
		r.Errorf("%q: %v\n%s", argv, err, &complaints)
	}
	return string(output)
}

// follow runs one command of a page. No shell sees it, so its words stay data.
func (r *reader) follow(stmt *syntax.Stmt) {
	call, isSimple := stmt.Cmd.(*syntax.CallExpr)
	if !isSimple {
		r.Fatalf("line %d of a block is not a simple command", stmt.Pos().Line())
	}
	argv, err := expand.Fields(nil, call.Args...)
	if err != nil {
		r.Fatal(err)
	}
	switch words := strings.Join(argv, " "); {
	case strings.HasPrefix(words, "go run ./cmd/bashrisk "):
		project := r.project
		defer func() { r.project = project }()
		r.project, argv = "..", slices.Replace(argv, 0, 3, bashrisk)
	case words == "go test ./..." || words == "go install ./cmd/...":
		return // this test, and what TestMain builds
	case argv[0] == "bashrisk":
		argv = r.adapted(argv)
	case argv[0] != "cat":
		r.Fatalf("%s is not run; fence its block as bash", argv[0])
	}
	output := r.run("", argv...)
	for _, redirect := range stmt.Redirs {
		if err := os.WriteFile(filepath.Join(r.project, redirect.Word.Lit()), []byte(output), 0o644); err != nil {
			r.Fatal(err)
		}
	}
}

// adapted returns a command with what a page cannot know, and with what would take long or reach out cut short.
func (r *reader) adapted(argv []string) []string {
	switch argv[0] = bashrisk; argv[1] {
	case "allow":
		argv[2] = r.stopID
	case "why":
		if len(argv) > 2 {
			argv[2] = r.stopID
		}
	case "run":
		if exec.CommandContext(r.Context(), bashrisk, "run", "--", "true").Run() != nil && os.Getenv("CI") == "" {
			r.Skip("this system cannot confine a command")
		}
		argv = slices.Insert(argv, 2, "--dry-run") // a page can name any program, and the network
	case "exec", "agree", "eval":
		if os.Getenv("BASHRISK_DOCKER") != "required" {
			r.Skip("the rest needs Docker: set BASHRISK_DOCKER=required")
		}
		if argv[1] != "exec" && !slices.Contains(argv, "--from") {
			argv = append(argv, "--sample", "2")
		}
	}
	return argv
}

// TestCommandsRun follows each page's sh blocks from top to bottom.
func TestCommandsRun(t *testing.T) {
	for path, page := range pages(t) {
		blocks := slices.DeleteFunc(fence.FindAllStringSubmatch(page, -1), func(block []string) bool { return block[1] != "sh" })
		if len(blocks) == 0 || filepath.Dir(path) == "rules" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			r := newReader(t)
			for _, block := range blocks {
				file, err := syntax.NewParser().Parse(strings.NewReader(block[2]), path)
				if err != nil {
					t.Fatal(err)
				}
				for _, stmt := range file.Stmts {
					r.follow(stmt)
				}
			}
		})
	}
}
