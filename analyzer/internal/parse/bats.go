package parse

import "strings"

// testHeads respells the first line of each Bats test. Bats finds those by a pattern before
// bash sees them, so a description can be any text, and a body can be empty or touch its brace.
func testHeads(text string) []change {
	if !strings.Contains(text, "@test") {
		return nil
	}
	var changes []change
	offset := 0
	for line := range strings.Lines(text) {
		rest, isTest := strings.CutPrefix(strings.TrimLeft(line, " \t"), "@test")
		blank := max(strings.LastIndex(rest, " {"), strings.LastIndex(rest, "\t{"))
		if isTest && blank > 0 && isOneOf(rest[0], " \t") {
			start := offset + len(line) - len(rest)
			changes = append(changes, change{start, start + blank + len(" {"), " it { :; "})
		}
		offset += len(line)
	}
	return changes
}
