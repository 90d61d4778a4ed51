package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// maxLine is the most bytes in one line of a message.
const maxLine = 600

// masked returns text as one short line without secrets.
func masked(text string) string {
	// It is cut only afterwards, since what gives a secret away can follow it, as the @ does in a URL.
	return quote.Safe(shortened(mask.Text(text[:min(len(text), maxLogged)])))
}

// Words returns the reason for a stop, and the advice if there is any, a line each.
func (d *Decision) Words() string {
	lines := []string{"bashrisk: " + masked(d.Reason)}
	if d.Rule != "" {
		lines[0] += " [" + d.Rule + "]"
	}
	if d.Advice != "" {
		lines = append(lines, masked(d.Advice))
	}
	for _, note := range d.notes {
		lines = append(lines, masked(note))
	}
	return strings.Join(lines, "\n")
}

// StayPut is for the model, and goes with a Question.
const StayPut = "If the user declines, do not try the same thing another way."

// Question returns what a person is asked. It names the id, for an agent that turns out to have nobody to ask.
func (d *Decision) Question() string {
	if d.Ref == "" {
		return d.Words()
	}
	return d.Words() + "\nMore: bashrisk why " + d.Ref
}

// Message returns what the model is told of a call that was stopped.
func (d *Decision) Message() string {
	const stayPut = "\nDo not try the same thing another way. "
	switch {
	case d.Rule == canary:
		return d.Words() + "\nNothing is wrong. Tell the user so."
	case d.HeldBy != "":
		return d.Words() + stayPut + "Tell the user, who can see more with: bashrisk why " + d.Ref
	case d.ID == "":
		return d.Words() + stayPut + "Tell the user, who can run it themselves."
	default:
		return d.Words() + stayPut + "The user can approve it by running this in their own terminal: bashrisk allow " + d.ID
	}
}

// explain gives a stop its words.
func (j *Judge) explain(d *Decision, judgement *Judgement, fileTool bool) {
	d.Rule = judgement.Worst().Rule.ID
	d.Reason = j.reason(judgement)
	d.Advice = j.advice(judgement, fileTool)
	if j.isUnattended() {
		const goOn = "Nobody can be asked in this run, so go on with what does not need it, and report it at the end. "
		d.Advice = strings.TrimSpace(goOn + d.Advice)
	}
}

func (j *Judge) reason(judgement *Judgement) string {
	f := judgement.Worst()
	switch {
	case f.Rule.Class == analyzer.Input:
		return f.Rule.Lead + f.Message
	case f.Effect != nil && f.Effect.Kind == effect.Opaque && !f.Effect.Traits.Has(effect.NamesDestruction):
		return "could not analyze all of this call: " + f.Message
	}
	reason := "this " + f.Message
	if e := f.Effect; e != nil && e.Host == "" && (e.Kind == effect.Delete || e.Kind == effect.Move) {
		if size := j.disk.Size(e.Target); size != "" {
			reason += " (" + size + ")"
		}
	}
	for i := range judgement.Findings {
		if other := &judgement.Findings[i]; other.Verdict() != analyzer.Allow && other.Span != f.Span && other.Message != f.Message {
			return reason + "; it also " + other.Message
		}
	}
	return reason
}

// advice offers a command only if that would pass here, and the rule's own words only if they hold none.
func (j *Judge) advice(judgement *Judgement, fileTool bool) string {
	f := judgement.Worst()
	if message := judgement.setting.MessageOf(f); message != "" {
		if judgement.Result != judgement.all[0] {
			return "The project's policy, which the user has not trusted, says: " + message
		}
		return "The policy says: " + message
	}
	if safer := j.Safer(judgement); safer != "" && !fileTool {
		return "Safer: " + safer
	}
	if f.Rule.PlainAdvice != "" {
		return "Instead, " + f.Rule.PlainAdvice + "."
	}
	if f.Rule.Advice == "" {
		return ""
	}
	if f.Rule.Class == analyzer.Hazard {
		return "Instead, name exactly what you mean, and check each step that it relies on."
	}
	return "Instead, " + f.Rule.Advice + "."
}

// Safer returns a command that does what was meant, or makes it safe to do, and that passes; "" if none is known.
func (j *Judge) Safer(judgement *Judgement) string {
	for _, candidate := range candidates(judgement) {
		if len(candidate) < maxLine-len("Safer: ") && masked(candidate) == candidate && j.Check(candidate).Verdict == analyzer.Allow {
			return candidate
		}
	}
	return ""
}

func candidates(judgement *Judgement) []string {
	f, source := judgement.Worst(), judgement.Source
	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		return []string{f.Fix.Apply(source)}
	}
	e := f.Effect
	if e == nil || e.Command.End > len(source) {
		return nil
	}
	before, command, after := source[:e.Command.Start], source[e.Command.Start:e.Command.End], source[e.Command.End:]
	call := &effect.Call{}
	if len(e.Calls) > 0 {
		call = e.Calls[0]
	}
	switch {
	case e.Kind == effect.Discard && e.Traits.Has(effect.Uncommitted|effect.Untracked) && !call.Has("-C --work-tree"):
		return []string{before + stashFor(judgement, e, call) + " && " + command + after}
	case e.Kind == effect.DestroyRemote && e.Resource.Provider == "git":
		return []string{withLease(source, call)}
	case e.Kind == effect.Expose:
		return countsKeys(judgement.Effects, e)
	case e.Kind == effect.Publish:
		return []string{before + command + " --dry-run" + after}
	case e.Kind == effect.Listen:
		return []string{before + command + " --bind 127.0.0.1" + after}
	default:
		return nil
	}
}

// stashFor returns the stash that keeps what a discard would lose, and leaves the changes in all other files where they are.
func stashFor(judgement *Judgement, discard *effect.Effect, call *effect.Call) string {
	paths := []string{"git", "stash", "push", "-u", "--"}
	for i := range judgement.Effects {
		e := &judgement.Effects[i]
		if e.Kind != effect.Discard || e.Command != discard.Command {
			continue
		}
		inner, err := filepath.Rel(call.Dir, e.Target.Path)
		if err != nil || e.Target.Path == judgement.setting.Layout.Workspace {
			return "git stash -u"
		}
		if inner = filepath.ToSlash(inner); !slices.Contains(paths[5:], inner) {
			paths = append(paths, inner)
		}
	}
	return quote.Command(paths...)
}

// withLease makes a forced push stop where the remote has moved on. It leaves an option that is not written out in the source.
func withLease(source string, push *effect.Call) string {
	for _, option := range slices.Backward(push.Options) {
		word := push.Args[option.At]
		if !option.Is("--force") || word.Span.End > len(source) || source[word.Span.Start:word.Span.End] != word.Text {
			continue
		}
		lease := "--force-with-lease"
		if others := strings.Replace(word.Text, "f", "", 1); option.Name == "-f" && others != "-" {
			lease = others + " " + lease
		}
		source = source[:word.Span.Start] + lease + source[word.Span.End:]
	}
	return source
}

// countsKeys returns a search that shows nothing of the secret, if that is one known file.
func countsKeys(effects []effect.Effect, exposed *effect.Effect) []string {
	for i := range effects {
		read := effects[i].Target
		file, isOne := read.Place().Literal()
		if effects[i].Kind != effect.Read || read.Name != exposed.Target.Name || !isOne {
			continue
		}
		if quoted := quote.Command(file); quoted != file {
			return []string{"grep -c NAME " + quoted}
		}
		return []string{"grep -c NAME " + read.Name}
	}
	return nil
}
