package lint

import (
	"fmt"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/lint/extract"
	"github.com/bashrisk/bashrisk/internal/report"
)

// The rules that the linter has to know.
const (
	pastLimitID     = "past-limit"
	syntaxErrorID   = "syntax-error"
	codeInjectionID = "code-injection"
)

// File returns the findings in one file's text, whether it is a script or holds some. named is as for extract.ReaderFor.
func (l Linter) File(name, text string, named bool) (report.Source, error) {
	settings, err := l.settingsFor(name)
	if err != nil || settings.IsExcluded() {
		return report.NewSource(name, text, nil), err
	}
	snippets, err := Snippets(name, text, named)
	if err != nil {
		return report.Source{}, err
	}
	var findings []analyzer.Finding
	for i := range snippets {
		found := l.findingsIn(name, text, &snippets[i])
		findings = append(findings, found...)
		if slices.ContainsFunc(found, isPastLimit) {
			break // each further snippet could cost as much
		}
	}
	findings = l.shown(withIgnores(findings, text, snippets, l.Checker.Rules(), settings), settings)
	findings = slices.DeleteFunc(findings, func(f analyzer.Finding) bool { return l.isHiddenElsewhere(f, name) })
	findings = l.distinct(findings, text)
	source := l.Baseline.without(report.NewSource(name, text, findings))
	for i, f := range source.Findings {
		source.Findings[i] = withDamageNoted(f)
	}
	source.Others = othersOf(source.Findings)
	return source, nil
}

func isPastLimit(f analyzer.Finding) bool { return f.Rule.ID == pastLimitID }

// Snippets returns the shell code of a file.
func Snippets(name, text string, named bool) ([]extract.Snippet, error) {
	read := extract.ReaderFor(name, named)
	switch {
	case read == nil || analyzer.IsScript("", text):
		return []extract.Snippet{extract.Whole(text)}, nil
	case len(text) > analyzer.MaxScriptSize:
		return nil, fmt.Errorf("larger than %d MiB", analyzer.MaxScriptSize>>20)
	default:
		return read.Snippets(name, text)
	}
}

// analyze returns the findings of some code in its project, with the other files under names that can be opened.
func (l Linter) analyze(name, code string, isEmbedded bool) []analyzer.Finding {
	p, path := l.projectOf(name)
	if p == nil {
		return l.Checker.Lint(name, code).Findings
	}
	lint := p.Lint
	if isEmbedded {
		lint = p.LintEmbedded
	}
	findings := lint(path, code)
	if count := p.CallersLeftOut(path); count > 0 {
		l.Projects.noteLeftOut(name, count)
	}
	rename := func(file *string) {
		if *file != "" {
			*file = p.nameOf(*file, name)
		}
	}
	for i := range findings {
		f := &findings[i]
		rename(&f.File)
		f.Related = slices.Clone(f.Related)
		for n := range f.Related {
			rename(&f.Related[n].File)
		}
		if f.File != "" {
			*f = atCall(*f)
		} else if f.Caller != nil {
			f.Caller = new(*f.Caller)
			rename(&f.Caller.File)
		}
	}
	return findings
}

func (l Linter) findingsIn(name, text string, s *extract.Snippet) []analyzer.Finding {
	var findings []analyzer.Finding
	for _, f := range l.analyze(name, s.Text, s.Text != text) {
		mayBeOtherLanguage := s.Lenient && f.Rule.Class == analyzer.Input && !isPastLimit(f)
		if mayBeOtherLanguage || (s.Disposable && isImageChore(f)) {
			continue
		}
		if placed, ok := relocated(f, text, s); ok {
			findings = append(findings, placed)
		}
	}
	for _, pasted := range s.Injections {
		findings = append(findings, l.injection(pasted))
	}
	return findings
}

// isImageChore reports whether a finding is about setting up a throwaway machine, or clearing out its folders short of the root.
func isImageChore(f analyzer.Finding) bool {
	reachesHost := f.Effect != nil && (f.Effect.Kind == effect.WriteDevice || f.Effect.Kind == effect.Exhaust)
	if f.Rule.UsualInTests && f.Rule.ID != codeInjectionID && !reachesHost {
		return true
	}
	e := f.Effect
	if e != nil && e.Condition != nil && (e.Kind == effect.Chmod || e.Kind == effect.Chown) {
		return true
	}
	if e == nil || e.Condition != nil || f.Category != effect.Filesystem {
		return false
	}
	return e.Target.Covers < effect.RootDir && (f.Rule.Class == analyzer.Action || e.Target.Many)
}

func (l Linter) injection(pasted extract.Injection) analyzer.Finding {
	const score = 68 // that of severe harm which is certain
	rules := l.Checker.Rules()
	rule := rules[slices.IndexFunc(rules, func(r *analyzer.Rule) bool { return r.ID == codeInjectionID })]
	return analyzer.Finding{
		Rule: rule, Severity: analyzer.Error, Category: effect.Process, Harm: analyzer.Severe, Confidence: analyzer.High, Score: score,
		Message: "runs " + pasted.Source + " as code, and outsiders choose its text",
		Span:    effect.Span{Start: pasted.Start, End: pasted.End},
		Fix:     &analyzer.Fix{Message: `put it in a variable under env:, and use "$NAME" here`},
	}
}

// relocated returns a finding at its place in the file. Its fix keeps its edits only where the code stands there as it is.
func relocated(f analyzer.Finding, text string, s *extract.Snippet) (analyzer.Finding, bool) {
	locate := func(span effect.Span) (effect.Span, bool) {
		start, end, ok := s.Locate(span.Start, span.End)
		return effect.Span{Start: start, End: end}, ok
	}
	var placed bool
	if f.Span, placed = locate(f.Span); !placed && isPastLimit(f) {
		// The limit was reached in code that the file's reader has added, and what follows is still unread.
		f.Span, _ = locate(effect.Span{End: len(s.Text)})
		f.Span.End, placed = f.Span.Start, true
	}
	var related []analyzer.Note
	for _, note := range f.Related {
		if note.File != "" {
			related = append(related, note)
		} else if span, ok := locate(note.Span); ok {
			related = append(related, analyzer.Note{Span: span, Message: note.Message})
		}
	}
	f.Related = related
	f.Effect = nil // it points into all the others, which need not be kept
	if f.Fix == nil {
		return f, placed
	}
	fix := &analyzer.Fix{Message: f.Fix.Message, Unsafe: f.Fix.Unsafe}
	for _, edit := range f.Fix.Edits {
		span, ok := locate(edit.Span)
		if !ok || s.Escape == nil || text[span.Start:span.End] != s.Escape(s.Text[edit.Span.Start:edit.Span.End]) {
			fix = nil
			break
		}
		fix.Edits = append(fix.Edits, analyzer.Edit{Span: span, Text: s.Escape(edit.Text)})
	}
	f.Fix = fix
	return f, placed
}
