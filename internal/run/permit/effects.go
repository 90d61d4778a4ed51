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
		names := func(word string) bool {
			absolute, _ := filepath.Abs(word)
			return absolute == e.Target.Path || strings.Contains(word, e.Target.Path) ||
				strings.Contains(strings.ReplaceAll(word, "$HOME", "~"), p.short(e.Target.Path))
		}
		if !e.Kind.Changes() && e.Host == "" && isRegular(e.Target.Path) && slices.ContainsFunc(argv, names) {
			p.open(e.Target.Path, confine.Read, confine.Named)
		}
	}
}

// addApproved grants what a person is asked about. The network is left as a flag has set it.
func (p *Permit) addApproved(result *analyzer.Result, mayOpenNetwork bool) {
	if result.Verdict != analyzer.Ask {
		return
	}
	// One finding can stand for several effects, so the approval is for all that the command is seen to do.
	for i := range result.Effects {
		switch e := &result.Effects[i]; {
		case e.Host != "" || e.Certainty == effect.If:
		case e.Kind.Category() == effect.Network:
			reach := confine.Anywhere
			if e.Traits.Has(effect.Loopback) {
				reach = confine.Loopback
			}
			if mayOpenNetwork && reach > p.Network {
				p.Network, p.approvedNetwork = reach, true
			}
		case !path.IsAbs(e.Target.Path) || e.Target.Zone == effect.Device:
		case e.Kind.Changes():
			p.approveChange(e)
		case e.Target.Zone == effect.Secret && exists(e.Target.Path) && !strings.HasPrefix(e.Target.Path, "/proc/"):
			p.raise(resolve(e.Target.Path), confine.Read, confine.Approval)
		}
	}
}

// approveChange grants the least that a change takes. Making or removing a name takes its folder.
func (p *Permit) approveChange(e *effect.Effect) {
	file := path.Join(resolve(path.Dir(e.Target.Path)), path.Base(e.Target.Path))
	keepsName := e.Kind != effect.Delete && e.Kind != effect.Move && !e.Traits.Has(effect.Edits)
	if keepsName {
		file = resolve(file)
	}
	if p.Grants.For(file).Access == confine.Write && e.Target.Zone != effect.Secret {
		return
	}
	opensFile := e.Traits.Has(effect.Redirected) || e.Program == "touch" || e.Program == "tee"
	switch {
	case keepsName && exists(file):
	case opensFile && !e.Target.Many && isDir(path.Dir(file)) && !strings.ContainsAny(file, "$…"):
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
