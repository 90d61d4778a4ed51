package text

import (
	"regexp"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Syntax is a kind of regular expression that file names are picked by.
type Syntax uint8

// The syntaxes.
const (
	Basic         Syntax = iota // with GNU's \+, \? and \|
	StrictlyBasic               // without them
	Extended
	Emacs
)

// Anchored returns a pattern that has to match a whole name; nil unless Go can match just the same.
func Anchored(pattern string, syntax Syntax, ignoresCase bool) *regexp.Regexp {
	kind := basic
	switch syntax {
	case Extended:
		kind = extended
	case StrictlyBasic:
		if strings.Contains(pattern, `\+`) || strings.Contains(pattern, `\?`) || strings.Contains(pattern, `\|`) {
			return nil
		}
	case Emacs:
		if strings.Contains(pattern, `\{`) || strings.Contains(pattern, "[:") {
			return nil // versions differ
		}
		pattern = swapEscapes(pattern, "+?")
	case Basic:
	}
	if !isExact(pattern, kind) {
		return nil
	}
	return compile("^(?:"+translate(pattern, kind)+")$", kind, ignoresCase)
}

// swapEscapes gives some characters the backslash that they lack, and takes the one that they have.
func swapEscapes(pattern, chars string) string {
	var swapped strings.Builder
	for at := 0; at < len(pattern); {
		piece := pattern[at:pieceEnd(pattern, at)]
		switch at += len(piece); {
		case len(piece) == 1 && strings.Contains(chars, piece):
			piece = `\` + piece
		case len(piece) == 2 && piece[0] == '\\' && strings.Contains(chars, piece[1:]):
			piece = piece[1:]
		}
		swapped.WriteString(piece)
	}
	return swapped.String()
}

// pieceEnd returns the place after a character, an escape or a bracket expression.
func pieceEnd(pattern string, at int) int {
	switch pattern[at] {
	case '[':
		return bracketEnd(pattern, at)
	case '\\':
		return min(at+2, len(pattern))
	default:
		return at + 1
	}
}

// isExact reports whether translate keeps all of a pattern's meaning, if it compiles.
func isExact(pattern string, kind flavor) bool {
	switch kind {
	case fixed:
		return true
	case perl:
		return !strings.Contains(pattern, `\K`) && !strings.Contains(pattern, "(?<=")
	case basic, extended:
	}
	previous := `\(`
	for at := 0; at < len(pattern); {
		piece := pattern[at:pieceEnd(pattern, at)]
		at += len(piece)
		isLast := at == len(pattern) || strings.HasPrefix(pattern[at:], `\)`) || strings.HasPrefix(pattern[at:], `\|`)
		if isReadOtherwise(previous, piece, kind) || kind == basic && piece == "$" && !isLast {
			return false
		}
		previous = piece
	}
	return true
}

func isReadOtherwise(previous, piece string, kind flavor) bool {
	isFirst := previous == `\(` || previous == `\|`
	switch {
	case piece[0] == '\\':
		const escapable = `.*[]^$\/+?(){}|-_ wWsSb`
		return len(piece) == 1 || strings.IndexByte(escapable, piece[1]) < 0 || piece == `\?` && kind == basic && isRepeat(previous)
	case piece[0] == '[':
		return strings.Contains(piece[1:], "[.") || strings.Contains(piece[1:], "[=") || strings.HasPrefix(piece, "[:")
	case piece == "?":
		return kind == extended && (isRepeat(previous) || previous == "(")
	case piece == ",":
		return strings.HasSuffix(previous, "{")
	case piece == "^":
		return kind == basic && !isFirst
	default:
		return piece == "*" && previous == "^"
	}
}

func isRepeat(piece string) bool { return strings.ContainsAny(piece[len(piece)-1:], "*+?}") }

// isPortable reports whether the machine's tools are GNU's, or else read a pattern as those do.
func isPortable(c *call, pattern string, kind flavor) bool {
	escapes := `\w \W \s \S \b`
	if kind == basic {
		escapes += ` \+ \? \|`
	}
	return kind == fixed || !wordlist.AnyIn(escapes, pattern) || c.World().IsLinux()
}
