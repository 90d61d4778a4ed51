// Package taskfile is what the readers for make and just share. Each answers two questions with one evaluator.
//
// A plan is the shell commands that one call would start. It guards that call, so where it cannot tell,
// it holds all that could run, as Maybe, or says that it stopped short.
//
// A survey is every recipe of one file, as Scripts whose bytes have their places there. It is for a linter,
// so where it cannot tell, it assumes in the author's favour.
package taskfile

import (
	"cmp"
	"errors"
)

// A Command is shell code that a task runner would start.
type Command struct {
	Code string
	// Dir is where it runs. It may hold stand-ins.
	Dir string
	// Env holds NAME=value, and Params $0, $1 and so on. See KnownStart for both.
	Env, Params []string
	// ShellOptions are letters for `set`.
	ShellOptions string
	// Maybe is set when it might not run, and MayFail when its failure does not end the run.
	Maybe, MayFail bool
}

// A Plan is the commands of one call, in order.
type Plan struct {
	Commands []Command
	// CutShort says why commands may be missing. It is empty if none are.
	CutShort string
	// Next, unless it is nil, plans the rest. It reads files that Commands write, so it is called once they have run.
	Next func() Plan
}

// A Host is the surroundings of a task runner. Every field must be set. Relative paths start at Dir.
type Host struct {
	Dir    string
	Read   func(file string) (text string, ok bool)
	Exists func(file string) bool
	// Glob returns what a pattern matches, relative if the pattern is, and whether that is all of it.
	Glob func(pattern string) (files []string, whole bool)
	// Getenv may answer with Unknown or a Variable.
	Getenv func(name string) (text string, isSet bool)
	// Spend is told of the work done, in steps of about a hundred nanoseconds.
	Spend func(steps int)
}

// The limits on one plan.
const (
	maxDepth = 500     // nested expansions, includes and calls
	maxText  = 1 << 20 // bytes in one value
	maxWork  = 1 << 21 // steps
)

// ErrTooMuchWork is the error of a survey that has passed the limit on steps.
var ErrTooMuchWork = errors.New("its recipes and variables are too much work to expand")

// A Planner holds a plan in the making. Each limit is asked through a method that also cuts the plan short,
// so that none can be reached in silence.
type Planner struct {
	Host        Host
	Plan        Plan
	work, depth int
	// choices holds the options of each stand-in that OneOf made, by its number.
	choices [][]string
}

// CutShort records why the plan misses something. The first reason stays.
func (p *Planner) CutShort(why string) { p.Plan.CutShort = cmp.Or(p.Plan.CutShort, why) }

func (p *Planner) within(limit bool, why string) bool {
	if !limit {
		p.CutShort(why)
	}
	return limit
}

// Spend charges for handling text of a size, and reports whether the plan may go on.
func (p *Planner) Spend(size int) bool {
	const bytesPerCall, bytesPerStep = 8, 32
	before := p.work / bytesPerStep
	p.work += bytesPerCall + size
	p.Host.Spend(p.work/bytesPerStep - before)
	return p.within(before < maxWork, "it is too much work")
}

// Fits reports whether a value may have a size.
func (p *Planner) Fits(size int) bool { return p.within(size <= maxText, "a value is too long") }

// Enter goes a level down, and reports whether that is allowed. Leave must follow either way.
func (p *Planner) Enter() bool {
	p.depth++
	return p.within(p.depth <= maxDepth, "it is nested too deeply")
}

// Leave undoes Enter.
func (p *Planner) Leave() { p.depth-- }

// Add plans a command, once for each of its Variants.
func (p *Planner) Add(command Command) {
	variants := p.Variants(command.Code)
	for _, variant := range variants {
		command.Code, command.Maybe = Code(variant), command.Maybe || len(variants) > 1
		p.Plan.Commands = append(p.Plan.Commands, command)
	}
}
