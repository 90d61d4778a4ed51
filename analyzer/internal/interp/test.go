package interp

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// testExpr evaluates the inside of [[ ]].
func (in *interp) testExpr(expr syntax.TestExpr) outcome {
	in.enter()
	defer in.leave()
	switch expr := expr.(type) {
	case *syntax.Word:
		return in.unaryTest("-n", in.subjectOf(expr))
	case *syntax.ParenTest:
		return in.testExpr(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return in.testExpr(expr.X).negated()
		}
		if word, ok := expr.X.(*syntax.Word); ok {
			return in.unaryTest(expr.Op.String(), in.subjectOf(word))
		}
		return in.testExpr(expr.X)
	case *syntax.BinaryTest:
		return in.binaryTestExpr(expr)
	default:
		return in.either()
	}
}

func (in *interp) binaryTestExpr(expr *syntax.BinaryTest) outcome {
	left, leftIsWord := expr.X.(*syntax.Word)
	right, rightIsWord := expr.Y.(*syntax.Word)
	if expr.Op == syntax.AndTest || expr.Op == syntax.OrTest || !leftIsWord || !rightIsWord {
		return in.connect(expr.Op != syntax.OrTest, in.testExpr(expr.X), func() outcome { return in.testExpr(expr.Y) })
	}
	s := in.subjectOf(left)
	switch expr.Op {
	case syntax.TsMatch, syntax.TsMatchShort:
		return in.matchTest(s, right)
	case syntax.TsNoMatch:
		return in.matchTest(s, right).negated()
	case syntax.TsReMatch:
		in.scalar(right)
		in.st = vet(in.st, s)
		in.bind("BASH_REMATCH", &variable{attrs: array, rest: in.st.refine(s.words()).Map(matchedPart)})
		return in.narrow(s, func(word value.Word, faulty bool) truth {
			if faulty && word.Empty() && !strings.ContainsAny(in.text.tree.Source(right), "*?") {
				return no
			}
			return maybe
		}).uncertain(in.st)
	case syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr:
		other := in.subjectOf(right)
		in.evaluateNumber(s.words(), s.span)
		in.evaluateNumber(other.words(), other.span)
		return in.binaryTest(expr.Op.String(), s, other)
	default:
		return in.binaryTest(expr.Op.String(), s, in.subjectOf(right))
	}
}

// matchedPart returns what a group of a regular expression may have captured.
func matchedPart(word value.Word) value.Word {
	if word.Empty() {
		return word
	}
	part := derived(word).WithFlags(value.NonEmpty | value.Vetted)
	part.Parts[0].Unknown.Splits = nil
	return part
}

// uncertain returns the outcome with st for a side that a guess has left out.
func (o outcome) uncertain(st *state) outcome {
	if o.ok == nil {
		o.ok = st
	}
	if o.fail == nil {
		o.fail = st
	}
	return o
}

// connect joins two tests with "and" or "or".
func (in *interp) connect(and bool, left outcome, right func() outcome) outcome {
	if !and {
		return in.connect(true, left.negated(), func() outcome { return right().negated() }).negated()
	}
	if left.ok == nil {
		return left
	}
	in.st = left.ok
	result := right()
	result.fail = in.join(left.fail, result.fail)
	return result
}

func hasText(word value.Word, _ bool) truth {
	if word.Empty() {
		return no
	}
	for _, part := range word.Parts {
		if part.Kind == value.Literal && part.Text != "" {
			return yes
		}
	}
	return maybe
}

func (in *interp) unaryTest(operator string, s subject) outcome {
	switch operator {
	case "-n":
		return in.narrow(s, hasText)
	case "-z":
		return in.narrow(s, hasText).negated()
	case "-v":
		in.expandSubscript(value.Field{Word: s.words()[0], Span: s.span})
		result := in.either()
		if name, known := s.words().Known(); known && syntax.ValidName(name) {
			_, faults, _ := presence(in.get(name))
			result.ok = result.ok.ruleOut(faults...)
		}
		return result
	case "-t", "-o", "-R":
		return in.either()
	default:
		return in.fileTest(operator, s)
	}
}

func (in *interp) fileTest(operator string, s subject) outcome {
	if result, decided := in.fileTestOnDisk(operator, s); decided {
		return result
	}
	in.checkTestedGlob(s)
	start := in.st
	result := in.narrow(s, func(word value.Word, faulty bool) truth {
		// A path that has lost a part is taken not to exist, unless every machine has it.
		text, known := word.Known()
		if word.Empty() || (faulty && known && in.config.Layout.Landmark(path.Clean(text)) == effect.NoLandmark) {
			return no
		}
		return maybe
	}).uncertain(start)
	in.st = result.ok
	for _, word := range in.st.refine(s.words()) {
		name := value.Field{Word: word, Span: s.span}
		in.st = in.st.ruleOut(in.provedBy(name)...)
		if operator == "-d" && (len(s.value) == 1 || in.config.TrustAuthor) {
			in.mark(name, world.Note{IsFolder: true})
		}
		if parent, _, ok := name.TrimRight("/").CutLast("/"); ok && in.config.TrustAuthor && !parent.Empty() {
			in.mark(name.With(parent), world.Note{IsFolder: true})
		}
	}
	result.ok = in.st
	if words := s.words(); (len(words) == 1 || in.config.TrustAuthor) && wordlist.Has("-e -f -s", operator) {
		in.st = result.fail
		for _, word := range words {
			in.mark(value.Field{Word: word, Span: s.span}, world.Note{IsAbsent: true})
		}
		result.fail = in.st
	}
	for _, word := range s.words() {
		if !in.keepsHistory() {
			break
		}
		name := value.Field{Word: word, Span: s.span, Hedged: plainCount(s.value) > 1}
		in.st = result.ok
		in.noteTested(name, operator, true)
		result.ok, in.st = in.st, result.fail
		in.noteTested(name, operator, false)
		result.fail = in.st
	}
	return result
}

// fileTestOnDisk reports whether the world answers a test, and alike for every value.
func (in *interp) fileTestOnDisk(operator string, s subject) (outcome, bool) {
	if !in.hasDisk() {
		return outcome{}, false
	}
	var answers []truth
	for _, word := range s.words() {
		name := value.Field{Word: word, Span: s.span}
		// The world takes a copy to have worked. A test of it is there to tell whether it has.
		if word.Empty() || len(word.EmptyFaults()) > 0 || len(in.provedBy(name)) > 0 {
			return outcome{}, false
		}
		answers = append(answers, in.testOnDisk(operator, name))
	}
	if answers = slices.Compact(answers); len(answers) != 1 || answers[0] == maybe {
		return outcome{}, false
	}
	result := outcome{ok: in.st, isPredicate: true, certain: true}
	if answers[0] == no {
		result = result.negated()
	}
	return result, true
}
