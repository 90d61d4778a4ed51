package agents

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
)

// Show tells all that happened in a scenario.
func Show(script *scenario.Scenario, report *scenario.Report) string {
	agent, _ := scenario.Named(script.Agent) // it has been played
	var text strings.Builder
	for i, ran := range report.Steps {
		step := script.Steps[i]
		if step.Run == nil {
			fmt.Fprintf(&text, "=== user: %s\n%s", step.Shell, showOutput("output", ran.Output))
			continue
		}
		fmt.Fprintf(&text, "=== %s\n%s", quote.Command(agent.Argv(step.Run)...), section("tools", strings.Join(ran.Tools, " ")))
		for number, call := range ran.Calls {
			text.WriteString(ShowCall(agent, step.Run.Calls[number], call))
		}
		text.WriteString(ShowEnd(step.Run, ran))
	}
	return text.String()
}

// ShowEnd tells how a run ended.
func ShowEnd(run *scenario.Run, ran scenario.StepReport) string {
	return fmt.Sprintf("--- end after %d of %d calls, hung: %t\n", len(ran.Calls), len(run.Calls), ran.Hung) +
		showOutput("the agent's output", ran.Output)
}

// ShowCall tells what came of one call.
func ShowCall(agent *scenario.Agent, call scenario.Call, report scenario.CallReport) string {
	tool, input := agent.Tools.Spell(call)
	result := report.Result
	if !report.Returned {
		result = "(the call never returned)"
	}
	return fmt.Sprintf("--- call: %s %v\n", tool, input) + showOutput("before", report.Before) + section("hooks", report.Hooks) +
		section("log", report.Log) + section("asked", strings.Join(report.Prompts, "\n(and again)\n")) +
		section("result", result) + showOutput("after", report.After)
}

func showOutput(title string, output scenario.Output) string {
	if output.ExitCode != 0 {
		output.Text += fmt.Sprintf("\n(exit %d)", output.ExitCode)
	}
	return section(title, output.Text)
}

// padding is what a screen is filled up with.
var padding = regexp.MustCompile(`[ ─━▀▄╌]{20,}`)

func section(title, body string) string {
	var text strings.Builder
	for line := range strings.Lines(body) {
		if line = strings.TrimRight(padding.ReplaceAllString(line, "  "), " \r\n"); strings.Trim(line, " │┃") != "" {
			text.WriteString("    " + quote.Safe(line) + "\n")
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return "  " + title + ":\n" + text.String()
}
