package value

import (
	"cmp"
	"slices"
	"strings"
)

// A fold is what a top remembers of the words that it replaced. Joins and tests see only
// the top, which keeps them cheap. The words are looked at again where they can do harm: on a command line.
type fold struct {
	// owner is the top. A changed copy of it is another text, for which the words do not hold.
	owner *Unknown
	words Value
	// exact is set if the top is one of the words, and not just something like them.
	exact bool
	// depth counts the folds within folds.
	depth int
	// unfolded is worked out on first use.
	unfolded *Unfolded
}

const maxFoldDepth = 512

func (u *Unknown) folded() *fold {
	if u.fold == nil || u.fold.owner != u {
		return nil
	}
	return u.fold
}

// foldedHole returns a top that remembers the words.
func (v Value) foldedHole(exact bool) Word {
	top := v.top()
	top.fold = &fold{owner: top, words: v, exact: exact}
	hole := top.Word()
	for _, word := range v {
		for _, part := range word.Parts {
			if part.Kind == Break || part.Flags&quotingFlags != 0 {
				hole.Parts[0].Flags = ownQuoting
			}
			if part.isFolded() {
				top.fold.depth = max(top.fold.depth, part.Unknown.fold.depth+1)
			}
		}
	}
	if top.fold.depth > maxFoldDepth {
		top.fold = nil
	}
	return hole
}

func (p Part) isFolded() bool { return p.Kind == Hole && p.Unknown.folded() != nil }

// FoldDepth returns how many folds a word has within and beside each other, which is what Unfold costs.
func (v Value) FoldDepth() int {
	deepest := 0
	for i := range v {
		depth := 0
		for j := range v[i].Parts {
			if part := &v[i].Parts[j]; part.isFolded() {
				depth += 1 + part.Unknown.fold.depth
			}
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

// Unfolded is a value with its folds opened. It may have more than MaxAlternatives words.
type Unfolded struct {
	Words Value
	// Sampled is set if some combinations are left out. Every blank-separated piece of them is still in
	// one of the Words, or else those include a top.
	Sampled bool
}

// Unfold brings back the words that were folded, as far as limit allows. A run must always give the same limit.
//
// Ten optional flags make 1,024 words. Of so many it keeps the shortest word that holds each flag, so
// that a dry-run flag cannot hide it, and the longest, for the flags that do harm only together.
func (v Value) Unfold(limit int, spend func(steps int)) Unfolded {
	var result Unfolded
	for _, word := range v {
		one := word.unfold(limit, spend)
		result.Words, result.Sampled = append(result.Words, one.Words...), result.Sampled || one.Sampled
	}
	result = result.within(limit, spend)
	distinct := make(Value, 0, len(result.Words))
	for _, word := range result.Words {
		spend(len(distinct) / 16)
		if at := slices.IndexFunc(distinct, func(have Word) bool { return have.When == word.When && have.sameText(word) }); at >= 0 {
			distinct[at].Guard = distinct[at].Guard.Or(word.Guard)
		} else {
			distinct = append(distinct, word)
		}
	}
	return Unfolded{slices.Clip(distinct), result.Sampled}
}

func (w Word) unfold(limit int, spend func(int)) Unfolded {
	result := Unfolded{Words: Value{{When: w.When, Guard: w.Guard, Trail: w.Trail}}}
	for rest := w.Parts; len(rest) > 0; {
		next := Unfolded{Words: Value{{Parts: rest}}}
		switch at := slices.IndexFunc(rest, Part.isFolded); {
		case at < 0:
			rest = nil
		case at > 0:
			next.Words[0].Parts, rest = rest[:at], rest[at:]
		default:
			next, rest = rest[0].unfold(limit, spend), rest[1:]
		}
		var product Value
		for _, left := range result.Words {
			for _, right := range next.Words {
				if left.Guard.Allows(right.Guard) {
					joined := Concat(left, right)
					joined.When, joined.Guard = cmp.Or(right.When, left.When), left.Guard.And(right.Guard)
					spend(1 + len(joined.Parts)/2)
					product = append(product, joined)
				}
			}
		}
		result = Unfolded{product, result.Sampled || next.Sampled}.within(limit, spend)
	}
	for i, word := range result.Words {
		if w.isPlain() && !slices.ContainsFunc(word.Parts, func(p Part) bool { return p.Kind == Break }) {
			result.Words[i] = word.Plain()
		}
	}
	return result
}

// unfold returns the words of a folded part, quoted as the part is.
func (p Part) unfold(limit int, spend func(int)) Unfolded {
	f := p.Unknown.fold
	if f.unfolded == nil {
		f.unfolded = new(f.words.Unfold(limit, spend))
		if !f.exact {
			open := *p.Unknown
			f.unfolded.Words = append(slices.DeleteFunc(f.unfolded.Words, Word.hasOpenTop), open.Word())
		}
	}
	result := *f.unfolded
	result.Words = result.Words.Map(func(word Word) Word {
		if p.Flags&ownQuoting == 0 {
			word = word.Plain()
		}
		word.Parts = slices.Clone(word.Parts)
		for i, part := range word.Parts {
			if part.Kind == Hole && part.Unknown.Shape.Has(Top) {
				word.Parts[i].Text = p.Text
			}
			if part.Flags&Protected == 0 {
				word.Parts[i].Flags |= p.Flags &^ (ownQuoting | NonEmpty | Vetted)
			}
			if part.Kind == Hole {
				word.Parts[i].Flags |= p.Flags & (NonEmpty | Vetted)
			}
		}
		return word
	})
	if p.Flags&NonEmpty != 0 && !result.Words.all(Word.Empty) {
		result.Words = slices.DeleteFunc(slices.Clone(result.Words), Word.Empty)
	}
	return result
}

// within returns at most limit words, and a top if they do not hold every piece.
func (u Unfolded) within(limit int, spend func(int)) Unfolded {
	if len(u.Words) <= limit {
		return u
	}
	bySize := slices.Clone(u.Words)
	slices.SortStableFunc(bySize, func(a, b Word) int { return cmp.Compare(a.Size(), b.Size()) })
	longest := bySize[len(bySize)-1]
	kept, lost := Value{bySize[0]}, Value(nil)
	seen := map[piece]bool{}
	for i, word := range bySize {
		spend(1 + word.Size()/32)
		isNew := false
		for piece := range word.pieces {
			isNew, seen[piece] = isNew || !seen[piece], true
		}
		switch {
		case !isNew || i == 0 || i == len(bySize)-1:
		case len(kept) < limit-1:
			kept = append(kept, word)
		default:
			lost = append(lost, word)
		}
	}
	kept = append(kept, longest)
	if lost != nil {
		kept = append(kept, lost.Widen()...)
	}
	// The words that are left out take their guards with them, so those that stay no longer cover every run.
	return Unfolded{kept.Unguarded(), true}
}

// A piece is a blank-separated part of a word or one of its unknowns, with the fault that the word needs.
// Unknowns count apart since several go by one name, and only one of them may be a secret.
type piece struct {
	text    string
	unknown *Unknown
	when    *Fault
}

func (w Word) pieces(yield func(piece) bool) {
	if !yield(piece{when: w.When}) {
		return
	}
	for _, part := range w.Parts {
		if part.Kind == Hole && !yield(piece{unknown: part.Unknown, when: w.When}) {
			return
		}
	}
	for text := range strings.FieldsSeq(w.String()) {
		if !yield(piece{text: text, when: w.When}) {
			return
		}
	}
}
