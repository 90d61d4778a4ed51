package lint

import (
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

func TestALimitInAddedCodeIsStillReported(t *testing.T) {
	const text = "FROM scratch\nWORKDIR /app\nRUN make\n"
	snippets, err := Snippets("Dockerfile", text, true)
	if err != nil || len(snippets) == 0 {
		t.Fatal(snippets, err)
	}
	s := &snippets[0]
	for at := range len(s.Text) + 1 {
		limit := analyzer.Finding{Rule: &analyzer.Rule{ID: pastLimitID}, Span: effect.Span{Start: at, End: at}}
		if f, kept := relocated(limit, text, s); !kept || f.Span.End > len(text) {
			t.Errorf("a limit at %d of %q is kept: %v, at %v", at, s.Text, kept, f.Span)
		}
	}
}
