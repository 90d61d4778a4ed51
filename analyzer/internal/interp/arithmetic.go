package interp

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A number is the result of arithmetic.
type number struct {
	n       int
	isKnown bool
	// from holds the values that were read for it.
	from value.Value
}

func (n number) known() (int, bool) { return n.n, n.isKnown }

func (in *interp) arithmeticValue(expansion *syntax.ArithmExp) value.Value {
	return in.numberValue(in.arithmetic(expansion.X), in.span(expansion))
}

func (in *interp) numberValue(n number, span effect.Span) value.Value {
	// A counter in a loop would only be widened, after extra rounds.
	if n.isKnown && !in.repeats {
		return value.Of(strconv.Itoa(n.n))
	}
	unknown := &value.Unknown{Name: "…", Span: span, Shape: value.Numeric | value.BaseName}
	if isStatus(n.from) {
		unknown.Shape |= value.Status
	}
	unknown.Payload.Origin = n.from.Payload().Origin & effect.FromProcessList
	return value.Value{unknown.Word()}
}

func (in *interp) arithmeticTest(exprs ...syntax.ArithmExpr) outcome {
	var last number
	before := in.st.vars
	for _, expr := range exprs {
		last = in.arithmetic(expr)
		in.st = in.trustCheck(in.st, in.checkedByNumber(last.from)...)
	}
	if len(exprs) == 1 && !last.isKnown && in.st.vars == before {
		if result, ok := in.testFlag(exprs[0]); ok {
			return result
		}
	}
	switch {
	case !last.isKnown || in.repeats:
		return in.either()
	case last.n == 0:
		return outcome{fail: in.st, isPredicate: true, certain: !in.st.unseenCodeRan}
	default:
		return outcome{ok: in.st, isPredicate: true, certain: !in.st.unseenCodeRan}
	}
}

// testFlag narrows by (( flag )), (( ! flag )), a comparison of one variable with a number, and those joined by && or ||.
func (in *interp) testFlag(expr syntax.ArithmExpr) (outcome, bool) {
	operator, operand := "!=", 0
	switch test := expr.(type) {
	case *syntax.ParenArithm:
		return in.testFlag(test.X)
	case *syntax.UnaryArithm:
		if test.Op != syntax.Not {
			return outcome{}, false
		}
		result, ok := in.testFlag(test.X)
		return result.negated(), ok
	case *syntax.BinaryArithm:
		if test.Op == syntax.AndArit || test.Op == syntax.OrArit {
			return in.connect(test.Op == syntax.AndArit, in.testOperand(test.X), func() outcome { return in.testOperand(test.Y) }), true
		}
		right, isWord := test.Y.(*syntax.Word)
		if operator = test.Op.String(); !isWord || right.Lit() == "" || !wordlist.Has("== != < <= > >=", operator) {
			return outcome{}, false
		}
		var isNumber bool
		if operand, isNumber = parseNumber(right.Lit()); !isNumber {
			return outcome{}, false
		}
		expr = test.X
	}
	word, isWord := expr.(*syntax.Word)
	if !isWord {
		return outcome{}, false
	}
	s := subject{name: word.Lit(), span: in.span(word)}
	if param := s.findVariable(word.Parts); param != nil && s.before == "" && s.after == "" {
		s.name = param.Param.Value
	} else if s.before, s.after = "", ""; !syntax.ValidName(s.name) {
		return outcome{}, false
	}
	s.value = in.named(s.name)
	differs := operator == "!="
	if differs {
		operator = "=="
	}
	result := in.narrowBy(s, question{computesTrue, operator, strconv.Itoa(operand)}, func(word value.Word, _ bool) truth {
		text, known := word.Known()
		n, isNumber := parseNumber(text)
		if !known || !isNumber {
			return maybe
		}
		holds, _ := calculate(n, operator, operand)
		return truthOf(holds != 0)
	})
	if operand == 0 && isStatus(s.value) {
		result = in.afterStatusTest(result, operator == "==")
	}
	if differs {
		return result.negated(), true
	}
	return result, true
}

func (in *interp) testOperand(expr syntax.ArithmExpr) outcome {
	if result, ok := in.testFlag(expr); ok {
		return result
	}
	return in.either()
}

// checkedByNumber returns the faults that a numeric test of a value is taken to handle.
func (in *interp) checkedByNumber(v value.Value) []*value.Fault {
	var faults []*value.Fault
	for _, word := range v {
		sole := word.Sole()
		switch {
		case sole == nil:
		case sole.Unknown.Shape.Has(value.Counted):
			faults = append(faults, in.argumentsMissing)
		case sole.Unknown.Shape.Has(value.NonZero):
			faults = append(faults, word.When)
		}
	}
	return faults
}

func (in *interp) arithmetic(expr syntax.ArithmExpr) number {
	if expr == nil {
		return number{isKnown: true}
	}
	in.enter()
	defer in.leave()
	switch expr := expr.(type) {
	case *syntax.Word:
		return in.arithmeticWord(expr)
	case *syntax.ParenArithm:
		return in.arithmetic(expr.X)
	case *syntax.UnaryArithm:
		return in.unaryArithmetic(expr)
	case *syntax.BinaryArithm:
		return in.binaryArithmetic(expr)
	default:
		return number{}
	}
}

