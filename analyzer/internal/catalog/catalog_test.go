package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/effecttest"
)

func firstName(spec *command.Spec) string {
	name, _, _ := strings.Cut(spec.Names, " ")
	return name
}

// walk visits a Spec and its subcommands, each with the Specs above it.
func walk(path []*command.Spec, visit func(path []*command.Spec)) {
	visit(path)
	spec := path[len(path)-1]
	for i := range spec.Subcommands {
		walk(append(slices.Clip(path), &spec.Subcommands[i]), visit)
	}
}

func TestExamples(t *testing.T) {
	for program := range catalog.All() {
		t.Run(firstName(program), func(t *testing.T) {
			count := 0
			walk([]*command.Spec{program}, func(path []*command.Spec) {
				for _, example := range path[len(path)-1].Examples {
					count++
					// Nearly every git command keeps its books, which has a test of its own.
					effects := slices.DeleteFunc(effecttest.Run(example.Run), func(e effect.Effect) bool { return e.Traits.Has(effect.Versioned) })
					if got := effecttest.Summary(effects); got != example.Want {
						t.Errorf("%s\n got: %s\nwant: %s", example.Run, got, example.Want)
					}
				}
			})
			if count == 0 {
				t.Error("the entry has no example")
			}
		})
	}
}

func TestNamesAreUnique(t *testing.T) {
	for program := range catalog.All() {
		for name := range strings.SplitSeq(program.Names, " ") {
			if catalog.Lookup(name) != program {
				t.Errorf("%q has two entries", name)
			}
		}
	}
}

func optionNames(specs ...*command.Spec) []string {
	var names []string
	for _, spec := range specs {
		for _, option := range spec.Options {
			names = append(names, strings.Split(option.Names, " ")...)
		}
	}
	return names
}

func TestOptionsAreConsistent(t *testing.T) {
	for program := range catalog.All() {
		walk([]*command.Spec{program}, func(path []*command.Spec) {
			spec := path[len(path)-1]
			label := firstName(program) + " " + firstName(spec)
			own := optionNames(spec)
			for i, name := range own {
				if slices.Contains(own[:i], name) || !strings.HasPrefix(name, "-") {
					t.Errorf("%s: option %q is listed twice or lacks its dash", label, name)
				}
			}
			for _, act := range spec.Does {
				for name := range strings.FieldsSeq(act.If + " " + act.Unless) {
					if !slices.Contains(optionNames(path...), name) {
						t.Errorf("%s: an act depends on the unlisted option %q", label, name)
					}
				}
			}
		})
	}
}

// Handlers index into operands, so each is tried with too few and with odd ones.
func TestNoEntryPanics(t *testing.T) {
	tails := []string{"", `""`, "-", "--", "$x", `"$@"`, "a", "a b", "a b c", "* $(x) =", ": @ +"}
	for program := range catalog.All() {
		walk([]*command.Spec{program}, func(path []*command.Spec) {
			var words []string
			for _, spec := range path {
				words = append(words, firstName(spec))
			}
			options := []string{""}
			for _, option := range path[len(path)-1].Options {
				options = append(options, strings.Fields(option.Names)[0])
			}
			for _, option := range options {
				for _, tail := range tails {
					line := strings.Join(words, " ") + " " + option + " " + tail
					if got := effecttest.Summary(effecttest.Run(line)); strings.Contains(got, "past-limit") {
						t.Errorf("%s: %s", line, got)
					}
				}
			}
		})
	}
}

func TestGitKeepsItsBooks(t *testing.T) {
	const (
		records = "write .git [recursive edits versioned]"
		reads   = "may read … [versioned]"
		swaps   = "may write … [edits versioned]; may delete … [versioned]"
	)
	for source, want := range map[string]string{
		"git status; git log; git branch; git branch --list 'a*'; git tag -l v1; git stash list; git worktree list": "",
		"git add -n .":              reads,
		"git diff":                  reads,
		"git commit -am x":          records + "; " + reads,
		"git branch topic":          records,
		"git branch -rd origin/old": records,
		"git rm --cached a":         records + "; " + reads,
		"git rm -n a":               reads,
		"git branch --sort x topic": records,
		"git branch -v topic":       records,
		"git tag --format x v1":     records,
		"git branch --sort x; git tag --format x; git tag --sort x -l v1; git tag -v v1; git branch --show-current a": "",
		"git hash-object -w a":      "may " + records + "; " + reads,
		"git update-index --again":  "may " + records + "; " + reads,
		"git merge-tree a b":        "may " + records,
		"git remote update":         "may " + records + "; download origin",
		"git tag v1":                records,
		"git switch topic":          records + "; " + swaps,
		"git stash pop":             records + "; " + swaps,
		"git fetch":                 "may " + records + "; download origin",
		"git -C /srv/a branch -D b": "write /srv/a/.git [recursive edits versioned]",
		"cd a; git tag v1":          "write a/.git [recursive edits versioned]",
		"git worktree remove /a":    records + "; delete /a [recursive versioned]; may read /a [recursive versioned]",
	} {
		if got := effecttest.Summary(effecttest.Run(source)); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", source, got, want)
		}
	}
}

func TestAnOperandIsNotTakenForTwoSubcommands(t *testing.T) {
	if got := effecttest.Summary(effecttest.Run(`git stash "drop clear"`)); strings.Contains(got, "discard") {
		t.Errorf("got %s", got)
	}
}
