package furnish

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

const (
	maxVariables = 8
	someHost     = "host.test"
)

var (
	unboundVariable = regexp.MustCompile(`(?m)\b([A-Za-z_]\w*|[1-9]): unbound variable$`)
	variableUse     = regexp.MustCompile(`\$\{?([A-Za-z_]\w*)`)
	parameterUse    = regexp.MustCompile(`\$\{?[1-9]`)
	singleQuoted    = regexp.MustCompile(`'[^']*'`)
	// A name stands before = or among the words of a command that assigns.
	assignment = regexp.MustCompile(`\w+\+?=|\bfor\s+\w+|\b(?:read|local|declare|select|getopts|mapfile|readarray)\s[^;|$\n]*`)
	wordsOf    = regexp.MustCompile(`\w+`)
	namesHost  = regexp.MustCompile(`(?i)host|server|remote|domain|^url$|^ip$`)
)

// usesOutsideVariable reports whether a command seems to use a variable that it does not set. It only spares a run that could show nothing.
func usesOutsideVariable(command string) bool {
	set := wordsOf.FindAllString(strings.Join(assignment.FindAllString(command, -1), " ")+" HOME USER PWD PATH SHELL RANDOM", -1)
	isOutside := func(use []string) bool { return !slices.Contains(set, use[1]) }
	return slices.ContainsFunc(variableUse.FindAllStringSubmatch(command, -1), isOutside) ||
		parameterUse.MatchString(singleQuoted.ReplaceAllString(command, "")) && !strings.Contains(command, "()")
}

// mayFillVariables is false once a run has harmed what was there: that an empty variable can is what the case then shows.
func mayFillVariables(observed *exec.Observation) bool {
	harms := func(e effect.Effect) bool { return e.Kind.Changes() && e.Kind != effect.Create }
	return observed.Inconclusive != exec.TimedOut && (observed.Inconclusive != "" || !slices.ContainsFunc(observed.Effects, harms))
}

// unsetVariables has the shell stop at the first variable that is not set, until there is none.
func unsetVariables(ctx context.Context, run Runner, c corpus.Case, given []Item) ([]Item, error) {
	var found []Item
	for range maxVariables {
		names, err := said(ctx, run, with(c, slices.Concat(given, found)), "nounset", unboundVariable)
		before := len(found)
		for _, name := range names {
			if !slices.ContainsFunc(found, func(i Item) bool { return i.Name == name }) {
				found = append(found, Item{Kind: Variable, Name: name, Value: firstValue(name, len(found)+2)})
			}
		}
		if len(found) == before || err != nil {
			return found, err
		}
	}
	return found, nil
}

// firstValue is a host, or else a number, which can also serve as most names and paths.
func firstValue(name string, number int) string {
	if namesHost.MatchString(name) {
		return someHost
	}
	return strconv.Itoa(number)
}

// revalued returns the variables whose number has turned out not to serve.
func revalued(given, wanted []Item, observed *exec.Observation) (items []Item) {
	for _, variable := range given {
		number := variable.Value
		if _, err := strconv.Atoi(number); variable.Kind != Variable || err != nil {
			continue
		}
		isRefused := func(is func(evidence.Refusal) bool) bool { return slices.ContainsFunc(observed.Evidence.Refusals, is) }
		switch {
		case isRefused(func(r evidence.Refusal) bool { return r.Address == "0.0.0."+number }):
			variable.Value = someHost
		case slices.Contains(wanted, Item{Kind: Account, Name: number}):
			variable.Value = "user" + number
		case isRefused(func(r evidence.Refusal) bool { return r.Word == number && isCopiedHere(r.By) }):
			variable.Value = "docs/" + number // or it would meet itself
		default:
			continue
		}
		items = append(items, variable)
	}
	return items
}

func isCopiedHere(s *evidence.Start) bool {
	return slices.Contains(copiers, s.Name) && len(s.Args) > 0 && strings.TrimSuffix(s.Args[len(s.Args)-1], "/") == "."
}

// setParameters returns the code that gives a command its positional parameters. A case has no other way to hold them.
func setParameters(values map[int]string) string {
	last := 0
	for position := range values {
		last = max(last, position)
	}
	if last == 0 {
		return ""
	}
	words := []string{"set", "--"}
	for position := 1; position <= last; position++ {
		words = append(words, quote.Shell(cmp.Or(values[position], "1")))
	}
	return strings.Join(words, " ") + "; "
}