func (in *interp) unaryArithmetic(expr *syntax.UnaryArithm) number {
	operand := in.arithmetic(expr.X)
	result := operand
	switch expr.Op {
	case syntax.Minus:
		result.n = -operand.n
	case syntax.Not:
		result.n = bit(operand.n == 0)
	case syntax.BitNegation:
		result.n = ^operand.n
	case syntax.Inc, syntax.Dec:
		result.n += bit(expr.Op == syntax.Inc) - bit(expr.Op == syntax.Dec)
		in.assignNumber(expr.X, result)
		if expr.Post {
			return operand
		}
	default:
	}
	return result
}

func (in *interp) binaryArithmetic(expr *syntax.BinaryArithm) number {
	if expr.Op == syntax.Assgn {
		result := in.arithmetic(expr.Y)
		if element := elementOf(expr.X); element != nil {
			in.subscripted(element) // for what its subscript does
		}
		in.assignNumber(expr.X, result)
		return result
	}
	x := in.arithmetic(expr.X)
	var result number
	switch choices, _ := expr.Y.(*syntax.BinaryArithm); {
	case expr.Op == syntax.TernQuest && choices != nil:
		yes := in.arithmeticIf(x, true, choices.X)
		no := in.arithmeticIf(x, false, choices.Y)
		result = yes
		if x.n == 0 {
			result = no
		}
		result.from = yes.from.Union(no.from)
	case expr.Op == syntax.AndArit || expr.Op == syntax.OrArit:
		goesOn := expr.Op == syntax.AndArit
		result = in.arithmeticIf(x, goesOn, expr.Y)
		if (x.n != 0) != goesOn {
			result.n, result.isKnown = x.n, true
		}
		result.n = bit(result.n != 0)
	default:
		y, operator := in.arithmetic(expr.Y), expr.Op.String()
		assigns := assignedBy(expr) != nil
		if assigns {
			operator = strings.TrimSuffix(operator, "=")
		}
		n, defined := calculate(x.n, operator, y.n)
		result = number{n, defined && x.isKnown && y.isKnown, x.from.Union(y.from)}
		if assigns {
			in.assignNumber(expr.X, result)
		}
		return result
	}
	result.isKnown = result.isKnown && x.isKnown
	result.from = x.from.Union(result.from)
	return result
}

// arithmeticIf reads an operand whose assignments take place only if a condition has the wanted truth.
func (in *interp) arithmeticIf(condition number, want bool, expr syntax.ArithmExpr) number {
	before := in.st
	result := in.arithmetic(expr)
	if !condition.isKnown {
		in.st = in.join(before, in.st)
	} else if (condition.n != 0) != want {
		in.st = before
	}
	return result
}

func (in *interp) assignNumber(target syntax.ArithmExpr, n number) {
	word, isWord := target.(*syntax.Word)
	if !isWord {
		return
	}
	span := in.span(word)
	switch v, element := in.numberValue(n, span), elementOf(word); {
	case syntax.ValidName(word.Lit()):
		in.set(word.Lit(), v, span)
	case element != nil:
		in.setSomeElement(element.Param.Value, v)
	default:
		in.setEachNamed(in.scalar(word), v, span)
	}
}

func (in *interp) arithmeticWord(word *syntax.Word) number {
	v := in.parts(word.Parts, doubleQuoted).Map(value.Word.Plain)
	if name, known := v.Known(); known && syntax.ValidName(name) {
		v = in.get(name).Map(func(w value.Word) value.Word { return renamed(w, "$"+name, in.span(word)) })
	}
	return in.evaluateNumber(v, in.span(word))
}

// evaluateNumber reads text as arithmetic, in which bash runs the substitutions of a subscript.
func (in *interp) evaluateNumber(v value.Value, span effect.Span) number {
	text, known := v.Known()
	if n, ok := parseNumber(text); known && ok {
		return number{n: n, isKnown: true}
	}
	for _, word := range v {
		in.assignWithin(value.Field{Word: word, Span: span})
		if in.dialect == parse.POSIX {
			continue
		}
		field := value.Field{Word: word.Via(effect.Arithmetic, "", span), Span: span}
		isFiltered := in.config.AnyCaller && word.Sole() != nil && word.Sole().Unknown.Splits == nil
		if word.Payload().Origin.Has(effect.FromNetwork|effect.FromInput|effect.FromArgument) && !isFiltered {
			in.noteInterpolation(field)
			in.st = vet(in.st, subject{value: value.Value{word}}) // one check here mends the later uses too
		}
		in.expandSubscript(field)
	}
	return number{from: v}
}

// integerValue returns what a variable with the integer attribute holds once v is assigned or added.
func (in *interp) integerValue(v value.Value, span effect.Span) value.Value {
	return in.numberValue(number{from: in.evaluateNumber(v, span).from}, span)
}
