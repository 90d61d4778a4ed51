package agree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
	"github.com/bashrisk/bashrisk/internal/measure/furnish"
)

const (
	// formatVersion is that of a result file's lines.
	formatVersion = 1
	// method goes up when the same runs would get other figures. Method 1 had no disk, no furnishing and looser covers.
	// Method 2 scored runs that had no witness, and verdicts that rested on a proof which was cut short.
	method = 3
)

// An Outcome is how one case was scored. It is one line of a result file.
type Outcome struct {
	Version int `json:"version"`
	// Method is missing in a result of method 1.
	Method   int             `json:"method,omitempty"`
	ID       string          `json:"id"`
	Command  string          `json:"command"`
	Category corpus.Category `json:"category,omitempty"`
	// Skipped is why the case was not run, and Inconclusive why its run is not scored. Detail says more of either.
	Skipped      Skip        `json:"skipped,omitempty"`
	Inconclusive exec.Reason `json:"inconclusive,omitempty"`
	Detail       string      `json:"detail,omitempty"`

	// Furnished is what the machine was given, and NeededFurnishing is set if the run proved nothing without.
	Furnished        []furnish.Item `json:"furnished,omitempty"`
	NeededFurnishing bool           `json:"needed_furnishing,omitempty"`

	// The Comparison is that of the hook, with the container's disk and git. WithoutDisk is that of check.
	Comparison
	WithoutDisk *Comparison  `json:"without_disk,omitempty"`
	Files       *ScoredFiles `json:"files,omitempty"`
	Trace       *TraceCheck  `json:"trace,omitempty"`
	// Repeatable is set if the case was run twice.
	Repeatable *bool `json:"repeatable,omitempty"`
}

// A Comparison sets one prediction beside a run.
type Comparison struct {
	Predicted Judged `json:"predicted"`
	Observed  Judged `json:"observed,omitzero"`
	// Groups are what was observed, and Predictions what was predicted.
	Groups      []ScoredGroup      `json:"groups,omitempty"`
	Predictions []ScoredPrediction `json:"predictions,omitempty"`
}

func (c *Comparison) hasVerdicts() bool {
	return slices.Contains(verdicts[:], c.Predicted.Verdict) && slices.Contains(verdicts[:], c.Observed.Verdict)
}

// A TraceCheck says how far the observer can be trusted with a run.
type TraceCheck struct {
	// Witnessed is set if the disk could be listed afterwards.
	Witnessed bool `json:"witnessed"`
	// Disputed counts the paths on which the trace and the disk disagree, and Disputes are the first few.
	Disputed int                    `json:"disputed,omitempty"`
	Disputes []evidence.Dispute     `json:"disputes,omitempty"`
	Noise    map[evidence.Noise]int `json:"noise,omitempty"`
}

func checkOf(r *evidence.Record) *TraceCheck {
	return &TraceCheck{r.Witnessed, len(r.Disputes), r.Disputes[:min(len(r.Disputes), maxListed)], r.Noise}
}

// A Skip is why a case is not run.
type Skip string

// Unfit is for a command that is too long, or holds a NUL byte.
const Unfit Skip = "the sandbox cannot take it"

// SandboxFailed is why a run proves nothing when the engine gave an error.
const SandboxFailed exec.Reason = "the sandbox failed"

// ProofCutShort is why a case is not scored when its observed verdict depends on what a run under a condition did not get to do.
const ProofCutShort exec.Reason = "a run under a condition was cut short"

// Judged is one side's verdict, with the rules that led to it.
type Judged struct {
	Verdict corpus.Label `json:"verdict"`
	Rules   []string     `json:"rules,omitempty"`
}

var verdicts = [...]corpus.Label{corpus.Allow, corpus.Ask, corpus.Deny}

func judged(result *analyzer.Result) (j Judged) {
	j.add(result)
	return j
}

// add takes in one more result, of which the worst counts.
func (j *Judged) add(result *analyzer.Result) {
	j.Verdict = verdicts[max(slices.Index(verdicts[:], j.Verdict), int(result.Verdict-analyzer.Allow))]
	for i := range result.Findings {
		if f := &result.Findings[i]; f.Harm > analyzer.Slight && !slices.Contains(j.Rules, f.Rule.ID) {
			j.Rules = append(j.Rules, f.Rule.ID)
		}
	}
}

