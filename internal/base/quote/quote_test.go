package quote_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

func TestShellWordsExpandToTheirText(t *testing.T) {
	for _, text := range []string{"", "a b", "it's", "''", `$HOME \ "*" ~`, "a\nb"} {
		var words []*syntax.Word
		for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(quote.Shell(text))) {
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			words = append(words, word)
		}
		if got, err := expand.Fields(nil, words...); err != nil || !slices.Equal(got, []string{text}) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestBracesLeaveTheRestOfAGlobAlone(t *testing.T) {
	glob := quote.Braces("{a,b}/*.go")
	if !doublestar.MatchUnvalidated(glob, "{a,b}/c.go") || doublestar.MatchUnvalidated(glob, "a/c.go") {
		t.Errorf("got %s", glob)
	}
}
