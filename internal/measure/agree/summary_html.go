package agree

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

//go:embed summary.html
var pageTemplate string

// Status says in a word how a case went.
func (o *Outcome) Status() string {
	switch {
	case o.Skipped != "":
		return "skipped"
	case o.Inconclusive != "":
		return "inconclusive"
	case len(o.Disagreements()) > 0:
		return "disagrees"
	default:
		return "agrees"
	}
}

// WriteHTML prints the report as a page that needs no other file.
func (s *Summary) WriteHTML(out io.Writer) error {
	return longrun.WritePage(out, pageTemplate, template.FuncMap{
		"headlines": s.headlines,
		"leftOut":   s.leftOut,
		"verdict":   func(index int) string { return string(verdicts[index]) },
		"kappaBar":  func(c Confusion) longrun.Bar { return longrun.BarOf(c.Kappa(), c.Kappa().Decimal()) },
		"meanBar":   func(m longrun.Mean) longrun.Bar { return longrun.BarOf(m.Estimate(), m.Estimate().Percent()) },
		"agreement": func(c Confusion) longrun.Share { return c.Agreement() },
		"heat":      func(count int) int { return min(count, 1)*12 + 120*count/max(s.Conclusive.Part, 1)/2 },
	}, s)
}
