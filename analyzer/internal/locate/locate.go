// Package locate works out which files a word names, and how far it reaches.
package locate

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// Stand-ins for a script's surroundings, which differ from run to run. The
// folders are deep so that ".." leads nowhere known.
const (
	AnyHome   = "/home/$USER"
	AnyFolder = Surroundings + "/⋯/cwd"
	// ScriptFolder is where the script itself lies.
	ScriptFolder = Surroundings + "/script/dir"
	// Surroundings is the nearest folder that holds both.
	Surroundings = elsewhere + "/⋯/⋯/⋯/⋯/⋯"
	elsewhere    = "/⋯"
)

// A Resolver places words. It numbers unknowns, so that paths compare by what
// they are made of and not by how they are spelled.
type Resolver struct {
	Layout  effect.Layout
	numbers map[*value.Unknown]int
	names   []string
	// forms are the globs that some unknowns match, by their numbers.
	forms map[string]string
	// targets and secrets save work in a loop, which comes to the same places again and again.
	targets map[described]effect.Target
	secrets []string
}

// A Path is a word resolved to a place.
type Path struct {
	// pattern is clean, and absolute when placed. Literal glob characters are quoted.
	pattern string
	placed  bool
	globbed bool
	several bool
	partial bool
	// inside is set by a trailing slash, which follows a link to a folder.
	inside bool
}

// Resolve places a word that already includes its working directory. depth is
// the number of undecided branches open now.
func (r *Resolver) Resolve(word value.Word, depth int) Path {
	var p Path
	var pattern strings.Builder
	for _, part := range word.Parts {
		if u := part.Unknown; part.Kind == value.Hole && u.Shape.Has(value.Several) {
			p.several = true
			p.partial = p.partial || u.Shape.Has(value.Some) || (u.Depth > 0 && depth >= u.Depth)
		}
	}
	spelled := r.onOwnDrive(word.Spelled())
	pattern.Grow(spelled.Size() + len(spelled.Parts))
	for _, part := range spelled.Parts {
		switch {
		case part.Kind == value.Glob:
			p.globbed = true
			pattern.WriteString(part.Text)
		case part.Kind == value.Hole && part.Unknown.ListedIn != "" && part.Unknown.ListedIn == path.Dir(pattern.String()+"*"):
			p.globbed = true
			pattern.WriteString("*")
		case part.Kind == value.Hole:
			for _, piece := range [...]string{hole, strconv.Itoa(r.number(part)), letterOf(part.Unknown), hole} {
				pattern.WriteString(piece)
			}
		default:
			pattern.WriteString(glob.Quote(strings.ReplaceAll(part.Text, hole, "")))
		}
	}
	text := pattern.String()
	p.inside = strings.HasSuffix(text, "/") || strings.HasSuffix(text, "/.")
	p.placed = strings.HasPrefix(text, "/")
	if p.pattern = path.Clean(text); !p.placed && !strings.HasPrefix(p.pattern, hole) {
		p.pattern = text // ".." has cancelled the unknown start
	}
	if p.globbed && strings.Contains(text, "/..") {
		p.globbed = glob.IsPattern(p.pattern) // ".." may have cancelled the glob
	}
	return p
}

func letterOf(u *value.Unknown) string {
	switch {
	case u.Shape.Has(value.Picked):
		return pickedName
	case u.Shape.Has(value.Several):
		return manyValues
	default:
		return oneValue
	}
}

func (r *Resolver) number(part value.Part) int {
	number, seen := r.numbers[part.Unknown]
	if !seen {
		if r.numbers == nil {
			r.numbers = map[*value.Unknown]int{}
		}
		number = len(r.names)
		r.numbers[part.Unknown] = number
		r.names = append(r.names, "")
		if form := part.Unknown.Form; form != "" {
			if r.forms == nil {
				r.forms = map[string]string{}
			}
			r.forms[strconv.Itoa(number)+oneValue] = form
		}
	}
	r.names[number] = part.Text
	return number
}

// spell returns the path with each unknown by its latest name. A slash in a name is masked.
func (r *Resolver) spell(p Path) string {
	if !strings.Contains(p.pattern, hole) {
		return glob.Unquote(p.pattern)
	}
	var text strings.Builder
	text.Grow(2 * len(p.pattern))
	isUnknown := false
	for piece := range strings.SplitSeq(p.pattern, hole) {
		if !isUnknown {
			piece = glob.Unquote(piece)
		} else if number, err := strconv.Atoi(piece[:max(0, len(piece)-1)]); err == nil && number < len(r.names) {
			piece = strings.ReplaceAll(r.names[number], "/", maskedSlash)
		}
		text.WriteString(piece)
		isUnknown = !isUnknown
	}
	return text.String()
}

