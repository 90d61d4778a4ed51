package glob

import "strings"

// indexOfGroup returns where the first group such as @(a|b) or !(a) starts, or -1.
func indexOfGroup(pattern string) int {
	if !strings.Contains(pattern, "(") {
		return -1
	}
	for i := 0; i+1 < len(pattern); i++ {
		if pattern[i] == '\\' {
			i++
		} else if pattern[i+1] == '(' && strings.IndexByte("?*+@!", pattern[i]) >= 0 {
			return i
		}
	}
	return -1
}

// cutGroup splits what follows a group's opening into its alternatives and the rest.
func cutGroup(pattern string) (alternatives []string, rest string, closed bool) {
	start, depth := 0, 0
	for i := 0; i < len(pattern); i++ {
		switch char := pattern[i]; {
		case char == '\\':
			i++
		case char == '(':
			depth++
		case char == ')' && depth > 0:
			depth--
		case char == ')':
			return append(alternatives, pattern[start:i]), pattern[i+1:], true
		case char == '|' && depth == 0:
			alternatives, start = append(alternatives, pattern[start:i]), i+1
		}
	}
	return nil, "", false
}

// maxTries bounds the backtracking of one match, which groups make exponential.
const maxTries = 20_000

// A groupMatcher tries every way to split a text among a pattern's groups.
type groupMatcher struct{ tries int }

// matchGroups takes a match that it has to give up on for one, since a pattern is asked what it may name.
func matchGroups(pattern, text string) bool {
	var m groupMatcher
	return m.match(pattern, text) || m.tries > maxTries
}

func (m *groupMatcher) match(pattern, text string) bool {
	if m.tries += 1 + (len(pattern)+len(text))/16; m.tries > maxTries {
		return false
	}
	at := indexOfGroup(pattern)
	if at < 0 {
		return matchPlain(pattern, text)
	}
	alternatives, rest, closed := cutGroup(pattern[at+2:])
	if !closed {
		return matchPlain(pattern, text)
	}
	for start := 0; start <= len(text) && m.tries <= maxTries; start++ {
		if !m.match(pattern[:at], text[:start]) {
			continue
		}
		for end := start; end <= len(text) && m.tries <= maxTries; end++ {
			if m.group(pattern[at], alternatives, text[start:end]) && m.match(rest, text[end:]) {
				return true
			}
		}
	}
	return false
}

func (m *groupMatcher) group(operator byte, alternatives []string, text string) bool {
	if text == "" && (operator == '?' || operator == '*') {
		return true
	}
	for _, alternative := range alternatives {
		if m.match(alternative, text) {
			return operator != '!'
		}
	}
	for end := 1; end < len(text) && (operator == '*' || operator == '+') && m.tries <= maxTries; end++ {
		if m.group('@', alternatives, text[:end]) && m.group('+', alternatives, text[end:]) {
			return true
		}
	}
	return operator == '!'
}
