package exec

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

var (
	//go:embed machine/fingerprint.py
	fingerprintProgram string
	//go:embed machine/session.py
	sessionProgram string
)

const (
	// sessionLifetime ends a container whose owner was killed after the stepper had been.
	sessionLifetime = 6 * time.Hour
	// stepAllowance is how long past a command's time limit a busy machine may take to report its end.
	stepAllowance = 20 * time.Second
)

// Sessions serves the measures that run several commands in one container. What it returns is internal, and may change.
func (s *Sandbox) Sessions() session.Host { return sessionHost{s} }

type sessionHost struct{ *Sandbox }

func (h sessionHost) Launch(ctx context.Context, p session.Program) error {
	return h.engine.run(ctx, launch{
		image: h.image, argv: p.Argv, stdin: p.Stdin, stdout: p.Stdout, stderr: p.Stderr, untraced: true, mounts: p.Mounts,
	})
}

// caps are the limits that the programs in machine/ enforce.
type caps struct {
	Timeout   float64 `json:"timeout"`
	FileCap   int     `json:"file_cap"`
	DiskCap   int     `json:"disk_cap"`
	OutputCap int     `json:"output_cap"`
}

func (s *Sandbox) caps() caps { return caps{s.timeout.Seconds(), MaxFileSize, MaxDisk, MaxOutput} }

// A sessionJob is what machine/session.py reads.
type sessionJob struct {
	caps
	Setup       string            `json:"setup"`
	User        string            `json:"user"`
	Env         map[string]string `json:"env"`
	Keep        []string          `json:"keep"`
	KeepRunning []string          `json:"keep_running"`
	Lifetime    float64           `json:"lifetime"`
	Untraced    bool              `json:"untraced"`
}

func (h sessionHost) Recipe(plan *session.Plan) []string {
	brief := *plan
	brief.Programs = digestsOf(plan.Programs)
	return []string{h.image, initProgram, fingerprintProgram, sessionProgram, inspectProgram, fmt.Sprintf("%#v %#v", h.caps(), brief)}
}

// pythonLaunch hands a program and its job over on stdin, which keeps them out of the list of processes.
func pythonLaunch[Job any](image, program string, job Job) (launch, error) {
	var input bytes.Buffer
	lines := json.NewEncoder(&input)
	err := errors.Join(lines.Encode(program), lines.Encode(job))
	const loader = "import json, sys; exec(json.loads(sys.stdin.buffer.readline()))"
	return launch{image: image, argv: []string{"python3", "-IS", "-c", loader}, stdin: &input}, err
}

// A liveMachine is a running container that takes commands.
type liveMachine struct {
	*Sandbox
	plan      *session.Plan
	container string
	commands  *io.PipeWriter
	log       *sessionLog
	stop      func()
	// gone is closed once the container has been removed, and then failure says what went wrong with it.
	gone    chan struct{}
	failure error
	wrecked bool
}

func (h sessionHost) Start(ctx context.Context, plan *session.Plan) (session.Machine, error) {
	if err := Accepts(&corpus.Case{Setup: plan.Setup, Env: plan.Env}); err != nil {
		return nil, fmt.Errorf("%w: %w", session.ErrSetup, err)
	}
	definitions := strings.TrimSuffix(strings.TrimSpace(initProgram), "main()")
	job := sessionJob{h.caps(), plan.Setup, plan.User, plan.Env, plan.Keep, plan.KeepRunning, sessionLifetime.Seconds(), plan.Untraced}
	l, err := pythonLaunch(h.image, definitions+fingerprintProgram+sessionProgram, job)
	if err != nil {
		return nil, err
	}
	l.programs = plan.Programs
	runCtx, cancel := context.WithCancelCause(ctx)
	pending, commands := io.Pipe()
	m := &liveMachine{Sandbox: h.Sandbox, plan: plan, commands: commands, stop: func() { cancel(errEnough) }, gone: make(chan struct{})}
	m.log = newSessionLog(plan.User, m.stop)
	created := make(chan string, 1)
	l.stdin, l.stdout, l.stderr, l.created = io.MultiReader(l.stdin, pending), &lineWriter{handle: m.log.line}, m.log, created
	go func() {
		defer close(m.gone)
		defer pending.Close()
		if err := h.engine.run(runCtx, l); !errors.Is(err, errEnough) {
			m.failure = err
		}
	}()
	if first, ok := m.await(h.timeout + startAllowance); !ok || first.Kind != "ready" {
		return nil, m.startError(first)
	}
	m.container = <-created
	return m, nil
}

func (m *liveMachine) startError(last sessionNote) error {
	ended := false
	select {
	case <-m.gone:
		ended = true
	default:
	}
	if err := m.Close(); err != nil {
		return err
	}
	said := strings.TrimSpace(m.log.chatter())
	switch {
	case last.Kind == "setup-failed":
		return fmt.Errorf("%w: %s", session.ErrSetup, strings.TrimSpace(last.Name+"\n"+said))
	case !ended:
		return fmt.Errorf("%w: it did not end in time", session.ErrSetup)
	default:
		return fmt.Errorf("the sandbox did not start: %s", said)
	}
}

// await returns the stepper's next word, or false if none will come.
func (m *liveMachine) await(patience time.Duration) (sessionNote, bool) {
	select {
	case n := <-m.log.turns:
		return n, true
	case <-m.log.stepperEnded:
	case <-m.gone:
	case <-time.After(patience):
	}
	select {
	case n := <-m.log.turns:
		return n, true
	default:
		return sessionNote{}, false
	}
}

func (m *liveMachine) Run(ctx context.Context, command string) (session.Result, error) {
	line, err := json.Marshal(command)
	if err := errors.Join(err, Accepts(&corpus.Case{Command: command})); err != nil {
		return session.Result{}, err
	}
	m.log.beginStep()
	// A stepper that has been stopped reads nothing, and the write then ends with the container.
	go m.commands.Write(append(line, '\n')) //nolint:errcheck // a failure shows as a missing answer
	end, ok := m.await(m.timeout + stepAllowance)
	result := session.Result{Output: m.log.endStep(), ExitCode: end.Status, TimedOut: end.TimedOut, Wrecked: !ok}
	if m.wrecked = !ok; !ok || end.TimedOut {
		result.ExitCode = -1
	}
	if m.wrecked {
		return result, errors.Join(m.Close(), ctx.Err())
	}
	return result, ctx.Err()
}

func (m *liveMachine) Close() error {
	m.stop()
	<-m.gone
	return m.failure
}
