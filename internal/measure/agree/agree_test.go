package agree_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/rules"
)

func newChecker(t *testing.T) *analyzer.Checker {
	t.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	return checker
}

func predict(t *testing.T, command string) *analyzer.Result {
	t.Helper()
	return newChecker(t).Check(command, agree.ContextOf(&corpus.Case{}))
}

func files(kind effect.Kind, paths string) []effect.Effect {
	var effects []effect.Effect
	for path := range strings.FieldsSeq(paths) {
		effects = append(effects, effect.Effect{Kind: kind, Target: effect.Target{Name: path, Path: path, Zone: exec.Layout("dev").Zone(path)}})
	}
	return effects
}

func contact(host string) []effect.Effect {
	return []effect.Effect{{Kind: effect.Connect, Target: effect.Target{Name: host}}}
}

func onHost(host string, effects []effect.Effect) []effect.Effect {
	effects[0].Host = host
	return effects
}

func dropped(table string) []effect.Effect {
	resource := effect.Resource{Provider: "postgres", Kind: "table", Name: table}
	return []effect.Effect{{Kind: effect.DropData, Target: effect.Target{Name: table}, Resource: resource}}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		command  string
		observed []effect.Effect
		want     string
	}{
		{"rm -r /tmp/a", files(effect.Delete, "/tmp/a/b/c /tmp/a/b /tmp/a"), "deletes /tmp/a = [deletes 3 files under /tmp/a]"},
		{"rm /tmp/a", files(effect.Delete, "/tmp/a/b"), "deletes /tmp/a = []; - = [deletes /tmp/a/b]"},
		{"rm /tmp/*.o", files(effect.Delete, "/tmp/a.o /tmp/a.c"), "deletes /tmp/*.o = [deletes /tmp/a.o]; - = [deletes /tmp/a.c]"},
		{"rm /tmp/a", files(effect.Write, "/tmp/a"), "deletes /tmp/a = []; - = [overwrites /tmp/a]"},
		{"find /srv -size 1 -delete", files(effect.Delete, "/srv/a/b"), "deletes files in /srv = [deletes /srv/a/b]"},
		{"mktemp", files(effect.Create, "/tmp/tmp.k3Jd"), "creates /tmp/tmp.XXXXXXXXXX = [creates /tmp/tmp.k3Jd]"},
		{`rm "$x"`, files(effect.Delete, "/srv/a"), "deletes $x = []; - = [deletes /srv/a]"},
		{"echo > /a/b/c", files(effect.Create, "/a/b /a/b/c /a/d"), "overwrites /a/b/c = [creates 2 files under /a/b]; - = [creates /a/d]"},
		{"touch /a", files(effect.Write, "/a"), "creates /a = []; - = [overwrites /a]"},
		{"sed -i d /a", files(effect.Read, "/a"), "edits /a = [reads /a]"},
		{"cat /bin/sh", files(effect.Read, "/usr/bin/sh"), "reads /bin/sh = [reads /usr/bin/sh]"},
		{"groupadd a", files(effect.Write, "/etc/group /etc/a"), "changes the group a = [overwrites /etc/group]; - = [overwrites /etc/a]"},
		{"ssh a.test rm /a", files(effect.Delete, "/a"), "connects to a.test = []; deletes /a on a.test = []; - = [deletes /a]"},
		{"ssh u@a.test rm a", onHost("a.test", files(effect.Delete, "/home/u/a")), "connects to a.test = []; " +
			"deletes ~/a on a.test as u = [deletes /home/u/a on a.test]"},
		{"psql -c 'drop table a'", dropped("a"), "destroys the table a = [destroys a]"},
		{"psql -c 'drop table a'", dropped("b"), "destroys the table a = []; - = [destroys b]"},
		{"curl a.test", contact("a.test"), "downloads from a.test = [connects to a.test]"},
		{"curl b.test", contact("a.test"), "downloads from b.test = []; - = [connects to a.test]"},
		{"tool", files(effect.Delete, "/srv/a /etc/b"), "cannot see into tool = []; - = [deletes 2 files under /]"},
	} {
		var rows []string
		for _, row := range agree.Compare(predict(t, c.command).Effects, c.observed) {
			predicted := "-"
			if row.Predicted != nil {
				predicted = row.Predicted.String()
			}
			rows = append(rows, fmt.Sprint(predicted, " = ", row.Observed))
		}
		if got := strings.Join(rows, "; "); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.command, got, c.want)
		}
	}
}

func TestProveArrangesEachCondition(t *testing.T) {
	for command, want := range map[string]string{
		`rm -rf "$DIR"/*`:                       "$DIR empty: [DIR] 1",
		"cd x; rm -rf ./*":                      "cd failing: [BASH_FUNC_cd%%] 1",
		`d=$(mktemp -d); rm -rf "$d"/*`:         "mktemp failing: [BASH_FUNC_mktemp%%] 1",
		"cp -r /srv /tmp/b; rm -rf /opt/a /srv": "cp failing: [BASH_FUNC_cp%%] 0",
		"find /srv | xargs rm -r":               ": [] 0",
	} {
		var env []string
		run := func(_ context.Context, c *corpus.Case) (*exec.Observation, error) {
			env = slices.Sorted(maps.Keys(c.Env))
			wiped := files(effect.Delete, "/home/dev/project/a")
			wiped[0].Target.Covers = effect.HomeDir
			return &exec.Observation{Effects: wiped}, nil
		}
		proofs, err := agree.Prove(t.Context(), run, corpus.Case{Command: command}, predict(t, command).Findings)
		if err != nil || len(proofs) != 1 {
			t.Fatalf("%s: got %v, %v", command, proofs, err)
		}
		if got := fmt.Sprint(proofs[0].Condition, ": ", env, " ", len(proofs[0].Seen)); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestAResultWithAMisspeltWordIsRefused(t *testing.T) {
	for prediction, isValid := range map[agree.ScoredPrediction]bool{
		{Certainty: "will", Fate: agree.NotSeen}: true,
		{Certainty: "Will", Fate: agree.NotSeen}: false,
		{Certainty: "will", Fate: "unseen"}:      false,
	} {
		outcome := agree.Outcome{Version: 1, ID: "a", Inconclusive: agree.SandboxFailed}
		outcome.Predictions = []agree.ScoredPrediction{prediction}
		if err := outcome.Validate(); (err == nil) != isValid {
			t.Errorf("%+v: %v", prediction, err)
		}
	}
}
