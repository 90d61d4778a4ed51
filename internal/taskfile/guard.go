package taskfile

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Each line of a recipe has a shell of its own, so the analysis of one line cannot see that an earlier one,
// such as `test -n "$(OUT)"`, has ended the run. Required carries that over. It follows only tests and exits.

// The limits past which a line is not taken for a guard.
const mostNames, longestGuard = 32, 4 << 10

// Required returns the variables without which a line fails: those of its Empty stand-ins, and the shell's.
func Required(shell []string, code string) (names []string) {
	isIn := func(sign string) bool { return strings.Contains(code, sign) }
	if len(code) > longestGuard || !slices.ContainsFunc([]string{"test ", "[ ", "case ", "?"}, isIn) {
		return nil
	}
	candidates := slices.Compact(slices.Sorted(slices.Values(append(EmptyNames(code), mentioned(code)...))))
	errexit := isIn("set -e") || slices.ContainsFunc(shell, isErrexit)
	var parsed *syntax.File
	parsedCode := ""
	for _, name := range candidates[:min(len(candidates), mostNames)] {
		if isIn("${"+name+":?") || isIn("${"+name+"?") {
			names = append(names, name)
			continue
		}
		if without := strings.ReplaceAll(code, Empty(name), ""); parsed == nil || without != parsedCode {
			file, err := syntax.NewParser().Parse(strings.NewReader(Code(without)), "")
			if err != nil {
				return names
			}
			parsed, parsedCode = file, without
		}
		if (trial{name, errexit}).list(parsed.Stmts).isFailure() {
			names = append(names, name)
		}
	}
	return names
}

func isErrexit(word string) bool {
	return word == "errexit" || strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, "e")
}

// Fails reports whether a line fails whatever its variables hold.
func Fails(code string) bool {
	if len(code) > longestGuard || !strings.Contains(code, "exit") && !strings.Contains(code, "false") {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(Code(code)), "")
	return err == nil && trial{}.list(file.Stmts).isFailure()
}

type outcome uint8

const (
	undecided outcome = iota
	succeeds
	fails
	// exits ends the shell with a failure.
	exits
)

func outcomeOf(holds bool) outcome {
	if holds {
		return succeeds
	}
	return fails
}

func (o outcome) isFailure() bool { return o == fails || o == exits }

func (o outcome) not() outcome {
	if o == succeeds || o == fails {
		return outcomeOf(o == fails)
	}
	return o
}

func (o outcome) and(next outcome) outcome {
	switch {
	case o == succeeds:
		return next
	case o == undecided && next.isFailure():
		return fails
	default:
		return o
	}
}

func (o outcome) or(next outcome) outcome {
	if o == fails || o == undecided && next == succeeds {
		return next
	}
	return o
}

// A trial follows code in which one variable is empty, and all others are unknown.
type trial struct {
	empty   string
	errexit bool
}

func (t trial) list(statements []*syntax.Stmt) outcome {
	result := succeeds
	for _, statement := range statements {
		_, isChain := statement.Cmd.(*syntax.BinaryCmd)
		if result = t.statement(statement); result == exits || result == fails && t.errexit && !isChain {
			break
		}
	}
	return result
}

func (t trial) statement(statement *syntax.Stmt) outcome {
	if statement.Negated {
		return t.command(statement.Cmd).not()
	}
	return t.command(statement.Cmd)
}

func (t trial) command(command syntax.Command) outcome {
	switch c := command.(type) {
	case *syntax.CallExpr:
		return t.call(c.Args)
	case *syntax.TestClause:
		return t.condition(c.X)
	case *syntax.Block:
		return t.list(c.Stmts)
	case *syntax.Subshell:
		return min(t.list(c.Stmts), fails)
	case *syntax.IfClause:
		return t.branch(c)
	case *syntax.CaseClause:
		return t.pick(c)
	case *syntax.BinaryCmd:
		if c.Op == syntax.AndStmt {
			return t.statement(c.X).and(t.statement(c.Y))
		}
		if c.Op == syntax.OrStmt {
			return t.statement(c.X).or(t.statement(c.Y))
		}
	}
	return undecided
}

