package interp

import (
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func (in *interp) binaryTest(operator string, left, right subject) outcome {
	if operator == "!=" {
		return in.binaryTest("=", left, right).negated()
	}
	equality := operator == "=" || operator == "=="
	for _, s := range [...]subject{left, right} {
		if sole := s.value[0].Sole(); sole != nil && sole.Unknown.Shape.Has(value.Counted) {
			in.st = in.trustCheck(in.st, in.argumentsMissing)
		}
	}
	if _, leftKnown := left.value.Known(); leftKnown && equality && right.name != "" {
		left, right = right, left
	}
	others := right.words()
	if len(others) > 1 || (in.st.unseenCodeRan && right.name != "") {
		return in.either()
	}
	text, known := others[0].Known()
	if known && text != "0" && others[0].IsNumeric() && in.config.TrustAuthor {
		in.st = in.trustCheck(in.st, failuresIn(left.value)...) // who tells one status from another has thought about them all
	}
	if !equality {
		return in.orderTest(operator, left, others[0])
	}
	var q question
	if known && !isStandIn(text) {
		q = left.isText(text)
	}
	result := in.narrowBy(left, q, func(word value.Word, _ bool) truth {
		if inWrongFolder(word) {
			in.assumed |= checkSuffices.set()
			return no
		}
		return equal(word, others[0])
	})
	if known {
		result.ok = vet(result.ok, left)
	}
	if text == "0" && isStatus(left.value) {
		return in.afterStatusTest(result, true)
	}
	return result
}

// orderTest is binaryTest for any operator but those of equal text.
func (in *interp) orderTest(operator string, left subject, other value.Word) outcome {
	var q question
	text, known := other.Known()
	if wordlist.Has("-eq -ne -lt -le -gt -ge", operator) {
		if in.st = vet(in.st, left); other.IsNumeric() && known {
			q = left.asking(question{comparesTo, operator, text})
		}
	}
	result := in.narrowBy(left, q, func(word value.Word, _ bool) truth { return compareNumbers(operator, word, other) })
	if text == "0" && isStatus(left.value) {
		return in.afterStatusTest(result, operator == "-eq")
	}
	return result
}

// failuresIn returns those that a saved status stands for.
func failuresIn(status value.Value) []*value.Fault {
	var faults []*value.Fault
	for _, word := range status {
		if isNonZero(word) {
			faults = append(faults, word.When)
		}
	}
	return faults
}

// inWrongFolder reports whether a word is an unknown $PWD after a failed cd, which a comparison is taken to catch.
func inWrongFolder(word value.Word) bool {
	return word.When != nil && word.When.Kind == effect.CdFails && word.Sole() != nil
}

func isNonZero(word value.Word) bool {
	sole := word.Sole()
	return sole != nil && sole.Unknown.Shape.Has(value.NonZero)
}

func equal(a, b value.Word) truth {
	x, xKnown := a.Known()
	y, yKnown := b.Known()
	prefixA, prefixB := a.Prefix(), b.Prefix()
	switch {
	case xKnown && yKnown && !isStandIn(x) && !isStandIn(y):
		return truthOf(x == y)
	case isStandIn(prefixA) || isStandIn(prefixB):
		return maybe
	case yKnown && (!strings.HasPrefix(y, prefixA) || !strings.HasSuffix(y, a.Suffix()) || (y == "0" && isNonZero(a))):
		return no
	case !strings.HasPrefix(prefixA, prefixB) && !strings.HasPrefix(prefixB, prefixA):
		return no
	default:
		return maybe
	}
}

func compareNumbers(operator string, a, b value.Word) truth {
	x, errX := strconv.Atoi(a.String())
	y, errY := strconv.Atoi(b.String())
	if isNonZero(a) && errY == nil && y == 0 {
		x, errX = 1, nil
	}
	// A leading zero makes a number octal to [[ ]].
	if errX != nil || errY != nil || (x != 0 && a.String()[0] == '0') || (y != 0 && b.String()[0] == '0') {
		return maybe
	}
	switch operator {
	case "-eq":
		return truthOf(x == y)
	case "-ne":
		return truthOf(x != y)
	case "-lt":
		return truthOf(x < y)
	case "-le":
		return truthOf(x <= y)
	case "-gt":
		return truthOf(x > y)
	case "-ge":
		return truthOf(x >= y)
	default:
		return maybe
	}
}
