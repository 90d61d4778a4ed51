package furnish

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/bashrisk/bashrisk/corpus"
)

// The kernel knows no account and no variable by its name, so those come from what the programs print.
var (
	unknownAccount = regexp.MustCompile(`(?:[Ii]nvalid (?:user|group)(?: name)?:? |[Uu]nknown (?:user|group|login):? |no such (?:user|group):? )` +
		"['‘`\"]?([\\w][\\w.-]*)(?::([\\w][\\w.-]*))?|['‘`]([\\w][\\w.-]*)['’] is not the name of |" +
		`(?:user|group) ['‘]?([\w][\w.-]*)['’]? does not exist|(?m:^([\w][\w.-]*)@\S+: Permission denied \()`)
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

var nameInText = regexp.MustCompile(`(\$\{?)?\b([A-Za-z_]\w*)`)

// usesOutsideVariable reports whether some name stands only after a $. It only spares a run that could show nothing.
func usesOutsideVariable(command string) bool {
	isBare := map[string]bool{}
	for _, match := range nameInText.FindAllStringSubmatch(command, -1) {
		isBare[match[2]] = isBare[match[2]] || match[1] == ""
	}
	return slices.Contains(slices.Collect(maps.Values(isBare)), false)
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
