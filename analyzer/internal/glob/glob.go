// Package glob matches shell patterns. It interprets the pattern directly,
// since most are used once and compiling a regexp would cost more.
package glob

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// Match reports whether the whole of text matches the pattern, as in `case`:
// a star also matches slashes and leading dots.
func Match(pattern, text string) bool {
	if indexOfGroup(pattern) >= 0 {
		return matchGroups(pattern, text)
	}
	return matchPlain(pattern, text)
}

func matchPlain(pattern, text string) bool {
	var afterStar, retry string
	starred := false
	for text != "" || pattern != "" {
		if rest, ok := strings.CutPrefix(pattern, "*"); ok {
			pattern, afterStar, retry, starred = rest, rest, text, true
			continue
		}
		if pattern != "" && text != "" {
			char, size := utf8.DecodeRuneInString(text)
			if rest, ok := matchOne(pattern, char); ok {
				pattern, text = rest, text[size:]
				continue
			}
		}
		if !starred || retry == "" {
			return false
		}
		_, size := utf8.DecodeRuneInString(retry)
		retry = retry[size:]
		pattern, text = afterStar, retry
	}
	return true
}

// MatchPath matches as pathname expansion does: name by name, and a leading
// dot only by a dot unless dotglob is set.
func MatchPath(pattern, path string, dotglob bool) bool {
	for {
		want, patternRest, patternMore := strings.Cut(pattern, "/")
		name, pathRest, pathMore := strings.Cut(path, "/")
		hidden := !dotglob && strings.HasPrefix(name, ".") && !strings.HasPrefix(want, ".")
		if patternMore != pathMore || hidden || !Match(want, name) {
			return false
		}
		if !patternMore {
			return true
		}
		pattern, path = patternRest, pathRest
	}
}

// HasMeta reports whether text would act as a pattern.
func HasMeta(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case '*', '?':
			return true
		case '[':
			if strings.IndexByte(text[i:min(len(text), i+maxBracket)], ']') > 1 {
				return true
			}
		}
	}
	return false
}

// IsPattern reports whether a pattern, in which literal text is quoted, can match other text than its own.
func IsPattern(pattern string) bool {
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			if _, _, closed := matchBracket(pattern[i+1:], 0); closed {
				return true
			}
		}
	}
	return indexOfGroup(pattern) >= 0
}

// maxBracket keeps a long run of '[' from costing quadratic time.
const maxBracket = 256

// Quote returns a pattern that matches only text.
func Quote(text string) string { return quote.Backslash(text, `*?[(\`) }

// Unquote removes one level of backslashes.
func Unquote(pattern string) string {
	if !strings.Contains(pattern, `\`) {
		return pattern
	}
	var text strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		text.WriteByte(pattern[i])
	}
	return text.String()
}

func matchOne(pattern string, char rune) (rest string, ok bool) {
	switch pattern[0] {
	case '?':
		return pattern[1:], true
	case '[':
		if rest, matched, closed := matchBracket(pattern[1:], char); closed {
			return rest, matched
		}
	}
	want, rest := nextRune(pattern)
	return rest, want == char
}

func nextRune(pattern string) (char rune, rest string) {
	if pattern[0] == '\\' && len(pattern) > 1 {
		pattern = pattern[1:]
	}
	char, size := utf8.DecodeRuneInString(pattern)
	return char, pattern[size:]
}

func matchBracket(set string, char rune) (rest string, matched, closed bool) {
	negated := strings.HasPrefix(set, "!") || strings.HasPrefix(set, "^")
	if negated {
		set = set[1:]
	}
	for count := 0; set != "" && count < maxBracket; count++ {
		if set[0] == ']' && count > 0 {
			return set[1:], matched != negated, true
		}
		if class, ok := strings.CutPrefix(set, "[:"); ok {
			if name, after, ok := strings.Cut(class, ":]"); ok {
				matched, set = matched || inClass(name, char), after
				continue
			}
		}
		var low rune
		low, set = nextRune(set)
		high := low
		if len(set) > 1 && set[0] == '-' && set[1] != ']' {
			high, set = nextRune(set[1:])
		}
		matched = matched || (low <= char && char <= high)
	}
	return "", false, false
}

func inClass(name string, char rune) bool {
	switch name {
	case "alpha":
		return unicode.IsLetter(char)
	case "digit":
		return unicode.IsDigit(char)
	case "alnum":
		return unicode.IsLetter(char) || unicode.IsDigit(char)
	case "upper":
		return unicode.IsUpper(char)
	case "lower":
		return unicode.IsLower(char)
	case "space":
		return unicode.IsSpace(char)
	case "blank":
		return char == ' ' || char == '\t'
	case "punct":
		return unicode.IsPunct(char) || unicode.IsSymbol(char)
	case "cntrl":
		return unicode.IsControl(char)
	case "xdigit":
		return strings.ContainsRune("0123456789abcdefABCDEF", char)
	case "graph":
		return unicode.IsPrint(char) && char != ' '
	default:
		return unicode.IsPrint(char)
	}
}