// Place returns the path as it leaves the analyzer.
func (p Path) Place() effect.Place {
	if !strings.Contains(p.pattern, hole) {
		return effect.PlaceOf(effect.Part{Kind: effect.Glob, Text: p.pattern})
	}
	var parts []effect.Part
	for i, piece := range strings.Split(p.pattern, hole) {
		part := effect.Part{Kind: effect.Glob, Text: piece}
		if i%2 == 1 {
			part = effect.Part{Kind: effect.UnknownValue}
			if strings.HasSuffix(piece, pickedName) {
				part.Kind = effect.Picked
			}
		}
		parts = append(parts, part)
	}
	return effect.PlaceOf(parts...)
}

// ListedPlace returns the place of a key in a list of files, where an unknown is as narrow as can be.
func (r *Resolver) ListedPlace(key string) effect.Place {
	pieces := strings.Split(key, hole)
	for i := 1; i < len(pieces); i += 2 {
		pieces[i] = cmp.Or(r.forms[pieces[i]], hole+pieces[i]+hole)
	}
	return Path{pattern: strings.Join(pieces, "")}.Place()
}

const maskedSlash = "∕"

// IsRelative reports whether the place of a word depends on the working directory.
func IsRelative(word value.Word) bool {
	for _, part := range word.Parts {
		switch {
		case part.Kind == value.Hole && part.Unknown.Stands != nil:
			if spelled := (value.Word{Parts: part.Unknown.Stands}); !spelled.Empty() {
				return IsRelative(spelled)
			}
		case part.Kind == value.Hole:
			return part.Unknown.Shape.Has(value.Numeric | value.BaseName | value.Relative)
		case part.Text != "":
			return part.Text[0] != '/' && !startsOnDrive(word)
		}
	}
	return true
}

// Key identifies the path: two words with one key name the same files.
func (p Path) Key() string { return p.pattern }

// Exact returns the absolute path, if it is one known file.
func (p Path) Exact() (string, bool) {
	if !p.placed || p.globbed || strings.Contains(p.pattern, hole) {
		return "", false
	}
	return glob.Unquote(p.pattern), true
}

// Follow returns the path with the link at prefix replaced by its target. The
// link itself is followed only if through is set or the word ended in a slash.
func (p Path) Follow(prefix string, target Path, through bool) (Path, bool) {
	if !effect.Within(p.pattern, prefix) || (p.pattern == prefix && !through && !p.inside) {
		return p, false
	}
	p.pattern = path.Clean(target.pattern + "/" + p.pattern[len(prefix):])
	p.placed, p.globbed = target.placed, p.globbed || target.globbed
	return p, true
}

// IsStandIn reports whether a path lies in a script's unknown surroundings.
func IsStandIn(p string) bool { return effect.Within(p, elsewhere) || effect.Within(p, AnyHome) }

// IsGlob reports whether the path is a pattern.
func (p Path) IsGlob() bool { return p.globbed }

// Matches reports whether the path, as a pattern, can name the file with the given key.
func (p Path) Matches(key string) bool {
	if dir, rest, deep := strings.Cut(p.pattern, "/**"); deep {
		return effect.Within(key, dir) && glob.Match(cmp.Or(strings.TrimPrefix(rest, "/"), "*"), path.Base(key))
	}
	return glob.MatchPath(p.pattern, key, false)
}

// MatchesSecret reports whether a pattern takes in one of the usual secrets. A
// search of a whole tree counts only if it asks for the secret by name.
func (r *Resolver) MatchesSecret(p Path, dotglob bool) bool {
	if !p.globbed {
		return false
	}
	byName := strings.Contains(p.pattern, "/**/") && !strings.HasPrefix(path.Base(p.pattern), "*")
	if r.secrets == nil {
		r.secrets = slices.Collect(r.Layout.UsualSecrets())
	}
	for _, secret := range r.secrets {
		if glob.MatchPath(p.pattern, secret, dotglob) || (byName && p.Matches(secret)) {
			return true
		}
	}
	return false
}

// IsNearScript reports whether a path is told from where the script itself lies.
func IsNearScript(p string) bool {
	return effect.Within(p, elsewhere) && !effect.Within(p, path.Dir(AnyFolder))
}
