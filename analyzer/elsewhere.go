package analyzer

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/interp"
)

// While a script is walked, the files that it runs into lie after its own text. This file brings
// findings back from there: to the file that holds each place, and from one file's view to another's.

// locate returns the file that holds a span, which is empty for the source itself, and the span within it.
func (j *job) locate(span effect.Span) (string, effect.Span) {
	if library, ok := interp.LibraryAt(j.prediction.Libraries, span.Start); ok {
		return library.File.Path, effect.Span{Start: span.Start - library.Base, End: span.End - library.Base}
	}
	return "", span
}

// textAround returns the text that holds an offset, and where that text starts.
func (j *job) textAround(offset int) (text string, base int) {
	if library, ok := interp.LibraryAt(j.prediction.Libraries, offset); ok {
		return library.File.Text, library.Base
	}
	return j.source, 0
}

// inOwnFile returns a finding with each of its places in the file that holds it, and whether it is worth keeping.
func (j *job) inOwnFile(f Finding) (Finding, bool) {
	e := f.Effect
	library, _ := interp.LibraryAt(j.prediction.Libraries, f.Span.Start)
	if f.File, f.Span = j.locate(f.Span); e != nil {
		f.Effect = new(*e) // so that the others need not be kept
	}
	f.Related = slices.Clone(f.Related)
	for i, note := range f.Related {
		f.Related[i].File, f.Related[i].Span = j.locate(note.Span)
	}
	if f.Fix != nil {
		f.Fix = &Fix{Message: f.Fix.Message, Unsafe: f.Fix.Unsafe, Edits: slices.Clone(f.Fix.Edits)}
		for i := 0; i < len(f.Fix.Edits); i++ {
			var file string
			if file, f.Fix.Edits[i].Span = j.locate(f.Fix.Edits[i].Span); file != f.File {
				f.Fix.Edits = nil
			}
		}
	}
	if f.File == "" {
		return f, true
	}
	at := -1
	if e != nil {
		at = slices.IndexFunc(e.Steps, func(step effect.Step) bool {
			return (step.Kind == effect.Called || step.Kind == effect.Sourced) && step.Span.Start < len(j.source)
		})
	}
	if at < 0 && f.Rule.Class == Input {
		f.File, f.Span = "", effect.Span{} // it is this script that has gone unread
		return f, true
	} else if at < 0 {
		return f, false // a trap, which is judged with the file that sets it
	}
	f.Caller = &Note{Span: e.Steps[at].Span, Message: "called here"}
	if e.Steps[at].Kind == effect.Sourced {
		f.Caller.Message = "sourced here"
	}
	if !slices.Contains(f.Related, *f.Caller) {
		f.Related = append(f.Related, *f.Caller)
	}
	if f.Rule.Class == Input {
		f.File, f.Span = "", f.Caller.Span
		return f, true
	}
	return f, !f.Intended() && (!j.config.Script.IsTest || library.File.IsTest)
}

// hasSameCause reports whether a finding in another file is one that the file has by itself.
func (f *Finding) hasSameCause(own Finding) bool {
	subject := func(e *effect.Effect) string {
		if e == nil || e.Condition == nil {
			return ""
		}
		return e.Condition.Subject
	}
	return own.File == "" && own.Rule == f.Rule && own.Span == f.Span && subject(own.Effect) == subject(f.Effect) &&
		(own.Confidence > Low || f.Confidence == Low)
}

// seenFromWithin returns a finding that a caller's walk has made in a file as that file's own.
func (f *Finding) seenFromWithin(caller string) Finding {
	rename := func(note Note) Note {
		switch note.File {
		case "":
			note.File = caller
		case f.File:
			note.File = ""
		}
		return note
	}
	own := *f
	own.File, own.Caller, own.Related = "", new(rename(*f.Caller)), make([]Note, len(f.Related))
	for i, note := range f.Related {
		own.Related[i] = rename(note)
	}
	return own
}
