package extract

import "strings"

// A truth is the answer to a question of which not everything is known. In this order, "and" is min and "or" is max.
type truth int8

const (
	no truth = iota - 1
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// A fact is what is known of a value in a condition. The zero fact is that nothing is.
type fact struct {
	// holds says whether the value is true, as any text but the empty one is.
	holds   truth
	text    string
	isExact bool
	// isStranger is set for the name of someone whom the file does not know, which equals nothing in it.
	isStranger bool
}

func exactly(text string) fact { return fact{holds: truthOf(text != ""), text: text, isExact: true} }

// evaluate works out an expression in a situation, which tells what is known of a context or a variable.
func (e *expression) evaluate(situation func(path []string) fact) fact {
	switch path := e.path(); {
	case e.op == opString:
		return exactly(e.text)
	case e.op == opName && e.text == "null":
		return exactly("")
	case e.op == opName && (e.text == "true" || e.text == "false"):
		return fact{holds: truthOf(e.text == "true")}
	case path != nil:
		return situation(path)
	case len(e.operands) == 0:
		return fact{}
	}
	left, right := e.operands[0].evaluate(situation), fact{}
	if len(e.operands) > 1 {
		right = e.operands[1].evaluate(situation)
	}
	switch e.op {
	case opNot:
		return fact{holds: -left.holds}
	case opAnd:
		return fact{holds: min(left.holds, right.holds)}
	case opOr:
		return fact{holds: max(left.holds, right.holds)}
	case opEqual:
		return fact{holds: areEqual(left, right)}
	case opMatch:
		return fact{holds: min(left.holds, maybe)}
	case opCall:
		return called(e.text, left, right)
	default:
		return fact{}
	}
}

func areEqual(left, right fact) truth {
	switch {
	case left.isExact && right.isExact:
		return truthOf(strings.EqualFold(left.text, right.text))
	case left.isStranger || right.isStranger || left.holds == -right.holds && left.holds != maybe:
		return no
	default:
		return maybe
	}
}

func called(function string, first, second fact) fact {
	var test func(text, part string) bool
	switch function {
	case "fromjson": // a list is searched as its text
		return first
	case "contains":
		test = strings.Contains
	case "startswith":
		test = strings.HasPrefix
	case "endswith":
		test = strings.HasSuffix
	}
	switch {
	case test != nil && second.isStranger:
		return fact{holds: no}
	case test != nil && first.isExact && second.isExact:
		return fact{holds: truthOf(test(strings.ToLower(first.text), strings.ToLower(second.text)))}
	default:
		return fact{}
	}
}

// paths appends the chains of names that an expression reads, in lower case and joined by dots.
func (e *expression) paths(to []string) []string {
	if path := e.path(); path != nil {
		return append(to, dotted(path))
	}
	for _, operand := range e.operands {
		to = operand.paths(to)
	}
	return to
}

func dotted(path []string) string { return strings.ToLower(strings.Join(path, ".")) }
