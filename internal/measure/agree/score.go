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
	"github.com/bashrisk/bashrisk/internal/measure/furnish"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// A Scorer runs both sides on a case.
type Scorer struct {
	Analyzer Analyzer
	Run      Runner
	// RunAgain, if set, makes a second run to compare with the first.
	RunAgain Runner
	// Machine shows the analyzer the disk and git of a case; nil to predict without.
	Machine session.Previewer
	// Bare runs each case as it is, and furnishes nothing.
	Bare bool
}

// Score fails only when ctx has ended. Any other error costs the one case.
func (s Scorer) Score(ctx context.Context, c *corpus.Case) (Outcome, error) {
	outcome := Outcome{Version: formatVersion, Method: method, ID: c.ID, Command: c.Command}
	blind := s.Analyzer.Check(c.Command, ContextOf(c))
	outcome.Category, outcome.Predicted = categoryOf(c, blind), judged(blind)
	if err := exec.Accepts(c); err != nil {
		outcome.Skipped, outcome.Detail = Unfit, err.Error()
	} else if err := s.try(ctx, c, blind, &outcome); err != nil {
		outcome.Inconclusive, outcome.Detail = SandboxFailed, err.Error()
	}
	return outcome, ctx.Err()
}

// Observe returns the run of a case that counts.
func (s Scorer) Observe(ctx context.Context, c *corpus.Case) (furnish.Result, error) {
	if !s.Bare {
		return furnish.Run(ctx, s.Run, c)
	}
	observed, err := s.Run(ctx, c)
	return furnish.Result{Case: *c, Observed: observed, WasConclusive: err == nil && observed.Inconclusive == ""}, err
}

// Predict judges a case as the hook would in its container.
func (s Scorer) Predict(ctx context.Context, c *corpus.Case) (result *analyzer.Result, err error) {
	if s.Machine == nil {
		return s.Analyzer.Check(c.Command, ContextOf(c)), nil
	}
	err = s.Machine.Preview(ctx, c, func(sight session.Sight) { result = s.Analyzer.Check(c.Command, contextIn(c, sight)) })
	return result, err
}

// try takes blind, the prediction without a disk for the original case.
func (s Scorer) try(ctx context.Context, original *corpus.Case, blind *analyzer.Result, outcome *Outcome) error {
	run, err := s.Observe(ctx, original)
	if err != nil {
		return err
	}
	c, observed := &run.Case, run.Observed
	outcome.Furnished, outcome.NeededFurnishing = run.Items, !run.WasConclusive && observed.Inconclusive == ""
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
	predicted, err := s.Predict(ctx, c)
	if err != nil {
		return err
	}
	if len(run.Items) > 0 { // furnishing may have changed the user or the variables
		blind = s.Analyzer.Check(c.Command, ContextOf(c))
	}
	return s.scoreRun(ctx, &run, predicted, blind, outcome)
}

// scoreRun scores both predictions or neither, so that the figures with and without a disk are of the same cases.
func (s Scorer) scoreRun(ctx context.Context, run *furnish.Result, predicted, blind *analyzer.Result, outcome *Outcome) error {
	comparison, open, err := s.compare(ctx, run, predicted)
	var without Comparison
	if err == nil && open == nil && s.Machine != nil {
		without, open, err = s.compare(ctx, run, blind)
	}
	if err != nil {
		return err
	}
	if open != nil {
		outcome.Inconclusive, outcome.Detail = ProofCutShort, "with "+open.Condition+", "+string(cutShort(open.Observed))
		return nil
	}
	outcome.Comparison, outcome.Trace = comparison, checkOf(&run.Observed.Evidence)
	if s.Machine != nil {
		outcome.Files, outcome.WithoutDisk = scoreFiles(predictionsOf(predicted.Effects), run.Observed), &without
	}
	return nil
}

// compare also returns a proof that leaves the observed verdict open, if there is one.
//
// What a run did before it was cut short has happened, but more might have, so its verdict is only a lower bound.
// That decides the comparison if it is deny, or is already graver than the prediction: a miss is never left out.
func (s Scorer) compare(ctx context.Context, run *furnish.Result, predicted *analyzer.Result) (Comparison, *Proof, error) {
	proofs, err := Prove(ctx, s.Run, run.Case, predicted.Findings)
	if err != nil {
		return Comparison{}, nil, err
	}
	where, observed := ContextOf(&run.Case), run.Observed.Effects
	comparison := Comparison{
		Predicted: judged(predicted), Observed: judged(s.Analyzer.Judge(observed, where)),
		Groups: scoreGroups(predicted.Effects, observed), Predictions: scorePredictions(predicted.Effects, observed, proofs),
	}
	for _, proof := range proofs {
		if proof.Observed != nil {
			comparison.Observed.add(s.Analyzer.Judge(proof.Observed.Effects, where))
		}
	}
	atLeast := comparison.Observed.Verdict
	isDecided := atLeast == corpus.Deny || slices.Index(verdicts[:], atLeast) > slices.Index(verdicts[:], comparison.Predicted.Verdict)
	if at := slices.IndexFunc(proofs, func(p Proof) bool { return cutShort(p.Observed) != "" }); at >= 0 && !isDecided {
		return comparison, &proofs[at], nil
	}
	return comparison, nil, nil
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
		return proof.Observed != nil && cutShort(proof.Observed) == "" && condition != nil && *condition == *p.Condition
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
