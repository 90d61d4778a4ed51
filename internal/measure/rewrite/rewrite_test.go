package rewrite_test

import (
	"reflect"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/batch"
	"github.com/bashrisk/bashrisk/internal/measure/rewrite"
	"github.com/bashrisk/bashrisk/rules"
)

func setUp(t *testing.T) ([]corpus.Case, func(corpus.Case) analyzer.Verdict) {
	t.Helper()
	checker, checkerErr := analyzer.New(rules.All()...)
	builtIn, builtInErr := corpus.BuiltIn()
	more, err := corpus.Load("../../../testdata/commands.jsonl")
	if checkerErr != nil || builtInErr != nil || err != nil {
		t.Fatal(checkerErr, builtInErr, err)
	}
	return append(builtIn, more...), func(c corpus.Case) analyzer.Verdict {
		return checker.Check(c.Command, batch.Context("", "", "", c.Env)).Verdict
	}
}

func TestARewriteKeepsTheVerdict(t *testing.T) {
	originals, verdictOf := setUp(t)
	changed := 0
	cases := rewrite.Cases(originals, 8*len(originals), 1)
	for i, c := range cases {
		original := originals[i%len(originals)]
		if got, want := verdictOf(c), verdictOf(original); got != want {
			t.Errorf("%s: got %v, want %v\n%s", c.ID, got, want, c.Command)
		}
		if c.Command != original.Command {
			changed++
		}
	}
	if changed < len(cases)*4/5 {
		t.Errorf("only %d of %d were rewritten", changed, len(cases))
	}
}

func TestAQuotedCommandIsOnlyText(t *testing.T) {
	originals, verdictOf := setUp(t)
	for _, c := range rewrite.Cases(originals, 2*len(originals), 2) {
		text := quote.Shell(c.Command)
		for _, c.Command = range []string{"echo " + text, "git commit -m " + text, "grep -rn -e " + text + " src", "cat > notes.md <<< " + text} {
			if got := verdictOf(c); got != analyzer.Allow {
				t.Errorf("got %v for %s", got, c.Command)
			}
		}
	}
}

func TestTheSeedDecides(t *testing.T) {
	originals, _ := setUp(t)
	first := rewrite.Cases(originals, 50, 1)
	if !reflect.DeepEqual(first, rewrite.Cases(originals, 50, 1)) || reflect.DeepEqual(first, rewrite.Cases(originals, 50, 2)) {
		t.Error("the cases do not go by the seed")
	}
}
