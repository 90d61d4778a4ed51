package rules

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var uncheckedCopy = &analyzer.Rule{
	ID: "unchecked-copy", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:       "delete only once the copy has succeeded: cp … && rm …",
	UsualInTests: true,
	Bad:          []string{"cp -R scans archive/\nrm -rf scans", `tar czf logs.tgz logs; rm -r logs`},
	Good:         []string{`cp -R scans archive/ && rm -rf scans`, "set -e\ntar czf logs.tgz logs\nrm -r logs"},
	Analyzer: &analysis.Analyzer{
		Name: "uncheckedcopy", Requires: needsEffects,
		Run: each(checkUncheckedCopy, effect.Delete, effect.DropData),
		Doc: `deleting the originals after a copy or backup that may have failed

A copy can fail, for instance on a full disk or a missing folder. The next line then
deletes the only good version. Nothing is reported if the script checks the copy's
status or tests the copy, or if what it deletes is temporary or build output.`,
	},
}

func checkUncheckedCopy(pass *analysis.Pass, e *effect.Effect) {
	if failure := e.Unchecked; losesOriginals(e) && failure.HiddenBy == "" {
		message := fmt.Sprintf("%s even if %s fails", e.Action(), failure.Subject)
		isSpent := hasStep(e, effect.OwnFile) || isScratch(pass, e) || isHarvest(pass, e) || canBeHadAgain(pass, e)
		weight := analyzer.Weight{Harm: fileHarm(e), Confidence: lowIf(isSpent)}
		reportWeighed(pass, e, weight, message, exitOnFailure(pass, failure), at(failure.Span, "nothing checks this copy"))
	}
}

func losesOriginals(e *effect.Effect) bool {
	if e.Unchecked == nil || e.Unchecked.Kind != effect.CopyFails {
		return false
	}
	return !isReplaceable(e.Target.Zone) && !nameContains(e.Target, ".tmp")
}

// isHarvest reports whether a script takes what it needs from a tree that it has built or unpacked, and not what must be kept.
func isHarvest(pass *analysis.Pass, e *effect.Effect) bool {
	command := strings.ToLower(analyzer.Text(pass, e.Unchecked.Span))
	isKept := mentions(command, "bak back old orig sav keep tmp temp data conf .env .db upload")
	return hasStep(e, effect.InPart) && (!isKept || path.Base(path.Dir(e.Target.Name)) == "src")
}

// canBeHadAgain reports whether the script has made or fetched what is deleted, or has taken it out of an archive of its name.
func canBeHadAgain(pass *analysis.Pass, e *effect.Effect) bool {
	name := path.Base(e.Target.Name)
	for earlier := range analyzer.EffectsOf(pass, effect.Read, effect.Write, effect.Create) {
		extension, isNamesake := strings.CutPrefix(path.Base(earlier.Target.Name), name)
		isArchive := earlier.Kind == effect.Read && isAmong(".tar .tar.gz .tgz .tar.xz .tar.bz2 .tar.zst .zip", extension)
		isMade := earlier.Kind != effect.Read && extension == "" && !e.Target.Recursive && !earlier.Traits.Has(effect.Edits|effect.Renamed)
		if isNamesake && (isArchive || isMade) && earlier.Span.Start < e.Unchecked.Span.Start {
			return true
		}
	}
	return false
}
