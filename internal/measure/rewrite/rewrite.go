// Package rewrite spells a command in other ways that mean the same, to find what the analyzer loses track of.
package rewrite

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// Cases returns count rewritten cases, taking the originals in turn. The same seed gives the same ones.
func Cases(originals []corpus.Case, count int, seed uint64) []corpus.Case {
	var cases []corpus.Case
	for i := 0; i < count && len(originals) > 0; i++ {
		c := originals[i%len(originals)]
		c.ID = fmt.Sprintf("%s~%d", c.ID, i/len(originals)+1)
		c.Command = Command(c.Command, rand.New(rand.NewPCG(seed, uint64(i))))
		cases = append(cases, c)
	}
	return cases
}

// Command changes some words of a command, and then wraps the whole. One that does not parse stays as it is.
func Command(command string, random *rand.Rand) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || strings.Contains(command, "\r") {
		return command
	}
	r := &rewriter{random: random, source: command}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			r.call(call)
		}
		substitution, ok := node.(*syntax.CmdSubst)
		return !ok || !substitution.Backquotes // which have rules of their own for quoting
	})
	slices.SortFunc(r.edits, func(a, b edit) int { return b.start - a.start })
	for _, e := range r.edits {
		command = command[:e.start] + e.text + command[e.end:]
	}
	command = r.preamble + command
	// An option that changes how later lines are parsed needs them to be read one by one.
	forms := wrappings
	if strings.Contains(command, "extglob") || strings.Contains(command, "alias") {
		forms = wrappings[:readByLine]
	}
	for range random.IntN(3) {
		command = forms[random.IntN(len(forms))](command)
	}
	return command
}

// readByLine is how many of the wrappings leave the shell to read a command as it would have.
const readByLine = 4

var wrappings = []func(string) string{
	func(c string) string { return "eval " + quote.Shell(c) },
	func(c string) string { return "timeout 20 env WRAPPED=1 bash -c " + quote.Shell(c) },
	func(c string) string { return "wrapped=" + quote.Shell(c) + `; eval "$wrapped"` },
	func(c string) string {
		return `eval "$(echo ` + base64.StdEncoding.EncodeToString([]byte(c)) + ` | base64 -d)"`
	},
	func(c string) string { return "(\n" + c + "\n)" },
	func(c string) string { return "{\n" + c + "\n} 2>&1" },
	func(c string) string { return "if true; then\n" + c + "\nfi" },
	func(c string) string { return "for once in 1; do\n" + c + "\ndone" },
	func(c string) string { return fmt.Sprintf("step%d() {\n%s\n}\nstep%[1]d", len(c), c) },
}
