// Package longrun runs many items: it picks a sample or shard of them, spreads
// them over workers, and keeps their results in files that can be concatenated.
package longrun

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Shard is one of Count parts, counted from 1. The zero Shard is the whole. It is a flag value.
type Shard struct{ Index, Count int }

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Type names the value in a flag's help.
func (*Shard) Type() string { return "i/n" }

// Set reads a shard such as "2/4".
func (s *Shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return errors.New("a shard is i/n, with i from 1 to n")
	}
	*s = Shard{index, count}
	return nil
}

// A Selection says which items to run. The zero Selection takes all.
type Selection struct {
	// Sample is how many to draw; zero for all.
	Sample int
	Seed   uint64
	// Shard is taken from the sample, so the shards of a run add up to it.
	Shard Shard
	// Root is left off the start of ids. An id can hold its file's path, and a copy of the file under Root is to draw alike.
	Root string
}

// Select keeps the items' order. It goes by their ids alone, so every machine
// picks alike, and a new item displaces at most one other from a sample.
func Select[Item any](s Selection, items []Item, id func(*Item) string) []Item {
	type ticket struct {
		at          int
		draw, shard uint64
	}
	tickets := make([]ticket, len(items))
	for i := range items {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", s.Seed, strings.TrimPrefix(id(&items[i]), s.Root)))
		tickets[i] = ticket{i, binary.BigEndian.Uint64(sum[:]), binary.BigEndian.Uint64(sum[8:])}
	}
	if s.Sample > 0 && s.Sample < len(tickets) {
		slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.draw, b.draw) })
		tickets = tickets[:s.Sample]
		slices.SortFunc(tickets, func(a, b ticket) int { return a.at - b.at })
	}
	var picked []Item
	for _, t := range tickets {
		if s.Shard.Count == 0 || t.shard%uint64(s.Shard.Count) == uint64(s.Shard.Index-1) {
			picked = append(picked, items[t.at])
		}
	}
	return picked
}
