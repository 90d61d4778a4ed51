package develop

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// workspacePatterns returns the folders that a package declares as its workspaces.
func (p nodePackage) workspacePatterns(c *call) (patterns []string) {
	declared := p.workspaces
	if text, ok := c.Text(c.Implied(path.Join(p.dir(), "pnpm-workspace.yaml"))); ok {
		c.Spend(len(text))
		var settings map[string]any
		if yaml.Unmarshal([]byte(taskfile.Clean(text)), &settings) == nil {
			declared = settings
		}
	}
	if settings, ok := declared.(map[string]any); ok {
		declared = settings["packages"]
	}
	list, _ := declared.([]any)
	for _, item := range list {
		if pattern, ok := item.(string); ok {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// workspaceRoot returns the nearest package at or above p that declares workspaces. Without one, it is p with the usual folders.
func (p nodePackage) workspaceRoot(c *call) (root nodePackage, patterns []string) {
	for root = p; ; {
		if patterns = root.workspacePatterns(c); patterns != nil {
			return root, patterns
		}
		above, found := findUpwards(c, path.Dir(root.dir()), "package.json pnpm-workspace.yaml")
		if !found || root.dir() == "/" {
			return p, []string{"*", "packages/*", "apps/*"}
		}
		root = readNodePackage(c, path.Join(path.Dir(above), "package.json"))
	}
}

// members returns the packages in the folders that some patterns name.
func (p nodePackage) members(c *call, patterns []string) (members []nodePackage) {
	seen := map[string]bool{}
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "!") {
			continue
		}
		for _, dir := range foldersLike(c, p.dir(), path.Clean(pattern)) {
			excluded := slices.ContainsFunc(patterns, func(other string) bool {
				matched, _ := path.Match(path.Clean(strings.TrimPrefix(other, "!")), dir)
				return matched && strings.HasPrefix(other, "!")
			})
			if file := path.Join(p.dir(), dir, "package.json"); !excluded && !seen[file] && c.Exists(c.Implied(file)) {
				seen[file] = true
				members = append(members, readNodePackage(c, file))
			}
		}
	}
	return members
}

// foldersLike expands a workspace pattern. The search below ** does not enter a package, whose files can be many.
func foldersLike(c *call, root, pattern string) []string {
	if !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}
	}
	before, _, deep := strings.Cut(pattern, "**")
	if deep {
		pattern = before + "*"
	}
	found, whole := globFrom(c, root, pattern)
	if !whole && c.World() != nil { // without a disk, all of the project is opaque
		cutShort(c, "the workspaces", "not all of "+pattern+" could be listed")
	}
	found = slices.DeleteFunc(found, func(dir string) bool { return path.Base(dir) == "node_modules" })
	for _, dir := range found {
		if deep && !strings.ContainsAny(dir, "*?[") && !c.Exists(c.Implied(path.Join(root, dir, "package.json"))) {
			found = append(found, foldersLike(c, root, dir+"/**")...)
		}
	}
	return found
}

// pickedBy says whether a value of --workspace or --filter can pick a package, and whether it surely does.
func (p nodePackage) pickedBy(selector value.Field, from string) (can, surely bool) {
	text, known := selector.Known()
	if !known || strings.ContainsAny(text, "![{^") || strings.Contains(text, "...") || strings.Contains(text, "**") {
		return true, false // it depends on git, or on the graph of dependencies
	}
	matches := func(pattern, name string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	}
	folder := absolute(from, text)
	picked := matches(text, p.name) || matches(text, path.Base(p.name)) || matches(folder, p.dir()) || folder == path.Dir(p.dir())
	return picked, picked
}
