package guard

import (
	"errors"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// DoctorSession marks the sample calls of bashrisk doctor, which leave no trace.
const DoctorSession = "bashrisk-doctor"

// maxLogged is the most bytes of a command that the log keeps.
const maxLogged = 8 << 10

// Record logs a decision, and remembers what the call does to files.
func (g *Guard) Record(call *Call, d *Decision) error {
	if call.Session == DoctorSession || d.isRepeat {
		return nil
	}
	var remembered error
	if call.Session != "" {
		remembered = g.Store.Remember(call.Session, d.changes)
	}
	digest := call.digest()
	entry := state.Entry{
		ID: digest[:idLength], Digest: digest, Agent: call.Agent, Session: masked(call.Session), Call: clipped(call.ID, maxLine),
		Tool: masked(call.Tool), Cwd: clipped(call.Cwd, maxLogged), FileTool: call.FileTool, Verdict: d.Verdict.String(),
		Approved: d.Approved, Granted: d.Granted, Unasked: d.CannotAsk, Rule: d.Rule, Reason: masked(d.Reason), Saved: d.saved,
	}
	entry.HeldBy, entry.Paused = d.HeldBy, d.Paused
	if d.notSaved != nil {
		entry.NotSaved = masked(d.notSaved.Error())
	}
	if len(call.Readings) > 0 {
		entry.Command = call.shown(d.calls)
		if call.FileTool {
			entry.Shown = call.title(d)
		}
		entry.Truncated = len(call.Readings[0]) > maxLogged
	}
	return errors.Join(remembered, g.Store.Log(entry, time.Now()))
}

// shown returns the command as it is stored, without its secrets. calls are those that it makes.
func (c *Call) shown(calls []effect.Call) string {
	return clipped(mask.Read(c.Readings[0], calls, maxLogged).Part(effect.Span{End: maxLogged}), maxLogged)
}

func clipped(text string, most int) string {
	return strings.ToValidUTF8(text[:min(len(text), most)], "")
}
