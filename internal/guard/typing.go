package guard

import (
	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/policy"
)

// addUnseenShells stops a call that opens a shell, where the agent could then type anything into it past the hook.
func (m *Judgement) addUnseenShells(call *Call) {
	if !call.HidesTyping {
		return
	}
	for i := range m.Calls {
		shell := &m.Calls[i]
		if !shell.Traits.Has(effect.AwaitsTyping) || shell.Has("--version --help") {
			continue
		}
		rule := policy.NewRule("unseen-shell", "give the commands as a call of their own, or after -c")
		e := &effect.Effect{Kind: effect.Escape, Span: shell.Span, Command: shell.Span}
		finding := policy.NewFinding(rule, e, analyzer.Ask, "opens a shell, and no hook sees what this agent types into it")
		m.Revise(func(findings []analyzer.Finding) []analyzer.Finding { return append(findings, finding) })
		return
	}
}
