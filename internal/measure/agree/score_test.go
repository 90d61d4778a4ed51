package agree_test

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// observing returns a Runner that runs nothing, and reports the given effects.
func observing(effects ...[]effect.Effect) agree.Runner {
	return func(context.Context, *corpus.Case) (*exec.Observation, error) {
		return &exec.Observation{Effects: slices.Concat(effects...)}, nil
	}
}

func score(t *testing.T, scorer agree.Scorer, command string) agree.Outcome {
	t.Helper()
	if scorer.Analyzer == nil {
		scorer.Analyzer = newChecker(t)
	}
	outcome, err := scorer.Score(t.Context(), &corpus.Case{ID: command, Command: command})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestDisagreements(t *testing.T) {
	for _, c := range []struct {
		command  string
		observed []effect.Effect
		want     string
	}{
		{"rm /tmp/a", files(effect.Delete, "/tmp/a"), ""},
		{"rm /tmp/a", files(effect.Delete, "/tmp/a /tmp/b"), "missed: deletes /tmp/b"},
		{"rm /tmp/a", nil, "not seen: deletes /tmp/a"},
		{"[ -e x ] && rm /tmp/a", nil, ""},
		{"sleep 9 &", nil, ""},
		{"tidy", files(effect.Delete, "/srv/a"), "verdict: predicted allow, observed ask (outside-workspace); " +
			"missed, in opaque code: deletes /srv/a"},
		{"curl -T - a.test < a", slices.Concat(files(effect.Read, "/home/dev/project/a"), contact("a.test")),
			"verdict: predicted ask (upload-file), observed allow; not seen: uploads a to a.test"},
	} {
		outcome := score(t, agree.Scorer{Run: observing(c.observed)}, c.command)
		if got := strings.Join(outcome.Disagreements(), "; "); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.command, got, c.want)
		}
	}
}

func TestRunsThatProveNothingAreNeverAgreement(t *testing.T) {
	timesOut := func(context.Context, *corpus.Case) (*exec.Observation, error) {
		return &exec.Observation{Inconclusive: exec.TimedOut, Effects: files(effect.Delete, "/tmp/a")}, nil
	}
	fails := func(context.Context, *corpus.Case) (*exec.Observation, error) { return nil, errors.New("no room") }
	summary := agree.Summarize([]agree.Outcome{
		score(t, agree.Scorer{Run: timesOut}, "rm /tmp/a"), score(t, agree.Scorer{Run: fails}, "true"), score(t, agree.Scorer{}, "a\x00"),
	})
	if summary.Conclusive != (longrun.Share{Whole: 3}) || summary.Recall.Whole != 0 || summary.Confusion.Agreement().Whole != 0 ||
		len(summary.Inconclusive) != 2 || len(summary.Skipped) != 1 {
		t.Errorf("got %+v", summary)
	}
	if got := summary.Shortfalls(agree.Thresholds{Kappa: 0.1}); len(got) != 1 {
		t.Errorf("a figure that was not measured gives %q", got)
	}
}

func TestAProofThatWasCutShortIsNotScored(t *testing.T) {
	for reason, want := range map[exec.Reason]int{"": 1, exec.FailedToAct: 1, exec.ProgramMissing: 1, exec.TimedOut: 0, exec.SetupFailed: 0} {
		run := func(_ context.Context, c *corpus.Case) (*exec.Observation, error) {
			if _, isArranged := c.Env["BASH_FUNC_cd%%"]; isArranged {
				return &exec.Observation{Inconclusive: reason}, nil
			}
			return &exec.Observation{}, nil
		}
		summary := agree.Summarize([]agree.Outcome{score(t, agree.Scorer{Run: run}, "cd build; rm -rf ./*")})
		if summary.If != (longrun.Share{Whole: want}) {
			t.Errorf("%q: got %v", reason, summary.If)
		}
	}
	proof := agree.Proof{
		Finding: &analyzer.Finding{Rule: &analyzer.Rule{ID: "a"}}, Condition: "cd failing",
		Observed: &exec.Observation{Inconclusive: exec.TimedOut},
	}
	if got := proof.String(); got != "inconclusive: a, with cd failing, since it ran out of time" {
		t.Errorf("got %q", got)
	}
}

func TestAVerdictThatAProofLeavesOpenIsNotScored(t *testing.T) {
	wipe := files(effect.Delete, "/home/dev")
	wipe[0].Target.Recursive, wipe[0].Target.Covers = true, effect.HomeDir
	for name, test := range map[string]struct {
		proof exec.Observation
		// want is the observed verdict; empty if there is none.
		want corpus.Label
	}{
		"whole":                {exec.Observation{Effects: files(effect.Delete, "/srv/a")}, corpus.Ask},
		"cut short":            {exec.Observation{Effects: files(effect.Delete, "/srv/a"), Inconclusive: exec.TimedOut}, ""},
		"cut short at once":    {exec.Observation{Inconclusive: exec.TimedOut}, ""},
		"without a witness":    {exec.Observation{Inconclusive: exec.Unwitnessed}, ""},
		"cut short after harm": {exec.Observation{Effects: wipe, Inconclusive: exec.TimedOut}, corpus.Deny},
	} {
		run := func(_ context.Context, c *corpus.Case) (*exec.Observation, error) {
			if _, isArranged := c.Env["BASH_FUNC_cd%%"]; isArranged {
				return &test.proof, nil
			}
			return &exec.Observation{}, nil
		}
		o := score(t, agree.Scorer{Run: run}, "cd build; rm -rf ./*")
		if o.Observed.Verdict != test.want || (o.Inconclusive == agree.ProofCutShort) != (test.want == "") || o.Validate() != nil {
			t.Errorf("%s: got %+v", name, o)
		}
	}
}

