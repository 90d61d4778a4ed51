package guard

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// Widen adds to the workspace some folders, and the work trees that are linked to any of its own.
// What a policy protects in one work tree it protects in all, and each folder's hook settings stay the guard's own.
func (j *Judge) Widen(folders ...string) {
	for _, folder := range slices.Compact(append([]string{j.Where.Layout().Workspace}, folders...)) {
		if !filepath.IsAbs(folder) {
			continue
		}
		j.Where.Folders = append(j.Where.Folders, filepath.ToSlash(folder))
		root, inRepository := host.RepositoryRoot(folder)
		if !inRepository || effect.Within(j.Where.Home, filepath.ToSlash(root)) {
			continue
		}
		for _, tree := range host.OtherWorkTrees(root) {
			j.Where.Folders = append(j.Where.Folders, filepath.ToSlash(tree+folder[len(root):]))
			j.protectAlike(filepath.ToSlash(root), filepath.ToSlash(tree))
		}
	}
	layout := j.Where.Layout()
	var own []string
	for folder := range layout.Folders {
		if folder != layout.Workspace {
			own = append(own, config.Anchored(j.projectHookFiles(), folder, layout.Home)...)
		}
	}
	for i := range j.settings {
		j.settings[i].Layout, j.settings[i].Own = layout, slices.Concat(j.settings[i].Own, own)
	}
}

// workspaceFor returns the workspace of a call that names its own folder. Naming a folder elsewhere does not make that a project.
func (c *Call) workspaceFor(where analyzer.Context) string {
	project := c.Project
	if root, found := host.RepositoryRoot(project); found && !effect.Within(where.Home, filepath.ToSlash(root)) {
		project = root
	}
	if !filepath.IsAbs(project) || (effect.Layout{Home: where.Home}).Landmark(filepath.ToSlash(project)) != effect.NoLandmark {
		// The agent was started in no project. A repository still is one, and any other folder is not.
		return cmp.Or(where.Workspace, where.Home)
	}
	actual, _ := filepath.EvalSymlinks(project)
	holds := func(dir string) bool { return dir != "" && effect.Within(where.Cwd, filepath.ToSlash(dir)) }
	if holds(project) || holds(actual) || slices.ContainsFunc(c.Roots, holds) || slices.ContainsFunc(host.OtherWorkTrees(project), holds) {
		return where.Workspace
	}
	return filepath.ToSlash(project)
}

// newWorkTrees returns those that a stopped command adds to the workspace without objection, and may then go on to fill.
func (j *Judge) newWorkTrees(judgement *Judgement) (trees []string) {
	for i := range judgement.Findings {
		e := judgement.Findings[i].Effect
		if judgement.Verdict != analyzer.Ask || judgement.Findings[i].Verdict() != analyzer.Allow || e == nil || e.Kind != effect.Create ||
			!e.ProgramTraits.Has(effect.AddsWorkTree) {
			continue
		}
		if tree, isOne := e.Target.Place().Literal(); isOne && !j.disk.Holds(tree) {
			trees = append(trees, tree)
			j.protectAlike(j.Where.Layout().Workspace, tree)
		}
	}
	return trees
}

func (j *Judge) projectHookFiles() []string {
	return slices.DeleteFunc(slices.Clone(j.hookFiles), func(glob string) bool { return path.IsAbs(glob) || strings.HasPrefix(glob, "~") })
}

func (j *Judge) protectAlike(root, tree string) {
	for i := range j.settings {
		var alike config.Policy
		for _, glob := range j.settings[i].Paths.Protected {
			if rest, inRoot := strings.CutPrefix(glob, config.QuoteGlob(root)+"/"); inRoot && !effect.Within(glob, config.QuoteGlob(tree)) {
				alike.Paths.Protected = append(alike.Paths.Protected, config.QuoteGlob(tree)+"/"+rest)
			}
		}
		if len(alike.Paths.Protected) > 0 {
			j.settings[i].Policy = new(j.settings[i].With(&alike))
		}
	}
}

// acceptable returns the folders that a project may add by itself: git work trees outside hidden folders and PATH,
// where tools such as version managers keep theirs.
func acceptable(proposed []string, home, searchPath string) (folders []string) {
	for _, folder := range proposed {
		actual, err := filepath.EvalSymlinks(folder)
		if _, gitErr := os.Lstat(filepath.Join(folder, ".git")); err != nil || gitErr != nil {
			continue
		}
		isOdd := func(dir string) bool {
			dir = filepath.ToSlash(dir)
			return strings.Contains(strings.TrimPrefix(dir, home), "/.") ||
				slices.ContainsFunc(filepath.SplitList(searchPath), func(entry string) bool { return effect.Within(filepath.ToSlash(entry), dir) })
		}
		if !isOdd(folder) && (actual == folder || !isOdd(actual)) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// OpenScratch lets the agent write where agents keep their own notes, and in a folder of its own.
func (j *Judge) OpenScratch(scratch string) {
	layout := j.Where.Layout()
	var globs []string
	for _, notes := range [...]struct{ variable, inHome, folders string }{
		{"CLAUDE_CONFIG_DIR", ".claude", "{plans,agent-memory,projects/*/memory}"}, {"COPILOT_HOME", ".copilot", "session-state"},
		{"GEMINI_CLI_HOME", "", ".gemini/tmp"}, {"XDG_DATA_HOME", ".local/share", "{opencode,kilo}/plans"},
		{"QWEN_HOME", ".qwen", "{plans,tmp,projects/*/memory}"}, {"", ".cursor", "plans"},
	} {
		folder := filepath.ToSlash(j.Where.Env[notes.variable])
		if !path.IsAbs(folder) {
			folder = path.Join(layout.Home, notes.inHome)
		}
		globs = append(globs, config.QuoteGlob(path.Clean(folder))+"/"+notes.folders)
	}
	if mark := layout.Landmark(scratch); path.IsAbs(scratch) && (mark == effect.NoLandmark || mark == effect.WorkspaceDir) {
		globs = append(globs, config.QuoteGlob(scratch))
	}
	for i := range j.settings {
		j.settings[i].Scratch = globs
	}
}

// throughLinks returns some protected globs as they are spelled without links, where that differs.
func throughLinks(globs []string) (actual []string) {
	for _, glob := range globs {
		// The last part makes all of a glob without wildcards its folder.
		top, rest := doublestar.SplitPattern(glob + "/*")
		if resolved, err := filepath.EvalSymlinks(top); err == nil && filepath.ToSlash(resolved) != top {
			actual = append(actual, path.Join(config.QuoteGlob(filepath.ToSlash(resolved)), path.Dir(rest)))
		}
	}
	return actual
}
