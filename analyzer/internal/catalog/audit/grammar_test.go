package audit

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// A use is a program, or one of its subcommands, under one of its names.
type use struct {
	words string
	// specs lead from the program's to its own.
	specs []*cmd.Spec
}

func (u use) spec() *cmd.Spec { return u.specs[len(u.specs)-1] }

// usesOf returns a use with all that lie below it.
func usesOf(u use) []use {
	uses := []use{u}
	for i := range u.spec().Subcommands {
		sub := &u.spec().Subcommands[i]
		for name := range strings.FieldsSeq(sub.Names) {
			uses = append(uses, usesOf(use{u.words + " " + name, append(slices.Clip(u.specs), sub)})...)
		}
	}
	return uses
}

// An option is the spellings that mean the same.
type option struct {
	spellings []string
	// group is nil for one that only the program's help lists.
	group *cmd.Option
}

func (o option) name() string { return o.spellings[len(o.spellings)-1] }

func (u use) listedOptions() []option {
	var options []option
	for i := range u.spec().Options {
		group := &u.spec().Options[i]
		for names := strings.Fields(group.Names); len(names) > 0; {
			count := 1
			if len(names) > 1 && len(names[0]) == len("-x") && strings.HasPrefix(names[1], "--") {
				count = 2
			}
			options, names = append(options, option{names[:count], group}), names[count:]
		}
	}
	return options
}

// takesAnyOption reports whether the entry claims to understand options that it does not list.
func (u use) takesAnyOption() bool { return u.spec().Style&(cmd.AnyOptions|cmd.NoOptions) != 0 }

var (
	helpLine     = regexp.MustCompile(`(?m)^[ \t]+(-\S+(?: {1,2}\S+)*)`)
	helpSpelling = regexp.MustCompile(`(?:^|[ ,|/])(--?[A-Za-z0-9][\w-]*)`)
)

// unlistedOptions returns those in a program's help that the entry lacks.
func (u use) unlistedOptions(help string) []option {
	seen := map[string]bool{"--help": true, "--version": true, "--usage": true, "-help": true}
	for _, spec := range u.specs {
		for _, group := range spec.Options {
			for name := range strings.FieldsSeq(group.Names) {
				seen[name] = true
			}
		}
	}
	var options []option
	for _, line := range helpLine.FindAllStringSubmatch(help, -1) {
		var o option
		for _, match := range helpSpelling.FindAllStringSubmatch(line[1], 2) {
			if !seen[match[1]] && !strings.Contains(line[1], "--help") && !strings.Contains(line[1], "--version") {
				o.spellings, seen[match[1]] = append(o.spellings, match[1]), true
			}
		}
		if len(o.spellings) > 0 {
			options = append(options, o)
		}
	}
	return options
}

// shuffled orders by a hash of each name, so that a new option in an entry leaves the order of the others alone.
func shuffled[T any](items []T, seed uint64, name func(T) string) []T {
	rank := func(item T) uint64 {
		hash := fnv.New64a()
		fmt.Fprint(hash, name(item), seed, "........")
		return hash.Sum64()
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(rank(a), rank(b)) })
}

// sample returns one option of each group, and then others up to the size. Size 0 means all.
func sample(options []option, seed uint64, size int) []option {
	if size == 0 {
		return options
	}
	var chosen, rest []option
	taken := map[*cmd.Option]bool{}
	for _, o := range shuffled(options, seed, option.name) {
		if taken[o.group] {
			rest = append(rest, o)
		} else {
			chosen, taken[o.group] = append(chosen, o), true
		}
	}
	return append(chosen, rest[:min(len(rest), max(0, size-len(chosen)))]...)
}

// valuesFor returns the words to try in a role, from testdata/setup.sh.
// As plain text, mark shows whether the program reads, writes or runs it: it is a file here, and a program on PATH.
func valuesFor(role cmd.Role) []string {
	switch role {
	case cmd.Reads, cmd.Loads, cmd.Verifies:
		return []string{"names.txt", "/dev/null"}
	case cmd.Creates, cmd.Writes, cmd.Reports, cmd.Appends:
		return []string{"out.new"}
	case cmd.Edits, cmd.Deletes, cmd.Chmods, cmd.Chowns:
		return []string{"b.txt"}
	case cmd.WritesInto:
		return []string{"into"}
	case cmd.Directory:
		return []string{"twin"}
	case cmd.Code:
		return []string{"'rm b.txt'"}
	case cmd.Command:
		return []string{"rm b.txt"}
	case cmd.User, cmd.Subject:
		return []string{"guest"}
	case cmd.Host:
		return []string{"a.test", "http://a.test/"}
	default:
		return []string{"mark", "2", "into", "dev"}
	}
}

// plainForm is a call whose operands follow from their roles.
func (u use) plainForm() string {
	words := []string{slot}
	for _, role := range []cmd.Role{u.spec().First, u.spec().Operands, u.spec().Last} {
		switch role {
		case 0:
		case cmd.Text:
			words = append(words, "2")
		case cmd.Reads, cmd.Loads, cmd.Verifies:
			words = append(words, "a.txt")
		default:
			words = append(words, valuesFor(role)[0])
		}
	}
	return strings.Join(words, " ")
}
