package permit

import (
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
		case e.Kind.Changes():
			p.approveChanges(e, result.Effects)
		case isOne && e.Target.Zone == effect.Secret && exists(file) && !effect.Within(file, "/proc"):
			if actual, trusted := p.follow(file); trusted {
				p.raise(actual, confine.Read, confine.Approval)
			}
		}
	}
}