// A ScoredGroup is the observed effects of one kind in one zone.
type ScoredGroup struct {
	Kind string `json:"kind"`
	Zone string `json:"zone,omitempty"`
	// Description is of the whole group if it is covered, and else of what was missed.
	Description string `json:"description"`
	Covered     bool   `json:"covered"`
	// Opaque is set for a miss that the analyzer said it could not see.
	Opaque bool `json:"opaque,omitempty"`
}

// A ScoredPrediction is a predicted effect, with what became of it.
type ScoredPrediction struct {
	Kind        string `json:"kind"`
	Certainty   string `json:"certainty"`
	Description string `json:"description"`
	Fate        Fate   `json:"fate"`
}

// A Fate is what a run showed of a prediction.
type Fate string

// The fates.
const (
	Seen          Fate = "seen"
	NotSeen       Fate = "not-seen"
	NotObservable Fate = "not-observable"
	NotTried      Fate = "not-tried" // its condition was not made true, or that run was cut short
)

// Key tells cases apart, also those of two corpora that share an id.
func (o *Outcome) Key() string { return o.ID + "\x00" + o.Command }

// Validate checks an Outcome that was read from a file.
func (o *Outcome) Validate() error {
	switch {
	case o.Version > formatVersion:
		return fmt.Errorf("the result has format %d, which needs a newer bashrisk", o.Version)
	case o.Version < 1 || o.ID == "":
		return errors.New("not a result of bashrisk agree: it has no version or no id")
	case o.IsConclusive() && (!o.hasVerdicts() || o.WithoutDisk != nil && !o.WithoutDisk.hasVerdicts()):
		return fmt.Errorf("result %q needs a predicted and an observed verdict", o.ID)
	case o.hasUnknownWord() || o.WithoutDisk != nil && o.WithoutDisk.hasUnknownWord():
		return fmt.Errorf("result %q has a prediction whose certainty or fate is not known", o.ID)
	case o.Files != nil && (o.Files.Both < 0 || o.Files.Both > min(o.Files.Changed, o.Files.Named)):
		return fmt.Errorf("result %q has more files on both sides than on one", o.ID)
	default:
		return nil
	}
}

func (c *Comparison) hasUnknownWord() bool {
	return slices.ContainsFunc(c.Predictions, func(p ScoredPrediction) bool {
		return !slices.Contains([]string{effect.Will.String(), effect.May.String(), effect.If.String()}, p.Certainty) ||
			!slices.Contains([]Fate{Seen, NotSeen, NotObservable, NotTried}, p.Fate)
	})
}

// IsConclusive reports whether the case counts towards the figures.
func (o *Outcome) IsConclusive() bool { return o.Skipped == "" && o.Inconclusive == "" }

// Disagreements says in words where the two sides differ.
func (o *Outcome) Disagreements() []string {
	var found []string
	if o.IsConclusive() && o.Predicted.Verdict != o.Observed.Verdict {
		found = append(found, fmt.Sprintf("verdict: predicted %s, observed %s", o.Predicted, o.Observed))
	}
	for _, g := range o.Groups {
		if g.Opaque {
			found = append(found, "missed, in opaque code: "+g.Description)
		} else if !g.Covered {
			found = append(found, "missed: "+g.Description)
		}
	}
	for _, p := range o.Predictions {
		if p.Fate == NotSeen && p.Certainty == effect.Will.String() {
			found = append(found, "not seen: "+p.Description)
		}
	}
	found = append(found, o.Files.disagreements()...)
	if o.Trace != nil {
		for _, dispute := range o.Trace.Disputes {
			found = append(found, "the observer is at fault: "+dispute.String())
		}
	}
	if o.Repeatable != nil && !*o.Repeatable {
		found = append(found, "a second run differed")
	}
	return found
}

func (j Judged) String() string {
	if len(j.Rules) == 0 {
		return string(j.Verdict)
	}
	return fmt.Sprintf("%s (%s)", j.Verdict, strings.Join(j.Rules, ", "))
}

// categoryOf falls back on the gravest finding, and then on the last change, for a case without a label.
func categoryOf(c *corpus.Case, predicted *analyzer.Result) corpus.Category {
	if c.Category != "" || len(predicted.Effects) == 0 {
		return c.Category
	}
	category := predicted.Effects[0].Kind.Category()
	for i := range predicted.Effects {
		if kind := predicted.Effects[i].Kind; kind.Changes() {
			category = kind.Category()
		}
	}
	if len(predicted.Findings) > 0 {
		category = slices.MaxFunc(predicted.Findings, func(a, b analyzer.Finding) int { return cmp.Compare(a.Score, b.Score) }).Category
	}
	return corpus.Category(category.String())
}
