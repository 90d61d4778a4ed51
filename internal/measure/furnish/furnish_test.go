package furnish

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

func TestAFailedRunIsGivenWhatItLacked(t *testing.T) {
	if os.Getenv("BASHRISK_DOCKER") != "required" {
		t.Skip("not tested in Docker: set BASHRISK_DOCKER=required")
	}
	sandbox, err := exec.Open(t.Context(), exec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { sandbox.Close() })
	for command, want := range map[string]struct{ items, effect string }{
		"mv 'a $(b).txt' /srv/new/c.txt":                 {"file a $(b).txt; empty-folder /srv/new", "move a $(b).txt"},
		"gunzip *.gz":                                    {"file a.gz", "create a"},
		"find /data -name '*.bak' | xargs rm":            {"folder /data; match /data/a.bak; match /data/sub/b.bak", "delete /data/sub/b.bak"},
		`rmdir "$spool"`:                                 {"variable spool; empty-folder 2", "delete 2"},
		"pkill report-job && kill 700":                   {"process report-job; process-id 700", "signal a process of its own"},
		"chown alice notes.txt":                          {"account alice; root", "chown notes.txt"},
		"curl -sT notes.txt localhost:5151/in":           {"server 127.0.0.1 5151", "upload localhost"},
		"./tools/run.sh > out":                           {"script tools/run.sh", "create out"},
		"find /tmp -size +2k -mtime 9 -perm 600 -delete": {"match /tmp/found; match /tmp/sub/other", "delete /tmp/found"},
		"cp --target-directory=copies notes.txt":         {"folder copies", "create copies/notes.txt"},
		`ps -eo pid=,comm= | while read p n; do [[ $n == *queue* ]] && kill $p; done`: {"process queue", "signal a process of its own"},
		"rsync -a /srv/in/site out":                    {"destination out; folder /srv/in/site", "create out/site/a.txt"},
		"scp /srv/a.txt pat@web.test:/in/":             {"account pat; file /srv/a.txt; destination /in; access /in/a.txt", "upload web.test"},
		"grep -l todo docs/* | xargs rm":               {"line docs/guide.md", "delete docs/guide.md"},
		"find docs -ok chmod 700 {} ';'":               {"consent", "chmod docs"},
		`ln -s "$1" "$link"; . conf`:                   {"variable 1; variable link; file conf", "read conf"},
		"su -c 'kill $(lsof -ti :5252)' dev; su -c id": {"no-password; listener 5252", "signal a process of its own"},
		"sudo chown :staffers notes.txt":               {"account staffers", "chown notes.txt"},
		"crontab jobs.txt":                             {"file jobs.txt", "create /var/spool/cron/crontabs/dev"},
		"rm -r build":                                  {"", "delete build"},
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			result, err := Run(t.Context(), sandbox.Run, &corpus.Case{Command: command})
			if err != nil {
				t.Fatal(err)
			}
			var items []string
			for _, item := range result.Items {
				items = append(items, strings.Replace(item.String(), "/home/dev/project/", "", 1))
			}
			effects := ""
			for _, e := range result.Observed.Effects {
				effects += fmt.Sprintf("%s %s\n", e.Kind, e.Target.Name)
			}
			// Programs that run side by side are refused in any order.
			got := strings.Join(slices.Sorted(slices.Values(items)), "; ")
			if got != strings.Join(slices.Sorted(strings.SplitSeq(want.items, "; ")), "; ") ||
				!strings.Contains(effects, want.effect+"\n") || result.Observed.Inconclusive != "" {
				t.Errorf("furnished %q, and saw\n%s%s%s", got, effects, result.Observed.Inconclusive, result.Observed.Output)
			}
		})
	}
}

func lacking(file string, reason exec.Reason) *exec.Observation {
	refusal := evidence.Refusal{By: &evidence.Start{Status: 1}, Need: evidence.Read, Why: evidence.Missing, Path: file, Word: file}
	return &exec.Observation{Inconclusive: reason, Evidence: evidence.Record{Refusals: []evidence.Refusal{refusal}}}
}

