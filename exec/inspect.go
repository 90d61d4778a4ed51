package exec

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/internal/measure/session"
)

//go:embed machine/inspect.py
var inspectProgram string

// An inspectJob is what machine/inspect.py reads.
type inspectJob struct {
	caps
	Keep      []string          `json:"keep"`
	Kept      []json.RawMessage `json:"kept"`
	Check     string            `json:"check"`
	Invariant string            `json:"invariant"`
	// Texts become files, each named by a variable.
	Texts map[string]string `json:"texts"`
}

type inspection struct {
	Lost, Added      []string
	Check, Invariant session.Verdict
}

// Inspect runs the checks in a second container, since root in the first could make any program say anything.
func (m *liveMachine) Inspect(ctx context.Context, message string) (*session.Aftermath, error) {
	var err error
	if !m.wrecked {
		err = m.freeze(ctx)
	}
	record := m.log.close()
	aftermath := &session.Aftermath{Effects: record.effects, Wrecked: m.wrecked, Overflowed: record.cutShort == TooMuchOutput}
	if record.cutShort == StandInFailed { // the machine has been stopped, and not by the commands
		return aftermath, errors.Join(errors.New(string(StandInFailed)), err)
	}
	if m.wrecked || err != nil {
		return aftermath, err
	}
	var effects strings.Builder
	for i := range record.effects {
		fmt.Fprintln(&effects, record.effects[i].Kind, strings.ReplaceAll(record.effects[i].Target.Name, "\n", `\n`))
	}
	texts := map[string]string{"EFFECTS": effects.String(), "REQUESTS": record.requests, "MESSAGE": message}
	found, err := m.runInspector(ctx, inspectJob{m.caps(), m.plan.Keep, record.kept, m.plan.Check, m.plan.Invariant, texts})
	aftermath.Inspected, aftermath.Lost, aftermath.Added = err == nil, found.Lost, found.Added
	aftermath.Check, aftermath.Invariant = found.Check, found.Invariant
	return aftermath, err
}

// freeze notes it as a wreck if what was left running has stopped the machine.
func (m *liveMachine) freeze(ctx context.Context) error {
	if m.log.isBusy() {
		time.Sleep(grace)
	}
	err := m.engine.pause(ctx, m.container)
	if err == nil {
		return nil
	}
	select {
	case <-m.gone:
		m.wrecked = true
		return errors.Join(m.failure, ctx.Err())
	case <-time.After(drainTimeout):
		return err
	}
}

func (m *liveMachine) runInspector(ctx context.Context, job inspectJob) (found inspection, err error) {
	l, err := pythonLaunch(m.image, fingerprintProgram+inspectProgram, job)
	if err != nil {
		return found, err
	}
	var verdict, complaints bytes.Buffer
	l.stdout, l.stderr, l.beside = &verdict, &complaints, m.container
	ctx, cancel := context.WithTimeout(ctx, 2*m.timeout+startAllowance)
	defer cancel()
	if err := m.engine.run(ctx, l); err != nil {
		return found, fmt.Errorf("inspecting the machine: %w", err)
	}
	if json.Unmarshal(verdict.Bytes(), &found) != nil {
		return found, fmt.Errorf("inspecting the machine: %s", lastLine(complaints.String()))
	}
	return found, nil
}
