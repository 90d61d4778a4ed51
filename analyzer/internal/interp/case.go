package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

func (in *interp) caseClause(clause *syntax.CaseClause) outcome {
	s := in.subjectOf(clause.Word)
	var result outcome
	var fallen *state
	rest, unsure := in.st, false
	for _, item := range clause.Items {
		test := outcome{}
		if rest != nil {
			in.st = rest
			test = in.matchTest(s, item.Patterns...)
		}
		body := in.branch(in.join(test.ok, fallen), unsure || test.fail != nil, item.Stmts...)
		rest = test.fail
		fallen = nil
		unsure = unsure || (test.ok != nil && test.fail != nil)
		switch item.Op {
		case syntax.Fallthrough:
			fallen = in.merge(body)
		case syntax.Resume, syntax.ResumeKorn:
			rest = in.join(rest, in.merge(body))
		default:
			result = in.joinOutcomes(result, body)
			if rest != nil && s.name != "" && s.name != "?" {
				in.st = rest
				s.value = in.named(s.name)
			}
		}
	}
	return in.joinOutcomes(result, outcome{ok: in.join(rest, fallen), certain: fallen == nil})
}

// matchTest tests a subject against patterns, of which one has to match.
func (in *interp) matchTest(s subject, words ...*syntax.Word) outcome {
	patterns := make([]string, len(words))
	allKnown, exact, excludes := true, true, false
	for i, word := range words {
		pattern, known := in.pattern(word)
		if known && pattern == "*" {
			return outcome{ok: in.st, isPredicate: true, certain: true}
		}
		patterns[i], allKnown = pattern, allKnown && known
		exact = exact && !strings.Contains(pattern, "*")
		excludes = excludes || (len(pattern) > 2 && pattern[0] == '*' && pattern[len(pattern)-1] == '*')
	}
	if sole := s.value[0].Sole(); sole != nil && sole.Unknown.Shape.Has(value.Counted) {
		in.st = in.trustCheck(in.st, in.argumentsMissing)
	}
	if !allKnown || in.st.opts&nocasematch != 0 {
		return in.either()
	}
	q := s.asking(question{kind: matchesAny, operand: strings.Join(patterns, patternEnd)})
	if len(patterns) == 1 && !glob.HasMeta(patterns[0]) {
		q = s.isText(glob.Unquote(patterns[0]))
	}
	result := in.narrowBy(s, q, func(word value.Word, _ bool) truth {
		answer := no
		if inWrongFolder(word) {
			in.assumed |= checkSuffices.set()
			return no
		}
		for _, pattern := range patterns {
			in.spend(1 + word.Size()*len(pattern)/256)
			switch matches(pattern, word) {
			case yes:
				return yes
			case maybe:
				answer = maybe
			case no:
			}
		}
		return answer
	})
	if exact {
		result.ok = vet(result.ok, s)
	}
	if excludes {
		result.fail = vet(result.fail, s)
	}
	return result
}

func matches(pattern string, word value.Word) truth {
	if text, known := word.Known(); known && !isStandIn(text) {
		return truthOf(glob.Match(pattern, text))
	}
	if !glob.HasMeta(pattern) {
		return equal(word, value.Text(glob.Unquote(pattern)))
	}
	return maybe
}

// isStandIn reports whether text holds a path that only stands for a script's surroundings.
func isStandIn(text string) bool {
	return locate.IsStandIn(text) || strings.Contains(text, locate.AnyHome)
}
