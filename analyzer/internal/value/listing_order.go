package value

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Window is the places that a filter such as head keeps. The zero Window keeps all.
type Window struct {
	// SkipFirst and SkipLast are dropped from the two ends.
	SkipFirst, SkipLast int
	// First and Last, unless they are nil, are how far from that end a name may lie.
	First, Last *int
}

// Within returns the names that may lie in a window.
func (l Listed) Within(window Window) Listed {
	sure := make([]int, len(l.Names)+1) // counts the sure names before each place
	for i, name := range l.Names {
		if sure[i+1] = sure[i]; !name.Maybe && !l.Open {
			sure[i+1]++
		}
	}
	total, unseen := len(l.Names), 0
	if l.Open {
		unseen = math.MaxInt32
	}
	var kept []ListedName
	for start, end := 0, 0; start < total; start = end {
		for end < total && l.Names[end].Rank == l.Names[start].Rank {
			end++
		}
		mayFront, mustFront := admits(sure[start], end-1+unseen, window.SkipFirst, window.First)
		mayBack, mustBack := admits(sure[total]-sure[end], total-start-1+unseen, window.SkipLast, window.Last)
		if !mayFront || !mayBack {
			continue
		}
		for _, name := range l.Names[start:end] {
			name.Maybe = name.Maybe || !mustFront || !mustBack
			kept = append(kept, name)
		}
	}
	l.Names = kept
	return l
}

// admits reports whether a name with between fewest and most others on one side may be kept, and whether it has to be.
func admits(fewest, most, skipped int, limit *int) (may, must bool) {
	return most >= skipped && (limit == nil || fewest < *limit), fewest >= skipped && (limit == nil || most < *limit)
}

// Reversed returns the names in the opposite order.
func (l Listed) Reversed() Listed {
	slices.Reverse(l.Names)
	for i := range l.Names {
		l.Names[i].Rank = -l.Names[i].Rank
	}
	return l
}

// Unordered returns the names with nothing known of their order.
func (l Listed) Unordered() Listed {
	for i := range l.Names {
		l.Names[i].Rank = 0
	}
	return l
}

// Sorted returns the names by a key, which may be nil, and then by their text. Unless
// byBytes is set the locale is not known, and names share a rank where the usual ones disagree.
func (l Listed) Sorted(key func(text string) float64, byBytes bool) Listed {
	type entry struct {
		ListedName
		key  float64
		view string
	}
	entries := make([]entry, len(l.Names))
	for i, name := range l.Names {
		if entries[i] = (entry{ListedName: name, view: name.Text}); key != nil {
			entries[i].key = key(name.Text)
		}
		if !byBytes && strings.ContainsFunc(name.Text, func(r rune) bool { return r >= utf8.RuneSelf }) {
			return l.Unordered()
		}
	}
	order := func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), strings.Compare(a.view, b.view)) }
	slices.SortFunc(entries, order)
	tied := make([]bool, len(entries)) // with the one before
	for _, view := range [...]func(rune) rune{withoutPunctuation, withPunctuationFirst} {
		if byBytes || len(entries) == 0 {
			break
		}
		for i := range entries {
			entries[i].view = strings.Map(view, entries[i].Text)
		}
		least := slices.Clone(entries) // of those from each place on
		for i := len(least) - 2; i >= 0; i-- {
			least[i] = slices.MinFunc(least[i:i+2], order)
		}
		greatest := entries[0]
		for i := 1; i < len(entries); i++ {
			tied[i] = tied[i] || order(greatest, least[i]) >= 0
			greatest = slices.MaxFunc([]entry{greatest, entries[i]}, order)
		}
	}
	for i, e := range entries {
		if e.Rank = i; tied[i] {
			e.Rank = l.Names[i-1].Rank
		}
		l.Names[i] = e.ListedName
	}
	return l
}

func withoutPunctuation(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return unicode.ToLower(r)
	}
	return -1
}

// withPunctuationFirst has the order of the Unicode collation table.
func withPunctuationFirst(r rune) rune {
	if at := strings.IndexRune(" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$", r); at >= 0 {
		return rune(at)
	}
	return unicode.ToLower(r)
}
