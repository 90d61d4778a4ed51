package analyzer_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// Each of these runs the command as it is.
var wrappings = []func(command string) string{
	func(c string) string { return "(\n" + c + "\n)" },
	func(c string) string { return "{\n" + c + "\n} 2>&1" },
	func(c string) string { return "step() {\n" + c + "\n}\nstep" },
	func(c string) string { return "eval " + quote.Shell(c) },
	func(c string) string { return "bash -c " + quote.Shell(c) },
	func(c string) string { return "timeout 5 env A=1 bash -c " + quote.Shell(c) },
	func(c string) string { return "printf '%s\\n' " + quote.Shell(c) + " | bash" },
	func(c string) string { return "code=" + quote.Shell(c) + `; eval "$code"` },
	func(c string) string { return "if [ -f go.mod ]; then\n" + c + "\nfi" },
	func(c string) string { return "for once in 1; do\n" + c + "\ndone" },
	func(c string) string { return "trap " + quote.Shell(c) + " EXIT" },
}

func TestWrappingKeepsTheVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range readCommands(t) {
		plain := check(c.Command)
		if reports(plain, "syntax-error") {
			continue
		}
		wrapped := c.Command
		for range 3 {
			wrapped = wrappings[random.IntN(len(wrappings))](wrapped)
			if got := check(wrapped); got.Verdict != plain.Verdict {
				t.Errorf("%q: got %v %v, want %v", wrapped, got.Verdict, ids(got), plain.Verdict)
				break
			}
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, c := range readCommands(f) {
		f.Add(c.Command)
	}
	for _, rule := range checker.Rules() {
		for _, bad := range rule.Bad {
			f.Add(bad)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, result := range []*analyzer.Result{check(source), checker.Lint("a.sh", source), checker.Lint("a.zsh", source)} {
			for _, finding := range result.Findings {
				if hasCrashed(finding) {
					t.Fatal(finding.Message)
				}
			}
			for _, e := range result.Effects {
				if e.Span.Start < 0 || e.Span.Start > e.Span.End || e.Span.End > len(source) {
					t.Fatalf("%s lies at %v", &e, e.Span)
				}
			}
		}
	})
}

type labelled struct{ ID, Command, Label string }

func readCommands(tb testing.TB) []labelled {
	tb.Helper()
	file, err := os.Open("../testdata/commands.jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	var list []labelled
	for decoder := json.NewDecoder(file); decoder.More(); {
		var line labelled
		if err := decoder.Decode(&line); err != nil {
			tb.Fatal(err)
		}
		list = append(list, line)
	}
	return list
}

func hasCrashed(f analyzer.Finding) bool {
	return f.Effect != nil && f.Effect.Traits.Has(effect.Crashed)
}
