package furnish

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

var wildcard = regexp.MustCompile(`\*+|\?|\[\[:\w+:\]\]|\[[^\]/]+\]`)

// instance returns a name that a shell pattern matches.
func instance(pattern string) string { return instanceWith("a", pattern) }

// instanceWith puts a letter for each * and ?.
func instanceWith(letter, pattern string) string {
	return wildcard.ReplaceAllStringFunc(pattern, func(part string) string {
		switch {
		case part[0] != '[':
			return letter
		case part[1] == '!' || part[1] == '^':
			return "_"
		case strings.HasPrefix(part, "[[:digit"):
			return "1"
		case strings.HasPrefix(part, "[[:upper"):
			return "A"
		case part[1] == '[':
			return "a"
		default:
			return string([]rune(part)[1])
		}
	})
}

var (
	wordEdge = regexp.MustCompile(`\\[<>]`)
	// In a basic expression these signs are literal unless they are escaped. Emacs's, which find takes, has a bare + and ?.
	basicSign = regexp.MustCompile(`\\.|[(){}|+?]`)
	emacsSign = regexp.MustCompile(`\\[^+?]|\\.|[(){}|]`)
)

// extended rewrites a regular expression in which the signs that a pattern finds mean the opposite when escaped.
func extended(expression string, signs *regexp.Regexp) string {
	return signs.ReplaceAllStringFunc(expression, func(sign string) string {
		switch {
		case len(sign) == 1:
			return `\` + sign
		case signs.MatchString(sign[1:]):
			return sign[1:]
		default:
			return sign
		}
	})
}

// example returns a line that an extended regular expression matches; empty if it finds none.
func example(expression string) string {
	expression = wordEdge.ReplaceAllString(expression, "")
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return ""
	}
	text := textFor(tree)
	if matches, _ := regexp.MatchString(expression, text); !matches || strings.ContainsAny(text, "\x00\n") {
		return ""
	}
	return text
}

func textFor(tree *syntax.Regexp) string {
	switch tree.Op {
	case syntax.OpLiteral:
		return string(tree.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		return memberOf(tree.Rune)
	case syntax.OpCapture, syntax.OpStar, syntax.OpPlus, syntax.OpAlternate:
		return textFor(tree.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(textFor(tree.Sub[0]), tree.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range tree.Sub {
			text.WriteString(textFor(part))
		}
		return text.String()
	default:
		return ""
	}
}

// memberOf picks a plain character from ranges that are given by both their ends.
func memberOf(ranges []rune) string {
	for _, plain := range "a1A _" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= plain && plain <= ranges[i+1] {
				return string(plain)
			}
		}
	}
	return string(ranges[:min(1, len(ranges))])
}
