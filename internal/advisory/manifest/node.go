package manifest

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/decode"
	"github.com/bashrisk/bashrisk/internal/base/registry"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// sorted yields a map in the order of its keys, so that the same file gives the same message.
func sorted[V any](m map[string]V) func(yield func(string, V) bool) {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

// texts returns the strings in a list of anything.
func texts(list any) (all []string) {
	items, _ := list.([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			all = append(all, text)
		}
	}
	return all
}

// table returns what lies under some keys in decoded data; nil unless that is a table.
func table(data any, keys ...string) map[string]any {
	found, _ := data.(map[string]any)
	for _, key := range keys {
		found, _ = found[key].(map[string]any)
	}
	return found
}

func (r *reader) packageJSON(data []byte) error {
	var file map[string]any
	if err := decode.JSON(data, &file); err != nil {
		return err
	}
	for _, section := range []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"} {
		for name, wanted := range sorted(table(file, section)) {
			version, _ := wanted.(string)
			isOptionalPeer := section == "peerDependencies" && table(file, "peerDependenciesMeta", name)["optional"] == true
			if !isOptionalPeer {
				r.add(name + "@" + version)
			}
		}
	}
	if name, _ := file["name"].(string); r.isIncluded {
		r.own[strings.ToLower(name)] = true
	} else { // those of a member are not heeded
		r.addOverrides(table(file, "overrides"))
		r.addOverrides(table(file, "resolutions"))
		r.addOverrides(table(file, "pnpm", "overrides"))
	}
	patterns, err := r.pnpmWorkspace()
	if err != nil {
		return err
	}
	return r.members(slices.Concat(patterns, texts(file["workspaces"]), texts(table(file, "workspaces")["packages"])))
}

// pnpmWorkspace reads the overrides in pnpm's own file, and returns the patterns of its members.
func (r *reader) pnpmWorkspace() ([]string, error) {
	const largest = 1 << 20 // the parser needs up to 200 times that
	data, err := textfile.ReadPlain(r.beside("pnpm-workspace.yaml"), largest)
	if isAbsent(err) {
		return nil, nil
	}
	var file struct {
		Packages  []string
		Overrides map[string]any
	}
	if err == nil {
		err = yaml.Unmarshal(data, &file)
	}
	r.addOverrides(file.Overrides)
	return file.Packages, err
}

type locked struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	Resolved string `json:"resolved"`
	Link     bool   `json:"link"`
}

// A lockedTree is a package in the first format of npm's lock file.
type lockedTree struct {
	locked
	Dependencies map[string]lockedTree `json:"dependencies"`
}

func (r *reader) packageLock(data []byte) error {
	var file struct {
		Packages map[string]locked `json:"packages"`
	}
	if err := decode.JSON(data, &file); err != nil {
		return err
	}
	const installed = "node_modules/"
	for folder, p := range sorted(file.Packages) {
		if at := strings.LastIndex(folder, installed); at >= 0 && !p.Link {
			r.addLocked(folder[at+len(installed):], p)
		}
	}
	if len(file.Packages) > 0 {
		return nil
	}
	var root lockedTree
	err := decode.JSON(data, &root)
	r.addTree(root)
	return err
}

func (r *reader) addTree(tree lockedTree) {
	for name, p := range sorted(tree.Dependencies) {
		r.addLocked(name, p.locked)
		r.addTree(p)
	}
}

// addLocked believes the address before the name, since that is what is fetched.
func (r *reader) addLocked(name string, p locked) {
	if actual, version, found := registry.Tarball(p.Resolved); found {
		name, p.Version = actual, version
	} else if p.Name != "" {
		name = p.Name
	}
	if !strings.HasPrefix(p.Resolved, "git") && !strings.HasPrefix(p.Resolved, "file:") {
		r.add(name + "@" + p.Version)
	}
}

func (r *reader) bunLock(data []byte) error {
	var file struct {
		Packages map[string][]any `json:"packages"`
	}
	err := decode.JSONC(data, &file)
	for _, fields := range sorted(file.Packages) {
		if specs := texts(fields); len(specs) > 0 {
			r.add(specs[0])
		}
	}
	return err
}
