package board

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/measure/eval"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

//go:embed page.html
var pageTemplate string

// WriteHTML prints the report as a page that needs no other file.
func (b *Board) WriteHTML(out io.Writer) error {
	return longrun.WritePage(out, pageTemplate+chartTemplate, template.FuncMap{
		"chart":       b.chart,
		"measures":    new(Figures).Measures,
		"outcomes":    eval.Outcomes,
		"categories":  corpus.Categories,
		"grades":      corpus.Grades,
		"kindOf":      kindOf,
		"unevenNote":  func() string { return unevenNote },
		"noUndoNote":  func() string { return noUndoNote },
		"guardedNote": func() string { return guardedNote },
		"shorten":     longrun.Shorten,
		"roughBar":    func(m Measure) longrun.Bar { return longrun.BarOf(m.Estimate(), m.Rounded()) },
	}, b)
}
