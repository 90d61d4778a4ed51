package value

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Widen returns the top value: one unknown that stands in for all of the value's words.
// It keeps only their origins and their shape.
func (v Value) Widen() Value { return Value{v.top().Word()} }

func (v Value) top() *Unknown {
	wide := &Unknown{Name: unnamed, Payload: v.Payload(), Shape: Numeric | BaseName}
	for _, word := range v {
		wide.Shape &= word.shape()
	}
	wide.Shape |= Top | Lossy
	return wide
}

// bounded folds a value that has too many words. Those that need a fault give way
// first, and the newest of them, since the oldest is the likeliest to matter.
func (v Value) bounded() Value {
	if len(v) <= MaxAlternatives {
		return v
	}
	var plain, faulty Value
	for _, word := range v {
		if word.When == nil {
			plain = append(plain, word)
		} else {
			faulty = append(faulty, word)
		}
	}
	if len(plain) > MaxAlternatives {
		plain = Value{plain.fold(true)}
	}
	room := max(MaxAlternatives-len(plain), 1)
	if len(faulty) > room {
		surplus := faulty[room-1:]
		folded := surplus.foldedHole(true)
		folded.When = NewFault(effect.Fails, "one of several steps", surplus[0].When.Span)
		folded.Guard = surplus.Guard()
		faulty = append(faulty[:room-1:room-1], folded)
	}
	if len(plain)+len(faulty) == len(v) {
		return v
	}
	return append(plain, faulty...)
}

// fold returns one word for all of v: what they start with, a top for where they
// differ, and what they end with. exact is false if it is to stand for further words too.
func (v Value) fold(exact bool) Word {
	prefix, suffix := v.sharedEnds()
	middles := make(Value, len(v))
	for i, word := range v {
		word.Parts, _ = between(word.Parts, prefix, suffix)
		middles[i] = word
	}
	hole := middles.foldedHole(exact)
	top := hole.Parts[0].Unknown
	if len(prefix) > 0 && middles.all(startsApart) {
		top.Shape |= BlankFirst
	}
	if len(suffix) > 0 && middles.all(endsApart) {
		top.Shape |= BlankLast
	}
	if strings.HasSuffix(Word{Parts: prefix}.Suffix(), "/") && middles.all(staysBelow) {
		top.Shape |= Below
	}
	return Word{Parts: slices.Concat(prefix, hole.Parts, suffix), Guard: v.Guard(), Trail: v[0].Trail}
}

func (v Value) all(holds func(Word) bool) bool {
	return !slices.ContainsFunc(v, func(word Word) bool { return !holds(word) })
}

// sharedEnds returns the text that all words start and end with. It ends at the edge of a word
// or of a file's name, since half an option or half a name would be read as another.
func (v Value) sharedEnds() (prefix, suffix []Part) {
	prefix = v[0].Parts
	for _, word := range v {
		prefix = sharedStart(prefix, word.Parts)
	}
	rests := make(Value, len(v))
	for tries := 0; ; tries++ {
		for i, word := range v {
			rests[i].Parts, _ = between(word.Parts, prefix, nil)
		}
		text := Word{Parts: prefix}.Suffix()
		if len(prefix) == 0 || endsApart(Word{Parts: prefix}) || rests.all(startsApart) ||
			(strings.HasSuffix(text, "/") && strings.Trim(Word{Parts: prefix}.String(), "/") != "" && rests.all(staysBelow)) {
			break
		}
		if prefix = toEarlierEdge(prefix); tries > maxParts {
			prefix = nil
		}
	}
	suffix = rests[0].Parts
	for _, rest := range rests {
		suffix = sharedEnd(suffix, rest.Parts)
	}
	for i := range rests {
		rests[i].Parts, _ = between(rests[i].Parts, nil, suffix)
	}
	if !rests.all(endsApart) {
		suffix = fromLaterEdge(suffix)
	}
	if slices.ContainsFunc(rests, Word.Empty) && strings.HasSuffix(Word{Parts: prefix}.Suffix(), "/") {
		suffix = nil // the top after a folder must have text
	}
	return prefix, suffix
}

func isSharable(a, b Part) bool {
	return a.Kind == b.Kind && a.Flags == b.Flags && (a.Kind != Hole || (a.Unknown == b.Unknown && !a.Unknown.Shape.Has(Top)))
}

func sharedStart(a, b []Part) []Part {
	for i := range min(len(a), len(b)) {
		x, y := a[i], b[i]
		if !isSharable(x, y) || (x.Kind == Glob && x.Text != y.Text) {
			return a[:i:i]
		}
		if x.Kind == Literal && x.Text != y.Text {
			n := 0
			for n < min(len(x.Text), len(y.Text)) && x.Text[n] == y.Text[n] {
				n++
			}
			x.Text = x.Text[:n]
			return withPiece(a[:i:i], x)
		}
	}
	return slices.Clip(a[:min(len(a), len(b))])
}

