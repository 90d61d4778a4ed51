package files

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/text"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A fileTest answers a test for the file that a walk has come to.
type fileTest func(*findWalk) truth

// findOtherTerms are those of GNU, BSD or bfs that the parser does not know. Some take an operand, so what follows them tells nothing.
const findOtherTerms = "-acl -sparse -xattr -xattrname -hidden -nohidden -exclude -capable -color -nocolor -exit -limit " +
	"-since -asince -Bsince -csince -msince -status -unique -noerror -printx -print_x -links2 -xswitch -help --help -version --version"

// prepare reads the operands of the tests, and tells whether find would refuse the expression.
func (f *findRun) prepare() {
	refused, sure := f.malformed, f.Name != "bfs"
	for i, t := range f.all {
		operand, count := f.soleText(t.operand())
		t.isStray = f.isStray(t, i)
		isWrong := count > 1 && !wordlist.Has(findRunners, t.name) || count == 1 && isRefusedOperand(t.name, operand)
		refused = refused || t.open || t.isStray || isWrong
		isDepthOfBSD := t.name == "-depth" && i+1 < len(f.all) && isCount(f.all[i+1].name)
		if wordlist.Has(findOtherTerms, t.name) || t.name == "" && !t.isStray || isDepthOfBSD {
			sure = false
		}
		if count == 1 {
			t.decide = f.fileTest(t, operand)
		}
	}
	// An unknown word may be the one that is missing, or several.
	sure = sure && !slices.ContainsFunc(f.Operands[min(len(f.roots), len(f.Operands)):], mayBeSyntax)
	f.refused = refused && sure
	for _, t := range f.all {
		t.isStray = t.isStray && f.refused
	}
}

func mayBeSyntax(arg value.Field) bool {
	return slices.ContainsFunc(arg.Parts, func(p value.Part) bool {
		return p.Kind == value.Hole && (arg.Prefix() == "" || p.Flags&(value.Splittable|value.List) != 0)
	})
}

// soleText returns how many words find is given for an operand, and the first; none if that cannot be told.
func (f *findRun) soleText(operand value.Field) (first string, count int) {
	if known, ok := operand.Known(); ok {
		return known, 1
	}
	if !operand.HasGlob() {
		return "", 0
	}
	if matches := f.Given(operand); matches != nil {
		if listed := matches.Get(); listed.Whole && !listed.Open && len(listed.Names) > 0 {
			return listed.Names[0].Text, len(listed.Names)
		}
	}
	return "", 0
}

// isStray reports whether a term is a word that no find knows.
func (f *findRun) isStray(t *findTerm, index int) bool {
	if _, known := t.arg.Known(); !known && (!t.arg.HasGlob() || mayBeSyntax(t.arg)) || index > maxFindDepth {
		return false
	}
	for _, names := range [...]string{
		findNameTests, findValueTests, findPlainTests, findSettings, findRunners, findAlwaysTrue, findOtherTerms,
		"( ! -not -type -xtype -prune -quit -false -readable -writable",
	} {
		if wordlist.Has(names, t.name) {
			return false
		}
	}
	return !strings.HasPrefix(t.name, "-newer")
}

func isCount(operand string) bool {
	digits := strings.TrimLeft(operand, "+-")
	return digits != "" && strings.Trim(digits, "0123456789") == ""
}

func isRefusedOperand(test, operand string) bool {
	switch {
	case test == "-type" || test == "-xtype":
		return operand == "" || strings.Trim(operand, "bcdpflswD,") != ""
	case wordlist.Has("-maxdepth -mindepth -links -inum -size -mtime -atime -ctime -mmin -amin -cmin", test):
		return !strings.ContainsAny(operand, "0123456789")
	default:
		return false
	}
}

