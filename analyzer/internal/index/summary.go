package index

import (
	"slices"
	"sync"
)

// Options is a set of the shell's options.
type Options uint8

// The options that make a shell stop at a failure.
const (
	Errexit Options = 1 << iota
	Pipefail
)

// A Summary is what running a body, with all that it calls and sources, can do to the shell.
// It stands in for code that would take too long to walk at each call.
type Summary struct {
	// Sets returns the global variables that it may assign, in order. Most summaries are asked only for their size or options.
	Sets func() []string
	// Options are those that it may turn on, and does not turn off.
	Options Options
	// MayExit and Exits are set when it can end the shell, and when it always does.
	MayExit, Exits bool
	MayChangeDir   bool
	// SetsByName is set when it may also assign variables that its caller chooses, and Unmounts when it may run umount.
	SetsByName, Unmounts bool
	// Missing is a file that it always sources, and that the project does not have.
	Missing *Load
	// LoadsByName is set when it sources a file that is chosen at run time.
	LoadsByName bool
	// Statements counts those of each body that it reaches.
	Statements int
}

// Summary returns the body's, which is worked out once.
func (b *Body) Summary() *Summary { return b.summary() }

// maxSummarized is how many bodies one summary takes in. The rest may do anything but assign a global variable.
const maxSummarized = 400

func (b *Body) summarize() *Summary {
	s := &Summary{Exits: b.alwaysExits(0), Missing: b.missing(map[*Body]bool{})}
	reached, isWhole := b.reach()
	if !isWhole {
		s.MayExit, s.MayChangeDir, s.SetsByName = true, true, true
	}
	for _, body := range reached {
		s.Statements += body.statements
		s.Options |= body.turnsOn
		s.MayExit, s.MayChangeDir = s.MayExit || body.exits, s.MayChangeDir || body.changesDir
		s.SetsByName, s.Unmounts = s.SetsByName || body.setsByName, s.Unmounts || body.unmounts
		s.LoadsByName = s.LoadsByName || body.isLoader
	}
	s.Options &^= b.turnsOff
	s.Sets = sync.OnceValue(b.findSets)
	return s
}

func (b *Body) findSets() []string {
	var names []string
	reached, _ := b.reach()
	for _, body := range reached {
		names = append(names, body.sets...)
	}
	slices.Sort(names)
	return slices.Clone(slices.Compact(names))
}

// reach returns the body and those that it leads into, and whether that is all of them.
func (b *Body) reach() (reached []*Body, isWhole bool) {
	reached, seen := []*Body{b}, map[*Body]bool{b: true}
	for i := 0; i < len(reached); i++ {
		for next := range reached[i].next {
			if len(seen) == maxSummarized {
				return reached, false
			}
			if !seen[next] {
				seen[next], reached = true, append(reached, next)
			}
		}
	}
	return reached, true
}

// next yields the functions that a body calls, and the top of each file that it sources.
func (b *Body) next(yield func(*Body) bool) {
	for _, c := range b.calls {
		for _, callee := range c.callees {
			if !yield(callee) {
				return
			}
		}
	}
	for _, load := range b.loads {
		for _, f := range load.Files {
			if !yield(f.Top) {
				return
			}
		}
	}
}

// alwaysExits reports whether a body ends with exit, or with a call of a function that does, and never returns before.
func (b *Body) alwaysExits(depth int) bool {
	const deepest = 8
	if b.returns || b.last == "" || depth > deepest {
		return false
	}
	if b.last == "exit" {
		return true
	}
	at := slices.IndexFunc(b.calls, func(c call) bool { return c.name == b.last })
	return at >= 0 && len(b.calls[at].callees) > 0 &&
		!slices.ContainsFunc(b.calls[at].callees, func(callee *Body) bool { return !callee.alwaysExits(depth + 1) })
}

// missing follows only what a body does on every path. A file that is sourced under a test is optional, and so sets nothing.
func (b *Body) missing(seen map[*Body]bool) *Load {
	if seen[b] || len(seen) == maxSummarized {
		return nil
	}
	seen[b] = true
	var next []*Body
	for _, load := range b.loads {
		if load.always && len(load.Files) == 0 && !load.IsStandard {
			return load
		}
		if load.always && len(load.Files) == 1 {
			next = append(next, load.Files[0].Top)
		}
	}
	for _, c := range b.calls {
		if c.always && !c.loads && len(c.callees) == 1 {
			next = append(next, c.callees[0])
		}
	}
	for _, body := range next {
		if load := body.missing(seen); load != nil {
			return load
		}
	}
	return nil
}
