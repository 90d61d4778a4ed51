package report

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"plain é 世":       "plain é 世",
		"a\x1b[2K\r\n":    `a\x1b[2K\r\n`,
		"\xffa\u009b":     `\xffa\u009b`,
		"rm \u202etxt.sh": `rm \u202etxt.sh`,
	} {
		if got := quote.Safe(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheUnderlineStandsBelowItsText(t *testing.T) {
	long := strings.Repeat("a", 200)
	for source, want := range map[string]quotation{
		"one\n\trm X two\r\nthree": {line: "    rm X two", indent: 7, width: 1},
		"世e\u0301 X":               {line: "世e\u0301 X", indent: 4, width: 1},
		"\x1bX":                    {line: `\x1bX`, indent: 4, width: 1},
		long + "X" + long:          {line: "…" + long[:maxBefore+1] + "X" + long[:maxAfter] + "…", indent: maxBefore + 2, width: 1},
	} {
		at := strings.Index(source, "X")
		if got := quotationOf(source, effect.Span{Start: at, End: at + 1}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
