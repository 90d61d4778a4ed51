package lint

import (
	"maps"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint/extract"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
	"github.com/bashrisk/bashrisk/internal/report"
)

// A finding can lie in two files: a script passes a bad value, and a library's line does the damage. It is shown once,
// in the library. But a comment, a setting or a baseline on either side hides it, since releases have shown it at the call.
//
// Within this package a finding stands in the file that is being linted, and Caller is its place in the other one. File
// is set if that other place is where it belongs.

// swapped returns a finding as the other of its two files has it, given the name of the one where it stands now.
func swapped(f analyzer.Finding, here string) analyzer.Finding {
	other := *f.Caller
	near := analyzer.Note{Span: f.Span, File: here, Message: other.Message}
	f.Span, f.Caller, f.Related = other.Span, &near, slices.Clone(f.Related)
	for i, note := range f.Related {
		switch note.File {
		case "":
			f.Related[i].File = here
		case other.File:
			f.Related[i].File = ""
		}
	}
	return f
}

// atCall returns a finding of another file at the call that causes it. Its fix is no longer one that can be made.
func atCall(f analyzer.Finding) analyzer.Finding {
	f.Span, f.Caller = f.Caller.Span, &analyzer.Note{Span: f.Span, File: f.File, Message: f.Caller.Message}
	if f.Fix != nil {
		f.Fix = &analyzer.Fix{Message: f.Fix.Message}
	}
	return f
}

// withDamageNoted points a finding that stays at its call to the line that does the damage.
func withDamageNoted(f analyzer.Finding) analyzer.Finding {
	if f.File == "" {
		return f
	}
	f.Related = slices.DeleteFunc(slices.Clone(f.Related), func(note analyzer.Note) bool { return note.File == "" && note.Span == f.Span })
	f.Related = append(f.Related, analyzer.Note{Span: f.Caller.Span, File: f.File, Message: "it happens here"})
	return f
}

// isHiddenElsewhere reports whether the other file of a finding hides it. A library that is left out hides nothing of its callers'.
func (l Linter) isHiddenElsewhere(f analyzer.Finding, name string) bool {
	if f.Caller == nil {
		return false
	}
	other := f.Caller.File
	settings, _ := l.settingsFor(other)
	if settings.IsExcluded() {
		return f.File == ""
	}
	text, err := scripts.ReadFile(other)
	if err != nil || f.Caller.Span.End > len(text) {
		return false
	}
	there := withIgnores([]analyzer.Finding{swapped(f, name)}, text, []extract.Snippet{extract.Whole(text)}, l.Checker.Rules(), settings)
	there = slices.DeleteFunc(there, func(g analyzer.Finding) bool { return g.Rule != f.Rule })
	return len(l.Baseline.without(report.NewSource(other, text, l.shown(there, settings))).Findings) == 0
}

// moveOut takes the findings that belong to other files from a source, and returns each as a source of that file.
func (l Linter) moveOut(source *report.Source) []report.Source {
	var others []report.Source
	source.Findings = slices.DeleteFunc(source.Findings, func(f analyzer.Finding) bool {
		if f.File == "" {
			return false
		}
		settings, _ := l.settingsFor(f.File)
		text, read := source.Others[f.File]
		if settings.IsExcluded() || !read {
			return false
		}
		moved := swapped(f, source.Name)
		moved.File = ""
		moved.Related[len(moved.Related)-1] = *moved.Caller // in place of the note on the damage
		other := report.NewSource(f.File, text, []analyzer.Finding{moved})
		other.Others = withOthers(source.Others, source.Name, source.Text)
		others = append(others, other)
		return true
	})
	return others
}

func withOthers(others map[string]string, name, text string) map[string]string {
	all := map[string]string{name: text}
	maps.Copy(all, others)
	return all
}

// othersOf reads the files that the findings' notes lie in.
func othersOf(findings []analyzer.Finding) map[string]string {
	others := map[string]string{}
	for _, f := range findings {
		for _, note := range f.Related {
			if _, read := others[note.File]; note.File != "" && !read {
				others[note.File], _ = scripts.ReadFile(note.File)
			}
		}
	}
	return others
}
