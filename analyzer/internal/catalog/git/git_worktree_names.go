package git

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// git takes a work tree's operand first for the end of a path: x is ../trees/x, if no other work tree's path
// ends in /x. Only otherwise is it a path from the working directory.

func workTreeSubject(tree string) string { return "the work tree named " + path.Base(tree) }

// noteWorkTree records where the source has put a work tree, which the disk cannot tell.
func noteWorkTree(c *call, dir value.Field) {
	if tree, known := c.Locate(dir).Place().Literal(); known && path.IsAbs(tree) {
		c.Remember(workTreeSubject(tree), value.Text(tree))
	}
}

// resolveWorkTree replaces a first operand that is a work tree's short name by its path.
func resolveWorkTree(c *call) {
	if len(c.Operands) == 0 {
		return
	}
	operand := c.Operands[0]
	name, known := operand.Known()
	if first, _, _ := strings.Cut(name, "/"); !known || first == "" || first == "." || first == ".." {
		return
	}
	asPath, _ := c.Locate(operand).Place().Literal()
	switch trees, told := workTreesEndingIn(c, name); {
	case !told:
		operand = operand.With(value.AnyName(c.Span))
	case len(trees) == 1 && trees[0] != asPath:
		operand = operand.With(value.Text(trees[0]))
	}
	c.Operands = append([]value.Field{operand}, c.LaterOperands()...)
}

func workTreesEndingIn(c *call, name string) (trees []string, told bool) {
	if root := workTreeOf(c); root != "" {
		if trees, told = c.World().WorkTreesEndingIn(root, name); !told {
			return nil, false
		}
	}
	noted, _ := c.Recall(workTreeSubject(name))
	for _, word := range noted {
		if tree, known := word.Known(); known && strings.HasSuffix(tree, "/"+name) && !slices.Contains(trees, tree) {
			trees = append(trees, tree)
		}
	}
	return trees, true
}
