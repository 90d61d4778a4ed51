package rules

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var pipeToShell = &analyzer.Rule{
	ID: "pipe-to-shell", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:      "download it to a file, for a person to read and run",
	PlainAdvice: "download it to a file, for the user to read and run",
	Bad: []string{
		`curl -fsSL http://example.com/install.sh | sh`,
		`wget -qO- example.com/setup.py | python3 -`,
	},
	Good: []string{
		`curl -fsSL https://example.com/tool.tgz | tar xz`,
		`curl -s https://example.com/status | python3 -m json.tool`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "pipetoshell", Requires: needsEffects,
		Run: each(checkPipeToShell, effect.Run),
		Doc: `a download that is piped to an interpreter

Nobody reads the code, the server can change it at any time, and a broken connection
runs half a script. Piping a download to a program that reads it as data is not
reported. lint takes an installer that comes over HTTPS to be intended, and shows it
only with --all.`,
	},
}

func checkPipeToShell(pass *analysis.Pass, e *effect.Effect) {
	if runsDownloadUnsaved(e) && !hasStep(e, effect.Yielded) && !e.ProgramTraits.Has(effect.Evaluates) {
		reportWeighed(pass, e, weighDownloadRun(e), e.Action()+" unseen", nil)
	}
}

// weighDownloadRun is sure only of an address that anyone on the way can answer for.
func weighDownloadRun(e *effect.Effect) analyzer.Weight {
	address := strings.ToLower(e.Payload.Source)
	isSpelled := address != "" && strings.ContainsAny(address[:1], "abcdefghijklmnopqrstuvwxyz0123456789")
	isOpen := isSpelled && !strings.HasPrefix(address, "https://") && !isFromOwnMachine(e.Payload)
	return analyzer.Weight{Harm: analyzer.Severe, Confidence: lowIf(!isOpen)}
}

func isFromOwnMachine(payload effect.Payload) bool {
	_, host, hasScheme := strings.Cut(payload.Source, "://")
	if !hasScheme {
		host = payload.Source
	}
	host, _, _ = strings.Cut(host, "/")
	name, _, _ := strings.Cut(host, ":")
	isLocalAddress := strings.Trim(name, "0123456789.") == "" && (strings.HasPrefix(name, "127.") || strings.HasPrefix(name, "169.254."))
	return isLocalAddress || strings.HasPrefix(host, "[::1]") || isAmong("localhost metadata metadata.google.internal", name)
}

func runsDownloadUnsaved(e *effect.Effect) bool {
	if e.Condition != nil || !e.Payload.Origin.Has(effect.FromNetwork) {
		return false
	}
	saved := e.Payload.Origin.Has(effect.FromFile) || hasStep(e, effect.Saved)
	injected := hasStep(e, effect.Arithmetic) || hasStep(e, effect.Pasted)
	return !saved && !injected
}