// fileTest returns nil for a term that is no test of a file's name or facts.
func (f *findRun) fileTest(t *findTerm, operand string) fileTest {
	switch t.name {
	case "-name", "-iname":
		return textTest(globMatcher(t.name, operand), func(w *findWalk) (string, bool) { return path.Base(w.file.text), true })
	case "-path", "-ipath", "-wholename", "-iwholename":
		return textTest(globMatcher(t.name, operand), func(w *findWalk) (string, bool) { return w.file.text, true })
	case "-regex", "-iregex":
		return picking(textTest(f.regexMatcher(t, operand), func(w *findWalk) (string, bool) { return w.file.text, true }))
	case "-lname", "-ilname":
		target := textTest(globMatcher(t.name, operand), func(w *findWalk) (string, bool) { return w.world.LinkText(w.file.Path) })
		return picking(func(w *findWalk) truth {
			if !w.file.Kinds.Has(world.Link) && !w.file.Stale {
				return no
			}
			return target(w)
		})
	case "-xtype":
		return picking(func(w *findWalk) truth { return isOfType(w.otherKinds(), operand) })
	}
	if test := f.factsTest(t, operand); test != nil {
		return picking(func(w *findWalk) truth {
			if facts, ok := w.facts(); ok {
				return test(w, facts)
			}
			return maybe
		})
	}
	return nil
}

func picking(test fileTest) fileTest {
	return func(w *findWalk) truth {
		w.file.picked = true
		return test(w)
	}
}

func textTest(matches func(string) truth, textOf func(*findWalk) (string, bool)) fileTest {
	return func(w *findWalk) truth {
		if name, ok := textOf(w); ok && locate.IsLiteral(w.file.Path) {
			return matches(name)
		}
		return maybe
	}
}

func globMatcher(test, pattern string) func(string) truth {
	pattern = strings.NewReplacer(`\\`, `\\`, `\(`, `\(`, "(", `\(`).Replace(pattern)
	if strings.HasPrefix(test, "-i") {
		pattern = strings.ToLower(pattern)
		return func(name string) truth { return truthOf(glob.Match(pattern, strings.ToLower(name))) }
	}
	return func(name string) truth { return truthOf(glob.Match(pattern, name)) }
}

// regexMatcher reads a pattern as Emacs does for GNU find, and as a basic one for BSD's.
func (f *findRun) regexMatcher(t *findTerm, pattern string) func(string) truth {
	readings := []text.Syntax{text.Emacs, text.StrictlyBasic}
	switch {
	case t.regexType != nil && wordlist.Has("posix-extended posix-egrep egrep", t.regexType.String()), t.regexType == nil && f.extended:
		readings = []text.Syntax{text.Extended}
	case t.regexType != nil && wordlist.Has("posix-basic grep sed ed", t.regexType.String()):
		readings = []text.Syntax{text.Basic}
	case t.regexType != nil && !wordlist.Has("emacs findutils-default", t.regexType.String()):
		return func(string) truth { return maybe }
	case t.regexType != nil || f.isGNU():
		readings = readings[:1]
	}
	compiled := sync.OnceValue(func() (patterns []*regexp.Regexp) {
		for _, syntax := range readings {
			patterns = append(patterns, text.Anchored(pattern, syntax, t.name == "-iregex"))
		}
		return patterns
	})
	return func(name string) truth {
		patterns := compiled()
		if slices.Contains(patterns, nil) || strings.Contains(name, "\n") {
			return maybe
		}
		return either(truthOf(patterns[0].MatchString(name)), truthOf(patterns[len(patterns)-1].MatchString(name)))
	}
}

func (f *findRun) isGNU() bool { return f.Name == "gfind" || f.World().IsLinux() }

// otherKinds returns what -xtype looks at: a link's target if find does not follow it, and else the link.
func (w *findWalk) otherKinds() world.Kind {
	entry := w.world.Look(w.file.Path, !w.file.through)
	switch {
	case entry.Stale || w.ran || w.changes && w.file.Kinds.Has(world.Link) && entry.Kinds != world.Absent && w.mayRemoveTargets():
		return world.Present
	case entry.Kinds.Has(world.Absent) && w.file.Kinds.Has(world.Link):
		return entry.Kinds | world.Link
	default:
		return entry.Kinds
	}
}

// mayRemoveTargets reports whether the same find may break a link before it comes to it.
func (w *findWalk) mayRemoveTargets() bool { return len(w.branches) > 1 || w.has("( ! -not") }

func (w *findWalk) facts() (world.Facts, bool) {
	facts, ok := w.world.Facts(w.file.Path, w.file.through && !w.file.Kinds.Has(world.Link))
	if ok && facts.IsDir() && w.childrenFirst && w.has(findRunners) {
		facts.Dated = false // a command may have changed what it holds
	}
	facts.Linked = facts.Linked && (!w.changes || facts.Inode != nil && facts.Inode.Links == 1)
	return facts, ok && !w.ran
}
