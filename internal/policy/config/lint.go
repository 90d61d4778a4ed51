package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// UnusedIgnore is the id of the linter's findings about ignore comments.
const UnusedIgnore = "unused-ignore"

// Lint is a project's settings for the linter. They need no trust, since they never reach the hook.
type Lint struct {
	Exclude []string    `toml:"exclude"`
	Disable []string    `toml:"disable"`
	Paths   []LintPaths `toml:"paths"`
}

// LintPaths are the settings for some files.
type LintPaths struct {
	Match   []string `toml:"match"`
	Disable []string `toml:"disable"`
	// All also reports the actions that an author meant.
	All bool `toml:"all"`

	excluded bool
}

// IsExcluded reports whether the files are not to be linted at all.
func (p LintPaths) IsExcluded() bool { return p.excluded }

// WithFileIn returns the settings with those of a folder's project file, if it has one.
func (l Lint) WithFileIn(dir string, checker *analyzer.Checker) (Lint, error) {
	name := filepath.Join(dir, ProjectFile)
	content, err := read(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return l, nil
	}
	var policy *Policy
	if err == nil {
		policy, err = source{name, content}.parse(checker)
	}
	if err != nil {
		return l, err
	}
	own := slices.Concat(policy.Lint.Paths, []LintPaths{
		{Match: policy.Lint.Exclude, excluded: true},
		{Match: []string{"**"}, Disable: policy.Lint.Disable},
	})
	for _, paths := range own {
		for i, pattern := range paths.Match {
			// As in .gitignore, a lone name matches at any depth.
			if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
				pattern = "**/" + pattern
			}
			paths.Match[i] = path.Join(QuoteGlob(filepath.ToSlash(dir)), pattern)
		}
	}
	return Lint{Paths: slices.Concat(l.Paths, own)}, nil
}

// For returns all that holds for one file.
func (l Lint) For(file string) LintPaths {
	var all LintPaths
	for _, paths := range l.Paths {
		holds := func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
		}
		if slices.ContainsFunc(paths.Match, holds) {
			all = LintPaths{Disable: slices.Concat(all.Disable, paths.Disable), All: all.All || paths.All, excluded: all.excluded || paths.excluded}
		}
	}
	return all
}

func (s source) validateLint(l *Lint, checker *analyzer.Checker) error {
	for _, paths := range append([]LintPaths{{Match: l.Exclude, Disable: l.Disable}}, l.Paths...) {
		for i, id := range paths.Disable {
			known := append(RuleIDs(checker), UnusedIgnore)
			if paths.Disable[i] = strings.ToLower(id); !slices.Contains(known, paths.Disable[i]) {
				return s.errorAt(id, fmt.Errorf("unknown rule %q; the nearest is %q", id, wordlist.Nearest(paths.Disable[i], known)))
			}
		}
		if err := s.validateGlobs(paths.Match); err != nil {
			return err
		}
	}
	return nil
}
