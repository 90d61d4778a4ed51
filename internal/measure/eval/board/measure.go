package board

import (
	"fmt"

	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// A Measure is one of the figures, with its names in JSON and for people.
type Measure struct {
	Key, Title string
	longrun.Share
	// exact is set if nothing was sampled.
	exact bool
}

// Estimate returns an interval of no width for a figure that is exact.
func (m Measure) Estimate() *longrun.Estimate {
	e := m.Share.Estimate()
	if e != nil && m.exact {
		e.Low, e.High = e.Value, e.Value
	}
	return e
}

// Percent spells the figure, and its interval if it has one.
func (m Measure) Percent() string {
	if e := m.Estimate(); e != nil && m.exact {
		return fmt.Sprintf("%.1f%%", 100*e.Value)
	}
	return m.Share.Percent()
}

// Rounded is Percent in whole numbers.
func (m Measure) Rounded() string {
	if e := m.Estimate(); e != nil && m.exact {
		return fmt.Sprintf("%.0f%%", 100*e.Value)
	}
	return m.Share.Rounded()
}

func (f *Figures) measure(share longrun.Share) Measure {
	return Measure{Share: share, exact: f.SelfTest}
}
