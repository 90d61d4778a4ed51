// Package position turns byte offsets into the lines and columns that people count.
package position

import (
	"strings"
	"unicode/utf8"
)

// LineStarts returns the offset of each line of a text, given what its lines end in.
func LineStarts(text, ending string) []int {
	starts := make([]int, 0, strings.Count(text, ending)+1)
	for start := 0; start < len(text); {
		starts = append(starts, start)
		length := strings.Index(text[start:], ending)
		if length < 0 {
			break
		}
		start += length + len(ending)
	}
	return starts
}

// maxCounted is how far into a line columns are counted in characters, and not in bytes.
const maxCounted = 4096

// Column returns the column, from 1, that follows the start of a line. A byte order mark takes up none.
func Column(before string) int {
	before = strings.TrimPrefix(before, "\uFEFF")
	counted := min(len(before), maxCounted)
	return utf8.RuneCountInString(before[:counted]) + len(before) - counted + 1
}
