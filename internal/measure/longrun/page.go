package longrun

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

//go:embed page.html
var frame string

// A Bar is a figure drawn on a scale from 0 to 100, with its interval. The template "bar" makes a table cell of it.
type Bar struct {
	Text             string
	Value, Low, High float64
}

// BarOf returns an empty bar for a figure that has no basis.
func BarOf(e *Estimate, text string) Bar {
	if e == nil {
		return Bar{Text: text}
	}
	return Bar{text, max(0, 100*e.Value), max(0, 100*e.Low), max(0, 100*e.High)}
}

// WritePage prints a report as a page that needs no other file. content defines the templates "title", "style" and "body".
// Each select in the body's form #filters picks the rows of its table #cases by the data attribute of the same name.
func WritePage[Report any](out io.Writer, content string, functions template.FuncMap, summary Report) error {
	page, err := template.New("").Funcs(functions).Funcs(template.FuncMap{
		"shareBar": func(share Share) Bar { return BarOf(share.Estimate(), share.Percent()) },
		"safe":     quote.Safe,
		"lines":    func(text string) []string { return strings.Split(strings.TrimRight(text, "\n"), "\n") },
	}).Parse(frame + content)
	if err != nil {
		return err
	}
	return page.Execute(out, summary)
}

// Shorten cuts a text to at most so many characters.
func Shorten(text string, most int) string {
	if chars := []rune(text); len(chars) > most {
		return string(chars[:most-1]) + "…"
	}
	return text
}
