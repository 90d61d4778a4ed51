package rules

import (
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var outsideWorkspace = &analyzer.Rule{
	ID: "outside-workspace", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice:    "work inside the project or a temporary folder",
	Lift:      analyzer.ByPath,
	Bad:       []string{`rm -r ~/Documents/taxes`, `cp tool /usr/local/bin/`, `rm -rf ../website`},
	Good:      []string{`rm -r docs/old`, `cp tool /tmp/`, `ls ../website`},
	OnlyLoses: true,
	Analyzer: &analysis.Analyzer{
		Name: "outsideworkspace", Requires: needsEffects,
		Run: each(checkOutsideWorkspace, effect.Create, effect.Write, effect.Append, effect.Delete, effect.Move),
		Doc: `writing, moving or deleting outside the workspace and the temporary folders

The workspace is the project's repository, with any folder that the user has added
to it. Files elsewhere do not belong to the project, and may have no other copy.
Making an empty folder in a home is not reported.

Some changes in a home or beside the project are reported but still allowed, unless
they are in a hidden folder or on PATH: making a new file, clone or work tree; an
edit in another repository that git or bashrisk undo can take back; and changing a
single file that the agent has made in this conversation. Only the hook and check
--disk can see that a file is new.`,
	},
}

func checkOutsideWorkspace(pass *analysis.Pass, e *effect.Effect) {
	if !isAction(e) {
		return
	}
	harm := weighOutsideWorkspace(e)
	if harm != harmless && e.Host == "" && e.User == "" && isPlainPlace(pass, e) && !holdsSecret(e) && losesNothing(e) {
		harm = analyzer.Slight
	}
	reportAction(pass, e, harm)
}

func weighOutsideWorkspace(e *effect.Effect) analyzer.Harm {
	zone := e.Target.Zone
	switch {
	case wipesVital(e) || wipesWorkspace(e) || changesStartup(e):
		return harmless // other rules report these
	case zone == effect.Home && e.ProgramTraits.Has(effect.MakesFolders):
		return harmless
	default:
		outside := zone == effect.Home || zone == effect.System || zone == effect.Device
		return harmIf(outside || e.Target.Covers == effect.TempDir, fileHarm(e))
	}
}

func holdsSecret(e *effect.Effect) bool {
	isSecret := func(c effect.Content) bool { return c.Payload.Origin.Has(effect.FromSecret | effect.FromWholeHome) }
	return slices.ContainsFunc(e.Contents, isSecret)
}

// losesNothing takes positive evidence. That a path to delete is not on the disk is none, since the author expects it to be,
// and neither is a write to files whose names are not known.
func losesNothing(e *effect.Effect) bool {
	isOurs := hasStep(e, effect.MadeEarlier)
	switch {
	case e.Kind == effect.Create || e.Traits.Has(effect.OnlyEmpty):
		return true
	case e.Kind == effect.Append:
		return isOurs || hasStep(e, effect.InWorkTree)
	case e.Kind == effect.Move:
		return isOurs && !hasStep(e, effect.InWorkTree)
	case hasStep(e, effect.InWorkTree) && !e.Target.Place().Base().IsDeep():
		return true
	case e.Stake == nil || e.Kind == effect.Delete && !isOurs:
		return false
	}
	losses, err := e.Stake.Losses(nil)
	return err == nil && (isOurs || len(losses) > 0) && !slices.ContainsFunc(losses, func(loss effect.Loss) bool {
		if loss.Standing != effect.Made {
			return loss.Standing != effect.Committed && (loss.Standing != effect.Rebuilt || !isOurs)
		}
		// A person may have put files of their own into a folder that the conversation has made.
		return loss.IsData || loss.WithFolder || e.Kind == effect.Delete && (e.Target.Many || loss.Work == effect.EditedFile)
	})
}
