package seatbelt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// probeWord is the first argument of the probe. Its scene follows.
const probeWord = "run-probe"

// A result is how one try has ended.
type result struct {
	// Failure is empty if it has worked. Denied tells a refusal from a fault, which proves nothing.
	Failure string
	Denied  bool
}

// A system is what confines.
type system struct {
	// sandboxExec and self are the paths of that program and of this one.
	sandboxExec, self string
}

// check makes each try twice: with no confinement, where it has to work, and under the profile of a small plan.
func (s system) check() error {
	control, err := s.probe(false)
	if err != nil {
		return fmt.Errorf("the self-check's control has failed: %w", err)
	}
	confined, err := s.probe(true)
	if err != nil {
		return fmt.Errorf("the self-check has failed: %w", err)
	}
	return judge(control, confined)
}

func judge(control, confined []result) error {
	var through, unsure []string
	for i, t := range tries() {
		switch with := confined[i]; {
		case !t.isAllowed && with.Failure == "":
			through = append(through, t.what)
		case control[i].Failure != "" && t.isOptional:
		case control[i].Failure != "":
			unsure = append(unsure, fmt.Sprintf("even unconfined it cannot %s (%s)", t.what, control[i].Failure))
		case t.isAllowed && with.Failure != "":
			unsure = append(unsure, fmt.Sprintf("it cannot %s (%s)", t.what, with.Failure))
		case !t.isAllowed && !with.Denied:
			unsure = append(unsure, fmt.Sprintf("its try to %s was not denied, but failed (%s)", t.what, with.Failure))
		}
	}
	if len(through) > 0 {
		return fmt.Errorf("sandbox-exec does not hold on this machine: the self-check could %s", strings.Join(through, ", "))
	}
	if len(unsure) > 0 {
		return fmt.Errorf("the self-check proves nothing: %s", strings.Join(unsure, "; "))
	}
	return nil
}

const probeLimit = 30 * time.Second

// probe makes the tries in a scene of their own, since they change it.
func (s system) probe(isConfined bool) ([]result, error) {
	where, clean, err := newScene()
	defer clean()
	if err != nil {
		return nil, err
	}
	words := append([]string{s.self, probeWord}, where.words()...)
	if isConfined {
		p, err := profileFor(where.plan(s.self), 0)
		if err != nil {
			return nil, err
		}
		words = s.under(p, words...)
	}
	output, err := outputOf(words)
	if err != nil {
		return nil, err
	}
	var results []result
	if json.Unmarshal(output, &results) != nil || len(results) != len(tries()) {
		return nil, errors.New("the probe has not reported")
	}
	return results, nil
}

func (s system) under(p *profile, words ...string) []string {
	return append(append([]string{s.sandboxExec}, p.arguments()...), words...)
}

func outputOf(words []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), probeLimit)
	defer cancel()
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Stderr, command.Dir, command.WaitDelay = &complaint, "/", time.Second
	output, err := command.Output()
	if said := strings.TrimSpace(complaint.String()); err != nil && said != "" {
		err = fmt.Errorf("%w: %s", err, quote.Safe(said))
	}
	return output, err
}

// report is the probe's work.
func report(all []try, words []string) error {
	where, err := sceneOf(words)
	if err != nil {
		return err
	}
	results := make([]result, len(all))
	for i, t := range all {
		if err := t.do(t.target(where)); err != nil {
			results[i] = result{Failure: err.Error(), Denied: errors.Is(err, fs.ErrPermission)}
		}
	}
	return json.NewEncoder(os.Stdout).Encode(results)
}
