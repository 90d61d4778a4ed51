package registry

import (
	_ "embed" // for the lists of names
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// Each list has one normalised name on a line, in byte order. The popular names are
// those that a slip is looked for in. The known ones are only never taken for a slip.
var (
	//go:embed names/npm-popular.txt
	popularNPM string
	//go:embed names/npm-known.txt
	knownNPM string
	//go:embed names/pypi-popular.txt
	popularPyPI string
	//go:embed names/pypi-known.txt
	knownPyPI string
	//go:embed names/crates-popular.txt
	popularCrates string
	//go:embed names/crates-known.txt
	knownCrates string
	//go:embed names/go-popular.txt
	popularGo string
	//go:embed names/go-known.txt
	knownGo string
)

func (r Registry) lists() (popular, known string) {
	switch r {
	case NPM:
		return popularNPM, knownNPM
	case PyPI:
		return popularPyPI, knownPyPI
	case Crates:
		return popularCrates, knownCrates
	case Go:
		return popularGo, knownGo
	default:
		return "", ""
	}
}

// holds searches a sorted list by halves.
func holds(list, name string) bool {
	for list != "" {
		start := strings.LastIndexByte(list[:len(list)/2], '\n') + 1
		line, rest, _ := strings.Cut(list[start:], "\n")
		switch {
		case line == name:
			return true
		case line < name:
			list = rest
		default:
			list = list[:start]
		}
	}
	return false
}

// longestName is npm's limit, and more than any other registry's names need.
const longestName = 214

// Meant returns the popular package that a normalised name looks like a slip for.
func (r Registry) Meant(name string) (string, bool) {
	popular, known := r.lists()
	name = strings.ToLower(name)
	if name == "" || len(name) > longestName {
		return "", false
	}
	// A Go package lies below its module.
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if holds(popular, name[:end]) || holds(known, name[:end]) {
			return "", false
		}
		if r != Go {
			break
		}
	}
	meant := ""
	for target := range strings.FieldsSeq(popular) {
		if !r.resembles(name, target) {
			continue
		}
		// A swap is the likeliest slip.
		if given, _ := difference(name, target); meant == "" || len(given) == 2 {
			meant = target
		}
	}
	return meant, meant != ""
}

func (r Registry) resembles(name, target string) bool {
	switch {
	case r == Go:
		return resemblesModule(name, target)
	case target[0] == '@':
		return resemblesScoped(name, target)
	default:
		return name[0] != '@' && isSlip(name, target)
	}
}

// resemblesScoped passes any name within the right scope, since only its owner publishes there.
func resemblesScoped(name, target string) bool {
	scope, base, _ := strings.Cut(target, "/")
	if name[0] == '@' {
		ownScope, ownBase, _ := strings.Cut(name, "/")
		return ownBase == base && isSlip(ownScope[1:], scope[1:])
	}
	return sameLetters(name, target) || name == base && strings.Contains(base, "-")
}

// resemblesModule looks for a slip in one element of the path.
func resemblesModule(name, target string) bool {
	slips := 0
	for wanted := range strings.SplitSeq(target, "/") {
		var given string
		if given, name, _ = strings.Cut(name, "/"); given == wanted {
			continue
		}
		slips++
		if slips > 1 || !isSlip(given, wanted) {
			return false
		}
	}
	return slips == 1
}

// Among short names, nearly every neighbour is a package in its own right.
const (
	shortestSwapped = 4
	shortestEdited  = 5
)

func isSlip(name, target string) bool {
	if name == "" || name == target || len(target) < shortestSwapped {
		return false
	}
	if sameLetters(name, target) {
		return true
	}
	if len(name) > len(target)+1 || len(target) > len(name)+1 {
		return false
	}
	given, wanted := difference(name, target)
	switch {
	case len(given) > 2 || len(wanted) > 2 || wordlist.Distance(given, wanted) != 1:
		return false
	case len(given) == 2:
		return true // a swap
	case strings.Trim(given+wanted, "0123456789") == "":
		return false // another generation, as mysql2 is of mysql
	default:
		// Hardly anyone misses the first letter, while many names are made by changing or adding it.
		return len(target) >= shortestEdited && (name[0] == target[0] || len(target) > shortestEdited)
	}
}

// difference returns two names without the start and the end that they share.
func difference(a, b string) (string, string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// sameLetters reports whether two names differ only in their separators.
func sameLetters(a, b string) bool {
	for {
		a, b = skipSeparators(a), skipSeparators(b)
		if a == "" || b == "" || a[0] != b[0] {
			return a == b
		}
		a, b = a[1:], b[1:]
	}
}

func skipSeparators(name string) string {
	for name != "" && (isSeparator(rune(name[0])) || name[0] == '@' || name[0] == '/') {
		name = name[1:]
	}
	return name
}
