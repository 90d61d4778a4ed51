package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// fileAccesses are the reads and truncations within the open pipelines and
// redirected commands, whose parts run at the same time.
type fileAccesses struct {
	watchers    int
	reads       []fileAccess
	truncations []fileAccess
}

type fileAccess struct {
	key    string
	effect int
	depth  int
	// isUnsure is set if it is one of several files that the word may name, and repeats if it is in a loop.
	isUnsure, repeats bool
}

// A watch marks where the accesses of one command begin.
type watch struct{ reads, truncations int }

func (in *interp) watchFiles() watch {
	in.accesses.watchers++
	return watch{len(in.accesses.reads), len(in.accesses.truncations)}
}

func (in *interp) noteAccess(kind effect.Kind, place locate.Path, index int, hedged bool) {
	if in.accesses.watchers == 0 {
		return
	}
	noted := fileAccess{key: place.Key(), effect: index, depth: in.depth - in.wrappers, isUnsure: hedged, repeats: in.repeats}
	switch {
	case kind == effect.Read:
		in.accesses.reads = append(in.accesses.reads, noted)
	case kind == effect.Write && in.log.effects[index].Traits.Has(effect.Redirected|effect.Streamed):
		in.accesses.truncations = append(in.accesses.truncations, noted)
	}
}

// noteStillRead marks the files that a command at depth empties before it has read them.
func (in *interp) noteStillRead(since watch, depth int) {
	a := &in.accesses
	for _, truncation := range a.truncations[since.truncations:] {
		in.spend(1)
		if truncation.depth > depth-in.wrappers {
			continue
		}
		e := &in.log.effects[truncation.effect]
		in.spend((len(a.reads) - since.reads) / 8)
		for _, read := range a.reads[since.reads:] {
			if _, noted := e.Step(effect.StillRead); !noted && read.key == truncation.key && !in.meetByChance(since, read, truncation) {
				reader := &in.log.effects[read.effect]
				e.Steps = append(e.Steps, effect.Step{Kind: effect.StillRead, Name: reader.Program, Span: reader.Span})
			}
		}
	}
	a.watchers--
	if a.watchers == 0 {
		a.reads, a.truncations = a.reads[:0], a.truncations[:0]
	}
}

// meetByChance reports whether two words that each have several values share only some. Such words are mostly made from
// one another, as in `< "$1" > "$1.new"`, and the two equal values belong to different runs.
func (in *interp) meetByChance(since watch, read, truncation fileAccess) bool {
	if in.config.TrustAuthor {
		// A loop beside the writer is watching its progress.
		differ := in.textOf(in.log.effects[read.effect].Span) != in.textOf(in.log.effects[truncation.effect].Span)
		if (differ && (read.isUnsure || truncation.isUnsure)) || (read.repeats && !truncation.repeats && read.depth > truncation.depth+2) {
			return true
		}
	}
	valuesOf := func(one fileAccess, all []fileAccess) (keys []string) {
		in.spend(len(all) / 8)
		for _, other := range all {
			if in.log.effects[other.effect].Span == in.log.effects[one.effect].Span {
				keys = append(keys, other.key)
			}
		}
		slices.Sort(keys)
		return slices.Compact(keys)
	}
	reads, writes := valuesOf(read, in.accesses.reads[since.reads:]), valuesOf(truncation, in.accesses.truncations[since.truncations:])
	return len(reads) > 1 && len(writes) > 1 && !slices.Equal(reads, writes)
}
