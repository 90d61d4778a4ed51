package lint

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/report"
)

// maxTrials bounds how often one file is linted again.
const maxTrials = 200

// Fixed returns a source with its findings' fixes made, and how many those were. A fix
// is kept only if the file can still be read, and has fewer findings with it than without.
func (l Linter) Fixed(source report.Source) (report.Source, int) {
	if !slices.ContainsFunc(source.Findings, l.CanFix) {
		return source, 0
	}
	each := l
	each.showsEachHazard = true
	all, err := each.File(source.Name, source.Text, true)
	if err != nil {
		return source, 0
	}
	fixed, made := each.fixAll(all)
	if made == 0 {
		return source, 0
	}
	fixed.Findings = l.distinct(fixed.Findings, fixed.Text)
	return fixed, made
}

func (l Linter) fixAll(source report.Source) (report.Source, int) {
	before, trials := len(source.Findings), 0
	try := func(findings []analyzer.Finding) bool {
		text, made := withFixes(source.Text, slices.DeleteFunc(slices.Clone(findings), func(f analyzer.Finding) bool { return !l.CanFix(f) }))
		if made == 0 || trials == maxTrials {
			return false
		}
		trials++
		fixed, err := l.File(source.Name, text, true)
		if err != nil || len(fixed.Findings) > len(source.Findings)-made || l.breaks(source, text) {
			return false
		}
		source = fixed
		return true
	}
	tryAlone := func(f analyzer.Finding) bool { return try([]analyzer.Finding{f}) }
	// All at once first, and else one by one. A fix moves the other findings, so it starts over.
	for improved := true; improved; {
		improved = try(source.Findings) || slices.ContainsFunc(source.Findings, tryAlone)
	}
	return source, before - len(source.Findings)
}

// breaks reports whether new text has a syntax error that a source has not, whatever the settings hide.
func (l Linter) breaks(before report.Source, after string) bool {
	count := func(text string) (errors int) {
		snippets, _ := Snippets(before.Name, text, true)
		for i := range snippets {
			for _, f := range l.Checker.Lint(before.Name, snippets[i].Text).Findings {
				if f.Rule.ID == syntaxErrorID {
					errors++
				}
			}
		}
		return errors
	}
	broken := count(after)
	return broken > 0 && broken > count(before.Text)
}

// CanFix reports whether Fixed would try a finding's fix.
func (l Linter) CanFix(f analyzer.Finding) bool {
	return f.Fix != nil && len(f.Fix.Edits) > 0 && (l.UnsafeFixes || !f.Fix.Unsafe)
}

// withFixes leaves out a fix that overlaps an earlier one.
func withFixes(text string, findings []analyzer.Finding) (string, int) {
	var all analyzer.Fix
	made := 0
	for _, f := range findings {
		if last := len(all.Edits) - 1; last < 0 || all.Edits[last].Span.End < f.Fix.Edits[0].Span.Start {
			all.Edits = append(all.Edits, f.Fix.Edits...)
			made++
		}
	}
	return all.Apply(text), made
}
