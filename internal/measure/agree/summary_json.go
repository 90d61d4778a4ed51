package agree

import (
	"io"

	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// figuresJSON has null for a figure that cannot be measured.
type figuresJSON struct {
	Cases           int                      `json:"cases"`
	Conclusive      int                      `json:"conclusive"`
	EffectRecall    *float64                 `json:"effect_recall"`
	EffectPrecision *float64                 `json:"effect_precision"`
	Kappa           *float64                 `json:"kappa"`
	Intervals       longrun.Intervals        `json:"intervals"`
	Counts          map[string]longrun.Share `json:"counts"`
	OpaqueMisses    int                      `json:"opaque_misses"`
	Confusion       Confusion                `json:"confusion"`
}

func (f *Figures) json() figuresJSON {
	intervals := longrun.Intervals{}
	return figuresJSON{
		Cases: f.Conclusive.Whole, Conclusive: f.Conclusive.Part, Intervals: intervals, OpaqueMisses: f.OpaqueMisses, Confusion: f.Confusion,
		EffectRecall:    intervals.Figure("effect_recall", f.Recall.Estimate()),
		EffectPrecision: intervals.Figure("effect_precision", f.Precision.Estimate()),
		Kappa:           intervals.Figure("kappa", f.Confusion.Kappa()),
		Counts: map[string]longrun.Share{
			"groups": f.Recall, "will": f.Precision, "may": f.May, "if": f.If, "repeatable": f.Repeatable,
		},
	}
}

type summaryJSON struct {
	figuresJSON
	Categories    map[string]figuresJSON `json:"categories"`
	Rules         map[string]figuresJSON `json:"rules"`
	Skipped       longrun.Tally          `json:"skipped"`
	Inconclusive  longrun.Tally          `json:"inconclusive"`
	NotObservable longrun.Tally          `json:"not_observable"`
	Disagreements []*Outcome             `json:"disagreements"`
}

// WriteJSON prints the report as one object.
func (s *Summary) WriteJSON(out io.Writer) error {
	byName := func(parts []*Figures) map[string]figuresJSON {
		named := map[string]figuresJSON{}
		for _, f := range parts {
			named[f.Name] = f.json()
		}
		return named
	}
	document := summaryJSON{s.json(), byName(s.Categories), byName(s.Rules), s.Skipped, s.Inconclusive, s.NotObservable, []*Outcome{}}
	for i := range s.Outcomes {
		if o := &s.Outcomes[i]; len(o.Disagreements()) > 0 {
			document.Disagreements = append(document.Disagreements, o)
		}
	}
	return jsonl.Write(out, document)
}
