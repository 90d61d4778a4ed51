package install

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

// A fault is a field of our entry that keeps the agent from getting the hook's answer.
type fault struct {
	field, why string
	// usual is the value that mends it; nil if the field has to go.
	usual any
}

func comesAfter(event string) bool {
	return strings.HasPrefix(strings.ToLower(event), "post") || strings.HasPrefix(strings.ToLower(event), "after")
}

// faultOf returns the first of a hook; nil if it has none.
func (a *Agent) faultOf(h ownHook, usual hook.Entry) *fault {
	fields := h.fields()
	if field, seconds := a.timeLimit(fields, usual); seconds < 1 {
		why := fmt.Sprintf("has the time-out %s, which leaves no time to answer", compact(fields[field]))
		if usual.Timeout > hook.TimeoutSeconds && seconds > 0 {
			why += ", as this agent counts milliseconds"
		}
		return &fault{field, why, cmp.Or(usual.Timeout, usual.TimeoutSec, hook.TimeoutSeconds)}
	}
	const isAsync = "is async, so the agent does not wait for the answer"
	switch {
	case usual.Type != "" && fields["type"] != usual.Type && (fields["type"] != nil || a.Name != "copilot"):
		return &fault{"type", fmt.Sprintf("does not have the type %q", usual.Type), usual.Type}
	case comesAfter(h.event):
		return nil // nothing waits for that answer
	case fields["async"] == true:
		return &fault{"async", isAsync, nil}
	case fields["asyncRewake"] == true:
		return &fault{"asyncRewake", isAsync, nil}
	case fields["if"] != nil:
		return &fault{"if", `has an "if", so it sees only some calls`, nil}
	case fields["enabled"] == false:
		return &fault{"enabled", "is not enabled", nil}
	default:
		return nil
	}
}

// timeLimit returns the field that says how long the agent waits, and that time. It is 0 for a value that the agent cannot read.
func (a *Agent) timeLimit(fields map[string]any, usual hook.Entry) (field string, seconds float64) {
	if field = "timeout"; usual.TimeoutSec > 0 && fields["timeoutSec"] != nil {
		field = "timeoutSec"
	}
	value, isSet := fields[field]
	limit, isNumber := value.(float64)
	if text, isText := value.(string); isText && wordlist.Has("gemini qwen", a.Name) {
		limit, _ = strconv.ParseFloat(text, 64)
	}
	switch {
	case !isSet, value == nil && a.Name != "claude", a.Name == "qwen" && limit <= 0:
		return field, hook.TimeoutSeconds // the agent's default is no shorter
	case a.Name == "codex" && isNumber && limit == 0:
		return field, 1
	// Agents count in seconds or in milliseconds, and Qwen Code in either, by the size of the number.
	case usual.Timeout > hook.TimeoutSeconds && (limit >= 1000 || a.Name != "qwen"):
		return field, limit / 1000
	default:
		return field, limit
	}
}

func (c *Checkup) checkFields(h ownHook, usual hook.Entry) {
	report := c.note
	if comesFirst(h.event) {
		report = c.fail
	}
	_, seconds := c.Agent.timeLimit(h.fields(), usual)
	switch found := c.Agent.faultOf(h, usual); {
	case found != nil:
		report("its %s entry %s; run %s", h.event, found.why, c.installCommand())
	case h.group == h.entry && len(c.Agent.usualEntries()[0].Entry.Hooks) > 0:
		report(`its %s entry is not in a list of "hooks"; run %s`, h.event, c.installCommand())
	case comesFirst(h.event) && seconds <= hook.Deadline.Seconds():
		c.note("its time-out for %s is %g s, and a call that takes longer to judge may run; the usual one is %d s",
			h.event, seconds, hook.TimeoutSeconds)
	}
}

// mend takes the faults out of the hook for one of the usual entries.
func (s *settings) mend(usual []hook.EventEntry, index int) {
	for s.err == nil {
		h, _ := counterpart(s.own(), usual, index)
		switch found := s.agent.faultOf(h, leafOf(usual[index].Entry)); {
		case found == nil:
			return
		case found.usual == nil:
			s.note("removed %q for %s, which kept the hook from guarding", found.field, h.event)
			s.remove(h.entry, member(h.entry, found.field))
		default:
			s.note("changed %q for %s from %s to %s", found.field, h.event, compact(h.fields()[found.field]), compact(found.usual))
			s.set(h.entry, found.field, found.usual)
		}
	}
}
