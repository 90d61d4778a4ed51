// Package value holds the abstract values of the interpreter: text that is
// partly known. Values are immutable once built, so states share them freely.
package value

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// A Word is one possible text: a run of literal, glob and unknown parts.
//
// The parts say what the text is, and the other fields when. Keeping the conditions on the word lets
// one state describe many paths: a test narrows the state, and words whose condition it
// contradicts drop out wherever they are read. Nil conditions are always right, only less exact.
type Word struct {
	Parts []Part
	// When is the fault that must occur for the text to be this one.
	When *Fault
	// Guard holds in every run in which the text is this one. It ties together the words that one branch gave to several variables.
	Guard *Guard
	// Trail is how the text came to be.
	Trail *Trail
}

// A Part is a piece of a word.
type Part struct {
	Kind  PartKind
	Flags PartFlags
	// Text is the literal or the pattern. For a Hole it is how the source last
	// spelled the value, such as "$dir".
	Text    string
	Unknown *Unknown
	// Ref is where a Hole was last expanded.
	Ref effect.Span
}

// PartKind tells the parts of a word apart.
type PartKind uint8

// The kinds of part.
const (
	Literal PartKind = iota
	Glob             // a pattern that the shell matches against file names
	Hole             // text that only run time can tell
	Break            // the edge between two elements of "$@"
)

// PartFlags record quoting and what checks have shown.
type PartFlags uint8

// The flags of a part.
const (
	Splittable PartFlags = 1 << iota // an unquoted expansion: split into fields
	Globbable                        // unquoted: glob characters act
	NonEmpty                         // a Hole that a check has shown to have text
	Vetted                           // a Hole that has been checked against a pattern
	List                             // a Hole that stands for any number of fields
	Fragment                         // a Hole that was split into words before it was stored
	Protected                        // quoted within an unquoted expansion, as in ${x:-"a b"}
	ownQuoting                       // a folded Hole whose words carry their own quoting
)

const quotingFlags = Splittable | Globbable | Protected | ownQuoting

// Text returns the word that is exactly text.
func Text(text string) Word {
	if text == "" {
		return Word{}
	}
	return Word{Parts: []Part{{Text: text}}}
}

// Pattern returns the word that stands for the file names matching a glob.
func Pattern(pattern string) Word { return Word{Parts: []Part{{Kind: Glob, Text: pattern}}} }

// Known returns the word's text, if all of it is literal.
func (w Word) Known() (string, bool) {
	if len(w.Parts) == 1 && w.Parts[0].Kind == Literal {
		return w.Parts[0].Text, true
	}
	if slices.ContainsFunc(w.Parts, func(p Part) bool { return p.Kind != Literal }) {
		return "", false
	}
	return w.String(), true
}

// Is reports whether the word is exactly text.
func (w Word) Is(text string) bool {
	known, ok := w.Known()
	return ok && known == text
}

