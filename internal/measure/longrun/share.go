package longrun

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// A Share is Part out of Whole.
type Share struct {
	Part  int `json:"part"`
	Whole int `json:"whole"`
}

// Count takes in one more item.
func (s *Share) Count(isPart bool) {
	if s.Whole++; isPart {
		s.Part++
	}
}

func (s Share) String() string { return fmt.Sprintf("%d of %d", s.Part, s.Whole) }

// An Estimate is a figure with its 95% interval. It is nil for a figure that has no basis.
type Estimate struct{ Value, Low, High float64 }

// Estimate returns the share with its Wilson interval; nil for a share of nothing.
func (s Share) Estimate() *Estimate { return Mean{float64(s.Part), s.Whole}.Estimate() }

// A Mean is that of some figures from 0 to 1.
type Mean struct {
	Sum   float64
	Count int
}

// Add takes in a share, unless it is one of nothing.
func (m *Mean) Add(s Share) {
	if s.Whole > 0 {
		m.Sum, m.Count = m.Sum+float64(s.Part)/float64(s.Whole), m.Count+1
	}
}

// Estimate has the interval that it would have if each figure were 0 or 1, which is the widest.
func (m Mean) Estimate() *Estimate {
	if m.Count == 0 {
		return nil
	}
	const z = 1.959964
	n := float64(m.Count)
	p := m.Sum / n
	centre, margin, scale := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)), 1+z*z/n
	return &Estimate{p, max(0, (centre-margin)/scale), min(1, (centre+margin)/scale)}
}

const undefined = "-"

// Percent spells the share and its interval.
func (s Share) Percent() string { return s.Estimate().Percent() }

// Percent spells the figure and its interval.
func (e *Estimate) Percent() string {
	if e == nil {
		return undefined
	}
	return fmt.Sprintf("%.1f%% (%.1f–%.1f)", 100*e.Value, 100*e.Low, 100*e.High)
}

// Rounded is Percent in whole numbers, for a wide table.
func (s Share) Rounded() string {
	e := s.Estimate()
	if e == nil {
		return undefined
	}
	return fmt.Sprintf("%.0f%% (%.0f–%.0f)", 100*e.Value, 100*e.Low, 100*e.High)
}

// Decimal spells the figure and its interval.
func (e *Estimate) Decimal() string {
	if e == nil {
		return undefined
	}
	return fmt.Sprintf("%.2f (%.2f–%.2f)", e.Value, e.Low, e.High)
}

// Intervals are the bounds of a JSON report's figures, by name.
type Intervals map[string][2]float64

// Figure notes an estimate's bounds, and returns its value; nil if it has none.
func (i Intervals) Figure(name string, e *Estimate) *float64 {
	if e == nil {
		return nil
	}
	i[name] = [2]float64{e.Low, e.High}
	return &e.Value
}

// A Demand is the least that a figure has to be; zero for no demand.
type Demand struct {
	Name  string
	Got   *Estimate
	Least float64
}

// Shortfalls says which demands are not met. A figure that could not be measured meets none.
func Shortfalls(demands []Demand) []string {
	var shortfalls []string
	for _, demand := range demands {
		switch {
		case demand.Least == 0:
		case demand.Got == nil:
			shortfalls = append(shortfalls, fmt.Sprintf("%s cannot be measured on these cases, and must be %g", demand.Name, demand.Least))
		case demand.Got.Value < demand.Least:
			shortfalls = append(shortfalls, fmt.Sprintf("%s is %.4f, below %g", demand.Name, demand.Got.Value, demand.Least))
		}
	}
	return shortfalls
}

// A Tally counts by name.
type Tally map[string]int

// String lists the most frequent first.
func (t Tally) String() string {
	names := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%d)", name, t[name])
	}
	return strings.Join(names, ", ")
}
