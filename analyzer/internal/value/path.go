package value

import (
	"slices"
	"strings"
)

// Base returns the last name of a path, as basename does.
func (w Word) Base() Word {
	spelled := w.Spelled()
	trimmed := spelled.TrimRight("/")
	if trimmed.Empty() {
		return spelled
	}
	_, name, _ := trimmed.CutLast("/")
	// What an unknown stands for gives its place, not its very name.
	_, written, _ := w.TrimRight("/").CutLast("/")
	if written.IsBaseName() && !written.HasGlob() || written.Is(".") || written.Is("..") {
		return written
	}
	if !name.HasGlob() && name.IsBaseName() {
		name = written
	}
	base, suffix := w.Derive(BaseName), name.Suffix()
	spelling := strings.TrimSuffix(name.String(), suffix)
	if !name.HasGlob() && !name.IsBaseName() {
		spelling = "$(basename " + spelling + ")"
	}
	base.Parts[0].Text = Abbreviate(spelling)
	if suffix != "" {
		return Concat(base, Text(suffix))
	}
	return base
}

// Dir returns a path without its last name, as dirname does.
func (w Word) Dir() Word {
	spelled := w.Spelled()
	dir, name, found := spelled.TrimRight("/").CutLast("/")
	switch {
	case !name.IsBaseName() && !name.Is(".") && !name.Is("..") && !found:
		return w.Derive(0)
	case !found && spelled.Prefix() == "/", found && dir.Empty():
		dir = Text("/")
	case !found:
		dir = Text(".")
	}
	dir.When, dir.Trail = w.When, w.Trail
	if _, known := w.Known(); known {
		return dir
	}
	derived := w.Derive(Some)
	derived.Parts[0].Unknown.Stands = dir.Parts
	if !dir.HasGlob() && !w.several() {
		derived.Parts[0].Unknown.Shape = 0
	}
	return derived
}

// Under returns the path of name within the folder w.
func (w Word) Under(name Word) Word {
	if w.Sole() != nil {
		w = w.WithFlags(NonEmpty) // an empty name is no folder, and not the root
	}
	var slash Word
	if !strings.HasSuffix(w.Suffix(), "/") {
		slash = Text("/")
	}
	below := Concat(w, slash, name)
	below.Guard = w.Guard
	return below
}

// Derive returns a fresh unknown made from the word's text. It keeps the
// word's origins, and may split if the word may.
func (w Word) Derive(shape Shape) Word {
	derived := &Unknown{Name: Abbreviate(w.String()), Payload: w.Payload(), Shape: shape}
	if derived.Name == "" {
		derived.Name = unnamed
	}
	for _, part := range w.Parts {
		if part.Kind != Hole {
			continue
		}
		derived.Span, derived.Depth = part.Unknown.Span, part.Unknown.Depth
		derived.Shape |= part.Unknown.Shape & (Several | Relative | Unescaped)
		if !part.Unknown.Shape.Has(Numeric) {
			derived.Shape |= part.Unknown.Shape & Lossy
		}
		if part.Flags&Vetted == 0 && part.Unknown.Splits != nil {
			derived.Splits = part.Unknown.Splits
		}
	}
	word := derived.Word()
	word.When, word.Trail = w.When, w.Trail
	return word
}

func (w Word) several() bool {
	return slices.ContainsFunc(w.Parts, func(p Part) bool { return p.Kind == Hole && p.Unknown.Shape.Has(Several) })
}

// Abbreviate shortens source text to fit in a message.
func Abbreviate(text string) string {
	const most = 48
	for i, char := range text {
		if char == '\n' || i >= most {
			return text[:i] + "…"
		}
	}
	return text
}