// String spells the word for a person, with unknown parts by their names.
func (w Word) String() string {
	if len(w.Parts) == 1 {
		return w.Parts[0].Text
	}
	var text strings.Builder
	text.Grow(w.Size())
	for _, part := range w.Parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Prefix returns the literal text that the word starts with.
func (w Word) Prefix() string {
	end := slices.IndexFunc(w.Parts, func(p Part) bool { return p.Kind != Literal })
	if end < 0 {
		return w.String()
	}
	return Word{Parts: w.Parts[:end]}.String()
}

// Suffix returns the literal text that the word ends with.
func (w Word) Suffix() string {
	start := len(w.Parts)
	for start > 0 && w.Parts[start-1].Kind == Literal {
		start--
	}
	return Word{Parts: w.Parts[start:]}.String()
}

// Drop returns the word without its first n bytes, which must lie in Prefix.
func (w Word) Drop(n int) Word {
	for n > 0 && n >= len(w.Parts[0].Text) {
		n -= len(w.Parts[0].Text)
		w.Parts = w.Parts[1:]
	}
	if n > 0 {
		w.Parts = slices.Clone(w.Parts)
		w.Parts[0].Text = w.Parts[0].Text[n:]
	}
	return w
}

// Cut splits the word around the first separator in its known text.
func (w Word) Cut(separator string) (before, after Word, found bool) {
	for i, part := range w.Parts {
		if at := strings.Index(part.Text, separator); at >= 0 && part.Kind != Hole {
			before, after = w.around(i, at, len(separator))
			return before, after, true
		}
	}
	return w, Word{}, false
}

// CutLast splits the word around the last separator in its known text.
func (w Word) CutLast(separator string) (before, after Word, found bool) {
	for i, part := range slices.Backward(w.Parts) {
		if at := strings.LastIndex(part.Text, separator); at >= 0 && part.Kind != Hole {
			before, after = w.around(i, at, len(separator))
			return before, after, true
		}
	}
	return Word{}, w, false
}

func (w Word) around(index, at, width int) (before, after Word) {
	left, right := w.Parts[index], w.Parts[index]
	left.Text, right.Text = left.Text[:at], right.Text[at+width:]
	before, after = w, w
	before.Parts = appendPiece(slices.Clone(w.Parts[:index]), left)
	after.Parts = append(appendPiece(nil, right), w.Parts[index+1:]...)
	return before, after
}

func appendPiece(parts []Part, piece Part) []Part {
	if piece.Text == "" {
		return parts
	}
	if !glob.HasMeta(piece.Text) {
		piece.Kind = Literal
	}
	return append(parts, piece)
}

// TrimRight removes trailing characters of the cutset from the word's known text.
func (w Word) TrimRight(cutset string) Word {
	for len(w.Parts) > 0 {
		last := len(w.Parts) - 1
		part := w.Parts[last]
		trimmed := strings.TrimRight(part.Text, cutset)
		if part.Kind == Hole || (trimmed == part.Text && trimmed != "") {
			break
		}
		w.Parts = w.Parts[:last:last]
		if trimmed != "" {
			part.Text = trimmed
			w.Parts = append(w.Parts, part)
			break
		}
	}
	return w
}

// Concat returns the words run together, without a guard.
func Concat(words ...Word) Word {
	count := 0
	for _, word := range words {
		count += len(word.Parts)
	}
	return concatInto(make([]Part, 0, count), words...)
}

func concatInto(room []Part, words ...Word) Word {
	joined := Word{Parts: room}
	for _, word := range words {
		joined.Parts = append(joined.Parts, word.Parts...)
		joined.Trail = joined.Trail.join(word.Trail)
		if joined.When == nil {
			joined.When = word.When
		}
	}
	joined.Parts = slices.Clip(joined.Parts)
	return joined
}

// Plain returns the word as a variable holds it: without quoting marks, and
// with adjacent literals merged.
func (w Word) Plain() Word {
	if w.isPlain() {
		w.Parts = slices.Clip(w.Parts)
		return w
	}
	parts := make([]Part, 0, len(w.Parts))
	for i := 0; i < len(w.Parts); {
		part, end := w.Parts[i], i+1
		if part.Kind == Literal || part.Kind == Break {
			for end < len(w.Parts) && (w.Parts[end].Kind == Literal || w.Parts[end].Kind == Break) {
				end++
			}
			part = Part{Text: Word{Parts: w.Parts[i:end]}.String()}
		}
		part.Flags &^= quotingFlags
		if part.Text != "" {
			parts = append(parts, part)
		}
		i = end
	}
	w.Parts = parts
	return w
}

func (w Word) isPlain() bool {
	afterLiteral := false
	for i := range w.Parts {
		part := &w.Parts[i]
		isLiteral := part.Kind == Literal
		needsMerging := len(w.Parts) > 1 && (part.Kind == Break || (isLiteral && (afterLiteral || part.Flags != 0)))
		if needsMerging || part.Flags&quotingFlags != 0 || part.Text == "" {
			return false
		}
		afterLiteral = isLiteral
	}
	return true
}

// Empty reports whether the word is known to have no text.
func (w Word) Empty() bool {
	return !slices.ContainsFunc(w.Parts, func(p Part) bool { return p.Text != "" })
}

// Size is the number of bytes that the word's parts take to spell.
func (w Word) Size() int {
	size := 0
	for _, part := range w.Parts {
		size += len(part.Text)
	}
	return size
}

// Sole returns the hole that makes up the whole word, or nil.
func (w Word) Sole() *Part {
	var sole *Part
	for i := range w.Parts {
		switch part := &w.Parts[i]; {
		case part.Kind == Hole && sole == nil:
			sole = part
		case part.Text != "":
			return nil
		}
	}
	return sole
}

// Payload says where the unknown parts of the word came from.
func (w Word) Payload() effect.Payload {
	var payload effect.Payload
	for _, part := range w.Parts {
		if part.Kind == Hole {
			payload = payload.Merge(part.Unknown.Payload)
		}
	}
	return payload
}

// HasGlob reports whether the shell matches the word against file names.
func (w Word) HasGlob() bool {
	return slices.ContainsFunc(w.Parts, func(p Part) bool { return p.Kind == Glob })
}

// identical reports whether two words share all their memory.
func (w Word) identical(other Word) bool {
	return w.When == other.When && w.Guard == other.Guard && w.Trail == other.Trail && w.sharesParts(other)
}

func (w Word) sharesParts(other Word) bool {
	return len(w.Parts) == len(other.Parts) && (len(w.Parts) == 0 || &w.Parts[0] == &other.Parts[0])
}

func (w Word) sameText(other Word) bool {
	if len(w.Parts) != len(other.Parts) {
		return false
	}
	for i := 0; i < len(w.Parts) && !w.sharesParts(other); i++ {
		if !w.Parts[i].same(&other.Parts[i]) {
			return false
		}
	}
	return true
}

func (p *Part) same(other *Part) bool {
	if p.Kind != other.Kind || p.Flags != other.Flags {
		return false
	}
	if p.Kind == Hole {
		return p.Unknown.same(other.Unknown)
	}
	return p.Text == other.Text
}

// Replace returns the word with every marker in its known text replaced.
func (w Word) Replace(marker string, with Word) Word {
	if marker == "" {
		return w
	}
	var pieces []Word
	for {
		before, after, found := w.Cut(marker)
		if !found || len(pieces) > maxParts {
			return Concat(append(pieces, w)...)
		}
		pieces = append(pieces, before, with)
		w = after
	}
}
