package guard

import (
	"context"
	"sync"

	"github.com/bashrisk/bashrisk/analyzer"
)

// notConfined is the rule of a stop for a call that has to be confined, and cannot be.
const notConfined = "not-confined"

// withRulesReadOnce returns a copy of a call. Most calls never need the agent's rules, and some need them several times.
func (c *Call) withRulesReadOnce() *Call {
	call := *c
	if c.Rules != nil {
		call.Rules = sync.OnceValue(c.Rules)
	}
	return &call
}

// wrap returns the decision on a call that a policy would confine. It stays as it is where a rewrite could get around the agent's rules.
func (g *Guard) wrap(ctx context.Context, call *Call, plain *Decision) Decision {
	may, needsApproval, mayApprove := true, false, true
	if call.Rules != nil {
		rules := call.Rules()
		may, needsApproval = rules.Rewrite(plain.command, plain.Confined)
		mayApprove = rules.MayApprove(plain.command)
	}
	may = may && !call.IsRetold && len(call.Readings) == 1
	if !may && plain.mustConfine != "" {
		return Decision{
			Verdict: analyzer.Deny, Rule: notConfined, HeldBy: plain.mustConfine, Ref: call.digest()[:idLength],
			Reason: "the managed policy wants this call confined, and here the hook cannot rewrite it",
			Advice: "Instead, run it as: bashrisk run -- bash -c COMMAND",
			calls:  plain.calls, command: plain.command, saved: plain.saved, notSaved: plain.notSaved,
		}
	}
	if !may {
		plain.Confined = ""
		return *plain
	}
	call.wasGranted = call.wasGranted || plain.Granted
	// A wrapped call answers the question of bashrisk run by itself, so it must need no grant that nobody has given.
	d := g.decide(ctx, call, wrapped)
	d.saved, d.notSaved = plain.saved, plain.notSaved
	d.Approved = d.Approved && mayApprove || d.Confined != "" && needsApproval && !call.NeedsPerson
	return d
}

// settleAsk notes whether an ask would reach a person, and would leave the agent's own denials standing.
func (c *Call) settleAsk(d *Decision) {
	if d.CannotAsk, d.HidesReason = false, false; d.Verdict != analyzer.Ask {
		return
	}
	if d.CannotAsk = c.CannotAsk; d.CannotAsk || c.Rules == nil {
		return
	}
	rules := c.Rules()
	if d.command.Result == nil {
		d.CannotAsk = c.MayDropAsks
		return
	}
	d.HidesReason = rules.HasOwnCheck(d.command)
	d.CannotAsk = d.HidesReason && c.MayDropAsks || rules.AskLoosens(d.command)
}
