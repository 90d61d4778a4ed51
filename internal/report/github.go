package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// A githubFormat prints the worst first, since only some annotations are shown.
type githubFormat struct {
	out     io.Writer
	byLevel [analyzer.Error + 1]strings.Builder
}

func (g *githubFormat) Add(source Source) {
	// The runner also obeys ##[ anywhere in a line.
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	property := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(quote.Safe(data.Replace(text)))
	}
	for i, f := range Findings(source) {
		place := fmt.Sprintf("line=%d,endLine=%d", f.Line, f.EndLine)
		if f.Line == f.EndLine {
			place += fmt.Sprintf(",col=%d,endColumn=%d", f.Column, f.EndColumn)
		}
		severity := source.Findings[i].Severity
		file := property(source.PathInRepository())
		message := quote.Safe(data.Replace(shorten(f.Message) + "\nfix: " + f.Fix))
		fmt.Fprintf(&g.byLevel[severity], "::%s file=%s,%s,title=%s::%s\n", level(severity, "notice"), file, place, f.Rule, message)
	}
}

func (g *githubFormat) End() error {
	for severity := analyzer.Error; severity >= analyzer.Info; severity-- {
		if _, err := io.WriteString(g.out, g.byLevel[severity].String()); err != nil {
			return err
		}
	}
	return nil
}
