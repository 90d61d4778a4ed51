package kit

import (
	"slices"
	"strings"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// HoldsOptions reports whether an operand is an unquoted variable that is likely to hold options:
// by its name, or since the next operand is user@host.
func HoldsOptions(operand, next value.Field) bool {
	sole := operand.Sole()
	if sole == nil || sole.Flags&(value.Splittable|value.List) == 0 {
		return false
	}
	name := strings.ToLower(sole.Text)
	marks := []string{"opts", "option", "flag", "args"}
	namesOptions := slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(name, mark) })
	before, _, hasUser := next.Cut("@")
	return namesOptions || (hasUser && !strings.Contains(before.String(), " "))
}

// SkipOperand drops the first operand and reads the options that follow it.
func SkipOperand(c *cmd.Call) {
	if c.Dashes == 0 {
		c.Operands = c.Operands[1:]
		return
	}
	rest := cmd.Parse(c.Shell, c.Spec, c.Name, c.Operands[1:], c.Span)
	c.Options = append(c.Options, rest.Options...)
	c.Operands = rest.Operands
	c.Dashes = rest.Dashes
}

// AfterDashes returns the operands that follow "--".
func AfterDashes(c *cmd.Call) []value.Field {
	if c.Dashes < 0 {
		return nil
	}
	return c.Operands[c.Dashes:]
}

// SplitAssignments parts the leading NAME=value operands from the command.
func SplitAssignments(operands []value.Field) (env, argv []value.Field) {
	for i, operand := range operands {
		if strings.IndexByte(operand.Prefix(), '=') < 1 {
			return operands[:i], operands[i:]
		}
	}
	return operands, nil
}

// FillTemplate puts an item in the place of each marker, such as {}.
func FillTemplate(template []value.Field, marker string, item value.Word) []value.Field {
	argv := slices.Clone(template)
	for i, arg := range argv {
		if _, _, found := arg.Cut(marker); found {
			argv[i].Word = arg.Replace(marker, item)
		}
	}
	return argv
}

// SomeOfFiles narrows a set of paths, for a program that leaves most of them alone.
func SomeOfFiles(c *cmd.Call, paths value.Field) value.Field {
	if listing := paths.Listing(); listing != nil && c.Locate(paths).Many {
		paths.Word = paths.WithListing(listing.Doubted())
	}
	return NotAllOf(c, paths)
}

// NotAllOf narrows the pattern of a set of paths, so that it takes no folder as a whole. Its real names stay as they are.
func NotAllOf(c *cmd.Call, paths value.Field) value.Field {
	if !c.Locate(paths).Many {
		return paths
	}
	return paths.With(value.FileNames(paths.Word, paths.Span, value.Some).WithListing(paths.Listing()))
}

// ActOnOperands is for a program that only reports when it is given no operand.
func ActOnOperands(c *cmd.Call) {
	if len(c.Operands) == 0 {
		c.PrintUnseen()
	} else {
		c.Standard()
	}
}

// SplitAtBlanks returns the words of a line that a program splits itself.
func SplitAtBlanks(line value.Field) []value.Field {
	var fields []value.Field
	for _, word := range line.Records(value.Blanks) {
		fields = append(fields, line.With(word))
	}
	return fields
}
