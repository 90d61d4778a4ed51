package index

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// The most statements that a function with all that it calls, or the top of a file by itself, may have and still be
// walked from another file.
const (
	maxWalkedFunction = 80
	maxWalkedTop      = 400
)

// MaxWalkedFiles is how many files one command may source for them to be walked.
const MaxWalkedFiles = 8

// IsSmall reports whether the walk of another file goes into the body. For any other, the summary stands in.
func (b *Body) IsSmall() bool {
	if b.Name == "" {
		return b.statements <= maxWalkedTop
	}
	s := b.Summary()
	return s.Statements <= maxWalkedFunction && !s.LoadsByName
}

// Callers returns the other files whose code can lead into this one, in the order of their paths.
func (f *File) Callers() []*File { return f.callers() }

func (f *File) findCallers() []*File {
	reached := closure([]*File{f}, func(g *File) []*File { return slices.Concat(g.loaders, g.users) })
	maps.DeleteFunc(reached, func(g *File, _ bool) bool { return g.Path == f.Path })
	return slices.SortedFunc(maps.Keys(reached), func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
}

// announceEntries tells each body that this one can lead straight into it.
func (b *Body) announceEntries() {
	enter := func(next *Body) {
		if next.File.learnsOf(b.File) {
			next.enteredFrom = append(next.enteredFrom, b)
		}
	}
	for _, c := range b.calls {
		for _, callee := range c.callees {
			// Of several that only share a name, none is walked.
			if len(c.callees) == 1 || len(callee.File.loaders) > 0 {
				enter(callee)
			}
		}
	}
	for _, load := range b.loads {
		if len(load.Files) <= MaxWalkedFiles {
			for _, g := range load.Files {
				enter(g.Top)
			}
		}
	}
}

// entering yields the other files whose walk can get into some of this file's bodies, the nearest first.
// It is narrower than Callers: it goes function by function, and misses a call whose name is worked out at run time.
func (f *File) entering(bodies ...*Body) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		seen, listed := map[*Body]bool{}, map[*File]bool{f: true}
		for queue := slices.Clone(bodies); len(queue) > 0; queue = queue[1:] {
			if !queue[0].IsSmall() {
				continue
			}
			for _, b := range queue[0].enteredFrom {
				if !seen[b] {
					seen[b], queue = true, append(queue, b)
				}
				if !listed[b.File] {
					if listed[b.File] = true; !yield(b.File) {
						return
					}
				}
			}
		}
	}
}

// SampleCallers returns at most so many of the files that can get into this one, and the rest of them.
// Each function has one of its callers in the sample before any has two, and so on.
func (f *File) SampleCallers(most int) (sample map[*File]bool, rest []*File) {
	bodies := slices.Collect(f.bodies)
	nearest := make([][]*File, len(bodies))
	for i, b := range bodies {
		for g := range f.entering(b) {
			if nearest[i] = append(nearest[i], g); len(nearest[i]) == most {
				break
			}
		}
	}
	sample = map[*File]bool{}
	for share := 1; share <= most && len(sample) < most; share++ {
		for _, files := range nearest {
			open := slices.DeleteFunc(slices.Clone(files), func(g *File) bool { return sample[g] })
			if len(open) > 0 && len(files)-len(open) < share && len(sample) < most {
				sample[open[0]] = true
			}
		}
	}
	return sample, slices.DeleteFunc(slices.Collect(f.entering(bodies...)), func(g *File) bool { return sample[g] })
}
