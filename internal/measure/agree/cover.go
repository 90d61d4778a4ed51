// Package agree compares what the analyzer predicts with what the sandbox observes.
package agree

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A prediction is a predicted effect, made ready to compare.
type prediction struct {
	*effect.Effect
	// files is its target, with all that is below if it discards.
	files effect.Target
}

func predictionOf(e *effect.Effect) prediction {
	files := e.Target
	files.Recursive = files.Recursive || e.Kind == effect.Discard
	return prediction{e, files}
}

func predictionsOf(effects []effect.Effect) []prediction {
	predictions := make([]prediction, len(effects))
	for i := range effects {
		predictions[i] = predictionOf(&effects[i])
	}
	return predictions
}

// isObservable reports whether the sandbox's kernel could show a predicted effect.
func isObservable(e *effect.Effect) bool {
	switch e.Kind {
	case effect.Opaque, effect.Background, effect.Shutdown, effect.WriteDevice, effect.Service, effect.DropData, effect.Escape, effect.Publish:
		return false
	case effect.Run:
		return e.Payload.Origin.Has(effect.FromNetwork) && e.Host == ""
	default:
		folder := e.Target.Place().Folder()
		return e.Host == "" && !effect.Within(folder, "/proc") && !effect.Within(folder, "/sys")
	}
}

// stores are the files in which the kernel shows a change to accounts, schedules, packages or settings.
var stores = map[effect.Kind][]string{
	effect.Account:   {"/etc/{passwd,group,shadow,gshadow,subuid,subgid,.pwd}*", "/var/log/{lastlog,faillog}", "/run/adduser"},
	effect.Schedule:  {"/var/spool/cron/**"},
	effect.Install:   packageStores,
	effect.Uninstall: packageStores,
	effect.Configure: {"/**/.gitconfig", "/etc/gitconfig", "/**/.git", "/etc/alternatives/*", "/var/log/alternatives.log", packageStores[0]},
}

var packageStores = []string{"/var/{lib,cache,log}/{dpkg,apt}/**", "/var/log/dpkg.log", "/usr/**"}

// covers reports whether the prediction accounts for an observed effect. An unknown target covers nothing.
func (p prediction) covers(observed *effect.Effect) bool {
	switch {
	case p.Host != "":
		return false
	case observed.Kind.Category() == effect.Network:
		return p.coversTraffic(observed)
	case observed.Target.Zone == effect.NoZone:
		return p.Kind == observed.Kind && isObservable(p.Effect) && (p.Kind != effect.Become || p.Target.Name == observed.Target.Name)
	case stores[p.Kind] != nil:
		return slices.ContainsFunc(stores[p.Kind], func(store string) bool { return matches(store, observed.Target.Path) })
	case p.Kind == observed.Kind && p.holds(observed.Target.Path):
		return true
	case observed.Kind == effect.Create: // writing a file that is not there makes it, and the folders above it
		makes := p.Kind == effect.Create || p.Kind == effect.Write || p.Kind == effect.Append
		return makes && (p.holds(observed.Target.Path) || p.liesBelow(observed.Target.Path))
	default:
		return observed.Kind == effect.Read && p.Traits.Has(effect.Edits) && p.holds(observed.Target.Path)
	}
}

// confirmedBy returns the observed effects that show that the prediction came true, and not only a step towards it.
func (p prediction) confirmedBy(observed []effect.Effect) Group {
	var seen Group
	for i := range observed {
		e := &observed[i]
		isStep := e.Kind == effect.Read || (e.Kind == effect.Connect && (p.Kind == effect.Upload || p.Kind == effect.RemoteShell))
		if (p.Kind == e.Kind || !isStep) && p.covers(e) {
			seen = append(seen, e)
		}
	}
	return seen
}

func (p prediction) holds(file string) bool {
	folder := p.files.Place().Folder()
	if folder == "" {
		return false
	}
	// The kernel follows the links from /bin, /sbin and /lib into /usr.
	isLinked := func(top string) bool { return effect.Within(folder, top) && effect.Within(file, "/usr"+top) }
	return p.files.Holds(file) || (slices.ContainsFunc([]string{"/bin", "/sbin", "/lib"}, isLinked) && p.files.Holds(file[len("/usr"):]))
}

func (p prediction) liesBelow(folder string) bool {
	for above := p.files.Place().Dir(); above.Folder() != "" && folder != "/"; above = above.Dir() {
		if above.Holds(folder) {
			return true
		}
	}
	return false
}

// matches is for the patterns of this package.
func matches(pattern, file string) bool {
	matched, err := doublestar.Match(pattern, file)
	return matched && err == nil
}

// coversTraffic takes every request for a connection, whatever it asks for.
func (p prediction) coversTraffic(observed *effect.Effect) bool {
	switch {
	case p.Kind == effect.Listen || observed.Kind == effect.Listen:
		return p.Kind == observed.Kind
	case p.Kind != observed.Kind && (observed.Kind != effect.Connect || p.Kind.Category() != effect.Network):
		return false
	case observed.Traits.Has(effect.Loopback):
		return p.Traits.Has(effect.Loopback)
	default:
		return strings.Contains(strings.ToLower(p.Target.Name), observed.Target.Name)
	}
}
