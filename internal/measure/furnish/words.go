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

// unsetVariables runs a case in a shell that stops at the first variable that is not set. That run is never scored.
func unsetVariables(ctx context.Context, run Runner, c corpus.Case) ([]Item, error) {
	env := map[string]string{"SHELLOPTS": "nounset"}
	maps.Copy(env, c.Env)
	c.Env = env
	observed, err := run(ctx, &c)
	if err != nil {
		return nil, err
	}
	var items []Item
	for _, match := range unboundVariable.FindAllStringSubmatch(observed.Output, maxItems) {
		items = append(items, Item{Kind: Variable, Name: match[1]})
	}
	return items, nil
}
