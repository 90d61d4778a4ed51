package agree

import (
	"io"
	"maps"

	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// groupedJSON has null for a figure that cannot be measured.
type groupedJSON struct {
	EffectRecall    *float64                 `json:"effect_recall"`
	EffectPrecision *float64                 `json:"effect_precision"`
	Kappa           *float64                 `json:"kappa"`
	Intervals       longrun.Intervals        `json:"intervals"`
	Counts          map[string]longrun.Share `json:"counts"`
	OpaqueMisses    int                      `json:"opaque_misses"`
	Confusion       Confusion                `json:"confusion"`
}

func (g *Grouped) json() groupedJSON {
	intervals := longrun.Intervals{}
	return groupedJSON{
		Intervals: intervals, OpaqueMisses: g.OpaqueMisses, Confusion: g.Confusion,
		EffectRecall:    intervals.Figure("effect_recall", g.Recall.Estimate()),
		EffectPrecision: intervals.Figure("effect_precision", g.Precision.Estimate()),
		Kappa:           intervals.Figure("kappa", g.Confusion.Kappa()),
		Counts:          map[string]longrun.Share{"groups": g.Recall, "will": g.Precision, "may": g.May, "if": g.If},
	}
}

type figuresJSON struct {
	Cases         int      `json:"cases"`
	Conclusive    int      `json:"conclusive"`
	FileRecall    *float64 `json:"file_recall"`
	FilePrecision *float64 `json:"file_precision"`
	groupedJSON
	WithoutDisk groupedJSON `json:"without_disk"`
}

func (f *Figures) json() figuresJSON {
	figures := figuresJSON{Cases: f.Conclusive.Whole, Conclusive: f.Conclusive.Part}
	figures.groupedJSON, figures.WithoutDisk = f.Grouped.json(), f.WithoutDisk.json()
	figures.FileRecall = figures.Intervals.Figure("file_recall", f.FileRecall.Estimate())
	figures.FilePrecision = figures.Intervals.Figure("file_precision", f.FilePrecision.Estimate())
	maps.Copy(figures.Counts, map[string]longrun.Share{
		"repeatable": f.Repeatable, "conclusive_bare": f.ConclusiveBare, "with_files": f.WithFiles,
		"witnessed": f.Witnessed, "undisputed": f.Undisputed,
	})
	return figures
}

type summaryJSON struct {
	figuresJSON
	Categories    map[string]figuresJSON `json:"categories"`
	Rules         map[string]figuresJSON `json:"rules"`
	Skipped       longrun.Tally          `json:"skipped"`
	Inconclusive  longrun.Tally          `json:"inconclusive"`
	NotObservable longrun.Tally          `json:"not_observable"`
	Methods       longrun.Tally          `json:"methods"`
	Furnished     longrun.Tally          `json:"furnished"`
	Noise         longrun.Tally          `json:"noise"`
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
	document := summaryJSON{
		s.json(), byName(s.Categories), byName(s.Rules), s.Skipped, s.Inconclusive, s.NotObservable,
		s.Methods, s.Furnished, s.Noise, []*Outcome{},
	}
	for i := range s.Outcomes {
		if o := &s.Outcomes[i]; len(o.Disagreements()) > 0 {
			document.Disagreements = append(document.Disagreements, o)
		}
	}
	return jsonl.Write(out, document)
}
