// Package taskfile is what the readers of Makefiles and justfiles share: the
// lines of a recipe, and the shell commands that they come to.
package taskfile

import (
	"strconv"
	"strings"
)

// A Line is one line of a recipe as it is written, without its indentation.
type Line struct {
	Text string
	// Offset is where Text starts in its file, in bytes.
	Offset int
}

// A Command is shell code that a task runner would start.
type Command struct {
	Code string
	// File and Offset are where it is written.
	File   string
	Offset int
	Dir    string
	// Env holds NAME=value, and Params $0, $1 and so on. See KnownStart for both.
	Env, Params []string
	// ShellOptions are letters for `set`.
	ShellOptions string
	// Maybe is set when it might not run, and MayFail when its failure does not end the run.
	Maybe, MayFail bool
}

// A Host is the surroundings of a task runner. Every field must be set.
type Host struct {
	Dir    string
	Read   func(file string) (text string, ok bool)
	Exists func(file string) bool
	// Getenv may answer with Unknown or a Variable.
	Getenv func(name string) (text string, isSet bool)
	// Spend is told of the work done, in steps of about a hundred nanoseconds.
	Spend func(steps int)
}

// mark stands before shell code that stands in for text that is not known.
const mark = "\x00"

// Unknown stands for text that only run time can tell.
const Unknown = mark + "${unknown}"

// Variable stands for the value of a variable that the shell will have too.
func Variable(name string) string { return mark + "${" + name + "}" }

// IsKnown reports whether text is free of stand-ins.
func IsKnown(text string) bool { return !strings.Contains(text, mark) }

// KnownStart returns the text before the first stand-in, and whether that is all of it.
func KnownStart(text string) (string, bool) {
	start, _, cut := strings.Cut(text, mark)
	return start, !cut
}

// Code returns text as shell code, in which each Unknown is a variable of its own.
func Code(text string) string {
	var code strings.Builder
	for i, piece := range strings.Split(text, Unknown) {
		if i > 0 {
			code.WriteString("${unknown_" + strconv.Itoa(i) + "}")
		}
		code.WriteString(strings.ReplaceAll(piece, mark, ""))
	}
	return code.String()
}

// The limits on one plan.
const (
	MaxDepth    = 64      // nested expansions, includes and prerequisites
	MaxText     = 1 << 18 // bytes in one value
	MaxCommands = 4000
	maxWork     = 1 << 20
)

// A Budget counts the work of one plan.
type Budget struct {
	Host Host
	work int
}

// Spend charges for handling text of a size, and reports whether the plan may go on.
func (b *Budget) Spend(size int) bool {
	steps := 1 + size/32
	b.work += steps
	b.Host.Spend(steps)
	return b.work < maxWork
}
