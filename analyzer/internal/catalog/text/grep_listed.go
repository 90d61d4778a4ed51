package text

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// grepMatching are the options that only say which lines match.
const grepMatching = "-e --regexp -v --invert-match -E --extended-regexp -F --fixed-strings -P --perl-regexp -G --basic-regexp " +
	"-i --ignore-case -y -w --word-regexp -x --line-regexp -s --no-messages -a --text -Z --null"

// A search reads this much of one file, and of all.
const (
	maxSearchedFile = 1 << 18
	maxSearched     = 1 << 20
	// openingCost is what a file counts for beside its bytes.
	openingCost = 1 << 11
)

// isExact reports whether the call is a plain grep whose pattern matches just as its own does.
func (g *grepRun) isExact(options string) bool {
	text, known := g.patterns()
	if !known || !wordlist.Has("grep egrep fgrep ggrep", g.Name) || !g.HasOnly(grepMatching+" "+options) ||
		!isPortable(g.call, text, g.flavor()) {
		return false
	}
	return !slices.ContainsFunc(strings.Split(text, "\n"), func(pattern string) bool { return !isExact(pattern, g.flavor()) })
}

// selects reports whether a line is one that grep picks, and whether that can be told whatever the locale.
func (g *grepRun) selects(line string) (selected, known bool) {
	if !g.compiled {
		g.compile()
	}
	if g.pattern == nil {
		return false, false
	}
	isWide := strings.ContainsFunc(line, func(r rune) bool { return r >= utf8.RuneSelf })
	known = !isWide || !g.Has("-i -y --ignore-case -w --word-regexp") && (g.flavor() == fixed || !dependsOnLocale(g.text))
	return g.pattern.MatchString(line) != g.Has("-v --invert-match"), known
}

// dependsOnLocale reports whether a pattern may count characters, or ask for their class.
func dependsOnLocale(pattern string) bool {
	return strings.ContainsAny(strings.NewReplacer(`\.`, "", ".*", "").Replace(pattern), `.[\`)
}

// listedLines returns the output of a search through a listing.
func (g *grepRun) listedLines(input, output value.Value) value.Value {
	names := fedNames(g.call, input, "-z --null-data")
	if names == nil || !g.isExact("-z --null-data") {
		return output
	}
	return names.allLines(output, func(listed value.Listed) value.Listed {
		var kept []value.ListedName
		for _, name := range listed.Names {
			if selected, known := g.selects(name.Text); selected || !known || strings.Contains(name.Text, "\n") {
				name.Maybe = name.Maybe || !known || !selected
				kept = append(kept, name)
			}
		}
		listed.Names = kept
		return listed
	})
}

// A fileSearch works out which files grep -l or -L names.
type fileSearch struct {
	*grepRun
	world *world.World
	key   func(name string) string
	// left is how much more it may read, before it gives up.
	left   int64
	listed value.Listed
}

// listedFiles returns the names that a search of some files prints; nil if they cannot be told.
func (g *grepRun) listedFiles(files []value.Field) *value.Listing {
	const options = "-l --files-with-matches -L --files-without-match -r --recursive -R --dereference-recursive -H -n -I " +
		"--include --exclude --exclude-dir"
	if g.World() == nil || len(files) == 0 || !g.isExact(options) {
		return nil
	}
	s := &fileSearch{grepRun: g, world: g.World(), key: g.Keys(), left: maxSearched}
	given := g.Given(files...)
	if given == nil || s.key == nil || slices.ContainsFunc(g.Values("--include --exclude --exclude-dir"), isUnknownText) {
		return nil
	}
	form := value.Records
	if given.Form != value.Records && given.Form != value.Arguments {
		form = value.Loose
	}
	return given.Then(form, "", func(operands value.Listed) value.Listed {
		s.listed = value.Listed{Whole: len(operands.Names) > 0 || !g.Is(cmd.Recursive), Open: operands.Open}
		for _, operand := range operands.Names {
			if s.listed.Whole {
				s.search(operand)
			}
		}
		return s.listed
	})
}

func isUnknownText(field value.Field) bool {
	return slices.ContainsFunc(field.Parts, func(p value.Part) bool { return p.Kind == value.Hole })
}

func (s *fileSearch) search(operand value.ListedName) {
	root, how := s.key(operand.Text), world.Walking{Links: world.FirstLink}
	if s.Has("-R --dereference-recursive") {
		how.Links = world.AllLinks
	}
	err := s.world.Walk(root, how, func(found world.Found) bool {
		name := operand
		if name.Rank = 0; found.Depth > 0 {
			name.Text = strings.TrimSuffix(operand.Text, "/") + glob.Unquote(found.Path[len(strings.TrimSuffix(root, "/")):])
		}
		s.listed.Open = s.listed.Open || found.Stale || found.Skipped
		if s.listed.Whole = s.listed.Whole && locate.IsLiteral(found.Path) && s.left > 0; !s.listed.Whole {
			return false
		}
		picks, _ := s.picksAsGrep(path.Base(name.Text), found.Kinds == world.Folder)
		// Greps differ in whether they filter an operand, and in how they weigh --include against --exclude.
		doubtful := found.Depth == 0 && !picks || s.Has("--include") && s.Has("--exclude")
		if found.Kinds.Has(world.File) && (picks || doubtful) {
			name.Maybe = name.Maybe || doubtful || found.Kinds != world.File
			s.add(name, found.Path)
		}
		return s.Is(cmd.Recursive) && (picks || found.Depth == 0 || found.Kinds != world.Folder)
	})
	s.listed.Whole = s.listed.Whole && err == nil
}

func (s *fileSearch) add(name value.ListedName, file string) {
	matches, known := s.matches(file)
	if name.Maybe = name.Maybe || !known; !known || matches != s.Has("-L --files-without-match") {
		s.listed.Names = append(s.listed.Names, name)
	}
}

func (s *fileSearch) matches(file string) (matches, known bool) {
	text, known := s.world.PlainText(file, maxSearchedFile)
	if !s.world.Lists() {
		s.left -= openingCost + int64(len(text))
	}
	isBinary := strings.Contains(text, "\x00") || !utf8.ValidString(text)
	for line := range strings.Lines(text) {
		selected, sure := s.selects(strings.TrimSuffix(line, "\n"))
		if selected && sure {
			return true, !isBinary
		}
		known = known && sure
	}
	// In a binary file, NUL may end a line too.
	return false, known && (!isBinary || !s.Has("-v --invert-match -x --line-regexp") && !strings.ContainsAny(s.text, "^$"))
}
