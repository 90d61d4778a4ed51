package locate

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// A key is a clean path as a glob: literal text is quoted, and each unknown is
// a number between two NULs, with a letter that says what it can stand for.
const (
	hole = "\x00"

	oneValue   = "v" // one text
	manyValues = "m" // one of several in turn
	pickedName = "p" // the files that a program picks by itself, at any depth
)

// KeyOfAnyFile is a name for the files that a program picks by itself.
const KeyOfAnyFile = hole + pickedName + hole

// IsLiteral reports whether a key, or a name in one, stands for itself.
func IsLiteral(key string) bool { return !strings.Contains(key, hole) && !glob.IsPattern(key) }

// HasUnknown reports whether a key holds text that only run time can tell.
func HasUnknown(key string) bool { return strings.Contains(key, hole) }

// IsOneName reports whether a key stands for one file, although perhaps under an unknown name.
func IsOneName(key string) bool {
	return !glob.IsPattern(key) && !strings.Contains(key, manyValues+hole) && !strings.Contains(key, pickedName+hole)
}

// IsDeep reports whether a key names files at any depth.
func IsDeep(key string) bool {
	return strings.Contains(key, pickedName+hole) || strings.Contains("/"+key+"/", "/**/")
}

// MayName reports whether a name of a key can stand for a literal one. A glob leaves out hidden names unless dotglob is set.
func MayName(pattern, name string, dotglob bool) bool {
	if name = glob.Unquote(name); !HasUnknown(pattern) {
		return glob.MatchPath(pattern, name, dotglob)
	}
	return glob.Match(asGlob(pattern), name)
}

// MayOverlap reports whether two names that are not literal can stand for the same one, by how they start and end.
func MayOverlap(a, b string) bool {
	ends := func(name string) (start, end string) {
		name = asGlob(name)
		return name[:max(0, strings.IndexAny(name, `*?[(\!@+`))], name[strings.LastIndexAny(name, `*?])\`)+1:]
	}
	aStart, aEnd := ends(a)
	bStart, bEnd := ends(b)
	return (strings.HasPrefix(aStart, bStart) || strings.HasPrefix(bStart, aStart)) &&
		(strings.HasSuffix(aEnd, bEnd) || strings.HasSuffix(bEnd, aEnd))
}

func asGlob(key string) string {
	pieces := strings.Split(key, hole)
	for i := 1; i < len(pieces); i += 2 {
		pieces[i] = "*"
	}
	return strings.Join(pieces, "")
}

// FixedPart returns a key up to the first name that is not literal. It is / for one that does not start at the root.
func FixedPart(key string) string {
	if !path.IsAbs(key) {
		return "/"
	}
	end := 0
	for name := range strings.SplitSeq(key[1:], "/") {
		if !IsLiteral(name) {
			break
		}
		end += 1 + len(name)
	}
	return key[:max(end, 1)]
}

// At returns the path with another key.
func (p Path) At(key string) Path {
	p.pattern, p.placed, p.globbed = key, path.IsAbs(key), glob.IsPattern(key)
	p.several, p.partial = p.several && !IsLiteral(key), p.partial && !IsLiteral(key)
	return p
}

// EndsInSlash reports whether the word did, so that it names a folder, also behind a link.
func (p Path) EndsInSlash() bool { return p.inside }

// IsPartial reports whether only some of the files that it names are meant.
func (p Path) IsPartial() bool { return p.partial }

// KeyOf returns a key for a place that has left the interpreter, in which each unknown stands for any text.
func KeyOf(place effect.Place) string {
	var key strings.Builder
	for _, part := range place.Parts() {
		switch part.Kind {
		case effect.Literal:
			key.WriteString(glob.Quote(part.Text))
		case effect.Glob:
			key.WriteString(part.Text)
		case effect.UnknownValue:
			key.WriteString(hole + manyValues + hole)
		case effect.Picked:
			key.WriteString(hole + pickedName + hole)
		}
	}
	return key.String()
}
