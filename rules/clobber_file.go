package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var clobberFile = &analyzer.Rule{
	ID: "clobber-file", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice:       "append with >> or tee -a",
	Lift:         analyzer.ByExactCommand,
	UsualInTests: true,
	Bad: []string{
		`echo 'alias k=kubectl' > ~/.bashrc`,
		`echo "10.0.0.7 db" | tee /etc/hosts`,
		`cat boot.img > /dev/sda`,
	},
	Good: []string{
		`echo 'alias k=kubectl' >> ~/.bashrc`,
		`echo "10.0.0.7 db" | tee -a /etc/hosts`,
		`cat boot.img > disk.img`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "clobberfile", Requires: needsEffects,
		Run: each(checkClobberFile, effect.Write, effect.WriteDevice),
		Doc: `a redirection that replaces a disk, a shared system file or a dotfile

Many people and programs add lines to files such as ~/.bashrc, authorized_keys and
/etc/passwd. One > in place of >> deletes all those lines. A program's own
configuration file is not reported, and neither is a system file that cat writes in
full.`,
	},
}

func checkClobberFile(pass *analysis.Pass, e *effect.Effect) {
	switch redirected := e.Traits.Has(effect.Redirected); {
	case e.Condition != nil || hasStep(e, effect.StillRead):
	case e.Kind == effect.WriteDevice && redirected:
		reportFix(pass, e, analyzer.Critical, e.Action(), advise("write to an image file, and leave the real disk to a person"))
	case isSharedFile(e.Target) && (redirected || e.Traits.Has(effect.Streamed)) && !writesWholeFile(pass, e):
		weight := analyzer.Weight{Harm: analyzer.Severe, Confidence: lowIf(isMeantWhole(pass, e))}
		reportWeighed(pass, e, weight, fmt.Sprintf("replaces all that %s holds", e.Target), nil)
	}
}

// isMeantWhole reports whether a script shows that it knows what it replaces: it has made a backup or
// reads the old content, writes nothing at all, or sets up an account other than the user's.
func isMeantWhole(pass *analysis.Pass, e *effect.Effect) bool {
	mayLoseLines := func(c effect.Content) bool {
		isRewritten := c.Payload.Origin.Has(effect.FromFile) && path.Base(e.Target.Path) != "authorized_keys"
		return strings.TrimSpace(c.Text) != "" && !isRewritten
	}
	isOtherHome := strings.HasPrefix(e.Target.Path, "/root/") || (!inOwnHome(pass, e.Target) && strings.HasPrefix(e.Target.Path, "/home/"))
	return hasStep(e, effect.BackedUp) || isOtherHome || (hasStep(e, effect.Called) && hasStep(e, effect.Assigned)) ||
		(len(e.Contents) > 0 && !slices.ContainsFunc(e.Contents, mayLoseLines))
}

// writesWholeFile reports whether the new content is meant to be all of it: a
// document for a machine that is being set up, or a copy of the file itself.
func writesWholeFile(pass *analysis.Pass, write *effect.Effect) bool {
	if write.ProgramTraits.Has(effect.Concatenates) && !inOwnHome(pass, write.Target) {
		return true
	}
	for read := range analyzer.EffectsOf(pass, effect.Read) {
		if read.Command == write.Command && nameContains(read.Target, path.Base(write.Target.Path)) {
			return true
		}
	}
	return false
}
