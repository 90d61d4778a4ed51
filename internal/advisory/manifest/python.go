package manifest

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func (r *reader) requirements(data []byte) error {
	for line := range strings.Lines(strings.ReplaceAll(string(data), "\\\n", "")) {
		var words []string
		for word := range strings.FieldsSeq(line) {
			if word[0] == '#' || len(words) > 0 && strings.HasPrefix(word, "--") {
				break
			}
			words = append(words, word)
		}
		line = strings.Join(words, " ")
		if included, found := optionValue(line, "-r", "--requirement"); found {
			if strings.Contains(included, "://") {
				r.faults = append(r.faults, fmt.Errorf("%s: includes a list from an address", r.file))
			}
			r.read(r.beside(included))
			continue
		}
		if editable, found := optionValue(line, "-e", "--editable"); found {
			line = editable
		}
		if folder, _, _ := strings.Cut(line, "["); strings.HasPrefix(line, ".") {
			r.read(r.beside(folder + "/pyproject.toml"))
		} else if !strings.HasPrefix(line, "-") {
			r.add(line)
		}
	}
	return nil
}

func optionValue(line, short, long string) (string, bool) {
	rest, found := strings.CutPrefix(line, long)
	if !found {
		rest, found = strings.CutPrefix(line, short)
	}
	return unquoted(strings.TrimPrefix(rest, "=")), found
}

func (r *reader) pyproject(data []byte) error {
	var file map[string]any
	if err := toml.Unmarshal(data, &file); err != nil {
		return err
	}
	project, uv, poetry := table(file, "project"), table(file, "tool", "uv"), table(file, "tool", "poetry")
	lists := []any{project["dependencies"], table(file, "build-system")["requires"], uv["dev-dependencies"]}
	for _, groups := range []map[string]any{
		table(project, "optional-dependencies"), table(file, "dependency-groups"), table(file, "tool", "pdm", "dev-dependencies"),
	} {
		for _, list := range sorted(groups) {
			lists = append(lists, list)
		}
	}
	for _, list := range lists {
		for _, requirement := range texts(list) {
			r.add(requirement)
		}
	}
	r.addTable(table(poetry, "dependencies"), "")
	r.addTable(table(poetry, "dev-dependencies"), "")
	for _, group := range sorted(table(poetry, "group")) {
		r.addTable(table(group, "dependencies"), "")
	}
	// An extra may name the project itself.
	if name, ok := project["name"].(string); ok {
		r.own = append(r.own, r.registry.Parse(name).Name)
	}
	for name, source := range table(uv, "sources") {
		if isElsewhere(table(source)) {
			r.own = append(r.own, r.registry.Parse(name).Name)
		}
	}
	return r.members(texts(table(uv, "workspace")["members"]))
}

func (r *reader) pipfile(data []byte) error {
	var file map[string]any
	err := toml.Unmarshal(data, &file)
	r.addTable(table(file, "packages"), "")
	r.addTable(table(file, "dev-packages"), "")
	return err
}

func (r *reader) pipfileLock(data []byte) error {
	var file map[string]any
	err := json.Unmarshal(data, &file)
	for name, category := range sorted(file) {
		if name != "_meta" {
			r.addTable(table(category), "")
		}
	}
	return err
}
