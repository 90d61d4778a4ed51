package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A testReader reads the arguments of [ or test.
type testReader struct {
	in   *interp
	args []subject
}

func (in *interp) testCommand(words []*syntax.Word, bracket bool) outcome {
	if last := len(words) - 1; bracket && last >= 0 {
		if words[last].Lit() != "]" {
			in.scalar(words[last])
		}
		words = words[:last]
	}
	r := &testReader{in: in, args: make([]subject, len(words))}
	mayBreak, mayVanish, negates := false, false, false
	for i, word := range words {
		r.args[i] = in.subjectOf(word)
		mayBreak = mayBreak || in.isNotOneArgument(word.Parts, r.args[i].value, false)
		mayVanish = mayVanish || (r.args[i].unquoted && whenLacking(r.args[i].value) != value.Never)
		negates = negates || strings.HasPrefix(r.operator(i), "!")
	}
	start := in.st
	switch result := r.or(); {
	case len(r.args) > 0:
		in.st = start
		return in.either()
	case mayBreak:
		return result.each(func(st *state) *state { return st.withBranches(start.branches) }).uncertain(start)
	case mayVanish && negates:
		// Without its operand the test is an error, so its failure shows nothing.
		result.fail = result.fail.withBranches(start.branches)
		return result
	default:
		return result
	}
}

// isNotOneArgument reports whether a word is a list, or known text that is split. The test then means something else.
func (in *interp) isNotOneArgument(parts []syntax.WordPart, v value.Value, quoted bool) bool {
	return slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			return in.isNotOneArgument(part.Parts, v, true)
		case *syntax.ParamExp:
			if expandsToFields(part) {
				return true
			}
		case *syntax.CmdSubst:
		default:
			return false
		}
		return !quoted && slices.ContainsFunc(v, func(word value.Word) bool {
			text, known := word.Known()
			return known && strings.ContainsAny(text, in.separators())
		})
	})
}

// operator returns the argument at index if it is written out, and so can be an operator.
func (r *testReader) operator(index int) string {
	if index >= len(r.args) || r.args[index].name != "" {
		return ""
	}
	text, _ := r.args[index].value.Known()
	return text
}

func (r *testReader) or() outcome { return r.chain("-o", r.and) }

func (r *testReader) and() outcome { return r.chain("-a", r.primary) }

func (r *testReader) chain(operator string, next func() outcome) outcome {
	start := r.in.st
	result := next()
	for r.operator(0) == operator && len(r.args) > 1 {
		r.args = r.args[1:]
		read := false
		result = r.in.connect(operator == "-a", result, func() outcome { read = true; return next() })
		if !read {
			r.in.st = start
			next()
		}
	}
	return result
}

const binaryTests = "= == != < > -eq -ne -lt -le -gt -ge -nt -ot -ef"

func (r *testReader) primary() outcome {
	r.in.enter()
	defer r.in.leave()
	args := r.args
	switch first := r.operator(0); {
	case len(args) == 0:
		return r.in.either()
	case len(args) > 2 && wordlist.Has(binaryTests, r.operator(1)):
		operator := r.operator(1)
		r.args = args[3:]
		if args[0].breaksTest() || args[2].breaksTest() {
			return r.in.binaryTest(operator, args[0], args[2]).uncertain(r.in.st)
		}
		return r.in.binaryTest(operator, args[0], args[2])
	case len(args) > 1 && first == "!":
		r.args = args[1:]
		return r.primary().negated()
	case len(args) > 2 && first == "(":
		r.args = args[1:]
		result := r.or()
		r.args = r.args[min(1, len(r.args)):]
		return result
	case len(args) > 1 && len(first) == 2 && first[0] == '-':
		r.args = args[2:]
		if args[1].unquoted && first != "-z" && (args[1].breaksTest() || whenLacking(args[1].value) != value.Never) {
			return r.in.either() // with its operand gone, the test is true
		}
		return r.in.unaryTest(first, args[1])
	default:
		r.args = args[1:]
		return r.in.unaryTest("-n", args[0])
	}
}
