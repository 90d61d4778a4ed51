package policy

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// readsNoSecret is stricter than the analyzer, which reports only what it knows to be a secret.
func (s Setting) readsNoSecret(e *effect.Effect) bool {
	target, place := e.Target, e.Target.Place()
	switch {
	case target.Zone == effect.Device || effect.Within(place.Folder(), "/proc") || mayHoldSecrets(target):
		return false
	case e.Payload.Origin.Has(effect.FromFile | effect.FromNetwork): // its name came from elsewhere
		return false
	case !target.Recursive && !target.Many, e.Traits.Has(effect.Versioned):
		return true
	case ever(e, effect.FollowsLinks):
		return false
	case !target.Zone.Local() && (target.Zone != effect.Home || target.Covers != effect.NoLandmark || target.Sweeps != effect.NoLandmark):
		return false // a source tree elsewhere is as good as the project, unlike a home
	}
	picked := (target.Many && effect.MatchesNoSecret(sample(place.Base()))) || always(e, effect.SkipsSecrets)
	return s.Disk == nil || picked || !s.Disk.HoldsSecret(place.Folder())
}

// mayHoldSecrets is true of the settings in a home, and of the project files that often have a token in them.
func mayHoldSecrets(target effect.Target) bool {
	file := sample(target.Place())
	isToolOutput := strings.Contains(file, "/.claude/projects/") || strings.Contains(file, "/.claude/plans/")
	return (target.Zone == effect.Home && strings.Contains(file, "/.") && !isToolOutput) || effect.MayHoldSecret(path.Base(file))
}
