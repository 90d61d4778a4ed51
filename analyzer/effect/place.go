package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// A Place is the files that a target names, as a run of [Part]s. Unlike a
// target's Path, which is spelled for people, it tells a $ or a * in a real
// name from an unknown value or a glob.
//
// Places can be compared. The zero Place names nothing.
type Place struct {
	// pattern is a clean path as a glob, with literal text quoted. Each part that
	// is not text is one of the marks below, which no path can hold.
	pattern string
}

// A Part is a piece of a Place.
type Part struct {
	Kind PartKind
	// Text is that of a Literal, or the pattern of a Glob.
	Text string
}

// PartKind tells the parts of a Place apart.
type PartKind uint8

// The kinds of part.
const (
	Literal      PartKind = iota // text that stands for itself
	Glob                         // a shell pattern; ** as a whole name stands for any number of folders
	UnknownValue                 // text that only run time can tell, which may hold slashes
	Picked                       // the files that a program picks by itself, at any depth
)

const (
	mark        = "\x00"
	unknownMark = mark + "u"
	pickedMark  = mark + "p"
)

// PlaceOf returns the place that is made of the parts.
func PlaceOf(parts ...Part) Place {
	var pattern strings.Builder
	for _, part := range parts {
		switch text := strings.ReplaceAll(part.Text, mark, ""); part.Kind {
		case Literal:
			pattern.WriteString(glob.Quote(text))
		case Glob:
			pattern.WriteString(text)
		case UnknownValue:
			pattern.WriteString(unknownMark)
		case Picked:
			pattern.WriteString(pickedMark)
		}
	}
	return Place{pattern.String()}
}

// Exactly returns the place of one file.
func Exactly(file string) Place { return PlaceOf(Part{Text: file}) }

// Parts returns the pieces of the place. A Glob reaches no further than the name that it stands in.
func (p Place) Parts() []Part {
	var parts []Part
	add := func(kind PartKind, text string) {
		if last := len(parts) - 1; kind == Literal && last >= 0 && parts[last].Kind == Literal {
			parts[last].Text += text
		} else if text != "" || kind > Glob {
			parts = append(parts, Part{kind, text})
		}
	}
	for i, name := range strings.Split(p.pattern, "/") {
		if i > 0 {
			add(Literal, "/")
		}
		for j, text := range strings.Split(name, mark) {
			if j > 0 && text[0] == pickedMark[1] {
				add(Picked, "")
			} else if j > 0 {
				add(UnknownValue, "")
			}
			if text = text[min(j, 1):]; glob.IsPattern(text) {
				add(Glob, text)
			} else {
				add(Literal, glob.Unquote(text))
			}
		}
	}
	return parts
}

// Has reports whether any part is of the kind.
func (p Place) Has(kind PartKind) bool {
	switch kind {
	case UnknownValue:
		return strings.Contains(p.pattern, unknownMark)
	case Picked:
		return strings.Contains(p.pattern, pickedMark)
	default:
		return slices.ContainsFunc(p.Parts(), func(part Part) bool { return part.Kind == kind })
	}
}

// Literal returns the place's text, if all of it is literal.
func (p Place) Literal() (string, bool) {
	if p.pattern == "" || strings.Contains(p.pattern, mark) || glob.IsPattern(p.pattern) {
		return "", false
	}
	return glob.Unquote(p.pattern), true
}

// Folder returns the longest literal start that ends with a whole name: the one
// file that the place names, or else a folder that holds all of them. It is
// empty for a place that does not start at the root.
func (p Place) Folder() string {
	if !path.IsAbs(p.pattern) {
		return ""
	}
	end := 0
	for name := range strings.SplitSeq(p.pattern[1:], "/") {
		if strings.Contains(name, mark) || glob.IsPattern(name) {
			break
		}
		end += 1 + len(name)
	}
	return glob.Unquote(p.pattern[:max(end, 1)])
}

// Names returns the place of each name between the slashes.
func (p Place) Names() []Place {
	var names []Place
	for name := range strings.SplitSeq(p.pattern, "/") {
		if name != "" {
			names = append(names, Place{name})
		}
	}
	return names
}

// Base returns the place of the last name.
func (p Place) Base() Place { return Place{p.pattern[strings.LastIndexByte(p.pattern, '/')+1:]} }

// Dir returns the place without its last name; the zero Place if there is no folder above it.
func (p Place) Dir() Place {
	end := strings.LastIndexByte(p.pattern, '/')
	if end < 0 || p.pattern == "/" {
		return Place{}
	}
	return Place{p.pattern[:max(end, 1)]}
}

// IsAnyName reports whether a name picks files whatever they are called, as * does.
func (p Place) IsAnyName() bool {
	return p.pattern != "" && strings.Trim(strings.ReplaceAll(p.pattern, pickedMark, ""), "*") == ""
}

// IsDeep reports whether a name can stand for several levels of folders.
func (p Place) IsDeep() bool { return p.pattern == "**" || strings.Contains(p.pattern, mark) }

// Holds reports whether the place can name a path. As in the shell, a glob
// leaves out hidden names unless it starts with a dot; below ** it does not.
// An unknown or picked part may be any text.
func (p Place) Holds(file string) bool {
	if text, ok := p.Literal(); ok || p.pattern == "" {
		return ok && text == file
	}
	start, _, _ := strings.Cut(p.pattern, "/")
	if path.IsAbs(file) != (start == "") && !strings.HasPrefix(start, unknownMark) {
		return false
	}
	names := p.Names()
	return holdsNames(names, strings.Split(strings.TrimPrefix(file, "/"), "/"), false)
}

// holdsNames matches name by name. From the first unknown on, slashes mean
// nothing, so the rest is matched as one text.
func holdsNames(want []Place, names []string, hiddenToo bool) bool {
	for ; len(want) > 0; want, names = want[1:], names[1:] {
		pattern := want[0].pattern
		switch {
		case len(names) == 0:
			return false
		case pattern == "**" && len(want) == 1:
			return true
		case pattern == "**" && !slices.ContainsFunc(want[1:], Place.IsDeep):
			return holdsNames(want[1:], names[max(0, len(names)-len(want)+1):], true)
		case want[0].IsDeep():
			var rest strings.Builder
			for _, name := range want {
				rest.WriteString("/" + name.pattern)
			}
			anyText := strings.NewReplacer(unknownMark, "*", pickedMark, "*", "**/", "*")
			return glob.Match(anyText.Replace(rest.String()[1:]), strings.Join(names, "/"))
		case !glob.MatchPath(pattern, names[0], hiddenToo):
			return false
		}
	}
	return len(names) == 0
}

// MarshalBinary lets effects be stored with encoding/gob. The form may change between releases.
func (p Place) MarshalBinary() ([]byte, error) { return []byte(p.pattern), nil }

// UnmarshalBinary reads what MarshalBinary wrote.
func (p *Place) UnmarshalBinary(data []byte) error {
	p.pattern = string(data)
	return nil
}
