package rules

import (
	"fmt"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var codeInjection = &analyzer.Rule{
	ID: "code-injection", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:       `pass the text as an argument, as in: sh -c '… "$1"' sh "$text"; or check it against a pattern first`,
	UsualInTests: true,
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

Text that is pasted into eval, sh -c or a remote command is read as code. With a
quote or a semicolon in it, it can end the intended command and start another.

The rule follows text from an argument, a line of input or of a file, the name of a
file or a branch, and a download. In a script it also follows the environment, and
text that goes into a prompt or into a string in awk or SQL. Arithmetic counts too,
since bash runs $(…) inside an array subscript there.

Nothing is reported if the script first matches the text against a pattern or quotes
it with printf %q, or if the text is the value of one of the script's own options.`,
	},
}

// pastable are the origins of text that the author has not seen.
const pastable = effect.Outside | effect.FromRepository | effect.FromLine | effect.FromCaller | effect.FromEnvironment

func checkCodeInjection(pass *analysis.Pass, e *effect.Effect) {
	origin := e.Payload.Origin
	if e.Condition != nil || !origin.Has(pastable) {
		return
	}
	if hasStep(e, effect.Arithmetic) {
		// Whoever passes an argument can already run commands. What a filter has picked, or a person has typed, is a number in practice.
		if origin.Has(effect.FromNetwork) || origin == effect.FromInput {
			message := fmt.Sprintf("evaluates %s as arithmetic, in which bash runs $(…)", describeOrigin(e))
			weight := analyzer.Weight{Confidence: lowIf(origin != effect.FromNetwork || isFromOwnMachine(e.Payload))}
			reportWeighed(pass, e, weight, message, advise("check that it is a number first: [[ $n =~ ^[0-9]+$ ]] || exit"))
		}
		return
	}
	// An option's value is often meant as part of a command, by someone who can run commands anyway.
	setting := hasStep(e, effect.Parsed) && !origin.Has(effect.FromNetwork|effect.FromInput)
	paste, pasted := e.Step(effect.Pasted)
	if !pasted || setting {
		return
	}
	var fix *fix
	switch {
	case e.ProgramTraits.Has(effect.Evaluates):
		fix = advise("do without eval, or keep the variable in single quotes so that eval expands it itself")
	case e.ProgramTraits.Has(effect.OpensSession) && e.Host != "":
		fix = advise("quote the text for the remote shell with printf %q")
	case e.Program != paste.Name:
		fix = advise("put the text in a variable, and name that in single quotes: PS1='${branch} '")
	}
	var cause analysis.RelatedInformation
	if paste.Span != e.Span {
		cause = at(paste.Span, "run here")
	}
	weight := analyzer.Weight{Harm: harmIf(origin.Has(effect.FromNetwork), analyzer.Risky), Confidence: confidenceInPaste(pass, e, paste)}
	reportWeighed(pass, e, weight, fmt.Sprintf("pastes %s into code for %s", describeOrigin(e), paste.Name), fix, cause)
}

// confidenceInPaste is low where whoever chooses the text runs the script, and the code is meant to take it as it is.
func confidenceInPaste(pass *analysis.Pass, e *effect.Effect, paste effect.Step) analyzer.Confidence {
	const strangers = effect.FromNetwork | effect.FromRepository | effect.FromLine
	command := analyzer.Text(pass, e.Span)
	// A script that writes a script, or hands whole commands to a helper that logs and runs them, builds code all the time.
	isGenerated := runsFile(analyzer.Text(pass, e.Command))
	isHandedOver := (paste.Span != e.Span || strings.Contains(command, `"$@"`)) && hasStep(e, effect.Called) &&
		!hasWord(command, "rm mv rsync")
	switch origin := e.Payload.Origin; {
	case isGenerated && !origin.Has(effect.FromNetwork):
		return analyzer.Low
	case isAmong("su runuser watch parallel", e.Program) && (origin.Has(effect.FromProgram) || !origin.Has(strangers)):
		// These take a command only as text, and what they are given here is the caller's own or has been picked out.
		return analyzer.Low
	case origin.Has(strangers):
		return analyzer.High
	case isHandedOver && !origin.Has(effect.FromCaller):
		return analyzer.Low
	case origin == effect.FromFileName && e.Target.Name == "$(pwd)":
		return analyzer.Low
	case origin.Has(effect.FromFileName):
		return analyzer.High
	case origin&pastable&^(effect.FromArgument|effect.FromCaller) == 0 && !isQuery(e) && namesIdentifier(e.Target.Name):
		return analyzer.Low
	case e.Host != "" || e.Program == "trap":
		return analyzer.Low
	case origin&pastable == effect.FromEnvironment && isAmong("sh bash dash zsh su sudo", e.Program):
		return analyzer.Low
	default:
		return analyzer.Medium
	}
}

// runsFile reports whether a command is a shell with a file for its first argument.
func runsFile(command string) bool {
	words := strings.Fields(command)
	return len(words) > 1 && isAmong("sh bash dash ksh zsh", words[0]) && !strings.ContainsAny(words[1][:1], "-<")
}

// isQuery reports whether the code is SQL, in which a caller may be allowed less than in the shell.
func isQuery(e *effect.Effect) bool {
	return strings.Contains(e.Program, "sql") || e.Program == "mariadb"
}

func describeOrigin(e *effect.Effect) string {
	switch payload := e.Payload; {
	case payload.Origin.Has(effect.FromNetwork):
		return "text from " + payload.Source
	case payload.Origin.Has(effect.FromLine):
		return "a line of " + payload.Source
	case payload.Origin.Has(effect.FromRepository):
		return "the name of a branch or tag"
	case payload.Origin.Has(effect.FromInput):
		return "text from the input"
	case payload.Origin.Has(effect.FromArgument):
		return "an argument of the script"
	case payload.Origin.Has(effect.FromFileName):
		return "a file name"
	case payload.Origin.Has(effect.FromCaller):
		return "an argument of the function"
	default:
		return e.Target.Name + " from the environment"
	}
}
