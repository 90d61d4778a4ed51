package config

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// UnusedIgnore is the id of the linter's findings about ignore comments.
const UnusedIgnore = "unused-ignore"

// Lint is a project's settings for the linter. They need no trust, since they never reach the hook.
type Lint struct {
	Exclude  []string            `toml:"exclude"`
	Select   []string            `toml:"select"`
	Disable  []string            `toml:"disable"`
	Severity map[string]Severity `toml:"severity"`
	// SourcePath are folders that hold sourced files.
	SourcePath []string    `toml:"source_path"`
	Assume     Assume      `toml:"assume"`
	Paths      []LintPaths `toml:"paths"`
}

// Assume is what scripts can count on from code that cannot be read. Names may be globs.
type Assume struct {
	// Set are variables that have a value, and Options those of the shell that are on.
	Set     []string `toml:"set"`
	Options []string `toml:"options"`
	// Exits are functions that end the shell, and Checks those that do unless their arguments are sound.
	Exits  []string `toml:"exits"`
	Checks []string `toml:"checks"`
}

// LintPaths are the settings for some files.
type LintPaths struct {
	Match []string `toml:"match"`
	// Select, unless it is empty, is the only rules to report.
	Select   []string            `toml:"select"`
	Disable  []string            `toml:"disable"`
	Severity map[string]Severity `toml:"severity"`
	// All also reports the actions that an author meant.
	All    bool   `toml:"all"`
	Assume Assume `toml:"assume"`
	// SourcePath holds absolute paths. It comes from [Lint] alone.
	SourcePath []string `toml:"-"`

	excluded bool
}

// Excluded is the settings of files that are not to be linted at all.
func Excluded() LintPaths { return LintPaths{excluded: true} }

// IsExcluded reports whether the files are not to be linted at all.
func (p LintPaths) IsExcluded() bool { return p.excluded }

// A Severity is an analyzer.Severity as a file spells it.
type Severity analyzer.Severity

// UnmarshalText reads info, warning or error.
func (s *Severity) UnmarshalText(text []byte) error {
	return choose(s, text, "info", "warning", "error")
}

// With returns the settings under narrower ones. A selection takes the place
// of the one before, and switches its rules on again; the rest adds up.
func (p LintPaths) With(narrower LintPaths) LintPaths {
	if narrower.Select != nil {
		p.Select = narrower.Select
		p.Disable = slices.DeleteFunc(slices.Clone(p.Disable), func(id string) bool { return slices.Contains(narrower.Select, id) })
	}
	if len(narrower.Severity) > 0 {
		severity := maps.Collect(maps.All(p.Severity))
		maps.Copy(severity, narrower.Severity)
		p.Severity = severity
	}
	p.Disable = slices.Concat(p.Disable, narrower.Disable)
	p.SourcePath = slices.Concat(narrower.SourcePath, p.SourcePath)
	wide, narrow := p.Assume, narrower.Assume
	p.Assume = Assume{
		Set: slices.Concat(wide.Set, narrow.Set), Options: slices.Concat(wide.Options, narrow.Options),
		Exits: slices.Concat(wide.Exits, narrow.Exits), Checks: slices.Concat(wide.Checks, narrow.Checks),
	}
	p.All, p.excluded = p.All || narrower.All, p.excluded || narrower.excluded
	return p
}

// layers returns one file's settings, widest first.
func (l Lint) layers() []LintPaths {
	return append([]LintPaths{
		{Match: l.Exclude, excluded: true},
		{Match: []string{"**"}, Select: l.Select, Disable: l.Disable, Severity: l.Severity, Assume: l.Assume, SourcePath: l.SourcePath},
	}, l.Paths...)
}

// WithFileIn returns the settings with those of a folder's project file, if it has one, and the warnings about that file.
func (l Lint) WithFileIn(dir string, loader Loader) (_ Lint, warnings []error, _ error) {
	file := File{Path: filepath.Join(dir, ProjectFile), IsProject: true}
	policy, warnings, err := loader.read(&file)
	if policy == nil || err != nil {
		return l, nil, err
	}
	own := policy.Lint.layers()
	for _, paths := range own {
		for i, pattern := range paths.Match {
			paths.Match[i] = path.Join(QuoteGlob(filepath.ToSlash(dir)), AtAnyDepth(pattern))
		}
		for i, folder := range paths.SourcePath {
			if !path.IsAbs(folder) {
				paths.SourcePath[i] = path.Join(filepath.ToSlash(dir), folder)
			}
		}
	}
	return Lint{Paths: slices.Concat(l.Paths, own)}, warnings, nil
}

// AtAnyDepth makes a glob of a lone name match in every folder, as in .gitignore, and leaves any other as it is.
func AtAnyDepth(pattern string) string {
	if strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		return pattern
	}
	return "**/" + pattern
}

// Holds reports whether a valid glob matches a file, or a folder above it.
func Holds(pattern, file string) bool {
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}

// For returns all that holds for one file.
func (l Lint) For(file string) LintPaths {
	var all LintPaths
	for _, paths := range l.Paths {
		if slices.ContainsFunc(paths.Match, func(pattern string) bool { return Holds(pattern, file) }) {
			all = all.With(paths)
		}
	}
	return all
}

// LintRule returns the id of one of the linter's rules in lower case, or an error that names the nearest.
func LintRule(id string, checker *analyzer.Checker) (string, error) {
	known := []string{UnusedIgnore}
	for _, rule := range checker.Rules() {
		known = append(known, rule.ID)
	}
	lower := strings.ToLower(id)
	if !slices.Contains(known, lower) {
		return lower, fmt.Errorf("unknown rule %q; the nearest is %q", id, wordlist.Nearest(lower, known))
	}
	return lower, nil
}

func (s *source) validateLint(l *Lint, checker *analyzer.Checker) {
	for _, paths := range l.layers() {
		s.lowerLintRules(paths, checker)
		s.validGlobs(slices.Concat(paths.Match, paths.Assume.Set, paths.Assume.Exits, paths.Assume.Checks)) // the others match nothing
		for _, option := range paths.Assume.Options {
			if known := []string{"errexit", "nounset", "pipefail"}; !slices.Contains(known, strings.ToLower(option)) {
				s.skip(option, &choiceError{option, known})
			}
		}
	}
}

// lowerLintRules brings the ids to lower case. One that is not known stays, and matches no finding.
func (s *source) lowerLintRules(paths LintPaths, checker *analyzer.Checker) {
	var err error
	for i, id := range paths.Select {
		if paths.Select[i], err = LintRule(id, checker); err != nil {
			s.skip(id, err)
		}
	}
	for i, id := range paths.Disable {
		// To disable a rule that only a policy reports does no harm.
		if paths.Disable[i], err = LintRule(id, checker); err != nil && !slices.Contains(RuleIDs(checker), paths.Disable[i]) {
			s.skip(id, err)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(paths.Severity)) {
		lower, err := LintRule(id, checker)
		if err != nil {
			s.skip(id, err)
		}
		severity := paths.Severity[id]
		delete(paths.Severity, id)
		paths.Severity[lower] = severity
	}
}
