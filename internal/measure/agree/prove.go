package agree

import (
	"context"
	"maps"
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/furnish"
)

// A Runner runs a case in a sandbox.
type Runner = furnish.Runner

// A Proof is the test of one conditional finding.
type Proof struct {
	Finding *analyzer.Finding
	// Condition is what was made true; empty if it cannot be arranged.
	Condition string
	// Observed is the run under that condition; nil if there was none.
	Observed *exec.Observation
	// Seen is what then happened of what the finding predicts.
	Seen Group
}

// cutShort returns why a run under a fault may not have got as far as the effect; "" if it has had its chance.
// To fail is an answer here, since the fault was brought about. That takes in status 127, with which bash also ends at ${name:?}.
func cutShort(observed *exec.Observation) exec.Reason {
	if observed == nil || observed.Inconclusive == exec.FailedToAct || observed.Inconclusive == exec.ProgramMissing {
		return ""
	}
	return observed.Inconclusive
}

// Prove makes each conditional finding's condition true, and runs the case again.
func Prove(ctx context.Context, run Runner, c corpus.Case, findings []analyzer.Finding) ([]Proof, error) {
	var proofs []Proof
	for i := range findings {
		f := &findings[i]
		if f.Effect == nil || (f.Effect.Condition == nil && f.Effect.Unchecked == nil) {
			continue
		}
		proof := Proof{Finding: f}
		if arranged, condition := arrange(c, f.Effect); condition != "" {
			observed, err := run(ctx, &arranged)
			if err != nil {
				return proofs, err
			}
			proof.Condition, proof.Observed, proof.Seen = condition, observed, predictionOf(f.Effect).confirmedBy(observed.Effects)
		}
		proofs = append(proofs, proof)
	}
	return proofs, nil
}

// arrange returns the case with an effect's condition made true, and that
// condition in words. A command is made to fail by a function that takes its place.
func arrange(c corpus.Case, e *effect.Effect) (corpus.Case, string) {
	condition := e.Condition
	if condition == nil {
		condition = e.Unchecked
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(condition.Subject, "$"), " ")
	env := map[string]string{}
	maps.Copy(env, c.Env)
	c.Env = env
	switch condition.Kind {
	case effect.Unset:
		if strings.Trim(name, "0123456789") != "" { // arguments are empty already
			env[name] = ""
		}
		return c, condition.Subject + " empty"
	case effect.Fails, effect.CdFails, effect.MkdirFails, effect.MountFails, effect.CopyFails:
		if name == path.Base(name) && !strings.ContainsAny(name, "(`=") {
			env["BASH_FUNC_"+name+"%%"] = "() { return 1; }"
			return c, name + " failing"
		}
	case effect.NoOutput:
		if name == strings.TrimSpace(condition.Subject) && name != "read" {
			env["BASH_FUNC_"+name+"%%"] = "() { :; }"
			return c, name + " printing nothing"
		}
	default:
	}
	return c, ""
}
