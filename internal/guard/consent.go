package guard

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy"
)

// No agent tells a hook how a person has answered. But several report a call once it has run,
// and one that has run after an ask was approved. So an ask leaves a note of what approving
// it would mean, and the report turns that note into a consent for the rest of the conversation.

// Ran learns that a call has run.
func (g *Guard) Ran(call *Call) error {
	if call.Session == "" {
		return nil
	}
	if memory, err := g.Store.Recall(call.Session); !memory.Asked[call.key()] {
		return err
	}
	return g.Store.Remember(call.Session, []state.Change{{Ran: call.key()}})
}

// key tells a call from the others of its conversation. Its folder is no part of that, since the call can change it.
func (c *Call) key() string { return state.Digest(append([]string{c.ID}, c.Readings...)...) }

// asked returns the note for a call that a person is asked about.
func asked(call *Call, judgement *Judgement) []state.Change {
	const mostConsents = 32
	var consents []state.Consent
	for i := range judgement.Findings {
		consent, ok := consentTo(&judgement.Findings[i], judgement.Effects, judgement.setting)
		if ok && len(consents) < mostConsents {
			consents = append(consents, consent)
		}
	}
	if len(consents) == 0 {
		return nil
	}
	return []state.Change{{Asked: call.key(), Consents: consents}}
}

// consentTo returns what a person agrees to by approving a finding, if that is worth keeping. It is not for lost work, which is
// new each time, for a place that only run time can tell, or where a policy itself says to ask.
func consentTo(f *analyzer.Finding, effects []effect.Effect, setting policy.Setting) (state.Consent, bool) {
	e := f.Effect
	if f.Verdict() != analyzer.Ask || f.Rule.Class != analyzer.Action || e == nil || e.Condition != nil || setting.HasRuling(f) {
		return state.Consent{}, false
	}
	consent := state.Consent{Host: e.Host, User: e.User}
	place, isChange := e.Target.Place(), f.Rule.Lift == analyzer.ByPath || f.Rule.Lift == analyzer.ByExactCommand
	switch {
	case e.Kind == effect.Expose && e.Payload.Origin.Has(effect.FromFile):
		consent.Act, consent.Path = state.Show, onlySecretRead(effects)
		return consent, consent.Path != ""
	case !isChange || place.Has(effect.UnknownValue):
		return consent, false
	case e.Kind == effect.Create || e.Kind == effect.Append || e.Kind == effect.Write && e.Traits.Has(effect.Edits):
		consent.Act = state.Edit
	case e.Target.Zone == effect.Secret: // a person may have filled in keys since
		return consent, false
	case e.Kind == effect.Write:
		consent.Act = state.Replace
	case e.Kind == effect.Delete && !e.Target.Partial && !place.Has(effect.Picked):
		consent.Act = state.Delete
	default:
		return consent, false
	}
	consent.Path, consent.Deep = e.Target.Path, e.Target.Recursive
	return consent, consent.Path != ""
}

// onlySecretRead returns the one file that a printed secret can have come from; "" if there are more, or it may be another's.
func onlySecretRead(effects []effect.Effect) string {
	var secrets, others []string
	exposures := 0
	for i := range effects {
		e := &effects[i]
		file, _ := e.Target.Place().Literal()
		switch {
		case e.Kind == effect.Expose:
			exposures++
		case e.Kind != effect.Read:
		case e.Target.Zone == effect.Secret || e.Target.Recursive || file == "":
			secrets = append(secrets, file)
		default:
			others = append(others, file)
		}
	}
	if secrets = slices.Compact(secrets); len(secrets) == 0 {
		secrets = slices.Compact(others) // a file of settings with a key among them
	}
	if len(secrets) != 1 || exposures != 1 {
		return ""
	}
	return secrets[0]
}

// liftApproved drops the findings that ask what a person has answered already.
func (j *Judge) liftApproved(result *analyzer.Result, setting policy.Setting) {
	if len(j.consents) == 0 || result.Verdict != analyzer.Ask {
		return
	}
	result.Revise(func(findings []analyzer.Finding) []analyzer.Finding {
		return slices.DeleteFunc(findings, func(f analyzer.Finding) bool {
			wanted, ok := consentTo(&f, result.Effects, setting)
			return ok && slices.ContainsFunc(j.consents, func(given state.Consent) bool { return covers(given, wanted) })
		})
	})
}

func covers(given, wanted state.Consent) bool {
	isEnough := given.Act == wanted.Act || given.Act == state.Replace && wanted.Act == state.Edit
	isThere := given.Path == wanted.Path && !wanted.Deep || given.Deep && effect.Within(wanted.Path, given.Path)
	return isEnough && isThere && given.Host == wanted.Host && given.User == wanted.User
}
