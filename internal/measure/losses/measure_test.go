package losses

import (
	"flag"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/measure/generate"
	"github.com/bashrisk/bashrisk/internal/measure/measuretest"
	"github.com/bashrisk/bashrisk/rules"
)

var (
	sample = measuretest.Flags(150)
	floor  = flag.Float64("floor", 0.95, "the least share of cases that have to be exact")
)

func measure(t *testing.T, check Check, cases []generate.Case) []Outcome {
	t.Helper()
	outcomes, err := Measure(t.Context(), measuretest.Host(t), check, cases)
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

func withDisk(t *testing.T) Check {
	t.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	return checker.Check
}

func withoutDisk(t *testing.T) Check {
	t.Helper()
	check := withDisk(t)
	return func(chain string, ctx analyzer.Context) *analyzer.Result {
		ctx.Disk, ctx.Git = nil, nil
		return check(chain, ctx)
	}
}

func TestPredictedLossesAreTheRealOnes(t *testing.T) {
	first, count := sample.Range()
	start := time.Now()
	outcomes := measure(t, withDisk(t), generate.DrawMany(sample.Seed, first, count))
	for i := range outcomes {
		o := &outcomes[i]
		if o.IsExact() && count > 1 {
			continue
		}
		details := ""
		if sample.WantsDetails() {
			details = o.Details()
		}
		t.Logf("-seed %d -case %d\n%s\n%s", sample.Seed, first+i, o.Summary(), details)
	}
	figures := Count(outcomes)
	t.Logf("%.1f cases a second\n%s", float64(count)/time.Since(start).Seconds(), figures)
	if err := figures.Judge(*floor); err != nil {
		t.Error(err)
	}
	// Cases that lose nothing are exact too easily. A small sample may fall short by chance.
	if count >= 100 && 2*figures.WithLoss < count {
		t.Error("fewer than half of the cases lose anything")
	}
}

func TestTheMeasureFailsWithoutADisk(t *testing.T) {
	figures := Count(measure(t, withoutDisk(t), generate.DrawMany(1, 0, 12)))
	if figures.Missed == 0 || figures.Missed != figures.WithLoss || figures.Judge(0) == nil {
		t.Errorf("got\n%s", figures)
	}
}

// Each of these takes a turn that few others do, such as a stash that is popped in another work tree.
func TestRareLossesArePredicted(t *testing.T) {
	var cases []generate.Case
	for seed, numbers := range map[uint64][]int{
		2: {127}, 31: {213}, 32: {250, 847, 1597, 1895}, 33: {196, 624, 750, 1159, 1252},
		34: {362, 1995}, 35: {868}, 36: {726}, 37: {454, 983, 1020, 1830}, 38: {1959}, 39: {94, 98, 1404, 1973},
		40: {1052, 1459}, 41: {104},
	} {
		for _, number := range numbers {
			cases = append(cases, generate.Draw(seed, number))
		}
	}
	for _, outcome := range measure(t, withDisk(t), cases) {
		// A doubt is no miss, and would hide one.
		if outcome.IsMiss() || outcome.Doubt != nil {
			t.Error(outcome.Summary(), "\n", outcome.Details())
		}
	}
}