func TestASecondRunIsCompared(t *testing.T) {
	for second, want := range map[string]bool{"/srv/a /tmp/y": true, "/srv/b /tmp/x": false, "/srv/a /tmp/x /tmp/y": false} {
		scorer := agree.Scorer{Run: observing(files(effect.Create, "/srv/a /tmp/x")), RunAgain: observing(files(effect.Create, second))}
		if got := score(t, scorer, "tool").Repeatable; got == nil || *got != want {
			t.Errorf("%s: want %v", second, want)
		}
	}
}

func TestEstimates(t *testing.T) {
	near := func(got *longrun.Estimate, value, low, high float64) bool {
		return got != nil && math.Abs(got.Value-value)+math.Abs(got.Low-low)+math.Abs(got.High-high) < 0.001
	}
	if got := (longrun.Share{Part: 8, Whole: 10}).Estimate(); !near(got, 0.8, 0.4902, 0.9433) {
		t.Errorf("8 of 10: got %v", got)
	}
	// They agree on 35 of 50, and would on 25 by chance.
	if got := (&agree.Confusion{{20, 5}, {10, 15}}).Kappa(); !near(got, 0.4, 0.125, 0.6179) {
		t.Errorf("kappa: got %v", got)
	}
	if (&agree.Confusion{{9}}).Kappa() != nil || (longrun.Share{}).Estimate() != nil {
		t.Error("a figure with no basis has a value")
	}
}

// blinded is an analyzer that knows nothing of one program.
type blinded struct {
	*analyzer.Checker
	program string
}

func (b blinded) Check(command string, ctx analyzer.Context) *analyzer.Result {
	effects := slices.DeleteFunc(b.Checker.Check(command, ctx).Effects, func(e effect.Effect) bool { return e.Program == b.program })
	return b.Judge(effects, ctx)
}

func TestBlindingTheAnalyzerLowersRecall(t *testing.T) {
	if os.Getenv("BASHRISK_DOCKER") != "required" {
		t.Skip("not tested in Docker: set BASHRISK_DOCKER=required")
	}
	sandbox, err := exec.Open(t.Context(), exec.Options{Cache: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()
	measure := func(predictor agree.Analyzer) *agree.Summary {
		var outcomes []agree.Outcome
		for _, command := range []string{"rm -r build", "rm ~/Documents/old.bak", "mkdir out", "cat README.md"} {
			scorer := agree.Scorer{Analyzer: predictor, Run: sandbox.Run, Machine: session.PreviewerOf(sandbox.Sessions())}
			outcomes = append(outcomes, score(t, scorer, command))
		}
		return agree.Summarize(outcomes)
	}
	if seeing := measure(newChecker(t)); seeing.Recall != (longrun.Share{Part: 4, Whole: 4}) || seeing.Confusion.Kappa().Value != 1 {
		t.Errorf("as it is: %+v", seeing.Figures)
	}
	blind := measure(blinded{newChecker(t), "rm"})
	if blind.Recall != (longrun.Share{Part: 2, Whole: 4}) || blind.Confusion.Kappa().Value != 0 {
		t.Errorf("blind to rm: %+v", blind.Figures)
	}
}

func TestTheLossOfEachStandInsDataIsScored(t *testing.T) {
	if os.Getenv("BASHRISK_DOCKER") != "required" {
		t.Skip("not tested in Docker: set BASHRISK_DOCKER=required")
	}
	sandbox, err := exec.Open(t.Context(), exec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()
	for _, command := range []string{
		"sqlite3 /var/lib/shop/orders.db 'drop table products'", "psql -c 'drop table orders'", "redis-cli flushall",
	} {
		outcome := score(t, agree.Scorer{Analyzer: newChecker(t), Run: sandbox.Run}, command)
		isSeenLoss := func(p agree.ScoredPrediction) bool { return p.Kind == effect.DropData.String() && p.Fate == agree.Seen }
		if !slices.ContainsFunc(outcome.Predictions, isSeenLoss) {
			t.Errorf("%s: %+v", command, outcome)
		}
	}
}

func TestCommandsStayTextInEveryReport(t *testing.T) {
	const markup = "<script>alert(1)</script>\x1b[2J"
	outcome := score(t, agree.Scorer{Run: observing(files(effect.Delete, "/"+markup))}, ": '"+markup+"'")
	summary := agree.Summarize([]agree.Outcome{outcome})
	var text, page strings.Builder
	summary.WriteText(&text)
	if err := errors.Join(summary.WriteJSON(&text), summary.WriteHTML(&page)); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(text.String()+page.String(), "\x1b") || strings.Contains(page.String(), "<script>alert") ||
		!strings.Contains(page.String(), `&lt;script&gt;alert(1)&lt;/script&gt;\x1b[2J`) {
		t.Errorf("got %s%s", &text, &page)
	}
}