func (t trial) branch(clause *syntax.IfClause) outcome {
	if clause == nil {
		return succeeds
	}
	switch t.list(clause.Cond) {
	case succeeds:
		return t.list(clause.Then)
	case fails:
		return t.branch(clause.Else)
	default:
		if then, otherwise := t.list(clause.Then), t.branch(clause.Else); then == otherwise {
			return then
		}
		return undecided
	}
}

func (t trial) pick(clause *syntax.CaseClause) outcome {
	subject := t.text(clause.Word.Parts)
	if !IsKnown(subject) {
		return undecided
	}
	for _, item := range clause.Items {
		if slices.ContainsFunc(item.Patterns, func(w *syntax.Word) bool { return w.Lit() == "*" || t.text(w.Parts) == subject }) {
			return t.list(item.Stmts)
		}
	}
	return undecided
}

func (t trial) call(words []*syntax.Word) outcome {
	var args []string
	for _, word := range words {
		_, isBare := word.Parts[0].(*syntax.ParamExp)
		if text := t.text(word.Parts); text != "" || !isBare {
			args = append(args, text)
		}
	}
	if len(args) == 0 {
		return undecided
	}
	switch args[0] {
	case "test":
		return test(args[1:])
	case "[":
		return test(args[1:max(1, len(args)-1)])
	case "true", ":", "echo", "printf":
		return succeeds
	case "false":
		return fails
	case "exit":
		if len(args) == 1 || args[1] != "0" {
			return exits
		}
	}
	return undecided
}

func (t trial) condition(expression syntax.TestExpr) outcome {
	operand := func(x syntax.TestExpr) string {
		if word, ok := x.(*syntax.Word); ok {
			return t.text(word.Parts)
		}
		return Unknown
	}
	switch x := expression.(type) {
	case *syntax.ParenTest:
		return t.condition(x.X)
	case *syntax.UnaryTest:
		if x.Op == syntax.TsNot {
			return t.condition(x.X).not()
		}
		return test([]string{x.Op.String(), operand(x.X)})
	case *syntax.BinaryTest:
		if x.Op == syntax.AndTest {
			return t.condition(x.X).and(t.condition(x.Y))
		}
		if x.Op == syntax.OrTest {
			return t.condition(x.X).or(t.condition(x.Y))
		}
		return test([]string{operand(x.X), x.Op.String(), operand(x.Y)})
	default:
		return test([]string{operand(x)})
	}
}

// test is the command of that name.
func test(args []string) outcome {
	if at := slices.Index(args, "-o"); at > 0 {
		return test(args[:at]).or(test(args[at+1:]))
	}
	if at := slices.Index(args, "-a"); at > 0 {
		return test(args[:at]).and(test(args[at+1:]))
	}
	switch {
	case len(args) > 1 && args[0] == "!":
		return test(args[1:]).not()
	case !IsKnown(strings.Join(args, "")):
		return undecided
	case len(args) < 2:
		return outcomeOf(strings.Join(args, "") != "")
	case len(args) == 2 && args[1] == "": // no file has that name
		return outcomeOf(args[0] == "-z")
	case len(args) == 3 && (args[1] == "=" || args[1] == "==" || args[1] == "!="):
		return outcomeOf((args[0] == args[2]) == (args[1] != "!="))
	default:
		return undecided
	}
}

func (t trial) text(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text.WriteString(p.Value)
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(t.text(p.Parts))
		case *syntax.ParamExp:
			hasDefault := p.Exp != nil && p.Exp.Word != nil && p.Exp.Op != syntax.AlternateUnset && p.Exp.Op != syntax.AlternateUnsetOrNull
			if p.Param == nil || p.Param.Value != t.empty || p.Length || hasDefault {
				return Unknown
			}
		default:
			return Unknown
		}
	}
	return text.String()
}
