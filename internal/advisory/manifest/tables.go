package manifest

import (
	"bytes"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/decode"
	"github.com/bashrisk/bashrisk/internal/base/registry"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// isElsewhere reports whether the details of a dependency take it from another place than a registry.
func isElsewhere(details map[string]any) bool {
	for key := range details {
		if wordlist.Has("path git url file workspace editable virtual directory", key) {
			return true
		}
	}
	return false
}

// addTable reads dependencies by name, each a version or a table of details. implied is the operator that a bare version has.
func (r *reader) addTable(dependencies map[string]any, implied string) {
	for name, wanted := range sorted(dependencies) {
		choices, isList := wanted.([]any)
		if !isList {
			choices = []any{wanted}
		}
		for _, choice := range choices {
			details := table(choice)
			if details != nil {
				choice = details["version"]
			}
			if actual, isRenamed := details["package"].(string); isRenamed {
				name = actual
			}
			version, _ := choice.(string)
			if strings.IndexAny(version, "0123456789") == 0 && !strings.Contains(version, "*") {
				version = implied + version
			}
			if !isElsewhere(details) && (name != "python" || r.registry != registry.PyPI) {
				r.add(name + "@" + version)
			}
		}
	}
}

// tomlLock reads the lock files of uv, Poetry, PDM and Cargo, which differ in how they give a source.
func (r *reader) tomlLock(data []byte) error {
	var file struct {
		Package []struct {
			Name, Version string
			Source        any
		}
	}
	err := decode.TOML(withoutDownloads(data), &file)
	for _, p := range file.Package {
		address, _ := p.Source.(string)
		inRegistry := strings.HasPrefix(address, "registry+") || strings.HasPrefix(address, "sparse+")
		if source := table(p.Source); r.registry == registry.PyPI {
			inRegistry = !isElsewhere(source) || source["type"] == "legacy" // Poetry's word for an index
		}
		if inRegistry {
			r.add(p.Name + "@" + p.Version)
		}
	}
	return err
}

// withoutDownloads empties the lines that list each wheel of a package, which are most of a lock file.
func withoutDownloads(data []byte) []byte {
	var rest []byte
	for line := range bytes.Lines(data) {
		item := bytes.TrimSpace(line)
		if (bytes.HasPrefix(item, []byte("{ url = ")) || bytes.HasPrefix(item, []byte("{file = "))) && bytes.HasSuffix(item, []byte("},")) {
			line = line[len(line)-1:]
		}
		rest = append(rest, line...)
	}
	return rest
}

func (r *reader) cargoManifest(data []byte) error {
	var file map[string]any
	if err := decode.TOML(data, &file); err != nil {
		return err
	}
	holders := []any{file, file["workspace"]}
	for _, target := range sorted(table(file, "target")) {
		holders = append(holders, target)
	}
	for _, holder := range holders {
		for _, section := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
			r.addTable(table(holder, section), "^")
		}
	}
	return r.members(texts(table(file, "workspace")["members"]))
}
