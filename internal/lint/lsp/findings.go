package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/lint"
	"github.com/bashrisk/bashrisk/internal/report"
)

func diagnosticOf(address uri.URI, source report.Source, f *analyzer.Finding) protocol.Diagnostic {
	severities := [...]protocol.DiagnosticSeverity{
		analyzer.Info: protocol.DiagnosticSeverityInformation, analyzer.Warning: protocol.DiagnosticSeverityWarning,
		analyzer.Error: protocol.DiagnosticSeverityError,
	}
	d := protocol.Diagnostic{
		Range: rangeOf(source.Text, f.Span), Severity: severities[f.Severity], Code: protocol.String(f.Rule.ID),
		Source: protocol.NewOptional("bashrisk"), Message: protocol.String(quote.Safe(f.Message)),
	}
	for _, note := range f.Related {
		place := protocol.Location{URI: address, Range: rangeOf(source.Of(note).Text, note.Span)}
		if note.File != "" {
			place.URI = uri.File(note.File)
		}
		related := protocol.DiagnosticRelatedInformation{Location: place, Message: quote.Safe(note.Message)}
		d.RelatedInformation = append(d.RelatedInformation, related)
	}
	return d
}

// CodeAction offers the fixes of the findings on the lines that are asked about.
func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	address := params.TextDocument.URI
	actions := []protocol.CommandOrCodeAction{}
	source, found := s.source(address)
	for i := 0; found && i < len(source.Findings); i++ {
		f := &source.Findings[i]
		diagnostic := diagnosticOf(address, source, f)
		elsewhere := diagnostic.Range.Start.Line > params.Range.End.Line || diagnostic.Range.End.Line < params.Range.Start.Line
		if elsewhere || f.Fix == nil || len(f.Fix.Edits) == 0 {
			continue
		}
		var edits []protocol.TextEdit
		for _, edit := range f.Fix.Edits {
			edits = append(edits, protocol.TextEdit{Range: rangeOf(source.Text, edit.Span), NewText: edit.Text})
		}
		actions = append(actions, &protocol.CodeAction{
			Title: quote.Safe(f.Fix.Message), Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{diagnostic},
			Edit: &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{address: edits}},
		})
	}
	return actions, nil
}

// Hover lists the effects of the command under the cursor.
func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	source, _ := s.source(params.TextDocument.URI)
	snippets, _ := lint.Snippets(source.Name, source.Text, true) // a file that cannot be read has a diagnostic that says so
	cursor := offsetOf(source.Text, params.Position)
	var lines []string
	var command effect.Span
	for i := range snippets {
		if start, end, ok := snippets[i].Locate(0, len(snippets[i].Text)); !ok || cursor < start || cursor > end {
			continue
		}
		for _, e := range s.checker.Lint(source.Name, snippets[i].Text).Effects {
			start, end, ok := snippets[i].Locate(e.Command.Start, e.Command.End)
			if line := report.Describe(&e); ok && start <= cursor && cursor < end && !slices.Contains(lines, line) {
				lines = append(lines, line)
				command = effect.Span{Start: start, End: end}
			}
		}
	}
	if len(lines) == 0 {
		return nil, nil
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(lines, "\n")}
	return &protocol.Hover{Contents: content, Range: new(rangeOf(source.Text, command))}, nil
}
