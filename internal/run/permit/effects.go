package permit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// addNamed opens the single files that the command line names and is seen to read or run, as the hook would let it.
// What only a script names stays hidden, or any script could help itself.
func (p *Permit) addNamed(argv []string, result *analyzer.Result) {
	for i := range result.Effects {
		e := &result.Effects[i]
		file, isOne := e.Target.Place().Literal()
		names := func(word string) bool {
			absolute, _ := filepath.Abs(word)
			return absolute == file || strings.Contains(word, file) || strings.Contains(strings.ReplaceAll(word, "$HOME", "~"), p.short(file))
		}
		if isOne && !e.Kind.Changes() && e.Host == "" && isRegular(file) && slices.ContainsFunc(argv, names) {
			p.open(file, confine.Read, confine.Named)
		}
	}
}

// addApproved grants what a person is asked about. It opens the network no further than a flag or the floor has set it.
func (p *Permit) addApproved(result *analyzer.Result, furthest confine.Network) {
	if result.Verdict != analyzer.Ask {
		return
	}
	// One finding can stand for several effects, so the approval is for all that the command is seen to do.
	for i := range result.Effects {
		e := &result.Effects[i]
		file, isOne := e.Target.Place().Literal()
		switch {
		case e.Host != "" || e.Certainty == effect.If:
		case e.Kind.Category() == effect.Network:
			reach := confine.Anywhere
			if e.Traits.Has(effect.Loopback) {
				reach = confine.Loopback
			}
			if reach <= furthest && reach > p.Network {
				p.Network, p.approvedNetwork = reach, true
			}
		case e.Target.Place().Folder() == "" || e.Target.Zone == effect.Device:
		case e.Kind.Changes() && isOne:
			p.approveChange(e, file)
		case e.Kind.Changes():
			p.approveChangesIn(e, resolve(e.Target.Place().Folder()))
		case isOne && e.Target.Zone == effect.Secret && exists(file) && !effect.Within(file, "/proc"):
			p.raise(resolve(file), confine.Read, confine.Approval)
		}
	}
}

// approveChangesIn grants the folder in which a glob or an unknown value picks the files.
func (p *Permit) approveChangesIn(e *effect.Effect, dir string) {
	if p.Grants.For(dir).Access == confine.Write && e.Target.Zone != effect.Secret {
		return
	}
	if !isDir(dir) {
		dir = nearestDir(dir)
	}
	if dir != "/" {
		p.raise(dir, confine.Write, confine.Approval)
	}
}

// approveChange grants the least that a change takes. Making or removing a name takes its folder.
func (p *Permit) approveChange(e *effect.Effect, file string) {
	file = path.Join(resolve(path.Dir(file)), path.Base(file))
	keepsName := e.Kind != effect.Delete && e.Kind != effect.Move && !e.Traits.Has(effect.Edits)
	if keepsName {
		file = resolve(file)
	}
	if p.Grants.For(file).Access == confine.Write && e.Target.Zone != effect.Secret {
		return
	}
	opensFile := e.Traits.Has(effect.Redirected|effect.Streamed) || e.ProgramTraits.Has(effect.MakesFiles)
	switch {
	case keepsName && exists(file):
	case opensFile && isDir(path.Dir(file)):
		p.missingFiles = append(p.missingFiles, file)
	default:
		if e.Target.Zone == effect.Secret && exists(file) {
			p.raise(resolve(file), confine.Write, confine.Approval)
		}
		file = nearestDir(file)
	}
	if file != "/" {
		p.raise(file, confine.Write, confine.Approval)
	}
}
