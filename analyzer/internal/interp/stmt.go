package interp

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// stmts walks a list from the current state.
func (in *interp) stmts(list []*syntax.Stmt) outcome {
	result := in.succeeds()
	for i, stmt := range list {
		if i > 0 {
			in.st = in.merge(result)
		}
		if in.st == nil {
			return outcome{}
		}
		result = in.stmt(stmt)
	}
	return result
}

// branch walks a list from st, as an undecided branch if unsure is set.
func (in *interp) branch(st *state, unsure bool, list ...*syntax.Stmt) outcome {
	if st == nil {
		return outcome{}
	}
	in.st = st
	if unsure {
		in.unsure++
		defer func() { in.unsure-- }()
	}
	return in.stmts(list)
}

// condition walks a list whose status is looked at.
func (in *interp) condition(st *state, unsure bool, list ...*syntax.Stmt) outcome {
	in.tested++
	defer func() { in.tested-- }()
	return in.branch(st, unsure, list...)
}

func (in *interp) stmt(stmt *syntax.Stmt) outcome {
	in.enter()
	defer in.leave()
	if in.st.handlerDepth > in.unsure {
		in.edit().handlerDepth = 0 // its branch has ended
	}
	var result outcome
	switch {
	case stmt.Background || stmt.Coprocess || stmt.Disown:
		result = in.background(stmt, func() outcome { return in.redirected(stmt) })
	case stmt.Negated:
		in.tested++
		result = in.redirected(stmt).negated()
		in.tested--
	default:
		result = in.redirected(stmt)
		if result.fail != nil && result.fail.opts&errexit != 0 && in.tested == 0 && tripsErrexit(stmt.Cmd) {
			in.exit(outcome{fail: result.fail})
			result.fail, result.certain = nil, true
		}
	}
	in.statusFaults, in.statusPipe, in.endedPipe = result.newFailures(), in.endedPipe, nil
	return result
}

// tripsErrexit reports whether set -e looks at the status of the command
// itself. For the others it has already looked at their parts.
func tripsErrexit(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return isPipe(cmd)
	case *syntax.Block, *syntax.IfClause, *syntax.CaseClause, *syntax.ForClause, *syntax.WhileClause:
		return false
	default:
		return true
	}
}

func (in *interp) compound(cmd syntax.Command) outcome {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			return in.pipeline(flatten(cmd))
		}
		return in.andOr(flatten(cmd))
	case *syntax.Block:
		return in.stmts(cmd.Stmts)
	case *syntax.Subshell:
		return in.subshell(func() outcome { return in.stmts(cmd.Stmts) })
	case *syntax.IfClause:
		return in.ifClause(cmd)
	case *syntax.CaseClause:
		return in.caseClause(cmd)
	case *syntax.ForClause:
		return in.forClause(cmd)
	case *syntax.WhileClause:
		return in.whileClause(cmd)
	case *syntax.FuncDecl:
		return in.declareFunction(cmd)
	case *syntax.DeclClause:
		return in.declClause(cmd)
	case *syntax.TestClause:
		return in.testExpr(cmd.X)
	case *syntax.ArithmCmd:
		return in.arithmeticTest(cmd.X)
	case *syntax.LetClause:
		return in.arithmeticTest(cmd.Exprs...)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return in.stmt(cmd.Stmt)
		}
	case *syntax.CoprocClause:
		return in.background(cmd, func() outcome { return in.stmt(cmd.Stmt) })
	case *syntax.TestDecl:
		in.subshell(func() outcome {
			in.edit().opts |= errexit
			return in.stmt(cmd.Body)
		}).each(func(st *state) *state { in.st = st; return st })
	}
	return in.succeeds()
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// A link is one command of a chain, with the operator before it.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
}

// flatten unnests a chain without recursion, since it can be very long.
func flatten(cmd *syntax.BinaryCmd) []link {
	links := make([]link, 0, 4)
	for {
		links = append(links, link{cmd.Op, cmd.Y})
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(cmd) || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			links = append(links, link{stmt: cmd.X})
			slices.Reverse(links)
			return links
		}
		cmd = left
	}
}

