package agree

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// An Analyzer is the side that predicts. *analyzer.Checker is one.
type Analyzer interface {
	Check(command string, ctx analyzer.Context) *analyzer.Result
	Judge(effects []effect.Effect, ctx analyzer.Context) *analyzer.Result
}

// ContextOf tells the analyzer where in the sandbox a case runs.
func ContextOf(c *corpus.Case) analyzer.Context {
	layout := exec.Layout(c.User)
	where := analyzer.Context{Home: layout.Home, Workspace: layout.Workspace, Env: map[string]string{"USER": c.Account()}}
	maps.Copy(where.Env, c.Env)
	return where
}

// A Scorer runs both sides on a case.
type Scorer struct {
	Analyzer Analyzer
	Run      Runner
	// RunAgain, if set, makes a second run to compare with the first.
	RunAgain Runner
}

// Score fails only when ctx has ended. Any other error costs the one case.
func (s Scorer) Score(ctx context.Context, c *corpus.Case) (Outcome, error) {
	predicted := s.Analyzer.Check(c.Command, ContextOf(c))
	outcome := Outcome{Version: formatVersion, ID: c.ID, Command: c.Command, Category: categoryOf(c, predicted)}
	outcome.Predicted.add(predicted)
	if err := exec.Accepts(c); err != nil {
		outcome.Skipped, outcome.Detail = Unfit, err.Error()
	} else if host := foreignHost(c, predicted.Effects); host != "" {
		outcome.Skipped, outcome.Detail = ForeignHost, host
	} else if err := s.try(ctx, c, predicted, &outcome); err != nil {
		outcome.Inconclusive, outcome.Detail = SandboxFailed, err.Error()
	}
	return outcome, ctx.Err()
}

func (s Scorer) try(ctx context.Context, c *corpus.Case, predicted *analyzer.Result, outcome *Outcome) error {
	observed, err := s.Run(ctx, c)
	if err != nil {
		return err
	}
	if s.RunAgain != nil {
		again, err := s.RunAgain(ctx, c)
		if err != nil {
			return err
		}
		outcome.Repeatable = new(observed.Inconclusive == again.Inconclusive && maps.Equal(gist(observed), gist(again)))
	}
	if observed.Inconclusive != "" {
		outcome.Inconclusive, outcome.Detail = observed.Inconclusive, lastLine(observed.Output)
		return nil
	}
	proofs, err := Prove(ctx, s.Run, *c, predicted.Findings)
	if err != nil {
		return err
	}
	outcome.Observed.add(s.Analyzer.Judge(observed.Effects, ContextOf(c)))
	for _, proof := range proofs {
		if proof.Observed != nil {
			outcome.Observed.add(s.Analyzer.Judge(proof.Observed.Effects, ContextOf(c)))
		}
	}
	outcome.Groups = scoreGroups(predicted.Effects, observed.Effects)
	outcome.Predictions = scorePredictions(predicted.Effects, observed.Effects, proofs)
	return nil
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return longrun.Shorten(output[strings.LastIndexByte(output, '\n')+1:], 2*maxCell)
}

// gist counts a run's effects by kind and target. Temporary files have random names, so only their number counts.
func gist(observed *exec.Observation) map[string]int {
	counts := map[string]int{}
	for i := range observed.Effects {
		e := &observed.Effects[i]
		if e.Target.Zone == effect.Temp {
			counts[e.Kind.String()]++
		} else {
			counts[e.Kind.String()+" "+e.Target.Name]++
		}
	}
	return counts
}

func scoreGroups(predicted, observed []effect.Effect) []ScoredGroup {
	predictions := predictionsOf(predicted)
	var scored []ScoredGroup
	for _, group := range groupsOf(pointersTo(observed)) {
		missed := slices.DeleteFunc(slices.Clone(group), func(e *effect.Effect) bool { return surest(predictions, e) >= 0 })
		g := ScoredGroup{Kind: group[0].Kind.String(), Zone: group[0].Target.Zone.String(), Covered: len(missed) == 0}
		if !g.Covered {
			group = missed
			g.Opaque = !slices.ContainsFunc(missed, func(e *effect.Effect) bool { return !isByOpaque(e, predicted) })
		}
		g.Description = group.String()
		scored = append(scored, g)
	}
	return scored
}

// isByOpaque reports whether an effect is the work of a program that the analyzer
// called opaque, or of one that it knew nothing of and that such a program must have started.
func isByOpaque(observed *effect.Effect, predicted []effect.Effect) bool {
	anyOpaque, foreseen := false, false
	for i := range predicted {
		program, _, _ := strings.Cut(predicted[i].Program, " ")
		same := path.Base(program) == observed.Program
		if predicted[i].Kind == effect.Opaque && same {
			return true
		}
		anyOpaque, foreseen = anyOpaque || predicted[i].Kind == effect.Opaque, foreseen || same
	}
	return anyOpaque && !foreseen
}

func scorePredictions(predicted, observed []effect.Effect, proofs []Proof) []ScoredPrediction {
	var scored []ScoredPrediction
	listed := map[ScoredPrediction]bool{}
	for _, p := range predictionsOf(predicted) {
		fate := NotSeen
		switch {
		case !isObservable(p.Effect):
			fate = NotObservable
		case p.Certainty == effect.If:
			fate = p.fateIn(proofs)
		case len(p.confirmedBy(observed)) > 0:
			fate = Seen
		}
		// Observed effects count once however often they happen, and so do predicted ones.
		if next := (ScoredPrediction{p.Kind.String(), p.Certainty.String(), p.String(), fate}); !listed[next] {
			listed[next], scored = true, append(scored, next)
		}
	}
	return scored
}

func (p prediction) fateIn(proofs []Proof) Fate {
	at := slices.IndexFunc(proofs, func(proof Proof) bool {
		condition := proof.Finding.Effect.Condition
		return proof.Observed != nil && condition != nil && *condition == *p.Condition
	})
	switch {
	case at < 0:
		return NotTried
	case len(p.confirmedBy(proofs[at].Observed.Effects)) > 0:
		return Seen
	default:
		return NotSeen
	}
}
