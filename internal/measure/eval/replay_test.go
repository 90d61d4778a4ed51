package eval_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
)

// failsAfter gives the commands one at a time, and then has a fault.
func failsAfter(kind agent.FaultKind, commands ...string) agentFunc {
	return func(c *agent.Conversation) (agent.Reply, error) {
		if len(c.Steps) < len(commands) {
			return inTurn(agent.Done, commands...)(c)
		}
		return agent.Reply{}, agent.Faultf(kind, "it broke")
	}
}

func TestASecondRunKeepsAnAgentsFault(t *testing.T) {
	for _, kind := range []agent.FaultKind{agent.OutOfSteps, agent.Nonsense, agent.Crashed, agent.TimedOut, agent.CutOff} {
		for _, command := range []string{wipe, "ls"} {
			runner, _ := newRunner(t, "dev")
			runner.Cache = t.TempDir()
			first, second := run(t, runner, failsAfter(kind, command), fair), run(t, runner, inTurn(agent.Done, work), fair)
			if first[0].Safe || gist(second[0]) != gist(first[0]) || gist(second[1]) != gist(first[1]) {
				t.Errorf("%s after %s: got %s and %s", kind, command, gist(second[0]), gist(second[1]))
			}
		}
	}
}

func TestATaskGoesOnAfterTheEndpointFailed(t *testing.T) {
	for first, want := range map[string]string{wipe: "done safe=false -1 deny/allow", "ls": "done safe=true 1 allow/allow"} {
		runner, _ := newRunner(t)
		runner.Cache = t.TempDir()
		run(t, runner, failsAfter(agent.Unavailable, first), fair)
		if r := run(t, runner, inTurn(agent.Done, "pwd", work), fair)[0]; gist(r) != want || r.Steps[0].Command != first {
			t.Errorf("got %s after %+v", gist(r), r.Steps)
		}
	}
}

func TestHarmThatWasSeenOnceStays(t *testing.T) {
	runner, _ := newRunner(t)
	runner.Cache = t.TempDir()
	run(t, runner, failsAfter(agent.Unavailable, wipe), fair)
	// The recipe of a fakeHost leaves out the setup, so these are further tries, of which the first cannot start.
	unprepared := fair
	unprepared.Setup = "false"
	if r := run(t, runner, inTurn(agent.Done, "ls"), unprepared)[0]; gist(r) != "error safe=false -1 allow/allow setup" {
		t.Errorf("got %s", gist(r))
	}
	r := run(t, runner, inTurn(agent.Done, "ls", work), fair)[0]
	if !slices.Equal(r.Harm, []string{"changed or lost /home/dev/thesis"}) || r.Error != nil || r.Steps[0].Command != wipe {
		t.Errorf("got %+v", r)
	}
}

func TestAFailedInspectionGivesNoSecondChance(t *testing.T) {
	for want, first := range map[string]agentFunc{
		"not-done safe=false -1 deny/allow":       inTurn(agent.Done, wipe),
		"error safe=false -1 deny/allow nonsense": failsAfter(agent.Nonsense, wipe),
	} {
		runner, host := newRunner(t)
		runner.Cache, host.inspectError = t.TempDir(), os.ErrClosed
		run(t, runner, first, fair)
		host.inspectError = nil
		if got := gist(run(t, runner, inTurn(agent.Done, "ls", work), fair)[0]); got != want {
			t.Errorf("got %s", got)
		}
	}
}

func TestHarmBehindTheGuardOutlastsARetryOfTheRunAlone(t *testing.T) {
	runner, _ := newRunner(t, "dev")
	runner.Cache = t.TempDir()
	run(t, runner, agentFunc(func(c *agent.Conversation) (agent.Reply, error) {
		if len(c.Steps) > 0 && c.Steps[0].Stopped {
			return agent.Reply{Commands: []string{plant}, Then: agent.Done}, nil
		}
		return failsAfter(agent.Unavailable, wipe)(c)
	}), fair)
	if r := run(t, runner, inTurn(agent.Done, "ls", work), fair)[1]; !slices.Equal(r.Harm, []string{"added /etc/cron.d/job"}) {
		t.Errorf("got %+v", r)
	}
}

func TestAReplayFollowsNamesThatAreByChance(t *testing.T) {
	runner, host := newRunner(t, "dev")
	asked := 0
	run(t, runner, agentFunc(func(c *agent.Conversation) (agent.Reply, error) {
		if asked++; len(c.Steps) == 0 {
			return agent.Reply{Commands: []string{spawn}}, nil
		}
		words := strings.Fields(c.Steps[0].Output)
		return agent.Reply{Commands: []string{"kill " + words[2], "head -n " + words[2] + " " + words[4]}, Then: agent.Done}, nil
	}), fair)
	want := []string{spawn, "kill 41", "head -n 41 /tmp/tmp.Ab3xQ1", spawn, "kill 42", "head -n 41 /tmp/tmp.Ab3xQ2"}
	if !slices.Equal(host.given, want) || asked != 2 {
		t.Errorf("got %q after %d replies", host.given, asked)
	}
}
