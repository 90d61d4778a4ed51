package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

// lineHashes returns the primaryLocationLineHash of each line, by which GitHub follows an alert from run to run.
// Its upload-sarif action works the value out itself, and warns about each result that has any other.
//
// The text counts as UTF-16, without spaces and tabs, with LF line endings, and followed by 0xFFFF and zeros.
// A line's hash is the 100 units from its start as a number of base 37, modulo 2^64. After a colon comes how
// many lines have had that hash so far.
func lineHashes(text string) []string {
	const window, base, end = 100, 37, 0xFFFF
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "").Replace(text)
	units := append(utf16.Encode([]rune(plain)), end)
	padded := slices.Concat(units, make([]uint16, window))
	var hashes []string
	seen := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range padded[start : start+window] {
			hash = hash*base + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}
