// Package govet is a go/analysis checker for the shell code that Go code hands to sh -c.
package govet

import (
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/lint"
	"github.com/bashrisk/bashrisk/rules"
)

// Analyzer reports what bashrisk lint would, and values that are formatted into the code.
var Analyzer = &analysis.Analyzer{
	Name: "bashrisk", Run: run,
	Doc: `judge the shell code in exec.Command("sh", "-c", …)

It reports the code's hazards, and each value that is formatted into it, which the shell would run.`,
}

var newChecker = sync.OnceValues(func() (*analyzer.Checker, error) { return analyzer.New(rules.All()...) })

func run(pass *analysis.Pass) (any, error) {
	checker, err := newChecker()
	if err != nil {
		return nil, err
	}
	for _, file := range pass.Files {
		e := newEvaluator(pass.TypesInfo, file)
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				e.check(pass, lint.Linter{Checker: checker}, call)
			}
		}
	}
	return nil, nil
}

func nameOf(info *types.Info, call *ast.CallExpr) string {
	if function, ok := typeutil.Callee(info, call).(*types.Func); ok {
		return function.FullName()
	}
	return ""
}

func (e *evaluator) check(pass *analysis.Pass, linter lint.Linter, call *ast.CallExpr) {
	args := call.Args
	switch nameOf(e.info, call) {
	case "os/exec.CommandContext":
		args = args[1:]
	case "os/exec.Command":
	default:
		return
	}
	start, source := e.shellCall(args)
	if source == nil {
		return
	}
	code := e.text(source)
	// Code that comes whole from elsewhere is meant to be run.
	if code.text == standIn {
		return
	}
	for _, value := range code.pasted {
		pass.ReportRangef(value, "%s is formatted into shell code, which runs whatever it holds; pass it as an argument and use \"$1\"",
			types.ExprString(value))
	}
	linted, _ := linter.File("inline.sh", start+code.text, true) // only a project's settings can fail, and none are read
	for _, f := range linted.Findings {
		if f.Severity > analyzer.Info {
			message := quote.Safe(f.Message) + " [" + f.Rule.ID + "]"
			pass.Report(analysis.Diagnostic{Pos: source.Pos(), End: source.End(), Category: f.Rule.ID, Message: message})
		}
	}
}

// shellCall returns the code that a command line gives to a shell, with the lines that stand for that shell and its options.
func (e *evaluator) shellCall(args []ast.Expr) (start string, source ast.Expr) {
	runsNext, isWrapped := false, false
	for _, arg := range args {
		switch word := e.text(arg).text; {
		case start == "" && slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh", "ash"}, path.Base(word)):
			start = "#!/bin/" + path.Base(word) + "\n"
		case start == "" && !isWrapped && !wordlist.Has("env sudo doas nice nohup timeout", path.Base(word)):
			return "", nil
		case start == "":
			isWrapped = true // its own options and variables come first
		case strings.HasPrefix(word, "--"):
		case wordlist.Has("pipefail errexit nounset xtrace", word):
			start += "set -o " + word + "\n"
		case strings.HasPrefix(word, "-") && !strings.Contains(word, " "):
			runsNext = runsNext || strings.Contains(word, "c")
			if strings.Contains(word, "e") {
				start += "set -e\n"
			}
			if strings.Contains(word, "u") {
				start += "set -u\n"
			}
		case runsNext:
			// The arguments after it are $0, $1 and so on.
			return start + "set -- " + strings.Repeat(standIn+" ", max(len(args)-slices.Index(args, arg)-2, 0)) + "\n", arg
		default:
			return "", nil
		}
	}
	return "", nil
}
