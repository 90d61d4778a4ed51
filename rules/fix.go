package rules

import (
	"strings"

	"golang.org/x/tools/go/analysis"
	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A fix is unsafe unless it is known to leave a working script as it is.
type fix struct {
	analysis.SuggestedFix
	safe bool
}

func (f *fix) safeIf(condition bool) *fix {
	if f != nil {
		f.safe = condition
	}
	return f
}

// maxShown is the longest command that a fix shows in full.
const maxShown = 100

// replace returns the fix that puts text in a span's place. Its message is the
// command as it then reads.
func replace(pass *analysis.Pass, command, span effect.Span, text string) *fix {
	message := "write " + text + " in place of " + analyzer.Text(pass, span)
	if command.Contains(span) && command.End-command.Start <= maxShown {
		whole := analyzer.Text(pass, effect.Span{Start: command.Start, End: span.Start}) + text +
			analyzer.Text(pass, effect.Span{Start: span.End, End: command.End})
		if !strings.Contains(whole, "\n") {
			message = whole
		}
	}
	edit := analysis.TextEdit{Pos: analyzer.Pos(span.Start), End: analyzer.Pos(span.End), NewText: []byte(text)}
	return &fix{SuggestedFix: analysis.SuggestedFix{Message: message, TextEdits: []analysis.TextEdit{edit}}}
}

// variableAt returns the variable that a step expands, if the source there is just $name or ${name}.
func variableAt(pass *analysis.Pass, step effect.Step) (string, bool) {
	name := strings.Trim(step.Name, "${}")
	text := analyzer.Text(pass, step.Span)
	plain := syntax.ValidName(name) || strings.Trim(name, "0123456789") == ""
	return name, plain && (text == "$"+name || text == "${"+name+"}")
}

// requireText returns the fix that makes the shell stop when an expansion is empty. It is safe where the
// empty value wipes the system or a home, as no working script does. A prefix such as $DESTDIR may be meant to be empty.
func requireText(pass *analysis.Pass, e *effect.Effect, emptied effect.Step) *fix {
	name, ok := variableAt(pass, emptied)
	if strings.HasPrefix(emptied.Name, "$(") || strings.HasPrefix(emptied.Name, "`") {
		return advise(`assign the result to a variable first, and use it as "${name:?}"`)
	}
	if !ok {
		return nil
	}
	span, text := emptied.Span, "${"+name+":?}"
	if !e.Span.Contains(span) {
		return replace(pass, e.Command, span, text)
	}
	// Once this one has text, an empty last name would be next to take too much.
	rest := analyzer.Text(pass, effect.Span{Start: span.End, End: e.Span.End})
	if slash := strings.LastIndex(strings.TrimRight(rest, `"/`), "/") + 1; slash > 0 && e.Kind == effect.Delete && e.Target.Recursive {
		last := strings.Trim(rest[slash:], `"/`)
		start := span.End + slash + strings.Index(rest[slash:], last)
		if name, ok := variableAt(pass, effect.Step{Name: last, Span: effect.Span{Start: start, End: start + len(last)}}); ok {
			text += analyzer.Text(pass, effect.Span{Start: span.End, End: start}) + "${" + name + ":?}"
			span.End = start + len(last)
		}
	}
	isRuin := e.Target.Covers >= effect.HomeDir || e.Target.Sweeps >= effect.HomeDir || isSystemCore(e.Target) || hasStep(e, effect.LastName)
	return replace(pass, e.Command, span, text).safeIf(isRuin)
}

// exitOnFailure returns the fix that checks a command which stands alone.
func exitOnFailure(pass *analysis.Pass, failure *effect.Condition) *fix {
	span := failure.Span
	after := strings.TrimLeft(analyzer.Text(pass, effect.Span{Start: span.End, End: span.End + maxShown}), " \t")
	command := analyzer.Text(pass, span)
	if !strings.Contains(command, failure.Subject) || (after != "" && !strings.ContainsAny(after[:1], "\r\n;#")) {
		return nil
	}
	// A status that is looked at next would be that of the new list, and a failure that is put up with would end the script.
	if next := nextCode(pass, span.End); strings.Contains(next, "$?") || strings.Contains(next, "PIPESTATUS") {
		return advise("stop if this status shows a failure")
	}
	return replace(pass, span, span, command+" || exit")
}

// nextCode returns the first line of code after an offset.
func nextCode(pass *analysis.Pass, offset int) string {
	const reach = 2000
	for line := range strings.Lines(analyzer.Text(pass, effect.Span{Start: offset, End: offset + reach})) {
		if line = strings.Trim(line, "; \t\r\n"); line != "" && line[0] != '#' {
			return line
		}
	}
	return ""
}

// advise returns a fix that a person has to make, where the rule's own advice does not fit.
func advise(message string) *fix {
	return &fix{SuggestedFix: analysis.SuggestedFix{Message: message}}
}
