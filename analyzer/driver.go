package analyzer

import (
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/index"
	"github.com/bashrisk/bashrisk/analyzer/internal/interp"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/internal/base/position"
)

// A job is the analysis of one source.
type job struct {
	name, source string
	config       interp.Config
	profile      Profile
	maxSize      int
	effectsGiven bool
	// index is that of the script's project; nil for a command.
	index *index.Index

	tree *parse.Tree
	// bashTree is how bash reads a command whose tree is that of zsh.
	bashTree    *parse.Tree
	prediction  interp.Prediction
	effects     []effect.Effect
	journal     interp.Journal
	assumptions []effect.Assumption
	alwaysExits bool
	// kinds has a bit for each kind among the effects.
	kinds uint64
	// rule is the one that is running.
	rule     *Rule
	findings []Finding
}

func (c *Checker) run(j *job) *Result {
	j.config.Programs = c.programs
	// One Pass serves every Analyzer in turn.
	pass := &analysis.Pass{Fset: token.NewFileSet(), ResultOf: map[*analysis.Analyzer]any{input: j}}
	pass.Fset.AddFile(j.name, int(Pos(0)), len(j.source)).SetLines(lineStarts(j.source[:min(len(j.source), j.maxSize)]))
	pass.Report = func(diagnostic analysis.Diagnostic) { j.add(nil, 0, diagnostic) }
	for _, step := range c.plan {
		if j.effectsGiven && step.rule != nil && step.rule.Class == Hazard {
			continue
		}
		pass.Analyzer, j.rule = step.analyzer, step.rule
		if err := runPass(pass); err != nil {
			j.rule = pastLimit
			crash := &effect.Effect{Kind: effect.Opaque, Traits: effect.PastLimit | effect.Crashed}
			j.add(crash, Risky, analysis.Diagnostic{Message: fmt.Sprintf("could not analyze: %s failed: %v", step.analyzer.Name, err)})
			if step.rule == nil {
				break // others need its result
			}
		}
	}
	return j.result(pass.Fset.File(Pos(0)))
}

func lineStarts(source string) []int {
	if parse.HasOnlyCarriageReturns(source) {
		return position.LineStarts(source, "\r")
	}
	return position.LineStarts(source, "\n")
}

func runPass(pass *analysis.Pass) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	result, err := pass.Analyzer.Run(pass)
	if result != nil {
		pass.ResultOf[pass.Analyzer] = result
	}
	return err
}

func (j *job) isPastLimit() bool { return j.tree.Problem != nil && j.tree.Problem.PastLimit }

// add records a finding of the running rule. Without a harm, the rule's severity gives one.
func (j *job) add(e *effect.Effect, harm Harm, diagnostic analysis.Diagnostic) {
	if j.rule == nil {
		return
	}
	if harm == 0 {
		harm = [...]Harm{Info: Slight, Warning: Risky, Error: Severe}[j.rule.Severity]
	}
	finding := Finding{
		Rule: j.rule, Severity: j.rule.Severity, Category: j.rule.Category, Harm: harm, Confidence: High, Effect: e,
		Message: diagnostic.Message, Span: j.clamp(diagnostic.Pos, diagnostic.End),
	}
	if harm == Critical {
		finding.Severity = Error
	}
	if e != nil {
		finding.Category = e.Kind.Category()
	}
	for _, related := range diagnostic.Related {
		finding.Related = append(finding.Related, Note{Span: j.clamp(related.Pos, related.End), Message: related.Message})
	}
	if len(diagnostic.SuggestedFixes) > 0 {
		suggested := diagnostic.SuggestedFixes[0]
		finding.Fix = &Fix{Message: suggested.Message}
		for _, edit := range suggested.TextEdits {
			finding.Fix.Edits = append(finding.Fix.Edits, Edit{Span: j.clamp(edit.Pos, edit.End), Text: string(edit.NewText)})
		}
	}
	finding.Score = j.profile.score(&finding, j.config.Layout)
	j.findings = append(j.findings, finding)
}

func (j *job) clamp(pos, end token.Pos) effect.Span {
	span := spanOf(pos, end)
	text, base := j.textAround(span.Start)
	return effect.Span{Start: min(span.Start, base+len(text)), End: min(span.End, base+len(text))}
}

// weigh gives a finding its confidence. In a script, a doubt makes a note of it.
func (j *job) weigh(f *Finding, weight Weight) {
	e := f.Effect
	if f.Fix != nil {
		f.Fix.Unsafe = weight.UnsafeFix
	}
	switch {
	case weight.Confidence != 0:
		f.Confidence = weight.Confidence
	case e != nil && (e.Condition != nil || e.Unchecked != nil):
		f.Confidence = Medium
	}
	if !j.config.TrustAuthor {
		return
	}
	clearsSharedFolder := e != nil && e.Condition == nil && e.Target.Covers == effect.SharedDir && f.Confidence == High
	if j.config.Script.IsTest && (f.Rule.UsualInTests || clearsSharedFolder) {
		f.Confidence = Low
	}
	if e != nil && e.Unchecked == nil && slices.ContainsFunc(e.Steps, func(step effect.Step) bool { return step.Kind == effect.Widened }) {
		f.Confidence = Low
	}
	f.accepted = f.Confidence == Low
	if e != nil && e.Excuse != "" && !f.Intended() {
		f.Confidence = Low
		f.Message += ", unless " + e.Excuse + " prevents it, which was not found"
	}
	if f.Confidence == Low {
		f.Severity = Info
		if f.Fix != nil {
			f.Fix.Unsafe = true // the code may be right as it is
		}
	}
}

func (j *job) hasUnseenCode() bool {
	for i := range j.effects {
		if j.effects[i].IsUnseenCode() {
			return true
		}
	}
	return false
}

func (j *job) result(file *token.File) *Result {
	result := &Result{
		Effects: j.effects, Exported: j.journal.Exported, Tainted: j.journal.Tainted,
		Assumptions: j.assumptions, source: j.source, file: file, reported: j.findings,
	}
	result.Calls = slices.Grow(result.Calls, len(j.journal.Calls))
	for _, call := range j.journal.Calls {
		result.Calls = append(result.Calls, *call)
	}
	result.Complete = !j.hasUnseenCode() &&
		!slices.ContainsFunc(j.assumptions, func(a effect.Assumption) bool { return a.Incomplete }) &&
		!slices.ContainsFunc(j.findings, func(f Finding) bool { return f.Rule == pastLimit || f.Rule == syntaxError })
	for i := range j.effects {
		if target := &j.effects[i].Target; locate.IsStandIn(target.Path) {
			place := locate.Unplaced(target.Place())
			target.Path = ""
			*target = target.At(place)
		}
	}
	result.conclude()
	return result
}