func (in *interp) andOr(links []link) outcome {
	result := in.condition(in.st, false, links[0].stmt)
	unsure := false
	// middle is b in `a && b || c`, when a asks a question and b can fail.
	var middle *syntax.Stmt
	for i, next := range links[1:] {
		walk := in.condition
		if i == len(links)-2 {
			walk = in.branch
		}
		if next.op == syntax.AndStmt {
			unsure = unsure || (result.isPredicate && result.fail != nil)
			pipe, effects := in.statusPipe, len(in.log.effects)
			right := walk(result.onSuccess(), unsure, next.stmt)
			in.noteDeleteAfter(pipe, effects, in.span(next.stmt))
			middle = nil
			if result.isPredicate && !right.isPredicate && right.fail != nil && right.ok != nil && right.fail.unlikely == right.ok.unlikely {
				middle = next.stmt
			}
			if result.fail == nil && !result.certain && right.ok != nil && right.ok.vars != result.ok.vars {
				right.ok = in.assuming(right.ok, builtinSucceeds)
			}
			result = in.chained(next.op, result, outcome{fail: result.fail}, right)
			continue
		}
		context := in.context
		if middle != nil {
			in.within(effect.Fallback, in.spelling(middle), in.span(middle))
		}
		exits := in.exitsWritten
		failed := result.onFailure()
		if !result.isPredicate {
			if failed = in.afterFailure(failed); !isInstant(next.stmt.Cmd) {
				in.noteStatusTested(in.span(next.stmt))
			}
		}
		right := walk(failed, unsure || result.ok != nil, next.stmt)
		_, calls := next.stmt.Cmd.(*syntax.CallExpr)
		if in.config.TrustAuthor && calls && in.exitsWritten > exits && len(result.newFailures()) > 0 {
			result.ok, right = in.assuming(result.ok, handlerExits), right.each((*state).asUnlikely)
		}
		if right.certain && right.fail == nil && right.ok != nil && right.ok.vars == failed.vars {
			right.ok = in.trustCheck(right.ok, expectedFailures(result.newFailures())...)
		}
		in.context, middle = context, nil
		result = in.chained(next.op, result, outcome{ok: result.ok}, right)
	}
	return result
}

// expectedFailures returns those that `|| true` is there to let pass: a glob that matches nothing, and a filter that leaves no line.
func expectedFailures(faults []*value.Fault) []*value.Fault {
	return slices.DeleteFunc(faults, func(f *value.Fault) bool {
		return f.Kind != effect.WriteFails && (f.Kind != effect.CopyFails || !glob.HasMeta(f.Path))
	})
}

// chained joins the paths that skipped the right side of && or || with those that took it.
func (in *interp) chained(op syntax.BinCmdOperator, left, skipped, right outcome) outcome {
	result := in.joinOutcomes(skipped, right)
	reached := right.ok != nil || right.fail != nil
	result.isPredicate = left.isPredicate || right.isPredicate
	result.certain = left.certain && (right.certain || !reached)
	// The status that only the right side can give is missing as surely as it is there.
	if reached && (op == syntax.AndStmt && result.ok == nil || op == syntax.OrStmt && result.fail == nil) {
		result.certain = right.certain
	}
	return result
}

func (in *interp) ifClause(clause *syntax.IfClause) outcome {
	var result outcome
	st, unsure := in.st, false
	for ; clause != nil && st != nil; clause = clause.Else {
		if len(clause.Cond) == 0 {
			return in.joinOutcomes(result, in.branch(st, unsure, clause.Then...))
		}
		test := in.condition(st, unsure, clause.Cond...)
		if last := clause.Cond[len(clause.Cond)-1]; !test.isPredicate {
			if in.noteStatusTested(in.span(last)); last.Negated {
				test.ok = in.afterFailure(test.ok)
			} else {
				test.fail = in.afterFailure(test.fail)
			}
		}
		result = in.joinOutcomes(result, in.branch(test.onSuccess(), unsure || test.fail != nil, clause.Then...))
		st, unsure = test.onFailure(), unsure || test.ok != nil
	}
	return in.joinOutcomes(result, outcome{ok: st, certain: true})
}