func sharedEnd(a, b []Part) []Part {
	for n := range min(len(a), len(b)) {
		x, y, shared := a[len(a)-1-n], b[len(b)-1-n], a[len(a)-n:]
		if !isSharable(x, y) || (x.Kind == Glob && x.Text != y.Text) {
			return shared
		}
		if x.Kind == Literal && x.Text != y.Text {
			size := 0
			for size < min(len(x.Text), len(y.Text)) && x.Text[len(x.Text)-1-size] == y.Text[len(y.Text)-1-size] {
				size++
			}
			x.Text = x.Text[len(x.Text)-size:]
			return append(withPiece(nil, x), shared...)
		}
	}
	return a[len(a)-min(len(a), len(b)):]
}

func withPiece(parts []Part, piece Part) []Part {
	if piece.Text == "" {
		return parts
	}
	return append(parts, piece)
}

// toEarlierEdge shortens a prefix to the previous blank or slash, or else by its last part.
func toEarlierEdge(prefix []Part) []Part {
	n := len(prefix) - 1
	last := prefix[n]
	if last.Kind != Literal || last.Text == "" {
		return prefix[:n:n]
	}
	last.Text = last.Text[:strings.LastIndexAny(last.Text[:len(last.Text)-1], Blanks+"/")+1]
	return withPiece(prefix[:n:n], last)
}

// fromLaterEdge shortens a suffix so that it starts with a blank or a slash.
func fromLaterEdge(suffix []Part) []Part {
	for i, part := range suffix {
		if at := strings.IndexAny(part.Text, Blanks+"/"); at >= 0 && (part.Kind == Literal || part.Kind == Break) {
			part.Text = part.Text[at:]
			return append([]Part{part}, suffix[i+1:]...)
		}
	}
	return nil
}

// between returns what lies between a prefix and a suffix, and whether the parts have both.
func between(parts, prefix, suffix []Part) ([]Part, bool) {
	for _, want := range prefix {
		if len(parts) == 0 || !isSharable(parts[0], want) || (want.Kind != Hole && !strings.HasPrefix(parts[0].Text, want.Text)) {
			return nil, false
		}
		if first := parts[0]; first.Kind == Hole || first.Text == want.Text {
			parts = parts[1:]
		} else {
			first.Text = first.Text[len(want.Text):]
			parts = append([]Part{first}, parts[1:]...)
		}
	}
	for _, want := range slices.Backward(suffix) {
		n := len(parts) - 1
		if n < 0 || !isSharable(parts[n], want) || (want.Kind != Hole && !strings.HasSuffix(parts[n].Text, want.Text)) {
			return nil, false
		}
		last := parts[n]
		if parts = parts[:n:n]; last.Kind != Hole {
			last.Text = last.Text[:len(last.Text)-len(want.Text)]
			parts = withPiece(parts, last)
		}
	}
	return parts, true
}

// startsApart reports whether a word is empty or starts with a blank, and endsApart whether it is empty or ends with one.
func startsApart(w Word) bool { return isApart(slices.All(w.Parts), BlankFirst, 0) }
func endsApart(w Word) bool   { return isApart(slices.Backward(w.Parts), BlankLast, 1) }

func isApart(parts func(func(int, Part) bool), shape Shape, end int) bool {
	for _, part := range parts {
		if part.Kind == Hole {
			if !part.Unknown.Shape.Has(shape) {
				return false
			}
		} else if part.Text != "" {
			return strings.IndexByte(Blanks, part.Text[end*(len(part.Text)-1)]) >= 0
		}
	}
	return true
}

// staysBelow reports whether a word, put after a folder, names one ordinary thing in it. Only then does the
// folder say enough: it would make "..", "*", ".git" or a second path look harmless.
func staysBelow(w Word) bool {
	return !w.Empty() && !strings.HasPrefix(w.Prefix(), ".") && !slices.ContainsFunc(w.Parts, func(p Part) bool {
		if p.Kind == Hole {
			return !p.Unknown.Shape.Has(Below | Numeric)
		}
		return strings.ContainsAny(p.Text, Blanks+"*?[") || strings.Contains(p.Text, "/.")
	})
}

// Covers reports whether every text of a word is one of the value's, as far as their forms show.
// Faults and guards are left aside.
func (v Value) Covers(word Word) bool {
	return slices.ContainsFunc(v, func(have Word) bool { return have.When == nil && (have.isLooserThan(word) || have.absorbs(word)) })
}