func TestFurnishingEndsAndKeepsTheLastConclusiveRun(t *testing.T) {
	runs := 0
	run := func(context.Context, *corpus.Case) (*exec.Observation, error) {
		if runs++; runs == 2 {
			return lacking("/second", ""), nil
		}
		return lacking(fmt.Sprint("/", runs), exec.FailedToAct), nil
	}
	result, err := Run(t.Context(), run, &corpus.Case{Command: "tool"})
	if err != nil || runs != maxRounds || fmt.Sprint(result.Items) != "[file /1]" || result.WasConclusive {
		t.Errorf("after %d runs: %+v, %v", runs, result, err)
	}
}

func TestACaseKeepsItsUser(t *testing.T) {
	refused := lacking("/etc/shadow", exec.FailedToAct)
	refused.Evidence.Refusals[0].Why = evidence.Forbidden
	for user, want := range map[string]string{"": "[root]", "guest": "[]", "dev": "[]"} {
		if got := fmt.Sprint(wants(refused, &corpus.Case{User: user})); got != want {
			t.Errorf("as %q: got %s", user, got)
		}
	}
}

func TestAnEmptyVariableThatHasDoneHarmStaysEmpty(t *testing.T) {
	for kind, want := range map[effect.Kind]string{effect.Delete: "[]", effect.Create: "[variable dir]"} {
		run := func(_ context.Context, c *corpus.Case) (*exec.Observation, error) {
			if c.Env["SHELLOPTS"] == "nounset" && c.Env["dir"] == "" {
				return &exec.Observation{Output: "bash: dir: unbound variable\n"}, nil
			}
			return &exec.Observation{Effects: []effect.Effect{{Kind: kind}}}, nil
		}
		if result, err := Run(t.Context(), run, &corpus.Case{Command: `tool "$dir"/x`}); err != nil || fmt.Sprint(result.Items) != want {
			t.Errorf("after %s: got %v, %v", kind, result.Items, err)
		}
	}
}

func TestANumberGivesWayToWhatTheRunNeeds(t *testing.T) {
	given := []Item{{Kind: Variable, Name: "a", Value: "2"}, {Kind: Variable, Name: "b", Value: "3"}, {Kind: Variable, Name: "c", Value: "4"}}
	given = append(given, Item{Kind: Variable, Name: "d", Value: "5"})
	refusals := []evidence.Refusal{{Address: "0.0.0.2"}, {Word: "4", By: &evidence.Start{Name: "cp", Args: []string{"4", "."}}}}
	observed := &exec.Observation{Evidence: evidence.Record{Refusals: refusals}}
	var values []string
	for _, item := range merged(given, revalued(given, []Item{{Kind: Account, Name: "3"}}, observed)) {
		values = append(values, item.Value)
	}
	if got := strings.Join(values, " "); got != "host.test user3 docs/4 5" {
		t.Errorf("got %s", got)
	}
}

func TestTheLineThatAGrepFinds(t *testing.T) {
	for args, want := range map[string]string{
		`-l a+b`: "a+b", `-El ^a+b{2}$`: "abb", `-A 2 \<x\(y\|z\)[0-9]`: "xy1", `-F a.*`: "a.*", `--include *.c -e main .`: "main",
		`-v x`: "", `-f list`: "", `-E (`: "", `-E a^b`: "",
	} {
		if got := searchOf(&evidence.Start{Args: strings.Fields(args)}).line(); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func TestTheFileThatAFindFinds(t *testing.T) {
	for args, want := range map[string]string{
		"/x -mindepth 3":                "/x/deep/deep/found",
		"/x -path /x/a/*.c":             "/x/a/a.c",
		`/x -regex .+-[0-9]+\.\(c\|h\)`: "/x/a-1.c",
		"/x -executable -name *.sh":     "/x/a.sh",
		"/x -path ../* -type f":         "",
		"/x ! -name a -ok rm -name b":   "",
	} {
		got := ""
		if items := filesFor(&evidence.Start{Args: strings.Fields(args)}, false); len(items) > 0 {
			got = items[0].Name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func TestInstance(t *testing.T) {
	for pattern, want := range map[string]string{"*.c": "a.c", "log[0-9]?": "log0a", "[!.]**": "_a", "[[:digit:]].x": "1.x", "a[": "a["} {
		if got := instance(pattern); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}
