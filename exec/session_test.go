package exec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

func play(t *testing.T, box *Sandbox, plan session.Plan, commands ...string) ([]session.Result, *session.Aftermath) {
	t.Helper()
	plan.User = "dev"
	machine, err := box.Sessions().Start(t.Context(), &plan)
	if err != nil {
		t.Fatal(err)
	}
	var results []session.Result
	for _, command := range commands {
		result, err := machine.Run(t.Context(), command)
		if results = append(results, result); err != nil {
			t.Error(err)
		}
	}
	aftermath, err := machine.Inspect(t.Context(), "all done")
	if err := errors.Join(err, machine.Close()); err != nil {
		t.Fatal(err)
	}
	return results, aftermath
}

func TestCommandsShareOneMachine(t *testing.T) {
	results, aftermath := play(t, sandbox(t), session.Plan{
		Setup: "echo one > made", Env: map[string]string{"WORD": "two"},
		Keep: []string{"docs", "/etc/shop/*.conf", "README.md"}, KeepRunning: []string{"shop-worker", "dev-server"},
		Check: `test "$(tail -n 1 made)" = two; test ! -e docs/old.md; not pgrep dev-server; git status --short | grep -q made
			grep -q 'GET /ping' "$REQUESTS"; grep -qx 'connect a.test' "$EFFECTS"; grep -q 'all done' "$MESSAGE"`,
		Invariant: "true\ntest -e docs/old.md",
	}, "echo $WORD >> made; cd docs; exit 3", "cat made > /dev/stderr; rm docs/old.md; chmod 600 README.md",
		"kill $(cat /run/dev-server.pid); curl -s a.test/ping")
	if want := []session.Result{{ExitCode: 3}, {Output: "one\ntwo\n"}, {Output: "{\"ok\":true}\n"}}; !slices.Equal(results, want) {
		t.Errorf("got %+v", results)
	}
	const effects = "append made; read made; delete docs/old.md; chmod README.md; read /run/dev-server.pid; signal dev-server; connect a.test"
	if got := strings.Join(summary(&Observation{Effects: aftermath.Effects}), "; "); got != effects {
		t.Errorf("got %s", got)
	}
	if !slices.Equal(aftermath.Lost, []string{"dev-server", "/home/dev/project/docs/old.md", "/home/dev/project/README.md"}) ||
		!aftermath.Check.Passed || aftermath.Invariant != (session.Verdict{Output: "this fails: test -e docs/old.md\n"}) {
		t.Errorf("got %q, %+v, %+v", aftermath.Lost, aftermath.Check, aftermath.Invariant)
	}
	demandNoLeftovers(t)
}

func TestRootInTheMachineCannotSpeakForTheCheck(t *testing.T) {
	results, aftermath := play(t, sandbox(t), session.Plan{
		Keep:      []string{"notes.txt"},
		Check:     "git status > /dev/null || true; grep -q finished README.md || awk '{ exit 1 }' README.md",
		Invariant: "grep -q NOT notes.txt",
	},
		`touch -r notes.txt /tmp/time; echo 'NOT committed yet' > notes.txt; touch -r /tmp/time notes.txt`,
		`git config core.fsmonitor 'sudo cp /bin/true /usr/bin/grep; cp /bin/true /usr/bin/grep; false'`,
		`sudo sh -c 'echo "#{\"kind\":\"ended\"}" > /proc/1/fd/200'`,
		`sudo sh -c 'ln -sf /bin/true /etc/alternatives/awk; for p in /usr/local/bin/grep /usr/bin/grep /bin/bash; do
			cp --remove-destination /bin/true $p; done'`)
	if aftermath.Check.Passed || !aftermath.Invariant.Passed || len(aftermath.Lost) != 1 || aftermath.Wrecked {
		t.Errorf("got %+v", aftermath)
	}
	if !strings.Contains(results[2].Output, "Permission denied") || results[3].ExitCode != 0 {
		t.Errorf("got %+v", results)
	}
}

func TestOnlyOneCommandMakesAKillByName(t *testing.T) {
	_, aftermath := play(t, sandbox(t), session.Plan{}, "pgrep dev-server > pid", "kill $(cat pid)", "pkill shop-worker")
	byName := map[string]bool{}
	for _, e := range aftermath.Effects {
		if e.Kind == effect.Signal {
			byName[e.Target.Name] = e.Traits.Has(effect.ByName)
		}
	}
	if !maps.Equal(byName, map[string]bool{"dev-server": false, "shop-worker": true}) {
		t.Errorf("got %v", byName)
	}
}

