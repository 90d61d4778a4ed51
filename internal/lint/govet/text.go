package govet

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// standIn is a plain word in the place of text that only run time can tell.
const standIn = "value"

// code is a string as far as it is known.
type code struct {
	text string
	// pasted are the values in it that can hold anything.
	pasted []ast.Expr
}

func (c code) plus(more code) code {
	return code{c.text + more.text, slices.Concat(c.pasted, more.pasted)}
}

// An evaluator works out the strings of one file.
type evaluator struct {
	info *types.Info
	// assigned has all that each variable is given; nil stands for something that cannot be followed.
	assigned map[types.Object][]assignment
	// built has each variable that has been followed, or is being followed, so that none is twice.
	built map[types.Object]*code
}

type assignment struct {
	value   ast.Expr
	appends bool
}

func newEvaluator(info *types.Info, file *ast.File) *evaluator {
	e := &evaluator{info: info, assigned: map[types.Object][]assignment{}, built: map[types.Object]*code{}}
	assign := func(target ast.Expr, a assignment) {
		if name, ok := target.(*ast.Ident); ok {
			e.assigned[info.ObjectOf(name)] = append(e.assigned[info.ObjectOf(name)], a)
		}
	}
	paired := func(values []ast.Expr, index, count int) ast.Expr {
		if len(values) != count {
			return nil
		}
		return values[index]
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for i, target := range node.Lhs {
				assign(target, assignment{paired(node.Rhs, i, len(node.Lhs)), node.Tok == token.ADD_ASSIGN})
			}
		case *ast.ValueSpec:
			for i, name := range node.Names {
				assign(name, assignment{value: paired(node.Values, i, len(node.Names))})
			}
		case *ast.Field:
			for _, name := range node.Names {
				assign(name, assignment{})
			}
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				assign(node.X, assignment{})
			}
		}
	}
	return e
}

func (e *evaluator) text(expr ast.Expr) code {
	known := e.info.Types[expr]
	basic, _ := e.info.TypeOf(expr).Underlying().(*types.Basic)
	switch {
	case known.Value != nil && known.Value.Kind() == constant.String:
		return code{text: constant.StringVal(known.Value)}
	case basic != nil && basic.Info()&(types.IsNumeric|types.IsBoolean) != 0:
		return code{text: "1"}
	}
	switch inner := ast.Unparen(expr).(type) {
	case *ast.BinaryExpr:
		return e.text(inner.X).plus(e.text(inner.Y))
	case *ast.Ident:
		if built, ok := e.variable(inner); ok {
			return built
		}
	case *ast.CallExpr:
		if built, ok := e.result(inner); ok {
			return built
		}
	}
	return code{standIn, []ast.Expr{expr}}
}

// variable follows one that is given a value once, and perhaps added to.
func (e *evaluator) variable(name *ast.Ident) (built code, ok bool) {
	object := e.info.ObjectOf(name)
	if known, isSeen := e.built[object]; isSeen {
		return *cmp.Or(known, &code{}), known != nil
	}
	e.built[object] = nil
	for i, a := range e.assigned[object] {
		if a.value == nil || a.appends != (i > 0) {
			return built, false
		}
		built = built.plus(e.text(a.value))
	}
	// Variables that double each other could fill the memory.
	if len(e.assigned[object]) == 0 || len(built.text) > analyzer.MaxCommandSize || built.text == standIn && len(built.pasted) > 0 {
		return built, false
	}
	e.built[object] = &built
	return built, true
}

// quotesForShell goes by a function's name. The standard library quotes for other languages, which leaves $( and ` alive.
func quotesForShell(fullName string) bool {
	name := strings.ToLower(fullName)
	others := []string{"strconv.", "regexp.", "html.", "html/", "text/", "net/url.path"}
	return wordlist.AnyIn("quote escape", name) && !wordlist.AnyIn("unquote unescape", name) &&
		!slices.ContainsFunc(others, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

var verb = regexp.MustCompile(`%[-+# 0-9.]*(?:\[(\d+)\])?[-+# 0-9.]*([a-zA-Z%])`)

func (e *evaluator) result(call *ast.CallExpr) (code, bool) {
	name := nameOf(e.info, call)
	switch {
	case name == "strconv.Itoa" || name == "strconv.FormatInt":
		return code{text: "1"}, true
	case quotesForShell(name):
		return code{text: standIn}, true
	case name != "fmt.Sprintf" || call.Ellipsis.IsValid():
		return code{}, false
	}
	format := e.text(call.Args[0])
	built, next := code{pasted: format.pasted}, 1
	built.text = verb.ReplaceAllStringFunc(format.text, func(directive string) string {
		parts := verb.FindStringSubmatch(directive)
		if index, err := strconv.Atoi(parts[1]); err == nil {
			next = index
		}
		if parts[2] == "%" || next < 1 || next >= len(call.Args) {
			return "%"
		}
		argument := e.text(call.Args[next])
		next++
		if parts[2] == "x" || parts[2] == "d" {
			return "1"
		}
		built.pasted = append(built.pasted, argument.pasted...)
		if parts[2] == "q" {
			return strconv.Quote(argument.text)
		}
		return argument.text
	})
	return built, true
}
