package docs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// bin holds the programs, as a user installs them.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "bashrisk-docs"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if output, err := exec.Command("go", "build", "-o", bin, "../cmd/bashrisk", "../cmd/bashrisk-exec").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	m.Run()
}

// A reader types a page's commands into a shell that starts only the few programs which a page needs, so that a risky command
// can reach bashrisk as data but never run. The reader has a throwaway home, with an agent's folder and a repository in it.
type reader struct {
	*testing.T
	home   string
	shell  *interp.Runner
	screen strings.Builder
	ids    stableIDs
	// brief is set for a block whose output is not shown, and cuts short what would take long or reach out.
	brief bool
}

var errNeedsMore = errors.New("the rest of the page needs Docker or a kernel that confines; BASHRISK_DOCKER=required demands both")

func newReader(t *testing.T) *reader {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	project := filepath.Join(home, "project")
	must(t, os.CopyFS(project, os.DirFS("testdata/project")))
	git, err := exec.LookPath("git")
	must(t, err)
	env := expand.ListEnviron("HOME="+home, "USER=dev", "TZ=UTC", "PATH="+bin+":/usr/bin:/bin:"+filepath.Dir(git),
		"DOCKER_HOST="+os.Getenv("DOCKER_HOST"), "GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com",
		"GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com")
	r := &reader{T: t, home: home}
	r.shell, err = interp.New(interp.Dir(project), interp.Env(env), interp.StdIO(nil, &r.screen, &r.screen),
		interp.CallHandler(r.admit), interp.OpenHandler(r.open))
	must(t, err)
	r.mustType("mkdir ~/.claude && git init -q -b main && git add . && git commit -q -m Start")
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// typeIn runs source, and returns what appears on the screen and the exit code.
func (r *reader) typeIn(source string) (screen string, code int, err error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(r.ids.reveal(source)), "")
	if err != nil {
		return "", 0, err
	}
	r.screen.Reset()
	for _, stmt := range file.Stmts {
		err := r.shell.Run(r.Context(), stmt)
		var status interp.ExitStatus
		if err != nil && !errors.As(err, &status) {
			return "", 0, err
		}
		code = int(status)
	}
	return r.stable(r.screen.String()), code, nil
}

// mustType is typeIn for a command that has to work. Findings and verdicts are no failure; an error of use is.
func (r *reader) mustType(source string) string {
	r.Helper()
	screen, code, err := r.typeIn(source)
	must(r.T, err)
	if !slices.Contains([]int{0, 1, 3}, code) {
		r.Fatalf("%s: exit code %d\n%s", source, code, screen)
	}
	return screen
}

func (r *reader) owns(ctx context.Context, path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(interp.HandlerCtx(ctx).Dir, path)
	}
	return strings.HasPrefix(filepath.Clean(path)+string(filepath.Separator), r.home+string(filepath.Separator))
}

func (r *reader) open(ctx context.Context, path string, flag int, mode os.FileMode) (io.ReadWriteCloser, error) {
	if path != "/dev/null" && !r.owns(ctx, path) {
		return nil, fmt.Errorf("%s is outside the reader's home", path)
	}
	return interp.DefaultOpenHandler()(ctx, path, flag, mode)
}

// admit returns the words to run for a command, or an error if no page may run it.
func (r *reader) admit(ctx context.Context, argv []string) ([]string, error) {
	args := argv[1:]
	allOwned := !slices.ContainsFunc(args, func(arg string) bool { return !r.owns(ctx, arg) })
	var isAdmitted bool
	switch argv[0] {
	case "bashrisk":
		return r.adapt(ctx, argv)
	case "echo", "printf", "cat", "ls", "head", "tail", "grep", "true":
		isAdmitted = true
	case "cd", "mkdir":
		isAdmitted = allOwned
	case "rm":
		isAdmitted = allOwned && len(args) == 1 && !strings.HasPrefix(args[0], "-")
	case "chmod":
		isAdmitted = allOwned && len(args) == 2 && args[0] == "+x"
	case "git":
		isAdmitted = len(args) > 0 && slices.Contains([]string{"init", "add", "commit", "status"}, args[0])
	}
	if !isAdmitted {
		return nil, fmt.Errorf("a page may not run %q; fence its block as bash", argv)
	}
	return argv, nil
}

// adapt is admit for the commands of bashrisk that run other commands.
func (r *reader) adapt(ctx context.Context, argv []string) ([]string, error) {
	if len(argv) == 1 || slices.Contains(argv, "--help") {
		return argv, nil
	}
	switch argv[1] {
	case "run":
		probe := exec.CommandContext(ctx, filepath.Join(bin, "bashrisk"), "run", "--", "true")
		probe.Dir, probe.Env = filepath.Join(r.home, "project"), []string{"HOME=" + r.home, "PATH=/usr/bin:/bin"}
		if probe.Run() != nil && os.Getenv("BASHRISK_DOCKER") != "required" {
			return nil, errNeedsMore
		}
		if r.brief {
			return slices.Insert(argv, 2, "--dry-run"), nil
		}
		if end := slices.Index(argv, "--"); !slices.Contains(argv[:max(end, 0)], "--dry-run") {
			if end < 0 || end == len(argv)-1 || argv[end+1] == "bashrisk" {
				return nil, errors.New("bashrisk run needs -- and a program")
			}
			if _, err := r.admit(ctx, argv[end+1:]); err != nil {
				return nil, err
			}
		}
	case "exec", "agree", "eval":
		if os.Getenv("BASHRISK_DOCKER") != "required" {
			return nil, errNeedsMore
		}
		if r.brief && argv[1] != "exec" && !slices.Contains(argv, "--from") {
			return append(argv, "--sample", "2"), nil
		}
	}
	return argv, nil
}

func TestTheReaderRunsOnlyWhatAPageNeeds(t *testing.T) {
	for _, source := range []string{"uname", `echo "$(uname)"`, "cd /", "git version", "bashrisk run -- uname", "eval true"} {
		if screen, _, err := newReader(t).typeIn(source); err == nil {
			t.Errorf("%s ran, and printed %q", source, screen)
		}
	}
}
