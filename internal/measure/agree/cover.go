// Package agree compares what the analyzer predicts with what the sandbox observes.
package agree

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// unknownName matches how a predicted path spells the parts that only run time can tell, and extended globs.
var unknownName = regexp.MustCompile(`…|X{6,}|[$!@*+?]\([^)]*\)|\$\{[^}]*\}|\$[\w$]+`)

// A prediction is a predicted effect, made ready to compare.
type prediction struct {
	*effect.Effect
	pattern string
}

func predictionOf(e *effect.Effect) prediction {
	pattern := e.Target.Path
	if rest, anyDepth := strings.CutSuffix(pattern, "/…"); anyDepth {
		pattern = rest + "/**/*"
	}
	pattern = quote.Braces(unknownName.ReplaceAllString(pattern, "*"))
	return prediction{e, pattern}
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
		return e.Host == "" && !matches("/{proc,sys}/**", e.Target.Path)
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
	switch {
	case p.Target.Path == "":
		return false
	case p.Target.Path == file || matches(p.pattern, file):
		return true
	case (p.Target.Recursive || p.Kind == effect.Discard) && matches(path.Join(p.pattern, "**"), file):
		return true
	default: // the kernel follows the links from /bin, /sbin and /lib into /usr
		top, _, _ := strings.Cut(p.pattern[1:], "/")
		return slices.Contains([]string{"bin", "sbin", "lib"}, top) && strings.HasPrefix(file, "/usr/"+top) && p.holds(file[len("/usr"):])
	}
}

func (p prediction) liesBelow(folder string) bool {
	for above := path.Dir(p.pattern); len(above) > 1; above = path.Dir(above) {
		if matches(above, folder) {
			return true
		}
	}
	return false
}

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
