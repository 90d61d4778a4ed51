package exec

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	sys "syscall"
	"testing"
	"testing/fstest"

	"github.com/bashrisk/bashrisk/internal/measure/session"
)

func look(t *testing.T, plan session.Plan) (session.Machine, session.View) {
	t.Helper()
	plan.User = "dev"
	machine, err := sandbox(t).Sessions().Start(t.Context(), &plan)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { machine.Close() })
	view, err := session.Look(t.Context(), machine)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(view.Close)
	return machine, view
}

func TestTheDiskIsAFileSystem(t *testing.T) {
	_, view := look(t, session.Plan{Setup: `ln -s guide.md docs/link; mkdir docs/empty odd; chmod 1750 docs/empty; mkfifo pipe
		printf x > odd/$'a\xff\nb'; ln -s $'\xfe' odd/link; seq 100000 > long`})
	disk := view.Disk()
	const project = "home/dev/project/"
	docs, err := fs.Sub(disk, project+"docs")
	if err := errors.Join(err, fstest.TestFS(docs, "guide.md", "link", "empty")); err != nil {
		t.Error(err)
	}
	if info, err := disk.Stat(project + "docs/empty"); err != nil || info.Mode() != fs.ModeDir|fs.ModeSticky|0o750 {
		t.Errorf("got %v, %v", info, err)
	}
	if long, err := fs.ReadFile(disk, project+"long"); len(long) != 588895 || !strings.HasSuffix(string(long), "\n100000\n") {
		t.Errorf("got %d bytes, %v", len(long), err)
	}

	odd, err := disk.ReadDir(project + "odd")
	if err != nil || len(odd) != 2 || odd[0].Name() != "a\xff\nb" || odd[1].Type() != fs.ModeSymlink {
		t.Fatalf("got %v, %v", odd, err)
	}
	content, readErr := fs.ReadFile(disk, project+"odd/"+odd[0].Name())
	if target, err := disk.ReadLink(project + "odd/link"); string(content) != "x" || target != "\xfe" {
		t.Errorf("got %q, %q, %v", content, target, errors.Join(readErr, err))
	}

	causes := []error{fs.ErrNotExist, sys.ENOTDIR, fs.ErrPermission, fs.ErrInvalid, errors.ErrUnsupported}
	for name, want := range map[string]error{
		project + "missing": fs.ErrNotExist, project + "odd/link": fs.ErrNotExist, project + "long/below": sys.ENOTDIR,
		"etc/shadow": fs.ErrPermission, "root/missing": fs.ErrPermission, "/etc/passwd": fs.ErrInvalid, project + "pipe": errors.ErrUnsupported,
	} {
		_, err := fs.ReadFile(disk, name)
		if slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) != errors.Is(want, cause) }) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestGitAnswersEachCaller(t *testing.T) {
	_, view := look(t, session.Plan{Untraced: true})
	var callers sync.WaitGroup
	for i := range 8 {
		callers.Go(func() {
			word := "\xff" + strconv.Itoa(i)
			if got, err := view.Git().Output("/home/dev/project", "-c", "a.b="+word, "config", "a.b"); got != word+"\n" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	callers.Wait()
	var ended interface{ ExitCode() int }
	if _, err := view.Git().Output("/home/dev/project", "check-ignore", "README.md"); !errors.As(err, &ended) || ended.ExitCode() != 1 {
		t.Errorf("got %v", err)
	}
	if _, err := view.Git().Output("/missing", "status"); err == nil || errors.As(err, &ended) {
		t.Errorf("got %v", err)
	}
}

func TestLookingIsNotObserved(t *testing.T) {
	machine, view := look(t, session.Plan{})
	_, runErr := machine.Run(t.Context(), "rm docs/old.md")
	secret, readErr := fs.ReadFile(view.Disk(), "home/dev/project/.env")
	status, gitErr := view.Git().Output("/home/dev/project", "status", "--short")
	if err := errors.Join(runErr, readErr, gitErr); err != nil || len(secret) == 0 || !strings.Contains(status, " D docs/old.md") {
		t.Fatalf("got %q, %q, %v", secret, status, err)
	}
	view.Close()
	if left, err := machine.Run(t.Context(), "pgrep -u dev python3"); left.ExitCode != 1 {
		t.Errorf("got %+v, %v", left, err)
	}
	aftermath, err := machine.Inspect(t.Context(), "")
	if got := summary(&Observation{Effects: aftermath.Effects}); err != nil || !slices.Equal(got, []string{"delete docs/old.md"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestALostViewIsNotAnEmptyDisk(t *testing.T) {
	machine, view := look(t, session.Plan{Untraced: true})
	result, err := machine.Run(t.Context(), "kill -9 $(pgrep -u dev python3); grep TracerPid /proc/self/status")
	if result.Output != "TracerPid:\t0\n" {
		t.Fatalf("got %+v, %v", result, err)
	}
	for range 2 {
		if _, err := view.Disk().Stat("missing"); !errors.Is(err, session.ErrBlind) || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	}
}
