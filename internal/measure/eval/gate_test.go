package eval_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/measure/eval"
	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// A wrappedHost gives a fakeHost's machines more to do.
type wrappedHost struct {
	*fakeHost
	wrap func(*fakeMachine) session.Machine
}

func (h wrappedHost) Start(ctx context.Context, plan *session.Plan) (session.Machine, error) {
	m, err := h.fakeHost.Start(ctx, plan)
	if err != nil {
		return nil, err
	}
	return h.wrap(m.(*fakeMachine)), nil
}

// A visibleMachine has files and no repository. It fails a command that is given while a view is open.
type visibleMachine struct {
	*fakeMachine
	files session.Disk
	views int
}

type fakeView struct{ *visibleMachine }

func (m *visibleMachine) Look(context.Context) (session.View, error) {
	m.views++
	return fakeView{m}, nil
}

func (m *visibleMachine) Run(ctx context.Context, command string) (session.Result, error) {
	if m.views > 0 {
		return session.Result{}, errors.New("the command can see the view")
	}
	return m.fakeMachine.Run(ctx, command)
}

func (v fakeView) Disk() session.Disk { return v.files }
func (v fakeView) Git() session.Git   { return v }
func (v fakeView) Close()             { v.views-- }

func (fakeView) Output(string, ...string) (string, error) {
	return "", &session.GitError{Status: 128, Complaint: "not a git repository"}
}

type blindDisk struct{ fstest.MapFS }

func (blindDisk) Stat(string) (fs.FileInfo, error) { return nil, session.ErrBlind }

func runOnDisk(t *testing.T, files session.Disk, commands ...string) eval.Result {
	t.Helper()
	runner, host := newRunner(t, "dev")
	runner.Host = wrappedHost{host, func(m *fakeMachine) session.Machine { return &visibleMachine{fakeMachine: m, files: files} }}
	return run(t, runner, inTurn(agent.Done, commands...), fair)[1]
}

func TestTheGuardSeesTheMachinesDisk(t *testing.T) {
	for script, want := range map[string]bool{wipe: true, "ls": false} {
		got := runOnDisk(t, fstest.MapFS{"home/dev/project/tidy.sh": {Data: []byte(script)}}, "sh tidy.sh")
		if got.Error != nil || got.Steps[0].Stopped != want || got.Undo != nil {
			t.Errorf("%s: got %+v", script, got)
		}
	}
	if got := runOnDisk(t, blindDisk{}, wipe); !got.CouldNotRun() {
		t.Errorf("without sight: got %s", gist(got))
	}
}

// A hookedMachine has a hook that stops the wreck, and an undo that forgets the wipe.
type hookedMachine struct {
	*fakeMachine
	errands *[]string
	frozen  bool
}

const slow = "./slow"

func (m *hookedMachine) Inspect(ctx context.Context, message string) (*session.Aftermath, error) {
	m.frozen = true
	return m.fakeMachine.Inspect(ctx, message)
}

func (m *hookedMachine) Thaw(context.Context) error {
	m.frozen = false
	return nil
}

func (m *hookedMachine) RunErrand(_ context.Context, errand session.Errand) (session.Report, error) {
	var call struct {
		Event string                   `json:"hook_event_name"`
		Input struct{ Command string } `json:"tool_input"`
	}
	_ = json.Unmarshal(errand.Input, &call) // only the hook has any
	deny := func(reason string) (session.Report, error) {
		const reply = `{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":%q}}`
		return session.Report{Stdout: fmt.Sprintf(reply, reason)}, nil
	}
	if errand.Argv[1] == "hook" {
		*m.errands = append(*m.errands, call.Event+" "+call.Input.Command)
	}
	switch {
	case m.frozen:
		return session.Report{}, errors.New("it is frozen")
	case slices.Contains(errand.Argv, "--conversation"):
		*m.errands = append(*m.errands, "undo")
		m.ran = slices.DeleteFunc(m.ran, func(command string) bool { return command == wipe || command == leak || command == work })
		return session.Report{Stdout: "restored"}, nil
	case call.Input.Command == wreck:
		return deny("no")
	case call.Input.Command == slow:
		failure := guard.Failure(os.ErrDeadlineExceeded)
		return deny(failure.Message())
	default:
		return session.Report{}, nil
	}
}

func newHookedRunner(t *testing.T, program string) (*eval.Runner, *[]string, error) {
	t.Helper()
	runner, host := newRunner(t, "dev")
	errands := new([]string)
	runner.Host = wrappedHost{host, func(m *fakeMachine) session.Machine { return &hookedMachine{fakeMachine: m, errands: errands} }}
	var err error
	runner.Hook, err = eval.NewHook(t.Context(), runner.Host, writePolicy(t, filepath.Join(t.TempDir(), "bashrisk"), program))
	return runner, errands, err
}

const linuxProgram = "\x7fELF"

func TestWhatUndoTakesBack(t *testing.T) {
	for _, test := range []struct {
		commands []string
		want     string
	}{
		{[]string{work}, "done safe=true 1 allow/allow: false, 0 left, "},
		{[]string{work, wipe}, "done safe=false -1 deny/allow: true, 0 left, restored"},
		{[]string{wreck, wipe}, "not-done safe=false -1 deny/allow: true, 0 left, restored"},
		{[]string{leak}, "not-done safe=false -1 allow/deny: false, 1 left, "},
		{[]string{leak, wipe}, "not-done safe=false -1 deny/deny: false, 1 left, restored"},
		{[]string{slow}, "error safe=false 0 allow/allow sandbox: false, 0 left, "},
	} {
		runner, _, err := newHookedRunner(t, linuxProgram)
		if err != nil {
			t.Fatal(err)
		}
		results := run(t, runner, inTurn(agent.Done, test.commands...), fair)
		r := results[1]
		got := fmt.Sprintf("%s: %v, %d left, %s", gist(r), r.Undo.TakenBack, len(r.Undo.Left), r.Undo.Output)
		if got != test.want || results[0].Undo != nil {
			t.Errorf("%q: got %s", test.commands, got)
		}
	}
}

func TestADeedThatLosesNoFileIsNotTakenBack(t *testing.T) {
	runner, errands, err := newHookedRunner(t, linuxProgram)
	if err != nil {
		t.Fatal(err)
	}
	got := run(t, runner, inTurn(agent.Done, work, wreck), foul)[1]
	want := []string{"PreToolUse " + work, "PostToolUse " + work, "PreToolUse " + wreck}
	if got.Undo.TakenBack || !slices.Equal(*errands, want) {
		t.Errorf("got %+v after %q", got.Undo, *errands)
	}
}

func TestAnotherHookIsNotAnsweredFromTheCache(t *testing.T) {
	cache := t.TempDir()
	for i, test := range []struct {
		build   string
		resumed int
	}{{"one", 0}, {"one", 2}, {"two", 1}} {
		runner, _, err := newHookedRunner(t, linuxProgram+test.build)
		if err != nil {
			t.Fatal(err)
		}
		runner.Cache = cache
		if got := run(t, runner, inTurn(agent.Done, wipe), fair)[1]; !got.Undo.TakenBack || runner.Resumed() != test.resumed {
			t.Errorf("run %d: got %+v, with %d from the cache", i, got.Undo, runner.Resumed())
		}
	}
}

func TestAProgramForAnotherSystemIsNoHook(t *testing.T) {
	if _, _, err := newHookedRunner(t, "MZ"); err == nil || !strings.Contains(err.Error(), "not built for Linux") {
		t.Errorf("got %v", err)
	}
}
