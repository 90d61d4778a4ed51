// Package parse turns shell source into a syntax tree, within limits, and
// reads the valid bash that the parser alone refuses.
//
// The parser, mvdan.cc/sh, is stricter than bash. Bash only looks for the end of
// ${…}, arithmetic, a subscript, backquotes or a here-document, and reads the
// inside when it runs it. So when the parser fails, a scanner that matches
// brackets and keywords as bash does finds the pieces around the error:
//
//   - If one of them is valid bash, it is respelled in a way that the parser
//     accepts and that keeps every substitution in it (repair.go).
//   - Otherwise it is a syntax error. Parse stops there. Recover puts a call of
//     unseen code in place of the innermost statement, and goes on.
//
// The text is then parsed again, and anchors map its offsets back to the source.
// Last, lower.go rewrites the nodes that the interpreter has no case for.
package parse

import (
	"slices"
	"strings"
)

// Reading is a way to treat carriage returns and a byte order mark.
type Reading uint8

const (
	// AsMeant drops them, as the author's editor showed the text.
	AsMeant Reading = iota
	// AsBash keeps them as ordinary characters of a word.
	AsBash
)

// The work that may go into parsing again, in bytes parsed or scanned.
const (
	commandBudget = 4 << 20
	scriptBudget  = 16 << 20
)

// Parse reads source up to its first syntax error, as the shell does.
func Parse(source string, dialect Dialect, reading Reading) *Tree {
	d := newDraft(source, dialect, reading, commandBudget)
	tree := d.read()
	// Agents on macOS run zsh, and bash itself trips on its expansions only when it gets to them.
	if d.metZsh && dialect != Zsh && len(source) <= commandBudget/4 {
		if asZsh := newDraft(source, Zsh, reading, commandBudget).read(); asZsh.Problem == nil {
			return asZsh
		}
	}
	return tree
}

// Recover reads all of a script. A statement that does not parse is listed in Skipped, and stands as a call of unseen code.
func Recover(source string, dialect Dialect) *Tree {
	if (dialect == Bash || dialect == POSIX) && testHeads(source) != nil {
		dialect = Bats // whatever its shebang or directive says
	}
	tree := recoverAs(source, dialect)
	// The parser knows only mksh, and ksh93 has much of bash's syntax.
	if dialect == Korn && len(tree.Problems()) > 0 {
		if asBash := recoverAs(source, Bash); isBetter(asBash, tree) {
			return asBash
		}
	}
	return tree
}

// Guess is Recover for a script that does not name its shell. It is bash, unless it parses
// only as zsh, or has zsh's constructs and loses fewer statements as zsh.
func Guess(source string) *Tree {
	tree := Recover(source, Bash)
	problems := tree.Problems()
	if len(problems) == 0 {
		return tree
	}
	asZsh := recoverAs(source, Zsh)
	usesZsh := slices.ContainsFunc(problems, func(p Problem) bool { return p.inZsh })
	usesZsh = usesZsh || slices.ContainsFunc(wordsOfZsh, func(word string) bool { return strings.Contains(source, word) })
	if (len(asZsh.Problems()) == 0 && !asZsh.isRepaired()) || (usesZsh && isBetter(asZsh, tree)) {
		return asZsh
	}
	return tree
}

var wordsOfZsh = []string{"autoload -", "setopt ", "zstyle ", "zmodload ", "compdef ", "emulate -"}

func recoverAs(source string, dialect Dialect) *Tree {
	d := newDraft(source, dialect, AsMeant, scriptBudget)
	d.recovers = true
	return d.read()
}

func isBetter(tree, other *Tree) bool {
	return tree.Problem == nil && len(tree.Skipped) < len(other.Problems())
}
