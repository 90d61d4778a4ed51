package value_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// The laws are stated on concrete texts. A word stands for those that this
// pattern matches, which is worked out without the operations under test.
func patternOf(word value.Word) *regexp.Regexp {
	var pattern strings.Builder
	for _, part := range word.Parts {
		if part.Kind != value.Hole {
			pattern.WriteString(regexp.QuoteMeta(part.Text))
			continue
		}
		shape, char := part.Unknown.Shape, "."
		if shape.Has(value.Numeric) {
			char = "[0-9]"
		} else if shape.Has(value.BaseName) {
			char = "[^/]"
		}
		switch {
		case shape.Has(value.BlankFirst) && shape.Has(value.BlankLast):
			pattern.WriteString("( | " + char + "* )?")
		case shape.Has(value.BlankFirst):
			pattern.WriteString("( " + char + "*)?")
		case shape.Has(value.BlankLast):
			pattern.WriteString("(" + char + "* )?")
		case shape.Has(value.Below):
			pattern.WriteString("[^. ][^ ]*")
		default:
			pattern.WriteString(char + "*")
		}
	}
	return regexp.MustCompile("^" + pattern.String() + "$")
}

func mustCover(t *testing.T, law string, v value.Value, texts []string) {
	t.Helper()
	var patterns []*regexp.Regexp
	for _, word := range v {
		patterns = append(patterns, patternOf(word))
	}
	for _, text := range texts {
		if !slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(text) }) {
			t.Fatalf("%s: %q is not among %v", law, text, patterns)
		}
	}
}

type generator struct{ *rand.Rand }

var pieces = []string{"a", "ab", "/", "/b", "a/", " ", " -f", " -v", "-x ", "1", "27", ".", "/..", "é", "è", "build/"}

func (g generator) text(most int) string {
	var text strings.Builder
	for range g.IntN(most + 1) {
		text.WriteString(pieces[g.IntN(len(pieces))])
	}
	return text.String()
}

// value returns a value, and the texts that went into it. They often share their ends.
func (g generator) value() (value.Value, []string) {
	var v value.Value
	var texts []string
	prefix, suffix := g.text(2), g.text(1)
	for range 1 + g.IntN(14) {
		text := prefix + g.text(3) + suffix
		v, texts = v.Union(value.Of(text)), append(texts, text)
	}
	return v, texts
}

func forSeeds(check func(generator)) {
	for seed := range uint64(250) {
		check(generator{rand.New(rand.NewPCG(seed, 0))})
	}
}

func free(int) {}

func knownTexts(t *testing.T, v value.Value) []string {
	t.Helper()
	var texts []string
	for _, word := range v {
		text, known := word.Known()
		if !known {
			t.Fatalf("%q is not known", word)
		}
		texts = append(texts, text)
	}
	return setOf(texts)
}