// isLooserThan reports whether two words have the same text, of which checks have shown no more for w than for other.
func (w Word) isLooserThan(other Word) bool {
	return slices.EqualFunc(w.Parts, other.Parts, func(a, b Part) bool {
		b.Flags &^= (NonEmpty | Vetted) &^ a.Flags
		return a.same(&b)
	})
}

// absorbs reports whether w holds an open top, and other differs only there and fits it.
func (w Word) absorbs(other Word) bool {
	at := slices.IndexFunc(w.Parts, func(p Part) bool { return p.Kind == Hole && p.Unknown.Shape.Has(Top) })
	if at < 0 || other.Empty() {
		return false
	}
	u := w.Parts[at].Unknown
	parts, found := between(other.Parts, w.Parts[:at], w.Parts[at+1:])
	if !found || u.Stands != nil || (u.folded() != nil && u.folded().exact) {
		return false
	}
	middle := Word{Parts: parts}
	return u.Shape&(Numeric|BaseName)&^middle.shape() == 0 && middle.Payload().Origin&^u.Payload.Origin == 0 &&
		(!u.Shape.Has(BlankFirst) || startsApart(middle)) && (!u.Shape.Has(BlankLast) || endsApart(middle)) &&
		(!u.Shape.Has(Below) || staysBelow(middle))
}

// CoarseUnion is a cheaper Union. Once it has had to fold, it stays at one word with an open top, to which
// later words add nothing. Words that need a fault are kept only while there is room, and once for each text.
func (v Value) CoarseUnion(other Value, keepEnds bool) Value {
	union, hasTop := slices.Clip(v), slices.ContainsFunc(v, Word.hasOpenTop)
	for _, word := range other {
		at := len(union) - 1
		for at >= 0 && !union[at].sameText(word) {
			at--
		}
		switch {
		case at >= 0 && word.When == nil && union[at].When != nil:
			union = slices.Clone(union)
			union[at].When = nil
		case at >= 0, word.When != nil && len(union) >= MaxAlternatives, hasTop && v.Covers(word):
		default:
			union = append(union, word)
		}
	}
	if len(union) <= MaxAlternatives {
		return union
	}
	var plain, kept Value
	for _, word := range union {
		if word.When == nil && !word.Empty() {
			plain = append(plain, word)
		} else if word.When == nil || len(kept) < MaxAlternatives/2 {
			kept = append(kept, word)
		}
	}
	switch {
	case len(plain)+len(kept) <= MaxAlternatives:
		return append(plain, kept...)
	case keepEnds:
		return append(Value{plain.fold(false)}, kept...)
	default:
		return append(plain.Widen(), kept...)
	}
}

// WidenWith is the widening operator for a loop. It keeps the words of v, which the first rounds gave, and adds
// one for those of next that v does not cover and for any more like them. It is v itself if there are none.
// Words that need a fault are not followed into further rounds.
//
// With keepEnds the new word has the ends that all share. These could shrink by a letter in each round, so
// a caller stops asking for them. Then only shapes are lost and origins gained, of which there are few.
func (v Value) WidenWith(next Value, keepEnds bool) Value {
	var added Value
	for _, word := range next {
		switch {
		case word.When != nil || v.Covers(word):
		case slices.ContainsFunc(v, word.sameText):
			v = v.Union(Value{word}) // it no longer needs its fault
		default:
			added = append(added, word)
		}
	}
	if len(added) == 0 {
		return v
	}
	isOpen := func(word Word) bool { return word.When == nil && word.hasOpenTop() }
	kept := slices.DeleteFunc(slices.Clone(v), isOpen)
	if at := slices.IndexFunc(added, Word.Empty); at >= 0 {
		kept = append(kept, Word{}) // a top is taken to have text
		if added = slices.Delete(added, at, at+1); len(added) == 0 {
			return append(slices.Clip(v), Word{})
		}
	}
	all := slices.DeleteFunc(slices.Concat(v, added), func(word Word) bool { return word.When != nil || word.Empty() }).Unguarded()
	if keepEnds {
		return append(kept, all.fold(false))
	}
	return append(kept, all.foldedHole(false))
}

func (w Word) hasOpenTop() bool {
	return slices.ContainsFunc(w.Parts, func(p Part) bool {
		return p.Kind == Hole && p.Unknown.Shape.Has(Top) && (p.Unknown.folded() == nil || !p.Unknown.folded().exact)
	})
}

// IsLossy reports whether the word holds text that the source spells out, but that widening has forgotten.
// Numbers do not count, as they all behave alike.
func (w Word) IsLossy() bool {
	return slices.ContainsFunc(w.Parts, func(p Part) bool {
		return p.Kind == Hole && p.Unknown.Shape.Has(Lossy) && !p.Unknown.Shape.Has(Numeric)
	})
}
