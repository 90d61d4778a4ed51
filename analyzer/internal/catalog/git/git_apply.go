package git

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/files"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

var gitApplyExamples = []example{
	{Run: "git apply --build-fake-ancestor b a.patch", Want: "write b; read a.patch"},
	{Run: "git apply a.patch", Want: "read a.patch; write …"},
	{Run: "git apply -R a.patch", Want: "read a.patch; write …"},
	{Run: "git apply --check a.patch", Want: "read a.patch"},
	{Run: "git diff | git apply -R", Want: "discard uncommitted changes in the working directory"},
	{Run: "git diff HEAD -- a b | git apply --reverse -", Want: "discard uncommitted changes in a; discard uncommitted changes in b"},
	{Run: "git diff a.go > p; git apply -R p", Want: "write p; read p; discard uncommitted changes in a.go"},
	{Run: "git apply -R <(git diff)", Want: "discard uncommitted changes in the working directory"},
	{Run: "git diff -R | git apply", Want: "discard uncommitted changes in the working directory"},
	{Run: "git diff | git apply -R --check; git diff | git apply -R --cached", Want: ""},
	{Run: "git diff | git apply", Want: "write …"},
	{Run: "git diff main topic | git apply -R", Want: "write …"},
	{Run: "git diff main..topic | git apply -R", Want: "write …"},
	{Run: "git diff --cached | git apply -R", Want: "write …"},
}

// A workDiff is a patch between the work tree and the index, or else a revision.
type workDiff struct {
	revision string
	paths    []value.Field
}

func diffSubject(span effect.Span, reversed bool) string {
	return "the diff at " + strconv.Itoa(span.Start) + " " + strconv.FormatBool(reversed)
}

// noteWorkDiff remembers what the output of a git diff covers, if one of its sides is the work tree.
func noteWorkDiff(c *call) {
	if c.Name != "git diff" || c.Gives("--cached --staged --no-index") {
		return
	}
	paths := gitCheckoutPaths(c)
	revisions := c.Operands[:len(c.Operands)-len(paths)]
	isRevision := func(operand value.Field) bool {
		return c.Dashes < 0 && !gitNamesFile(operand) && !gitMayNameFolder(c, operand)
	}
	if len(revisions) > 1 || strings.Contains(value.Join(revisions).String(), "..") ||
		len(revisions) == 1 && slices.ContainsFunc(paths, isRevision) {
		return
	}
	fact := value.Text("@")
	if len(revisions) == 1 {
		fact = value.Concat(fact, revisions[0].Word)
	}
	for _, file := range paths {
		fact = value.Concat(fact, value.Text("\n"), file.Word)
	}
	c.Remember(diffSubject(c.Span, c.Gives("-R")), fact)
}

// undoneDiffs returns the diffs of the work tree that a call takes back by applying a file, which is "-" for its input.
func undoneDiffs(c *call, file value.Field) (diffs []workDiff) {
	patches := c.Input()
	if !file.Is("-") {
		patches = c.Content(file, false)
	}
	for _, patch := range patches {
		sole := patch.TrimRight("\n").Sole()
		if sole == nil {
			continue
		}
		facts, _ := c.Recall(diffSubject(sole.Unknown.Span, !c.Has("-R --reverse")))
		for _, fact := range facts {
			var diff workDiff
			for i, word := range fact.Records("\n") {
				if i > 0 {
					diff.paths = append(diff.paths, value.Field{Word: word, Span: c.Span})
				} else if revision := word.Drop(1); !revision.Empty() {
					diff.revision = gitRevision([]value.Field{{Word: revision}})
				}
			}
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

func runGitApply(c *call) {
	own := c.Options
	runGit(c)
	own = own[:len(own)-len(c.Options)]
	if !c.Has("--apply") && c.Has("--check --stat --numstat --summary --cached --build-fake-ancestor") {
		return
	}
	source := c.Implied("-")
	if len(c.Operands) > 0 {
		source = c.Operands[0]
	}
	diffs := undoneDiffs(c, source)
	if len(diffs) == 0 || len(c.Operands) > 1 {
		files.ItemizePatch(c, c.Operands, c.ValueOr("-p", "1").String(), func() { c.WriteInto(c.Implied(".")) })
	}
	for _, diff := range diffs {
		discardDiff(c, diff, own)
	}
}

// discardDiff records that the changes in a diff are taken back. own are the options of git itself.
func discardDiff(c *call, diff workDiff, own []cmd.Given) {
	restore := func(r *world.Repository) {
		if gitIsRedirected(c, own) {
			r.Unknown()
		} else {
			r.Restore(world.Restore{Paths: gitTexts(c, diff.paths), Source: diff.revision, WorkTree: true, Index: c.Gives("--index")})
		}
	}
	c.Change(func(e *world.Edit) {
		for _, op := range c.Paths(c.Implied(".")) {
			e.Git(op, true, gitTexts(c, diff.paths), restore)
		}
	}, func() { gitDiscard(c, gitUncommitted, diff.paths...) })
}