func setOf(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func TestAJoinCoversBothSides(t *testing.T) {
	forSeeds(func(g generator) {
		a, aTexts := g.value()
		b, bTexts := g.value()
		joined, all := a.Union(b), slices.Concat(aTexts, bTexts)
		mustCover(t, "join", joined, all)
		if len(joined) > value.MaxAlternatives || !joined.Union(joined).Equal(joined) {
			t.Fatalf("the join %q is too large, or grows when it is joined with itself", joined)
		}
		if got := knownTexts(t, joined.Unfold(64, free).Words); !slices.Equal(got, setOf(all)) {
			t.Fatalf("unfolding gives %q, not %q", got, setOf(all))
		}
	})
}

func TestConcatenationCoversEveryPair(t *testing.T) {
	forSeeds(func(g generator) {
		a, aTexts := g.value()
		b, bTexts := g.value()
		var all []string
		for _, left := range aTexts {
			for _, right := range bTexts {
				all = append(all, left+right)
			}
		}
		mustCover(t, "concatenation", a.Then(b), all)
		if got := knownTexts(t, a.Then(b).Unfold(256, free).Words); !slices.Equal(got, setOf(all)) {
			t.Fatalf("unfolding gives %q, not %q", got, setOf(all))
		}
	})
}

func TestWideningCoversWhatItReplaces(t *testing.T) {
	forSeeds(func(g generator) {
		a, aTexts := g.value()
		b, bTexts := g.value()
		mustCover(t, "top", a.Widen(), aTexts)
		for _, keepEnds := range []bool{true, false} {
			mustCover(t, "coarse join", a.CoarseUnion(b, keepEnds).CoarseUnion(a, keepEnds), slices.Concat(aTexts, bTexts))
			wide := a.WidenWith(b, keepEnds)
			mustCover(t, "widening", wide, slices.Concat(aTexts, bTexts))
			if again := wide.WidenWith(b, keepEnds); !again.Equal(wide) {
				t.Fatalf("widening %q again with %q gives %q", wide, b, again)
			}
		}
	})
}

func TestALoopSettlesOnAllOfItsRounds(t *testing.T) {
	forSeeds(func(g generator) {
		head, texts := g.value()
		before, after := g.text(1), g.text(2)
		round := func(v value.Value) value.Value {
			return value.Of(before).Then(v).Then(value.Of(after)).Map(value.Word.Plain)
		}
		for rounds := 0; ; rounds++ {
			next := head.WidenWith(round(head), rounds < 2)
			if next.Equal(head) {
				break
			}
			if head = next; rounds > 6 {
				t.Fatalf("%q does not settle between %q and %q", head, before, after)
			}
		}
		for range 12 {
			mustCover(t, "loop", head, texts)
			for i := range texts {
				texts[i] = before + texts[i] + after
			}
		}
	})
}

func TestASampleHoldsEveryFlag(t *testing.T) {
	v, want := value.Of("--force"), []string{"--force"}
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		v, want = v.Union(v.Then(value.Of(" -"+string(letter))).Map(value.Word.Plain)), append(want, "--force -"+string(letter))
	}
	for _, word := range v {
		if fields := word.WithFlags(value.Splittable).Fields(value.Blanks, false); !fields[0].Is("--force") {
			t.Errorf("%q has lost the flag that all share", fields)
		}
	}
	unfolded := v.Unfold(64, free)
	got := knownTexts(t, unfolded.Words)
	missing := slices.DeleteFunc(want, func(text string) bool { return slices.Contains(got, text) })
	if len(missing) > 0 || !unfolded.Sampled {
		t.Errorf("the sample %q lacks %q, or passes for whole", got, missing)
	}
}

func TestASampleHoldsEveryOrigin(t *testing.T) {
	var v value.Value
	for i := range 30 {
		u := &value.Unknown{Name: "$x", Span: effect.Span{Start: i}}
		if i == 17 {
			u.Payload.Origin = effect.FromSecret
		}
		v = v.Union(value.Value{u.Word()})
	}
	if words := v.Unfold(8, free).Words; !words.Payload().Origin.Has(effect.FromSecret) {
		t.Errorf("%q has lost the secret", words)
	}
}

func TestEachFaultSurvivesAJoin(t *testing.T) {
	v := value.Of("a")
	var faults []*value.Fault
	for i := range 20 {
		fault := &value.Fault{Path: strings.Repeat("f", i)}
		v, faults = v.Union(value.Value{{When: fault}}), append(faults, fault)
	}
	words := v.Unfold(64, free).Words
	for _, fault := range faults {
		if !slices.ContainsFunc(words, func(word value.Word) bool { return word.When == fault && word.Empty() }) {
			t.Errorf("the word that needs fault %d is gone", len(fault.Path))
		}
	}
	if len(v) > value.MaxAlternatives || !v[0].Is("a") {
		t.Errorf("got %q", v)
	}
}

// A formula is a guard beside its truth table.
type formula struct {
	guard *value.Guard
	holds func(run int) bool
}

func (g generator) formula(choices, depth int) formula {
	if depth == 0 {
		choice, answer := g.IntN(choices), g.IntN(2) == 0
		return formula{value.Choice(choice + 1).Is(answer), func(run int) bool { return run>>choice&1 == 1 == answer }}
	}
	a, b := g.formula(choices, depth-1), g.formula(choices, g.IntN(depth))
	if g.IntN(2) == 0 {
		return formula{a.guard.And(b.guard), func(run int) bool { return a.holds(run) && b.holds(run) }}
	}
	return formula{a.guard.Or(b.guard), func(run int) bool { return a.holds(run) || b.holds(run) }}
}

func TestAGuardExcludesNoRunThatSatisfiesIt(t *testing.T) {
	forSeeds(func(g generator) {
		choices := 3 + g.IntN(6)
		f := g.formula(choices, 7)
		for run := range 1 << choices {
			var exactly *value.Guard
			for choice := range choices {
				exactly = exactly.And(value.Choice(choice + 1).Is(run>>choice&1 == 1))
			}
			// A guard on few choices stays small, and so is exact.
			if allowed := f.guard.Allows(exactly); allowed != f.holds(run) && (!allowed || choices <= 4) {
				t.Fatalf("run %b of %d choices: allowed is %v", run, choices, allowed)
			}
		}
	})
}
