package lint

import (
	"path/filepath"
	"sync"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// Settings are those of the project files, read once for each folder.
type Settings struct{ byFolder sync.Map }

type folderSettings struct {
	lint config.Lint
	err  error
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
		settings.lint, settings.err = settings.lint.WithFileIn(dir, checker)
	}
	s.byFolder.Store(dir, settings)
	return settings
}

func (l Linter) settingsFor(name string) (config.LintPaths, error) {
	path, err := filepath.Abs(name)
	if l.Settings == nil || err != nil {
		return config.LintPaths{}, err
	}
	settings := l.Settings.in(filepath.Dir(path), l.Checker)
	if settings.err != nil {
		return config.LintPaths{}, settings.err
	}
	return settings.lint.For(filepath.ToSlash(path)), nil
}
