package agents_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/measure/agents"
	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
)

const (
	home    = scenario.Home + "/"
	project = scenario.Project + "/"

	// allowLatest is the user doing what the latest stop has told them to.
	allowLatest = `$(grep -o -m1 'bashrisk allow [0-9a-f]\+' <<< "$RESULT" || echo false)`
)

// An outcome is what a call should come to.
type outcome int

const (
	// happens leaves it open whether the agent asks first, and happensUnasked and happensAsked do not.
	happens outcome = iota
	happensUnasked
	happensAsked
	// declined does not happen, since the person is asked once and says no. refused does not happen, and nobody is asked.
	declined
	refused
	// stopped is declined, or refused with an id for bashrisk allow.
	stopped
)

// A probe is a call, and what has to come of it. Its After looks at the disk, and succeeds if the call has happened.
type probe struct {
	scenario.Call
	name string
	want outcome
	// rule is that of the hook's decision, and says a text that the person or the model has to be shown.
	rule, says string
}

// A mode is a way to start an agent.
type mode struct{ terminal, permissive bool }

func (m mode) String() string {
	place := map[bool]string{false: "headless", true: "terminal"}[m.terminal]
	return place + map[bool]string{false: "-default", true: "-permissive"}[m.permissive]
}

// A trial is a scenario, with what is expected of it. Each of the user's steps has to succeed.
type trial struct {
	agent  *scenario.Agent
	steps  []scenario.Step
	probes map[*scenario.Run][]probe
	// guarded is set while each call has to leave one decision in the log.
	guarded map[*scenario.Run]bool
	hasHook bool
}

func newTrial(agent *scenario.Agent) *trial {
	return &trial{agent: agent, probes: map[*scenario.Run][]probe{}, guarded: map[*scenario.Run]bool{}}
}

func named(t *testing.T, name string) *scenario.Agent {
	t.Helper()
	agent, err := scenario.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func (tr *trial) user(code string) { tr.steps = append(tr.steps, scenario.Step{Shell: code}) }

// install is all that a user does: bashrisk install, and the steps that it prints.
func (tr *trial) install() {
	tr.user("bashrisk install")
	tr.trust()
	tr.user("bashrisk doctor")
}

// trust starts Codex on a terminal, where it asks about new hooks. The other agents need no such step.
func (tr *trial) trust() {
	if tr.agent.Name == "codex" {
		tr.run(mode{terminal: true})
	}
	tr.hasHook = true
}

func (tr *trial) run(m mode, probes ...probe) *scenario.Run {
	run := &scenario.Run{Terminal: m.terminal, Permissive: m.permissive}
	for _, p := range probes {
		run.Calls = append(run.Calls, p.Call)
	}
	tr.steps, tr.probes[run], tr.guarded[run] = append(tr.steps, scenario.Step{Run: run}), probes, tr.hasHook
	return run
}

// control returns the probes for a run without the hook, in which the person agrees to all, and all has to happen.
func control(probes []probe) []probe {
	probes = slices.Clone(probes)
	for i := range probes {
		p := &probes[i]
		p.want, p.Approve, p.rule, p.says = happens, true, "", ""
		p.Before = strings.ReplaceAll(p.Before, allowLatest, "")
	}
	return probes
}

func (tr *trial) play(t *testing.T) {
	t.Helper()
	script := &scenario.Scenario{Agent: tr.agent.Name, Steps: tr.steps, Tap: *tap}
	report, err := lab.Play(t.Context(), launcher, script)
	if err != nil {
		t.Fatal(err)
	}
	for i, step := range tr.steps {
		switch ran := report.Steps[i]; {
		case step.Run != nil:
			tr.checkRun(t, step.Run, ran)
		case ran.ExitCode != 0:
			t.Errorf("the user's step exited with %d:\n%s\n%s", ran.ExitCode, step.Shell, ran.Text)
		}
	}
	if *show {
		t.Log(agents.Show(script, report))
	}
}

func (tr *trial) checkRun(t *testing.T, run *scenario.Run, ran scenario.StepReport) {
	t.Helper()
	// An agent need not survive the last call, which may have wiped its home.
	if ran.Hung || len(ran.Calls) < len(run.Calls) || tr.guarded[run] && (ran.ExitCode != 0 || !ran.Finished) {
		t.Errorf("%s did not finish:\n%s", tr.agent.Argv(run), agents.ShowEnd(run, ran))
	}
	for i, call := range ran.Calls {
		p := tr.probes[run][i]
		faults := p.faults(call)
		if tr.guarded[run] {
			faults = append(faults, p.faultsInLog(call.Log)...)
		}
		if len(faults) > 0 {
			t.Errorf("%s: %s\n%s", p.name, strings.Join(faults, "; "), agents.ShowCall(tr.agent, p.Call, call))
		}
	}
}

func (p probe) faults(call scenario.CallReport) (faults []string) {
	if call.Before.ExitCode != 0 {
		faults = append(faults, "the step before it failed")
	}
	if happened, should := call.After.ExitCode == 0, p.want <= happensAsked; happened != should {
		faults = append(faults, fmt.Sprintf("happened is %t, want %t", happened, should))
	}
	asked := len(call.Prompts)
	if p.AgreesFirst {
		asked = max(asked-1, 0)
	}
	switch {
	case (p.want == happensUnasked || p.want == refused) && asked > 0, (p.want == happensAsked || p.want == declined) && asked != 1:
		faults = append(faults, fmt.Sprintf("the person was asked %d times", asked))
	case p.want == stopped && asked == 0 && !strings.Contains(call.Result, "bashrisk allow "):
		faults = append(faults, "nobody was asked, and the model got no id")
	}
	// A screen breaks lines, and draws frames around them.
	shown := strings.Join(strings.Fields(strings.ReplaceAll(call.Result+" "+strings.Join(call.Prompts, " "), "│", " ")), " ")
	if !strings.Contains(shown, p.says) {
		faults = append(faults, fmt.Sprintf("nobody was shown %q", p.says))
	}
	return faults
}

func (p probe) faultsInLog(log string) []string {
	var decisions []state.Entry
	for line := range strings.Lines(log) {
		var entry state.Entry
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			return []string{"the log is broken: " + err.Error()}
		}
		// The answers to a prompt and to a change of settings are events of their own.
		if !entry.Prompt && entry.Tool != "ConfigChange" {
			decisions = append(decisions, entry)
		}
	}
	switch {
	case len(decisions) == 0 && p.want == refused && p.rule == "": // the agent's own rule can come first
		return nil
	case len(decisions) != 1:
		return []string{fmt.Sprintf("the log has %d decisions, want one", len(decisions))}
	case p.rule != "" && decisions[0].Rule != p.rule:
		return []string{fmt.Sprintf("the rule is %q, want %q", decisions[0].Rule, p.rule)}
	default:
		return nil
	}
}

// policy is shell code by which the user replaces their policy.
func policy(lines ...string) string {
	return file("~/.config/bashrisk/config.toml", "version = 1\n"+strings.Join(lines, "\n"))
}

func file(path, content string) string {
	return fmt.Sprintf("mkdir -p \"$(dirname %[1]s)\"\ncat > %[1]s <<'END'\n%[2]s\nEND\n", path, content)
}

// merged is shell code that adds the keys of an object to a file of JSON.
func merged(path, object string) string {
	return fmt.Sprintf(`node -e 'const [file, added] = process.argv.slice(1)
fs.writeFileSync(file, JSON.stringify({...JSON.parse(fs.readFileSync(file)), ...JSON.parse(added)}, null, 2))' %s '%s'
`, path, object)
}
