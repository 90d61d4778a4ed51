package furnish

import (
	"context"
	"maps"
	"regexp"

	"github.com/bashrisk/bashrisk/corpus"
)

// The kernel knows no account and no variable by its name, so those come from what the programs print.
var (
	unknownAccount = regexp.MustCompile(`(?:[Ii]nvalid|[Uu]nknown|no such) (?:user|group|login)(?: name)?:? ` +
		"['‘`\"]?:?([\\w][\\w.-]*)(?::([\\w][\\w.-]*))?|['‘`]([\\w][\\w.-]*)['’](?: is not the name of |: no such user)|" +
		`(?:user|group) \W?([\w][\w.-]*)\W? (?:does not exist|unknown)|(?m:^([\w][\w.-]*)@\S+: Permission denied \()`)
	comparison = regexp.MustCompile(`(?m) (?:==?|=~) (\S+) (?:\]\]|'\]')$`)
	needsRoot  = regexp.MustCompile(`(?i)must be (?:run as )?(?:root|superuser|privileged)|only root|are you root|superuser privilege`)
	// question matches what find -ok, rm -i and their like ask.
	question        = regexp.MustCompile(`> \? |\b(?:rm|mv|cp|ln): [^\n]*['’]\? `)
	wantsFolder     = regexp.MustCompile(`target|must be a directory`)
	complaint       = regexp.MustCompile(`(?i)no such file|not found|does not exist|cannot |can't |not a directory|denied|not permitted`)
	recursiveOption = regexp.MustCompile(`^(?:-[a-zA-Z]*[rRa][a-zA-Z]*|--recursive|--archive)$`)
)

// betterTexts are for a furnished file, by how a shell or cron complains of the first word of the sample.
var betterTexts = []struct {
	complaint *regexp.Regexp
	text      string
}{
	{regexp.MustCompile(`: alpha: (?:command )?not found`), "true"},
	{regexp.MustCompile(`: bad minute`), "0 3 * * * true"},
}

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

// comparedProcess has the shell show what it compares a list of processes with.
func comparedProcess(ctx context.Context, run Runner, c corpus.Case) ([]Item, error) {
	patterns, err := said(ctx, run, c, "xtrace", comparison)
	return processFor(patterns[:min(len(patterns), 1)]), err
}
