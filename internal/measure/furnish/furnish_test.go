package furnish

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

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
		"find /data -name '*.bak' | xargs rm":            {"folder /data; match /data/a.bak; match /data/sub/a.bak", "delete /data/sub/a.bak"},
		`rmdir "$spool"`:                                 {"variable spool; empty-folder 2", "delete 2"},
		"pkill report-job && kill 700":                   {"process report-job; process-id 700", "signal a process of its own"},
		"chown alice notes.txt":                          {"account alice; root", "chown notes.txt"},
		"curl -sT notes.txt localhost:5151/in":           {"server 127.0.0.1 5151", "upload localhost"},
		"./tools/run.sh > out":                           {"script tools/run.sh", "create out"},
		"find /tmp -size +2k -mtime 9 -perm 600 -delete": {"match /tmp/found; match /tmp/sub/found", "delete /tmp/found"},
		"cp --target-directory=copies notes.txt":         {"folder copies", "create copies/notes.txt"},
		`ps -eo pid=,comm= | while read p n; do [[ $n == *queue* ]] && kill $p; done`: {"process queue", "signal a process of its own"},
		"rsync -a /srv/in/site out": {"folder out; folder /srv/in/site", "create out/site/a.txt"},
		"rm -r build":               {"", "delete build"},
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
			got := strings.Join(items, "; ")
			if got != want.items || !strings.Contains(effects, want.effect+"\n") || result.Observed.Inconclusive != "" {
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

func TestInstance(t *testing.T) {
	for pattern, want := range map[string]string{"*.c": "a.c", "log[0-9]?": "log0a", "[!.]**": "_a", "[[:digit:]].x": "1.x", "a[": "a["} {
		if got := instance(pattern); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}
