package locate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// Options say how a program and the shell treat a path.
type Options struct {
	Recursive bool
	// DotGlob is set when a star also matches hidden names.
	DotGlob bool
}

// A described is all that a target depends on. Unknowns are spelled by their latest names, so plain can change.
type described struct {
	Path
	Options
	plain string
}

// Target describes the path for an effect.
func (r *Resolver) Target(p Path, options Options) effect.Target {
	key := described{p, options, r.spell(p)}
	target, found := r.targets[key]
	if !found {
		if r.targets == nil {
			r.targets = map[described]effect.Target{}
		}
		target = p.describe(key.plain, options, r.Layout)
		r.targets[key] = target
	}
	return target
}

func (p Path) describe(plain string, options Options, layout effect.Layout) effect.Target {
	place := p.Place()
	target := effect.Target{
		Name:      strings.ReplaceAll(Show(plain, layout), maskedSlash, "/"),
		Many:      p.globbed || p.several,
		Recursive: options.Recursive || (p.globbed && strings.HasSuffix(p.pattern, "**")),
		Zone:      effect.Unknown,
	}
	if p.partial && p.globbed {
		target = target.Some()
	}
	if !p.placed || (effect.Within(plain, elsewhere) && !effect.Within(plain, layout.Workspace)) {
		if effect.IsSecretName(path.Base(plain)) {
			target.Zone = effect.Secret
		}
		if p.placed {
			place = Unplaced(place)
		}
		return target.At(place)
	}
	target.Path, target.Zone = plain, layout.Zone(plain)
	if !p.partial {
		target.Covers = p.covers(layout, target.Recursive, options.DotGlob)
	}
	if target.Many && target.Covers == effect.NoLandmark {
		target.Sweeps = sweeps(place, layout)
	}
	return target.At(place)
}

// Unplaced returns a place in a script's surroundings as it leaves the analyzer: its last name, in an unknown folder.
func Unplaced(place effect.Place) effect.Place {
	return effect.PlaceOf(append([]effect.Part{{Kind: effect.UnknownValue}, {Text: "/"}}, place.Base().Parts()...)...)
}

func sweeps(place effect.Place, layout effect.Layout) effect.Landmark {
	names, dir := place.Names(), place.Folder()
	rest := names[min(len(names), strings.Count(strings.TrimSuffix(dir, "/"), "/")):]
	if len(rest) == 0 {
		return effect.NoLandmark
	}
	first := rest[0].Parts()
	switch {
	case len(first) > 1 || first[0].Kind != effect.Picked && !matchesAll(first[0].Text):
		return effect.NoLandmark
	case first[0].Text == "*" && len(rest) > 1 && !slices.ContainsFunc(rest, isSearch):
		return effect.NoLandmark // as in */build, which names what it takes
	default:
		return layout.Landmark(dir)
	}
}

func isSearch(name effect.Place) bool { return name.IsDeep() && !name.Has(effect.UnknownValue) }

func (p Path) covers(layout effect.Layout, recursive, dotglob bool) effect.Landmark {
	if strings.Contains(p.pattern, hole) {
		return effect.NoLandmark
	}
	if !p.globbed {
		if !recursive {
			return effect.NoLandmark
		}
		return layout.Landmark(glob.Unquote(p.pattern))
	}
	dir := p.pattern
	for dir != "/" && matchesAll(path.Base(dir)) {
		dir = path.Dir(dir)
	}
	if dir == p.pattern && !recursive {
		return effect.NoLandmark
	}
	if !glob.IsPattern(dir) {
		return layout.Landmark(glob.Unquote(dir))
	}
	if wordlist.Has(".* .[!.]* .[^.]* .??*", path.Base(dir)) {
		// A home's hidden files hold its keys and settings.
		if layout.Landmark(path.Dir(dir)) == effect.HomeDir {
			return effect.HomeDir
		}
	}
	worst := effect.NoLandmark
	for landmark := range layout.Landmarks() {
		if glob.MatchPath(dir, landmark, dotglob) {
			worst = max(worst, layout.Landmark(landmark))
		}
	}
	return worst
}

// matchesAll reports whether a name pattern picks all, or all but a few, of a folder's entries.
func matchesAll(name string) bool {
	if strings.HasPrefix(name, "!(") && strings.HasSuffix(name, ")") {
		return true
	}
	return name == "*.*" || (strings.Contains(name, "*") && strings.Trim(name, "*?") == "" && strings.Count(name, "?") < 2)
}

// Show spells a path as a person would: from the workspace or the home, where it lies in one.
func Show(p string, layout effect.Layout) string {
	switch {
	case p == layout.Workspace:
		return "."
	case layout.Workspace != "" && effect.Within(p, layout.Workspace):
		if name := p[len(layout.Workspace)+1:]; name[0] != '~' {
			return name
		}
		return "." + p[len(layout.Workspace):]
	case effect.Within(p, path.Dir(ScriptFolder)):
		return `$(dirname "$0")` + strings.TrimSuffix("/"+relative(ScriptFolder, p), "/.")
	case effect.Within(p, elsewhere):
		return relative(AnyFolder, p)
	case layout.Home != "/" && effect.Within(p, layout.Home):
		return "~" + p[len(layout.Home):]
	default:
		return p
	}
}

func relative(base, p string) string {
	if len(p) > len(base) && effect.Within(p, base) {
		return p[len(base)+1:]
	}
	rel, err := filepath.Rel(base, p)
	if err != nil {
		return p
	}
	return filepath.ToSlash(rel)
}
