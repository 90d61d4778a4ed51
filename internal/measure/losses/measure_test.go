package losses

import (
	"flag"
	"os"
	osexec "os/exec"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/losses/generate"
	"github.com/bashrisk/bashrisk/rules"
)

var (
	caseCount = flag.Int("cases", 150, "how many cases to draw")
	seed      = flag.Uint64("seed", 1, "the seed of the cases")
	onlyCase  = flag.Int("case", -1, "run only the case of this number, and show it in full")
	floor     = flag.Float64("floor", 0.95, "the least share of cases that have to be exact")
	brief     = flag.Bool("brief", false, "show a disagreement without its setup and output")
)

// measure skips without an engine or its image, unless BASHRISK_DOCKER=required, as in CI.
func measure(t *testing.T, check Check, cases []generate.Case) []Outcome {
	t.Helper()
	if os.Getenv("BASHRISK_DOCKER") != "required" {
		if images, _ := osexec.Command("docker", "images", "--quiet", "bashrisk-machine").Output(); len(images) == 0 {
			t.Skip("not tested in Docker: no engine has the sandbox's image; set BASHRISK_DOCKER=required to build it")
		}
	}
	sandbox, err := exec.Open(t.Context(), exec.Options{Progress: os.Stderr})
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()
	outcomes, err := Measure(t.Context(), sandbox.Sessions(), check, cases)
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

func draw(seed uint64, first, count int) []generate.Case {
	cases := make([]generate.Case, count)
	for i := range cases {
		cases[i] = generate.Draw(seed, first+i)
	}
	return cases
}

func TestPredictedLossesAreTheRealOnes(t *testing.T) {
	first, count := 0, *caseCount
	if *onlyCase >= 0 {
		first, count = *onlyCase, 1
	}
	start := time.Now()
	outcomes := measure(t, withDisk(t), draw(*seed, first, count))
	for i := range outcomes {
		o := &outcomes[i]
		if o.IsExact() && count > 1 {
			continue
		}
		details := ""
		if testing.Verbose() && !*brief {
			details = o.Details()
		}
		t.Logf("-seed %d -case %d\n%s\n%s", *seed, first+i, o.Summary(), details)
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
	figures := Count(measure(t, withoutDisk(t), draw(1, 0, 12)))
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
		if Count([]Outcome{outcome}).Missed > 0 {
			t.Error(outcome.Summary())
		}
	}
}
