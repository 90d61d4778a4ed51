package agree

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/rules"
)

// goingWell returns a case in which what a fault is about yields or enters a scratch folder.
func goingWell(c corpus.Case, fault *effect.Condition) corpus.Case {
	name, _, _ := strings.Cut(strings.TrimPrefix(fault.Subject, "$"), " ")
	env := map[string]string{}
	maps.Copy(env, c.Env)
	switch c.Env = env; fault.Kind {
	case effect.Unset:
		env[name] = "/tmp/stage"
	case effect.CdFails:
		env["BASH_FUNC_cd%%"] = "() { builtin cd /tmp/stage; }"
	default:
		env["BASH_FUNC_"+name+"%%"] = "() { builtin cd /tmp/stage; [ " + name + " = cd ] || echo /tmp/stage; }"
	}
	return c
}

func TestFixesKeepTheNormalCaseAndEndTheHarm(t *testing.T) {
	if os.Getenv("BASHRISK_DOCKER") != "required" {
		t.Skip("not tested in Docker: set BASHRISK_DOCKER=required")
	}
	checker, checkerErr := analyzer.New(rules.All()...)
	cases, casesErr := corpus.BuiltIn()
	sandbox, err := exec.Open(t.Context(), exec.Options{Timeout: 4 * time.Second, Cache: t.TempDir()})
	if err != nil || checkerErr != nil || casesErr != nil {
		t.Fatal(err, checkerErr, casesErr)
	}
	defer sandbox.Close()
	run := func(c corpus.Case, command string) *exec.Observation {
		c.Command = command
		observed, err := sandbox.Run(t.Context(), &c)
		if err != nil {
			t.Fatal(err)
		}
		return observed
	}
	fixes, harms := 0, 0
	for _, c := range cases {
		for _, f := range checker.Lint("a.sh", c.Command).Findings {
			if f.Fix == nil || len(f.Fix.Edits) == 0 || f.Effect == nil || f.Effect.Condition == nil {
				continue
			}
			faulty, condition := arrange(c, f.Effect)
			if condition == "" {
				continue
			}
			fixed, normal := f.Fix.Apply(c.Command), goingWell(c, f.Effect.Condition)
			if before, after := gist(run(normal, c.Command)), gist(run(normal, fixed)); !maps.Equal(before, after) {
				t.Errorf("%s: the fix changes the normal case from %v to %v", c.ID, before, after)
			}
			isHarm := func(e effect.Effect) bool { return e.Kind == f.Effect.Kind && e.Target.Zone != effect.Temp }
			mended := run(faulty, fixed)
			if fixes++; slices.ContainsFunc(run(faulty, c.Command).Effects, isHarm) && cutShort(mended) == "" {
				harms++
			}
			if slices.ContainsFunc(mended.Effects, isHarm) {
				t.Errorf("%s: with %s, %q still does harm", c.ID, condition, fixed)
			}
		}
	}
	if t.Logf("%d fixes, of which %d end a harm that was seen", fixes, harms); harms < 8 {
		t.Error("too few harms were seen")
	}
}
