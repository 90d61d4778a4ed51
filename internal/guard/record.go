package guard

import (
	"errors"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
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
	return errors.Join(remembered, g.Store.Log(g.entryFor(call, d), time.Now()))
}

func (g *Guard) entryFor(call *Call, d *Decision) state.Entry {
	digest, source := call.digest(), ""
	if len(call.Readings) > 0 {
		source = call.Readings[0]
	}
	secrets := mask.Read(source, d.calls, maxLogged)
	entry := state.Entry{
		ID: digest[:idLength], Digest: digest, Agent: call.Agent, Session: masked(call.Session), Call: clipped(call.ID, maxLine),
		Tool: masked(call.Tool), Cwd: clipped(call.Cwd, maxLogged), FileTool: call.FileTool, Prompt: call.IsJudgedAgain,
		Command: clipped(secrets.Part(effect.Span{End: maxLogged}), maxLogged), Truncated: len(source) > maxLogged,
		Verdict: d.Verdict.String(), Approved: d.Approved, Granted: d.Granted, Unasked: d.CannotAsk, Paused: d.Paused, HeldBy: d.HeldBy,
		Rule: d.Rule, Reason: maskedBy(secrets, d.Reason), Saved: d.saved,
	}
	if d.notSaved != nil {
		entry.NotSaved = maskedBy(secrets, d.notSaved.Error())
	}
	if call.FileTool && source != "" {
		entry.Shown = call.title(d)
	}
	if judge := d.basis.judge; judge != nil {
		entry.Workspace = clipped(judge.Where.Layout().Workspace, maxLogged)
	}
	if d.Reason != "" {
		entry.Grounds = g.groundsOf(call, d, secrets)
	}
	return entry
}

// maskedBy is masked for a message about a command, which can quote a secret without the words that give it away.
func maskedBy(secrets *mask.Command, message string) string {
	return quote.Safe(shortened(secrets.Message(clipped(message, maxLogged))))
}

func shortened(text string) string {
	if len(text) > maxLine {
		return clipped(text, maxLine) + "…"
	}
	return text
}

// shown returns the command as it is stored, without its secrets. calls are those that it makes.
func (c *Call) shown(calls []effect.Call) string {
	return clipped(mask.Read(c.Readings[0], calls, maxLogged).Part(effect.Span{End: maxLogged}), maxLogged)
}

func clipped(text string, most int) string {
	return strings.ToValidUTF8(text[:min(len(text), most)], "")
}
