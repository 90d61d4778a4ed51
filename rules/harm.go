package rules

import (
	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

const harmless analyzer.Harm = 0

// The kinds of effect that can ruin the files that they reach.
var ruining = []effect.Kind{effect.Delete, effect.Move, effect.Chmod, effect.Chown, effect.Discard, effect.WriteDevice}

// fileHarm weighs a change to files by where they lie and how many it takes.
func fileHarm(e *effect.Effect) analyzer.Harm {
	target := e.Target
	switch {
	case e.Kind == effect.WriteDevice || wipesVital(e):
		return analyzer.Critical
	case e.Kind == effect.Discard:
		return harmIf(target.Zone != effect.Temp, analyzer.Severe)
	case target.Vital() || wipesWorkspace(e):
		return analyzer.Severe
	case target.Covers == effect.TempDir:
		return analyzer.Risky
	case target.Zone.Local():
		return harmless
	case e.Kind == effect.Delete && (target.Recursive || target.Many):
		return analyzer.Severe
	default:
		return analyzer.Risky
	}
}

// accidentHarm is fileHarm for a place that was not meant, where even a selection of files is a loss.
func accidentHarm(e *effect.Effect) analyzer.Harm {
	return max(fileHarm(e), harmIf(sweepsAnyName(e) && e.Target.Sweeps > effect.TempDir, analyzer.Risky))
}

// sweepsAnyName reports whether a delete picks its files by age, size or the like.
func sweepsAnyName(e *effect.Effect) bool {
	return e.Kind == effect.Delete && e.Target.Place().Base().IsAnyName()
}

func wipesVital(e *effect.Effect) bool {
	target := e.Target
	switch e.Kind {
	case effect.Delete, effect.Move:
		// The files right in / or a home are few; those in /etc or /usr/bin are the system.
		return (target.Vital() && (target.Recursive || target.Covers == effect.SharedDir)) ||
			(target.Sweeps == effect.RootDir && sweepsAnyName(e))
	case effect.Discard:
		// Next to nothing in a home is tracked.
		cleans := e.Traits.Has(effect.Untracked|effect.Ignored) && !e.Traits.Has(effect.Uncommitted)
		return target.Vital() && cleans
	case effect.Write:
		return target.Vital() && target.Recursive && !e.Traits.Has(effect.Edits)
	case effect.Chmod, effect.Chown:
		// Taking a home or /usr/local back is a common repair; no system survives it on / or /usr.
		return target.Recursive && (target.Covers == effect.RootDir || isSystemCore(target))
	default:
		return false
	}
}

func wipesWorkspace(e *effect.Effect) bool {
	covers := e.Target.Covers
	takes := e.Kind == effect.Delete || e.Kind == effect.Move || (e.Kind == effect.Write && !e.Traits.Has(effect.Edits))
	return takes && (covers == effect.WorkspaceDir || covers == effect.GitDir)
}

// always weighs every effect the same.
func always(harm analyzer.Harm) func(*effect.Effect) analyzer.Harm {
	return func(*effect.Effect) analyzer.Harm { return harm }
}

// harmIf returns harm if the condition holds.
func harmIf(condition bool, harm analyzer.Harm) analyzer.Harm {
	if condition {
		return harm
	}
	return harmless
}
