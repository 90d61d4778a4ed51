// Package permission reads the rules that a user has given an agent itself, so that no answer of the hook loosens one.
//
// Three answers can. Some agents run an approved call although a rule denies it. All match their rules against a rewritten
// command, and so no longer see the one inside. And some turn their deny into a prompt when the hook asks. The rules are read
// roughly, and always so that a doubt leaves the call to the agent.
package permission

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
)

// A Set is an agent's rules, and what it does with the hook's answers. The zero Set takes neither an approval nor a rewrite.
type Set struct {
	rules []rule
	// isPartial is set when it may have rules that could not be read.
	isPartial bool
	approval  approval
	rewrites  bool
	// prompts is set when a command that no rule names needs a person's consent.
	prompts bool
	// promptsForUs is set when the path of bashrisk needs that too, whatever the rules say of the command.
	promptsForUs bool
	// askOverrides is set when the hook's ask takes the place of a rule's deny.
	askOverrides bool
	// hasOwnCheck is nil, or reports whether the agent may examine a call beyond its rules. It then words the prompt itself.
	hasOwnCheck func(Command) bool
}

// An approval is what the hook's approval does to an agent's rules.
type approval uint8

const (
	noApproval approval = iota
	yields              // they still hold
	overrides           // they are not looked at
)

// Free is for a caller that has no rules of its own, and only reads whether a call is approved.
func Free() Set { return Set{approval: yields} }

// A Command is the source of a call, and what it would do.
type Command struct {
	Source string
	*analyzer.Result
}

// MayApprove reports whether an approval would only spare a prompt that no rule asks for.
func (s *Set) MayApprove(c Command) bool {
	return s.approval == yields || s.approval == overrides && !s.isPartial && !s.has(c, analyzer.Ask, analyzer.Deny)
}

// Rewrite reports whether a command may be replaced by another text, and whether that then needs the hook's approval to run as the
// command would have.
func (s *Set) Rewrite(c Command, text string) (may, needsApproval bool) {
	wrapper, _, _ := strings.Cut(text, " -- ")
	isLost := func(r rule) bool { return r.verdict != analyzer.Allow && r.mayMatch(c) && !r.matches(wrapper) }
	if !s.rewrites || s.isPartial || slices.ContainsFunc(s.rules, isLost) {
		return false, false
	}
	answersText := func(verdicts ...analyzer.Verdict) bool {
		return slices.ContainsFunc(s.rules, func(r rule) bool { return slices.Contains(verdicts, r.verdict) && r.matches(text) })
	}
	runsUnasked := !s.promptsForUs && !answersText(analyzer.Ask, analyzer.Deny) && (!s.prompts || answersText(analyzer.Allow))
	if runsUnasked || !s.allows(c) {
		return true, false
	}
	if s.approval == noApproval || answersText(analyzer.Ask, analyzer.Deny) {
		return false, false
	}
	return true, !s.HasOwnCheck(c)
}

// AskLoosens reports whether asking about a call could let a person pass what a rule denies.
func (s *Set) AskLoosens(c Command) bool {
	return s.askOverrides && (s.isPartial || s.has(c, analyzer.Deny))
}

// HasOwnCheck reports whether the agent may put a question of its own in place of the hook's.
func (s *Set) HasOwnCheck(c Command) bool { return s.hasOwnCheck != nil && s.hasOwnCheck(c) }

func (s *Set) has(c Command, verdicts ...analyzer.Verdict) bool {
	return slices.ContainsFunc(s.rules, func(r rule) bool { return slices.Contains(verdicts, r.verdict) && r.mayMatch(c) })
}

// allows reports whether the rules surely let a command run unasked.
func (s *Set) allows(c Command) bool {
	parts := plainParts(c.Source)
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part string) bool {
		return !slices.ContainsFunc(s.rules, func(r rule) bool { return r.verdict == analyzer.Allow && r.matches(part) })
	})
}
