package analyzer

import "github.com/bashrisk/bashrisk/analyzer/effect"

// Outline returns where a script's commands and comments lie, as LintScript reads it. A command comes before those inside it.
// isPlain is false for a script that is more than ordinary bash, in which some comments may be missing from the list.
func (s Script) Outline() (commands, comments []effect.Span, isPlain bool) {
	if len(s.Text) > MaxScriptSize {
		return nil, nil, false
	}
	return parseScript(s.Name, s.Text).Outline()
}
