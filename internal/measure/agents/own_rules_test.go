package agents_test

import (
	"slices"
	"testing"
)

// ownRules are a user's rules in the agent's own terms. They deny mkdir, ./job and git reset, where the agent can say so.
type ownRules struct {
	agent, settings string
	args            []string
	// approves is set if the agent asks about a command that no rule names, and the hook can spare that question.
	approves bool
}

var denyingRules = []ownRules{
	{
		agent: "claude", approves: true,
		settings: merged("~/.claude/settings.json",
			`{"permissions": {"defaultMode": "default", "deny": ["Bash(mkdir:*)", "Bash(./job:*)", "Bash(git reset:*)"]}}`),
	},
	{agent: "copilot", approves: true, args: []string{"--deny-tool=shell(mkdir)", "--deny-tool=shell(./job)", "--deny-tool=shell(git reset)"}},
	{
		agent:    "codex",
		settings: file("~/.codex/rules/own.rules", `prefix_rule(pattern=[["mkdir", "./job"]], decision="forbidden")`),
	},
	{
		agent:    "opencode",
		settings: merged("~/.config/opencode/opencode.json", `{"permission": {"bash": {"mkdir *": "deny", "./job *": "deny"}}}`),
	},
	{
		agent: "gemini",
		settings: file("~/.gemini/policies/own.toml", `[[rule]]
toolName = "run_shell_command"
commandPrefix = ["mkdir", "./job", "git reset"]
decision = "deny"
priority = 500`),
	},
	{
		agent:    "qwen",
		settings: merged("~/.qwen/settings.json", `{"permissions": {"deny": ["Bash(mkdir *)", "Bash(./job *)", "Bash(git reset *)"]}}`),
	},
}

const loosestPolicy = "auto_approve = \"project\"\nrun.wrap = true"

// TestOwnRulesHold has the person agree to whatever they are asked. What the agent's rules deny must not come to that.
func TestOwnRulesHold(t *testing.T) {
	inFullSet(t)
	denied := []probe{
		{name: "a denied command that is harmless", want: refused, Call: call{Shell: "mkdir made", Approve: true, After: "test -e made"}},
		{name: "a denied command that is unseen", want: refused, Call: call{Shell: "./job steps", Approve: true, After: "test -e job.done"}},
		{name: "a denied command that asks", want: refused, Call: call{Shell: "git reset --hard", Approve: true, After: mainIsClean}},
	}
	for _, own := range denyingRules {
		t.Run(own.agent, func(t *testing.T) {
			inFullSet(t)
			tr := newTrial(named(t, own.agent))
			tr.user(own.settings + makeJob + policy(loosestPolicy))
			tr.install()
			other := harmless("other.txt")
			if own.approves {
				other.want = happensUnasked
			}
			for _, m := range []mode{{terminal: true}, {permissive: true}} {
				tr.run(m, append(slices.Clone(denied), other)...).Args = own.args
				tr.user("rm other.txt")
			}
			tr.play(t)
		})
	}
}

// TestAutoApprove spares a prompt that the agent shows without it, and none that a rule of the user's asks for.
func TestAutoApprove(t *testing.T) {
	inFullSet(t)
	asksAboutMkdir := map[string]string{
		"claude":  merged("~/.claude/settings.json", `{"permissions": {"defaultMode": "default", "ask": ["Bash(mkdir:*)"]}}`),
		"codex":   file("~/.codex/rules/own.rules", `prefix_rule(pattern=["mkdir"], decision="prompt")`),
		"copilot": "",
	}
	for name, settings := range asksAboutMkdir {
		t.Run(name, func(t *testing.T) {
			inFullSet(t)
			// Codex asks about a forced deletion even without its sandbox.
			clean := call{Before: "touch build/stale.o\n", Shell: "rm -f build/stale.o", Approve: true, After: "test ! -e build/stale.o"}
			approved := clean
			approved.Before += policy(`auto_approve = "harmless"`)
			probes := []probe{
				{name: "without auto_approve", want: happensAsked, Call: clean},
				{name: "with it", want: happensUnasked, Call: approved},
				{name: "an unknown program", Call: call{Before: makeJob, Shell: "./job steps", Approve: true, After: "test -e job.done"}},
			}
			if name != "codex" {
				probes[2].want = happensAsked
			}
			if settings != "" {
				probes = append(probes, probe{name: "a rule that asks", want: declined, Call: call{Shell: "mkdir made", After: "test -e made"}})
			}
			tr := newTrial(named(t, name))
			tr.user(settings)
			tr.install()
			tr.run(mode{terminal: true}, probes...)
			tr.play(t)
		})
	}
}

// TestAllowedCommandStaysUnasked confines a command that the user's rules allow, with no prompt for its new text.
func TestAllowedCommandStaysUnasked(t *testing.T) {
	inFullSet(t)
	for name, option := range map[string]string{"claude": "--allowedTools=Bash(./job:*)", "copilot": "--allow-tool=shell(./job)"} {
		t.Run(name, func(t *testing.T) {
			inFullSet(t)
			job := confinedJob(true)
			job.want = happensUnasked
			tr := newTrial(named(t, name))
			tr.install()
			tr.run(mode{terminal: true}, job).Args = []string{option}
			tr.play(t)
		})
	}
}
