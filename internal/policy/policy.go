// Package policy applies a team's policy to what the analyzer has found, and says what can be approved without a prompt.
package policy

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/advisory"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// A Setting is where a policy is applied.
type Setting struct {
	*config.Policy
	Layout effect.Layout
	// Env holds the variables that a command inherits.
	Env map[string]string
	// Own are the globs of the files that hold bashrisk's policy, state and hook entries.
	Own []string
	// Managed are those among them that name the managed policy, and Sealed those that only a person may write.
	Managed, Sealed []string
	// Scratch are the globs of places that are the agent's own.
	Scratch []string
	// Confines is set when the command is to run confined, where even a harmless change outside the workspace takes a grant.
	Confines bool
	// Saves is set when what the command would lose is saved before it runs.
	Saves bool
	// Advisories is nil if installs are not checked.
	Advisories *advisory.Screener
	// Disk is nil if it is not looked at.
	Disk Disk
}

// A Disk answers what only the files can tell.
type Disk interface {
	// Holds is false only for a file that is surely not there.
	Holds(file string) bool
	// CanRestore reports whether all that an effect takes away can be brought back.
	CanRestore(e *effect.Effect) bool
	// FirstMoved returns a wanted file that goes along if a place is moved. An error means that not all could be seen.
	FirstMoved(place effect.Place, isWanted func(file string) bool) (string, error)
	HoldsSecret(dir string) bool
	KubernetesContext(files []string) string
	// IsBashrisk reports whether a file is a build of this program, under whatever name.
	IsBashrisk(file string) bool
}

// NewRule describes findings that come from outside the analyzer.
func NewRule(id, advice string) *analyzer.Rule {
	return &analyzer.Rule{ID: id, Class: analyzer.Action, Severity: analyzer.Warning, Advice: advice, Analyzer: &analysis.Analyzer{Doc: id}}
}

// The scores that a policy gives.
var scores = [...]int{analyzer.Allow: 15, analyzer.Ask: 50, analyzer.Deny: 90}

// NewFinding returns a finding about an effect.
func NewFinding(rule *analyzer.Rule, e *effect.Effect, verdict analyzer.Verdict, message string) analyzer.Finding {
	f := analyzer.Finding{Rule: rule, Category: e.Kind.Category(), Message: message, Span: e.Span, Effect: e}
	rescore(&f, verdict)
	return f
}

func rescore(f *analyzer.Finding, verdict analyzer.Verdict) {
	if f.Score == 0 || f.Verdict() != verdict {
		f.Score = scores[verdict]
		f.Harm = [...]analyzer.Harm{analyzer.Allow: analyzer.Slight, analyzer.Ask: analyzer.Risky, analyzer.Deny: analyzer.Critical}[verdict]
		f.Severity = [...]analyzer.Severity{analyzer.Allow: analyzer.Info, analyzer.Ask: analyzer.Warning, analyzer.Deny: analyzer.Error}[verdict]
	}
}

// Apply revises a result. Nothing in a policy lowers a failure to analyze, or a change to bashrisk's own settings.
func (s Setting) Apply(result *analyzer.Result) {
	result.Revise(func(findings []analyzer.Finding) []analyzer.Finding {
		findings = slices.DeleteFunc(findings, func(f analyzer.Finding) bool {
			return f.Rule.Class != analyzer.Input && f.Effect != nil &&
				(s.mayWrite(&f) || s.mayRequest(&f) || s.mayInstall(&f) || s.allowsCommandOf(&f))
		})
		for i := range result.Effects {
			e := &result.Effects[i]
			findings = s.addProtected(s.addDeniedPackage(findings, e), e, changedPlace(result.Effects[:i+1]))
			findings = s.inProduction(s.addOtherDomain(s.addProtectedBranch(findings, e), e), e, result.Calls)
		}
		findings = append(findings, s.advised(result.Calls)...)
		for i := range findings {
			s.rule(&findings[i])
		}
		findings = slices.Concat(findings, s.listed(result.Calls), s.ownChanges(result))
		for i := range findings {
			s.withoutAsking(&findings[i])
		}
		return findings
	})
}

// withoutAsking answers an ask where nobody can: what a save takes back passes, and anything else is denied.
func (s Setting) withoutAsking(f *analyzer.Finding) {
	if s.Profile.Value() != analyzer.Unattended || f.Verdict() != analyzer.Ask {
		return
	}
	e := f.Effect
	isSaved := s.Saves && f.Rule.OnlyLoses && !s.HasRuling(f) && e != nil && e.Stake != nil && e.Host == "" && e.User == "" &&
		(e.Kind == effect.Write || e.Kind == effect.Delete || e.Kind == effect.Discard) && s.isOwnPlace(e.Target)
	if isSaved {
		rescore(f, analyzer.Allow)
	} else {
		rescore(f, analyzer.Deny)
	}
}

// isOwnPlace leaves out the system, and the settings in a home, whose change acts at once and not only by what it loses.
// A confined command would need a grant for any place outside.
func (s Setting) isOwnPlace(target effect.Target) bool {
	folder := target.Place().Folder()
	inner, inHome := strings.CutPrefix(folder, s.Layout.Home+"/")
	isPlain := inHome && !s.Confines && target.Zone == effect.Home && !strings.Contains("/"+inner, "/.") && !strings.HasPrefix(inner, "bin/")
	return !target.Place().Has(effect.UnknownValue) && (isPlain || s.Layout.FolderOf(folder) != "")
}

// rule gives a finding its rule's verdict, or else its category's. The latter touches only what would stop, and lifts no deny.
func (s Setting) rule(f *analyzer.Finding) {
	own := s.Rules[f.Rule.ID]
	shared := s.Categories[f.Category.String()]
	verdict := f.Verdict()
	if s.Confines && f.Rule.Lift == analyzer.ByPath && f.Rule.Class == analyzer.Action && s.Profile.Value() != analyzer.Sandbox {
		verdict = max(verdict, analyzer.Ask)
	}
	if verdict == analyzer.Ask && f.Rule.Class != analyzer.Input {
		verdict = shared.Verdict.Or(verdict)
	}
	verdict = own.Verdict.Or(verdict)
	if f.Rule.Class == analyzer.Input {
		verdict = max(verdict, f.Verdict())
	}
	rescore(f, verdict)
	if message := cmp.Or(own.Message, shared.Message); message != "" {
		f.Rule, f.Fix = withAdvice(f.Rule, message), nil
	}
}

// HasRuling reports whether the policy gives a finding's rule or category a verdict of its own.
func (s Setting) HasRuling(f *analyzer.Finding) bool {
	return s.Rules[f.Rule.ID].Verdict != 0 || s.Categories[f.Category.String()].Verdict != 0
}

func withAdvice(rule *analyzer.Rule, advice string) *analyzer.Rule {
	advised := *rule
	advised.Advice = advice
	return &advised
}

// MessageOf returns what the team has to say about a finding, if anything.
func (s Setting) MessageOf(f *analyzer.Finding) string {
	if f.Rule.ID == config.ListedCommand {
		return f.Rule.Advice
	}
	return cmp.Or(s.Rules[f.Rule.ID].Message, s.Categories[f.Category.String()].Message)
}
