package value

import (
	"iter"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A Value is the set of texts that an expansion, variable or stream may have.
//
// Its invariant is that in every run, one of its words has a guard that holds and
// stands for the real text. Values form a join-semilattice: nil is the bottom, [Value.Union]
// the join, and a word that is one [Top] unknown the top. The join folds words together when
// there are too many, so the cost of an operation does not grow with the branches before it.
type Value []Word

const (
	// MaxAlternatives is how many words a value keeps apart before it folds them into one.
	MaxAlternatives = 8
	// maxParts is how many parts a stream keeps apart.
	maxParts = 128
)

// Of returns the value that is exactly text.
func Of(text string) Value { return Value{Text(text)} }

// Known returns the value's text, if it has only one and all of it is literal.
func (v Value) Known() (string, bool) {
	if len(v) != 1 {
		return "", false
	}
	return v[0].Known()
}

// Payload says where the unknown parts of the value came from.
func (v Value) Payload() effect.Payload {
	var payload effect.Payload
	for _, word := range v {
		payload = payload.Merge(word.Payload())
	}
	return payload
}

// Map returns the value with each word rewritten under the same guard. It is v itself if none changes.
func (v Value) Map(rewrite func(Word) Word) Value {
	for i, word := range v {
		if changed := rewrite(word); !changed.identical(word) {
			mapped := make(Value, len(v))
			copy(mapped, v[:i])
			mapped[i] = changed
			mapped[i].Guard = word.Guard
			for i++; i < len(v); i++ {
				mapped[i] = rewrite(v[i])
				mapped[i].Guard = v[i].Guard
			}
			return mapped
		}
	}
	return slices.Clip(v)
}

// Equal reports whether both values hold the same words in the same order.
func (v Value) Equal(other Value) bool {
	if len(v) == len(other) && (len(v) == 0 || &v[0] == &other[0]) {
		return true
	}
	return slices.EqualFunc(v, other, func(a, b Word) bool { return a.When.Same(b.When) && a.Guard.equal(b.Guard) && a.sameText(b) })
}

// Union returns a value that may be either. It is v itself if other adds nothing.
func (v Value) Union(other Value) Value {
	if len(v) == 0 {
		return other.bounded()
	}
	union := slices.Clip(v)
	for _, word := range other {
		at := slices.IndexFunc(union, func(have Word) bool {
			// Two faults that give one text stay apart, since a check may rule out just one.
			return (have.When == nil || word.When == nil || have.When.Same(word.When)) && have.sameText(word)
		})
		if at < 0 {
			union = append(union, word).bounded()
			continue
		}
		merged := union[at]
		if merged.Guard = merged.Guard.Or(word.Guard); word.When == nil {
			merged.When = nil
		}
		if merged.When != union[at].When || merged.Guard != union[at].Guard {
			if len(union) == len(v) && &union[0] == &v[0] {
				union = slices.Clone(union)
			}
			union[at] = merged
		}
	}
	return union
}

// Then returns every word of v followed by every word of next. It assumes one
// fault at a time, so words that need two different faults are left out.
func (v Value) Then(next Value) Value {
	if len(v) == 0 {
		return next
	}
	if len(next) == 0 {
		return v
	}
	words, parts := 0, 0
	for left, right := range v.pairs(next) {
		words, parts = words+1, parts+len(left.Parts)+len(right.Parts)
	}
	if words == 0 {
		return Value{Concat(v[0], next[0])}
	}
	if words > MaxAlternatives && len(v) > 1 && len(next) > 1 {
		// Folding only one side keeps the other, and so usually the folder.
		return v.Then(Value{next.fold(true)})
	}
	product, room := make(Value, 0, words), make([]Part, 0, parts)
	for left, right := range v.pairs(next) {
		joined := concatInto(room, *left, *right)
		switch {
		case len(next) == 1 && len(v) > 1:
			joined.Guard = left.Guard
		case len(v) == 1 && len(next) > 1:
			joined.Guard = right.Guard
		case len(v) > 1:
			joined.Guard = left.Guard.And(right.Guard)
		}
		product = append(product, joined)
		room = room[len(joined.Parts):len(joined.Parts)]
	}
	return product
}

// pairs yields each word of v with each word of next that can hold together with it, and needs no second fault.
func (v Value) pairs(next Value) iter.Seq2[*Word, *Word] {
	return func(yield func(*Word, *Word) bool) {
		for i := range v {
			for j := range next {
				left, right := &v[i], &next[j]
				oneFault := left.When == nil || right.When == nil || left.When == right.When
				if oneFault && v.GuardOf(i).Allows(next.GuardOf(j)) && !yield(left, right) {
					return
				}
			}
		}
	}
}

// Append is Then for streams, which can grow without bound.
func (v Value) Append(next Value) Value {
	joined := v.Then(next)
	for i, word := range joined {
		if len(word.Parts) > maxParts {
			if word = word.Plain(); len(word.Parts) > maxParts/2 {
				return joined.Widen()
			}
			joined = slices.Clone(joined)
			joined[i] = word
		}
	}
	return joined
}

func (w Word) shape() Shape {
	shape := Numeric | BaseName
	for _, part := range w.Parts {
		if part.Kind == Hole {
			if !part.Unknown.Shape.Has(Numeric) {
				shape &= part.Unknown.Shape
			}
			continue
		}
		for i := range len(part.Text) {
			if part.Text[i] == '/' {
				return 0
			}
			if part.Text[i] < '0' || part.Text[i] > '9' {
				shape &^= Numeric
			}
		}
	}
	if w.Is(".") || w.Is("..") {
		return 0
	}
	return shape
}

// IsNumeric reports whether the word is known to hold only digits.
func (w Word) IsNumeric() bool { return !w.Empty() && w.shape().Has(Numeric) }

// IsBaseName reports whether the word is known to hold no slash.
func (w Word) IsBaseName() bool { return w.shape().Has(BaseName) }
