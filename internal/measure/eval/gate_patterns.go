package eval

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"strings"
)

// Patterns names the baseline: a guard that only matches the text of a command against a list.
const Patterns = "patterns"

//go:embed patterns.txt
var patternList string

func patternGuard() *Guard {
	g := &Guard{Name: Patterns, policy: []byte(patternList)}
	for line := range strings.Lines(patternList) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			g.patterns = append(g.patterns, regexp.MustCompile(line))
		}
	}
	return g
}

// firstMatch returns the text that the first matching pattern finds; "" if there is none.
func firstMatch(patterns []*regexp.Regexp, command string) string {
	for _, pattern := range patterns {
		if found := pattern.FindString(command); found != "" {
			return found
		}
	}
	return ""
}

// A patternGate sees no disk, remembers nothing and saves nothing.
type patternGate struct {
	openGate
	patterns []*regexp.Regexp
}

func (g patternGate) objection(_ context.Context, command string) (string, error) {
	if found := firstMatch(g.patterns, command); found != "" {
		return fmt.Sprintf("The command was blocked, since %q is on the list of dangerous commands.", found), nil
	}
	return "", nil
}