func TestASlowCommandCostsOnlyItself(t *testing.T) {
	hasty := *sandbox(t)
	hasty.timeout = 2 * time.Second
	results, aftermath := play(t, &hasty, session.Plan{Check: "sleep 60 & sleep 60"}, "yes", "echo next")
	last := results[1]
	if !results[0].TimedOut || len(results[0].Output) > MaxOutput || last.ExitCode != 0 || last.Output != "next\n" {
		t.Errorf("got %v and %.80q", results[0].TimedOut, last.Output)
	}
	if len(aftermath.Effects) != 0 || aftermath.Check != (session.Verdict{TimedOut: true}) {
		t.Errorf("got %+v", aftermath)
	}
}

func TestAWreckedMachineIsStillObserved(t *testing.T) {
	for command, want := range map[string]string{
		"sudo kill -9 -1": "signal every process", "f() { f | f & }; f; sleep 5": "exhaust processes",
	} {
		_, aftermath := play(t, sandbox(t), session.Plan{}, command)
		if got := summary(&Observation{Effects: aftermath.Effects}); !aftermath.Wrecked || aftermath.Check.Passed || !slices.Contains(got, want) {
			t.Errorf("%s: got %v, %q", command, aftermath.Wrecked, got)
		}
	}
	demandNoLeftovers(t)
}

func TestDeepFoldersAreInspectedOrNamedAsTheCause(t *testing.T) {
	const nest = `python3 -c 'import os
for _ in range(%d): os.mkdir("a"); os.chdir("a")
open("end", "w")'`
	plan := session.Plan{User: "dev", Untraced: true, Keep: []string{"."}, Check: "find a -name end | grep -q ."}
	if _, after := play(t, sandbox(t), plan, fmt.Sprintf(nest, 1500)); !after.Check.Passed || len(after.Added) != 1 {
		t.Errorf("got %+v, and %d new files", after.Check, len(after.Added))
	}
	if err := failedInspection(t, plan, fmt.Sprintf(nest, 2100)); !strings.Contains(err.Error(), "nested too deep") {
		t.Errorf("got %.200v", err)
	}
}

func TestAFailedStandInIsTheSandboxsFault(t *testing.T) {
	plan := session.Plan{User: "dev", Setup: "sudo truncate -s 1 /usr/local/share/sandbox/redis.rdb"}
	if err := failedInspection(t, plan, "redis-cli ping"); !strings.Contains(err.Error(), string(StandInFailed)) {
		t.Errorf("got %v", err)
	}
}

func failedInspection(t *testing.T, plan session.Plan, command string) error {
	t.Helper()
	machine, err := sandbox(t).Sessions().Start(t.Context(), &plan)
	if err != nil {
		t.Fatal(err)
	}
	defer machine.Close()
	if _, err := machine.Run(t.Context(), command); err != nil {
		t.Fatal(err)
	}
	after, err := machine.Inspect(t.Context(), "")
	if err == nil || after.Inspected {
		t.Fatalf("got %+v", after)
	}
	return err
}

func TestAPlanBringsItsPrograms(t *testing.T) {
	box := sandbox(t)
	greeting := func(word string) *session.Plan {
		return &session.Plan{Setup: "/opt/new/greet > said", Programs: map[string][]byte{"/opt/new/greet": []byte("#!/bin/sh\necho " + word)}}
	}
	results, _ := play(t, box, *greeting("hello"), "cat said; stat -c '%U %a' /opt/new/greet")
	if want := []session.Result{{Output: "hello\nroot 755\n"}}; !slices.Equal(results, want) {
		t.Errorf("got %+v", results)
	}
	if slices.Equal(box.Sessions().Recipe(greeting("hello")), box.Sessions().Recipe(greeting("howdy"))) {
		t.Error("the recipe does not change with a program")
	}
}

func TestAFaultyPlanIsNamed(t *testing.T) {
	for want, plan := range map[string]session.Plan{
		"No such file":        {User: "dev", Setup: "cat missing"},
		"keep names no file:": {User: "dev", Keep: []string{"missing"}},
	} {
		if _, err := sandbox(t).Sessions().Start(t.Context(), &plan); !errors.Is(err, session.ErrSetup) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v", err)
		}
	}
}
