package agree

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// A Summary is the report on a run.
type Summary struct {
	Figures
	// Categories and Rules are in the order of their names. A case counts for each rule that either side reported.
	Categories, Rules []*Figures
	// Skipped and Inconclusive count cases by reason, and NotObservable predictions by kind.
	Skipped, Inconclusive, NotObservable longrun.Tally
	Outcomes                             []Outcome
}

type breakdown map[string]*Figures

func (b breakdown) add(name string, o *Outcome) {
	if b[name] == nil {
		b[name] = &Figures{Name: name}
	}
	b[name].add(o)
}

func (b breakdown) sorted() []*Figures {
	return slices.SortedFunc(maps.Values(b), func(x, y *Figures) int { return cmp.Compare(x.Name, y.Name) })
}

// Summarize adds up outcomes. Their order makes no difference.
func Summarize(outcomes []Outcome) *Summary {
	s := &Summary{Figures: Figures{Name: "all"}, Skipped: longrun.Tally{}, Inconclusive: longrun.Tally{}, NotObservable: longrun.Tally{}}
	s.Outcomes = slices.SortedFunc(slices.Values(outcomes), func(a, b Outcome) int { return cmp.Compare(a.Key(), b.Key()) })
	categories, rules := breakdown{}, breakdown{}
	for i := range s.Outcomes {
		o := &s.Outcomes[i]
		s.add(o)
		categories.add(cmp.Or(string(o.Category), "none"), o)
		for _, rule := range o.Rules() {
			rules.add(rule, o)
		}
		if o.Skipped != "" {
			s.Skipped[string(o.Skipped)]++
		} else if o.Inconclusive != "" {
			s.Inconclusive[string(o.Inconclusive)]++
		}
		for _, p := range o.Predictions {
			if p.Fate == NotObservable {
				s.NotObservable[p.Kind]++
			}
		}
	}
	s.Categories, s.Rules = categories.sorted(), rules.sorted()
	return s
}

// Rules returns those that either side reported, sorted.
func (o *Outcome) Rules() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.Predicted.Rules, o.Observed.Rules))))
}

// Thresholds are the least figures that pass; zero for no demand.
type Thresholds struct{ Conclusive, Recall, Precision, Kappa, Repeatable float64 }

// Shortfalls says which figures are below their thresholds. One that could not be measured does not pass.
func (s *Summary) Shortfalls(t Thresholds) []string {
	return longrun.Shortfalls([]longrun.Demand{
		{Name: "the conclusive share", Got: s.Conclusive.Estimate(), Least: t.Conclusive},
		{Name: "effect recall", Got: s.Recall.Estimate(), Least: t.Recall},
		{Name: "effect precision", Got: s.Precision.Estimate(), Least: t.Precision},
		{Name: "kappa", Got: s.Confusion.Kappa(), Least: t.Kappa},
		{Name: "the repeatable share", Got: s.Repeatable.Estimate(), Least: t.Repeatable},
	})
}
