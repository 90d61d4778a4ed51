package lint

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// Settings are those of the project files, read once for each folder, and those of the command line, which overrule them.
type Settings struct {
	// Select and Ignore are the ids of rules.
	Select, Ignore []string
	// Exclude are valid globs, which start at the working directory.
	Exclude []string
	// Trusts is as in config.Loader.
	Trusts func(path string, content []byte) (still, earlier bool)

	byFolder sync.Map
}

type folderSettings struct {
	lint config.Lint
	// warnings are those about the folder's own file.
	warnings []error
	err      error
}

func (s *Settings) in(dir string, checker *analyzer.Checker) folderSettings {
	if known, found := s.byFolder.Load(dir); found {
		settings, _ := known.(folderSettings)
		return settings
	}
	var settings folderSettings
	if parent := filepath.Dir(dir); parent != dir {
		settings = s.in(parent, checker)
	}
	if settings.err == nil {
		settings.lint, settings.warnings, settings.err = settings.lint.WithFileIn(dir, config.Loader{Checker: checker, Trusts: s.Trusts})
	}
	s.byFolder.Store(dir, settings)
	return settings
}

// Warnings name what was left out of the project files that have been read so far.
func (s *Settings) Warnings() []error {
	byFolder := map[string][]error{}
	for dir, known := range s.byFolder.Range {
		name, _ := dir.(string)
		settings, _ := known.(folderSettings)
		byFolder[name] = settings.warnings
	}
	var warnings []error
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		warnings = append(warnings, byFolder[dir]...)
	}
	return warnings
}

func (l Linter) settingsFor(name string) (config.LintPaths, error) {
	file, err := filepath.Abs(name)
	if l.Settings == nil || err != nil {
		return config.LintPaths{}, err
	}
	if l.Settings.excludes(file) {
		return config.Excluded(), nil
	}
	settings := l.Settings.in(filepath.Dir(file), l.Checker)
	if settings.err != nil {
		return config.LintPaths{}, settings.err
	}
	return settings.lint.For(filepath.ToSlash(file)).With(config.LintPaths{Select: l.Settings.Select, Disable: l.Settings.Ignore}), nil
}

// excludes matches the way from the working directory to a file, so that a
// lone name also holds outside that directory, and never for a folder above it.
func (s *Settings) excludes(file string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	here, _ := os.Getwd()
	relative, err := filepath.Rel(here, file)
	if err != nil {
		relative = file
	}
	return slices.ContainsFunc(s.Exclude, func(pattern string) bool {
		if filepath.IsAbs(pattern) {
			return config.Holds(path.Clean(pattern), filepath.ToSlash(file))
		}
		return config.Holds(path.Clean(config.AtAnyDepth(pattern)), filepath.ToSlash(relative))
	})
}

// shown returns the findings that the settings ask for, with the severities that they give. A note on code that was not found stays one.
func (l Linter) shown(findings []analyzer.Finding, settings config.LintPaths) []analyzer.Finding {
	findings = slices.DeleteFunc(findings, func(f analyzer.Finding) bool {
		isAskedFor := l.All || settings.All || slices.Contains(settings.Select, f.Rule.ID)
		return isOff(f.Rule, settings) || (f.Intended() && !isAskedFor)
	})
	for i, f := range findings {
		if severity, set := settings.Severity[f.Rule.ID]; set && (f.Confidence != analyzer.Low || f.Intended()) {
			findings[i].Severity = analyzer.Severity(severity)
		}
	}
	return findings
}

// isOff reports whether a rule is switched off. A selection leaves on those
// which say that code went unread, since such a file would pass as clean.
func isOff(rule *analyzer.Rule, settings config.LintPaths) bool {
	saysUnread := rule.Class == analyzer.Input && rule.Severity > analyzer.Info
	isLeftOut := len(settings.Select) > 0 && !slices.Contains(settings.Select, rule.ID) && !saysUnread
	return isLeftOut || slices.Contains(settings.Disable, rule.ID)
}
