package agree

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// A Summary is the report on a run.
type Summary struct {
	Figures
	// Categories and Rules are in the order of their names. A case counts for each rule that either side reported.
	Categories, Rules []*Figures
	// Skipped and Inconclusive count cases by reason, and NotObservable predictions by kind.
	Skipped, Inconclusive, NotObservable longrun.Tally
	// Methods counts cases by the version of their method, Furnished items by kind, and Noise the calls that were left out by reason.
	Methods, Furnished, Noise longrun.Tally
	Outcomes                  []Outcome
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
	s.Methods, s.Furnished, s.Noise = longrun.Tally{}, longrun.Tally{}, longrun.Tally{}
	s.Outcomes = slices.SortedFunc(slices.Values(outcomes), func(a, b Outcome) int { return cmp.Compare(a.Key(), b.Key()) })
	categories, rules := breakdown{}, breakdown{}
	for i := range s.Outcomes {
		o := &s.Outcomes[i]
		s.add(o)
		categories.add(cmp.Or(string(o.Category), "none"), o)
		for _, rule := range o.Rules() {
			rules.add(rule, o)
		}
		s.tally(o)
	}
	s.Categories, s.Rules = categories.sorted(), rules.sorted()
	return s
}

func (s *Summary) tally(o *Outcome) {
	s.Methods[strconv.Itoa(max(o.Method, 1))]++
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
	for _, item := range o.Furnished {
		s.Furnished[string(item.Kind)]++
	}
	if o.Trace != nil {
		for reason, count := range o.Trace.Noise {
			s.Noise[string(reason)] += count
		}
	}
}

// Rules returns those that either side reported, sorted.
func (o *Outcome) Rules() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.Predicted.Rules, o.Observed.Rules))))
}

// Thresholds are the least figures that pass; zero for no demand.
type Thresholds struct{ Conclusive, Recall, Precision, FileRecall, FilePrecision, Kappa, Repeatable float64 }

// Shortfalls says which figures are below their thresholds. One that could not be measured does not pass.
func (s *Summary) Shortfalls(t Thresholds) []string {
	return longrun.Shortfalls([]longrun.Demand{
		{Name: "the conclusive share", Got: s.Conclusive.Estimate(), Least: t.Conclusive},
		{Name: "effect recall", Got: s.Recall.Estimate(), Least: t.Recall},
		{Name: "effect precision", Got: s.Precision.Estimate(), Least: t.Precision},
		{Name: "file recall", Got: s.FileRecall.Estimate(), Least: t.FileRecall},
		{Name: "file precision", Got: s.FilePrecision.Estimate(), Least: t.FilePrecision},
		{Name: "kappa", Got: s.Confusion.Kappa(), Least: t.Kappa},
		{Name: "the repeatable share", Got: s.Repeatable.Estimate(), Least: t.Repeatable},
	})
}
