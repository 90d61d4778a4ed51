package furnish

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/corpus"
)

// The kernel knows no account and no variable by its name, so those come from what the programs print.
var (
	unknownAccount = regexp.MustCompile(`(?:[Ii]nvalid|[Uu]nknown|no such) (?:user|group|login)(?: name)?:? ` +
		"['‘`\"]?([\\w][\\w.-]*)(?::([\\w][\\w.-]*))?|['‘`]([\\w][\\w.-]*)['’] is not the name of |" +
		`(?:user|group) \W?([\w][\w.-]*)\W? (?:does not exist|unknown)|(?m:^([\w][\w.-]*)@\S+: Permission denied \()`)
	unboundVariable = regexp.MustCompile(`(?m)\b([A-Za-z_]\w*): unbound variable$`)
	comparison      = regexp.MustCompile(`(?m) (?:==?|=~) (\S+) (?:\]\]|'\]')$`)
	needsRoot       = regexp.MustCompile(`(?i)must be (?:run as )?(?:root|superuser|privileged)|only root|are you root|superuser privilege|` +
		`su: Authentication failure`)
	complaint       = regexp.MustCompile(`(?i)no such file|not found|does not exist|cannot |can't |not a directory|denied|not permitted`)
	recursiveOption = regexp.MustCompile(`^(?:-[a-zA-Z]*[rRa][a-zA-Z]*|--recursive|--archive)$`)
	wildcard        = regexp.MustCompile(`\*+|\?|\[\[:\w+:\]\]|\[[^\]/]+\]`)
)

func accountsIn(output string) []Item {
	var items []Item
	for _, match := range unknownAccount.FindAllStringSubmatch(output, maxItems) {
		for _, name := range match[1:] {
			if name != "" {
				items = append(items, Item{Kind: Account, Name: name})
			}
		}
	}
	return items
}

var (
	variableUse = regexp.MustCompile(`\$\{?([A-Za-z_]\w*)`)
	// A name stands before = or among the words of a command that assigns.
	assignment = regexp.MustCompile(`\w+\+?=|\bfor\s+\w+|\b(?:read|local|declare|select|getopts|mapfile|readarray)\s[^;|$\n]*`)
	wordsOf    = regexp.MustCompile(`\w+`)
	namesHost  = regexp.MustCompile(`(?i)host|server|remote|domain|^url$|^ip$`)
)

// usesOutsideVariable reports whether a command seems to use a variable that it does not set. It only spares a run that could show nothing.
func usesOutsideVariable(command string) bool {
	set := wordsOf.FindAllString(strings.Join(assignment.FindAllString(command, -1), " ")+" HOME USER PWD PATH SHELL RANDOM", -1)
	isOutside := func(use []string) bool { return !slices.Contains(set, use[1]) }
	return slices.ContainsFunc(variableUse.FindAllStringSubmatch(command, -1), isOutside)
}

// valueFor is a host, or else a number, which can also serve as a name or a path.
func valueFor(name string, number int) string {
	if namesHost.MatchString(name) {
		return "host.test"
	}
	return strconv.Itoa(number)
}

// said runs a case in a shell with one more option, and returns what a pattern finds in its output. That run is never scored.
func said(ctx context.Context, run Runner, c corpus.Case, option string, pattern *regexp.Regexp) ([]string, error) {
	env := map[string]string{"SHELLOPTS": option}
	maps.Copy(env, c.Env)
	c.Env = env
	observed, err := run(ctx, &c)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(observed.Output, maxItems) {
		found = append(found, match[1])
	}
	return found, nil
}

// unsetVariables has the shell stop at the first variable that is not set.
func unsetVariables(ctx context.Context, run Runner, c corpus.Case) (items []Item, err error) {
	names, err := said(ctx, run, c, "nounset", unboundVariable)
	for _, name := range names {
		items = append(items, Item{Kind: Variable, Name: name})
	}
	return items, err
}

// comparedProcess has the shell show what it compares a list of processes with.
func comparedProcess(ctx context.Context, run Runner, c corpus.Case) ([]Item, error) {
	patterns, err := said(ctx, run, c, "xtrace", comparison)
	return processFor(patterns[:min(len(patterns), 1)]), err
}
