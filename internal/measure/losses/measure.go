// Package losses measures whether the analyzer's model of the world agrees with the real thing.
//
// It sets up a repository in the sandbox, asks the analyzer what a chain of commands would lose there, runs the
// chain, and compares. The truth comes from the container's files and git alone: content was an only copy if no
// commit, stash or reflog had it, and is lost if no file, index, ref or reflog has it afterwards.
//
// Its test is the way to run it:
//
//	go test ./internal/measure/losses -run TestPredictedLosses -v -cases 2000 -seed 7
package losses

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/host/snapshot"
	"github.com/bashrisk/bashrisk/internal/measure/losses/generate"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// casesPerMachine keeps what one container prints well under the sandbox's cap.
const casesPerMachine = 100

// A Check analyzes a chain, as analyzer.Checker's does.
type Check func(chain string, ctx analyzer.Context) *analyzer.Result

// Measure runs the cases, and returns their outcomes in the same order. An error is a fault of the sandbox or of a setup.
func Measure(ctx context.Context, host session.Host, check Check, cases []generate.Case) ([]Outcome, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	m := &measurement{host: host, check: check, cases: cases, outcomes: make([]Outcome, len(cases))}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(cases)) {
		workers.Go(func() {
			for ctx.Err() == nil && int(m.taken.Load()) < len(cases) {
				if err := m.useMachine(ctx); err != nil {
					fail(err)
				}
			}
		})
	}
	workers.Wait()
	return m.outcomes, context.Cause(ctx)
}

type measurement struct {
	host     session.Host
	check    Check
	cases    []generate.Case
	outcomes []Outcome
	taken    atomic.Int64
}

// useMachine runs some of the cases that are left in one container.
func (m *measurement) useMachine(ctx context.Context) (err error) {
	machine, err := m.host.Start(ctx, &session.Plan{User: "dev", Untraced: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, machine.Close()) }()
	view, err := session.Look(ctx, machine)
	if err != nil {
		return err
	}
	defer view.Close()
	for range casesPerMachine {
		i := int(m.taken.Add(1)) - 1
		if i >= len(m.cases) {
			break
		}
		if m.outcomes[i], err = m.try(ctx, machine, view, m.cases[i]); err != nil {
			return fmt.Errorf("case %d: %w\n%s\n%s", i, err, m.cases[i].Setup, m.cases[i].Chain)
		}
	}
	return nil
}

func (m *measurement) try(ctx context.Context, machine session.Machine, view session.View, c generate.Case) (Outcome, error) {
	o := Outcome{Case: c}
	const enter = "cd " + generate.Workspace + " || exit; unset OLDPWD\n"
	const renew = "set -e; rm -rf " + generate.Root + "; mkdir -p " + generate.Workspace + "\n"
	if result, err := machine.Run(ctx, renew+enter+c.Setup); err != nil || result.ExitCode != 0 {
		return o, errors.Join(fmt.Errorf("%w: %s", session.ErrSetup, result.Output), err)
	}
	w := witness{view, map[[sha256.Size]byte]string{}}
	before, err := w.survey()
	if err != nil {
		return o, err
	}
	copies, err := before.onlyCopies()
	if err != nil {
		return o, err
	}

	// Stakes are lazy, so all of them are asked before the chain changes the disk.
	place := analyzer.Context{Home: generate.Home, Workspace: generate.Workspace, Cwd: generate.Workspace, Disk: view.Disk(), Git: view.Git()}
	o.Predicted, o.Unexpected, o.Doubt = predicted(m.check(c.Chain, place).Effects, copies)

	result, err := machine.Run(ctx, enter+c.Chain)
	if err != nil || result.ExitCode < 0 {
		return o, errors.Join(fmt.Errorf("the chain did not end: %s", result.Output), err)
	}
	after, err := w.survey()
	if err != nil {
		return o, err
	}
	o.Output, o.ExitCode, o.Changes = result.Output, result.ExitCode, snapshot.Diff(before.files, after.files)
	o.Real, err = after.lost(copies)
	return o, err
}
