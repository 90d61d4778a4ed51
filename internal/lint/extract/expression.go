package extract

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/varname"
)

// An expression is one of GitHub Actions, or a condition of GitLab, whose grammar adds $NAME, "text", /patterns/ and =~.
type expression struct {
	op operator
	// text is a string's value, or the name of a context, a variable or a function.
	text     string
	operands []*expression
}

type operator uint8

const (
	// opOther is a value of which nothing is kept: a number, a pattern, the * of a filter, or the result of < and its like.
	opOther operator = iota
	opString
	opName
	// opIndex is both a.b and a['b'].
	opIndex
	opCall
	opNot
	opAnd
	opOr
	opEqual
	opMatch
)

// path returns the names in a chain such as a.b[0]['c'], with * for any that is not spelled out; nil for another expression.
func (e *expression) path() []string {
	switch e.op {
	case opName:
		return []string{e.text}
	case opIndex:
		path, key := e.operands[0].path(), e.operands[1]
		if path == nil {
			return nil
		}
		if key.op != opString {
			return append(path, "*")
		}
		return append(path, key.text)
	default:
		return nil
	}
}

// parseExpression returns opOther for text that is not valid, which the service would refuse to run.
func parseExpression(text string) *expression {
	const longest = 21_000 // GitHub's limit, which also bounds the depth
	if len(text) > longest {
		return &expression{}
	}
	p := expressionParser{rest: text}
	e := p.or()
	if p.failed || strings.TrimSpace(p.rest) != "" {
		return &expression{}
	}
	return e
}

type expressionParser struct {
	rest   string
	failed bool
}

func (p *expressionParser) takes(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\r\n"), token)
	return found
}

func (p *expressionParser) expects(token string) {
	if !p.takes(token) {
		p.failed, p.rest = true, ""
	}
}

func operation(op operator, operands ...*expression) *expression {
	return &expression{op: op, operands: operands}
}

func (p *expressionParser) or() *expression {
	e := p.and()
	for p.takes("||") {
		e = operation(opOr, e, p.and())
	}
	return e
}

func (p *expressionParser) and() *expression {
	e := p.comparison()
	for p.takes("&&") {
		e = operation(opAnd, e, p.comparison())
	}
	return e
}

func (p *expressionParser) comparison() *expression {
	for e := p.unary(); ; {
		switch {
		case p.takes("=="):
			e = operation(opEqual, e, p.unary())
		case p.takes("!="):
			e = operation(opNot, operation(opEqual, e, p.unary()))
		case p.takes("=~"):
			e = operation(opMatch, e, p.unary())
		case p.takes("!~"):
			e = operation(opNot, operation(opMatch, e, p.unary()))
		case p.takes("<=") || p.takes(">=") || p.takes("<") || p.takes(">"):
			e = operation(opOther, e, p.unary())
		default:
			return e
		}
	}
}

func (p *expressionParser) unary() *expression {
	if p.takes("!") {
		return operation(opNot, p.unary())
	}
	const mostKeys = 32
	for e, keys := p.primary(), 0; ; keys++ {
		switch {
		case keys > mostKeys:
			p.failed = true
			return e
		case p.takes(".*"):
			e = operation(opIndex, e, &expression{})
		case p.takes("."):
			e = operation(opIndex, e, &expression{op: opString, text: p.name()})
		case p.takes("["):
			e = operation(opIndex, e, p.or())
			p.expects("]")
		default:
			return e
		}
	}
}

func (p *expressionParser) primary() *expression {
	switch {
	case p.takes("("):
		e := p.or()
		p.expects(")")
		return e
	case p.takes("'"):
		parts := []string{p.upTo("'")}
		for strings.HasPrefix(p.rest, "'") && p.takes("'") {
			parts = append(parts, p.upTo("'"))
		}
		return &expression{op: opString, text: strings.Join(parts, "'")}
	case p.takes(`"`):
		return &expression{op: opString, text: p.upTo(`"`)}
	case p.takes("/"):
		for strings.HasSuffix(p.upTo("/"), `\`) {
			continue
		}
		p.rest = p.rest[len(varname.Leading(p.rest, "")):]
		return &expression{}
	case p.takes("*"):
		return &expression{}
	case p.takes("$"):
		return &expression{op: opName, text: p.name()}
	case p.rest != "" && strings.IndexByte("-0123456789", p.rest[0]) >= 0:
		p.rest = p.rest[len(varname.Leading(p.rest, "-+.")):]
		return &expression{}
	default:
		return p.nameOrCall()
	}
}

func (p *expressionParser) nameOrCall() *expression {
	e := &expression{op: opName, text: p.name()}
	if !p.takes("(") {
		return e
	}
	e.op, e.text = opCall, strings.ToLower(e.text)
	if p.takes(")") {
		return e
	}
	for more := true; more; more = p.takes(",") {
		e.operands = append(e.operands, p.or())
	}
	p.expects(")")
	return e
}

func (p *expressionParser) name() string {
	name := varname.Leading(p.rest, "-")
	p.rest = p.rest[len(name):]
	p.failed = p.failed || name == ""
	return name
}

func (p *expressionParser) upTo(closing string) string {
	text, rest, closes := strings.Cut(p.rest, closing)
	p.rest, p.failed = rest, p.failed || !closes
	return text
}
