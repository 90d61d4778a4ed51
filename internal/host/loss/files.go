package loss

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// matches returns the paths that a target names, and whether that can be told.
func matches(target effect.Target) ([]string, bool) {
	pattern := strings.TrimSuffix(target.Path, "/**")
	switch {
	case !target.Many:
		_, err := os.Lstat(pattern)
		if err != nil {
			return nil, pattern != "" && !strings.ContainsAny(pattern, "$…*?")
		}
		return []string{pattern}, true
	case pattern == "" || target.Partial || strings.ContainsAny(pattern, "$…("):
		return nil, false
	case strings.Contains(pattern, "**") && !effect.IsDatabaseName(pattern): // a walk through the whole tree takes too long
		return nil, false
	}
	found, err := doublestar.FilepathGlob(withLiteralStart(pattern), doublestar.WithNoFollow())
	hidden := func(file string) bool { return path.Base(file)[0] == '.' && strings.HasPrefix(path.Base(pattern), "*") }
	return slices.DeleteFunc(found, hidden), err == nil && len(found) > 0
}

// withLiteralStart quotes the folders of a pattern that exist as they are spelled, such as app/[id].
func withLiteralStart(pattern string) string {
	for dir := path.Dir(pattern); len(dir) > 1; dir = path.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			return config.QuoteGlob(dir) + pattern[len(dir):]
		}
	}
	return pattern
}

func (i *Inspector) wasMade(file string) bool {
	for ; len(file) > 1; file = path.Dir(file) {
		if i.made[file] {
			return true
		}
	}
	return false
}

// OnlyCopies returns what would be gone for good with a folder or a database of the workspace.
// Other single files are the ordinary business of development.
func (i *Inspector) OnlyCopies(e *effect.Effect) ([]string, error) {
	destroys := e.Kind == effect.Delete || (e.Kind == effect.Write && !e.Traits.Has(effect.Edits))
	zone, name := e.Target.Zone, path.Base(e.Target.Path)
	inWorkspace := e.Host == "" && (zone == effect.Workspace || zone == effect.Regenerable || name == ".git")
	replaceable := name == "node_modules" || name == "__pycache__" || e.Traits.Has(effect.Versioned) || e.Program == "git rm"
	if !destroys || !inWorkspace || replaceable {
		return nil, nil
	}
	sweeps := e.Kind == effect.Delete && e.Target.Many && strings.Trim(name, "*") == ""
	found, _ := matches(e.Target)
	var files []string
	for _, file := range found {
		info, err := os.Lstat(file)
		if err != nil || i.wasMade(file) {
			continue
		}
		takesFolder := info.IsDir() && e.Kind == effect.Delete && e.Target.Recursive
		if !takesFolder && (!info.Mode().IsRegular() || info.Size() == 0 || (!sweeps && !effect.IsDatabaseName(file))) {
			continue
		}
		changes, err := i.changesAt(file)
		nested, nestedErr := i.inNestedRepositories(file)
		if err = cmp.Or(err, nestedErr); err != nil && !i.isOutput(file) {
			return nil, err
		}
		files = append(files, nested...)
		if _, inRepository := repositoryOf(file); inRepository || !i.isOutput(file) {
			files = append(files, i.precious(changes)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(files, i.wasMade)))), nil
}

// CanRestore reports whether git or a build can bring back all that an effect takes away.
func (i *Inspector) CanRestore(e *effect.Effect) bool {
	found, known := matches(e.Target)
	return known && !slices.ContainsFunc(found, func(file string) bool {
		if _, inRepository := repositoryOf(file); e.Target.Zone == effect.Temp && !inRepository {
			return false
		}
		changes, err := i.changesAt(file)
		isIrreplaceable := func(c change) bool {
			return c.kind != effect.Ignored || !i.isOutput(c.path) || path.Base(c.path) == "tmp"
		}
		return err != nil || slices.ContainsFunc(changes, isIrreplaceable) || i.finds(file, func(inner string) bool {
			name := path.Base(inner)
			return name == ".git" || (i.isOutput(file) && (effect.IsDatabaseName(name) || effect.IsSecretName(name)))
		})
	})
}

// Holds reports whether a file is there.
func (i *Inspector) Holds(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// HoldsSecret reports whether a secret file lies in a folder.
func (i *Inspector) HoldsSecret(dir string) bool {
	return i.finds(dir, func(file string) bool { return i.layout.Zone(file) == effect.Secret })
}

// finds looks a few levels down, apart from history and further build output. A tree that is too large may hold anything.
func (i *Inspector) finds(dir string, isWanted func(file string) bool) bool {
	const deepest = 5
	found := false
	whole := i.walk(dir, func(file string, entry fs.DirEntry) bool {
		found = found || isWanted(file)
		skipped := entry.Name() == ".git" || entry.Name() == "node_modules" || (file != dir && effect.IsRegenerableName(entry.Name()))
		return !found && !skipped && strings.Count(file[len(dir):], "/") < deepest
	})
	return found || !whole
}
