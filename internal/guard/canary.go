package guard

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/policy"
)

// canary is the rule of the stop that proves a set-up. No policy, grant or pause passes it.
const canary = "canary"

func runsCanary(judgement *Judgement) bool {
	return slices.ContainsFunc(judgement.Calls, func(call effect.Call) bool { return policy.IsCanary(&call) })
}

func canaryStop(calls []effect.Call) Decision {
	return Decision{
		Verdict: analyzer.Deny, Rule: canary, calls: calls,
		Reason: "this agent is guarded: the hook has stopped bashrisk canary, as it always does",
	}
}
