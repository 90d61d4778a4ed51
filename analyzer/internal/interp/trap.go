package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A trap is code that runs when the shell ends or is signalled.
type trap struct {
	code   value.Field
	signal string
}

func (in *interp) setTrap(args []value.Field) outcome {
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	if len(args) == 0 || args[0].Is("-l") || args[0].Is("-p") {
		return in.succeeds()
	}
	code, signals := args[0], args[1:]
	clears := len(args) == 1 || code.Is("-") || code.Empty() || code.IsNumeric()
	if len(args) == 1 || code.IsNumeric() {
		signals = args
	}
	traps := slices.Clone(in.st.traps)
	for _, field := range signals {
		signal := strings.TrimPrefix(strings.ToUpper(field.String()), "SIG")
		if signal == "0" {
			signal = "EXIT"
		}
		if !clears && (signal == "ERR" || signal == "DEBUG" || signal == "RETURN") {
			in.interleave(&trap{code: code, signal: signal})
		} else if !clears && signal != "EXIT" && !in.config.TrustAuthor && in.maySetFlag(code) {
			in.edit().unseenCodeRan = true
		}
		traps = slices.DeleteFunc(traps, func(t *trap) bool {
			replaced := t.signal == signal
			if replaced && signal != "EXIT" {
				in.runTrap(t, in.st) // the signal may already have come
			}
			return replaced
		})
		if !clears {
			traps = unionNoting(in, traps, []*trap{{code: code, signal: signal}})
		}
	}
	in.edit().traps = traps
	return in.succeeds()
}

// maySetFlag reports whether the code of a trap, or a function that it calls, assigns a variable.
// The signal can come at any point, so from then on a test may go either way.
func (in *interp) maySetFlag(code value.Field) (assigns bool) {
	seen := map[*function]bool{}
	var visit func(node syntax.Node) bool
	visit = func(node syntax.Node) bool {
		in.spend(1)
		switch node := node.(type) {
		case *syntax.LetClause, *syntax.ArithmCmd:
			assigns = true
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				assigns = true
			} else if defined := in.callableNamed(node.Args[0].Lit()); defined != nil {
				for _, f := range defined.functions {
					if f.body != nil && !seen[f] {
						seen[f] = true
						syntax.Walk(f.body, visit)
					}
				}
			}
		}
		return !assigns
	}
	text := strings.ReplaceAll(contentOf(code.Word).Text, "\x00", "_")
	in.spend(len(text) / 4)
	syntax.Walk(parse.Parse(text, in.dialect, parse.AsBash).File, visit)
	return assigns
}

// interleave allows for a trap that runs between the commands that follow.
func (in *interp) interleave(t *trap) {
	before, outer := in.st, in.scope
	in.shell, in.loop, in.frame = &shell{}, nil, nil
	in.within(effect.Trapped, t.signal, t.code.Span)
	in.unsure++
	after := in.merge(in.evaluate(t.code, "trap"))
	in.scope = outer
	in.st = in.join(before, after)
	if t.signal == "ERR" && (after == nil || after.unlikely) {
		in.switchOption(errexit, true)
	}
}

func (in *interp) runTraps(st *state) {
	for i, t := range st.traps {
		sameCode := func(earlier *trap) bool { return earlier.code.Span == t.code.Span && earlier.signal == "EXIT" }
		if !slices.ContainsFunc(st.traps[:i], sameCode) {
			in.runTrap(t, st)
		}
	}
}

func (in *interp) runTrap(t *trap, st *state) {
	current := in.st
	in.st = st.clone()
	in.st.pending, in.st.traps, in.st.handlerDepth = nil, nil, 0
	if in.config.AnyCaller {
		in.st.pending = stillMounted(st.pending)
	}
	in.subshell(func() outcome {
		in.within(effect.Trapped, t.signal, t.code.Span)
		in.command = t.code.Span
		if t.signal != "EXIT" {
			in.unsure++
		}
		in.noteUnseenChange() // it can run at any point, so nothing is known to be gone
		in.trap, in.trapDepth, in.trapChanges = t, in.unsure, len(in.changes)
		return in.evaluate(t.code, "trap")
	})
	in.st = current
}
