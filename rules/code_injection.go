package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var codeInjection = &analyzer.Rule{
	ID: "code-injection", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: `pass the text as an argument, as in: sh -c '… "$1"' sh "$text"; or check it against a pattern first`,
	Bad: []string{
		`eval "backup $1"`,
		"read -r name\nsh -c \"mkdir $name\"",
		`find . -name '*.wav' -exec sh -c 'lame {}' \;`,
		"count=$(curl -s https://example.com/n)\necho $((count + 1))",
	},
	Good: []string{
		`backup "$1"`,
		"read -r name\nmkdir -- \"$name\"",
		`find . -name '*.wav' -exec sh -c 'lame "$1"' sh {} \;`,
		"count=$(curl -s https://example.com/n)\n[[ $count =~ ^[0-9]+$ ]] || exit\necho $((count + 1))",
	},
	Analyzer: &analysis.Analyzer{
		Name: "codeinjection", Requires: needsEffects,
		Run: each(checkCodeInjection, effect.Run),
		Doc: `outside text that becomes part of shell code

An argument, a line of input, a file name or a download that is pasted into eval,
sh -c or a remote command can end the intended command and start its own. Bash
also runs $(…) inside a subscript when it evaluates text as arithmetic. A match
against a pattern, or quoting with printf %q, is a guard. The value of one of the
script's own options is not reported.`,
	},
}

func checkCodeInjection(pass *analysis.Pass, e *effect.Effect) {
	origin := e.Payload.Origin
	if e.Condition != nil || !origin.Has(effect.Outside) {
		return
	}
	harm := analyzer.Slight
	if origin.Has(effect.FromNetwork) {
		harm = analyzer.Risky
	}
	if hasStep(e, effect.Arithmetic) {
		// Whoever passes an argument can already run commands.
		if origin.Has(effect.FromNetwork) || origin == effect.FromInput {
			message := fmt.Sprintf("evaluates %s as arithmetic, in which bash runs $(…)", describeOrigin(e.Payload))
			reportFix(pass, e, analyzer.Slight, message, advise("check that it is a number first: [[ $n =~ ^[0-9]+$ ]] || exit"))
		}
		return
	}
	// An option's value is often meant as part of a command, by someone who can run commands anyway.
	setting := hasStep(e, effect.Parsed) && !origin.Has(effect.FromNetwork|effect.FromInput)
	if hasStep(e, effect.Pasted) && !setting {
		var fix []analysis.SuggestedFix
		switch {
		case e.ProgramTraits.Has(effect.Evaluates):
			fix = advise("do without eval, or keep the variable in single quotes so that eval expands it itself")
		case e.ProgramTraits.Has(effect.OpensSession) && e.Host != "":
			fix = advise("quote the text for the remote shell with printf %q")
		}
		reportFix(pass, e, harm, fmt.Sprintf("pastes %s into code for %s", describeOrigin(e.Payload), e.Program), fix)
	}
}

func describeOrigin(payload effect.Payload) string {
	switch {
	case payload.Origin.Has(effect.FromNetwork):
		return "text from " + payload.Source
	case payload.Origin.Has(effect.FromInput):
		return "text from the input"
	case payload.Origin.Has(effect.FromArgument):
		return "an argument of the script"
	default:
		return "a file name"
	}
}
