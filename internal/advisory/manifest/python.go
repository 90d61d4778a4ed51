package manifest

import (
	"errors"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/decode"
)

func (r *reader) requirements(data []byte) (err error) {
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
				err = errors.New("includes a list from an address")
			} else {
				r.read(r.beside(included))
			}
			continue
		}
		if editable, found := optionValue(line, "-e", "--editable"); found {
			line = editable
		}
		if folder, _, _ := strings.Cut(line, "["); isFolder(folder) {
			r.read(r.beside(folder + "/pyproject.toml"))
		} else if !strings.HasPrefix(line, "-") {
			r.add(line)
		}
	}
	return err
}

// isFolder is true of what pip may take for one: a path, and no name or address.
func isFolder(word string) bool {
	return strings.HasPrefix(word, ".") || strings.Contains(word, "/") && !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, ":@;")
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
	if err := decode.TOML(data, &file); err != nil {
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
		r.own[r.registry.Parse(name).Name] = true
	}
	for name, source := range table(uv, "sources") {
		if isElsewhere(table(source)) {
			r.own[r.registry.Parse(name).Name] = true
		}
	}
	return r.members(texts(table(uv, "workspace")["members"]))
}

func (r *reader) pipfile(data []byte) error {
	var file map[string]any
	err := decode.TOML(data, &file)
	r.addTable(table(file, "packages"), "")
	r.addTable(table(file, "dev-packages"), "")
	return err
}

func (r *reader) pipfileLock(data []byte) error {
	var file map[string]any
	err := decode.JSON(data, &file)
	for name, category := range sorted(file) {
		if name != "_meta" {
			r.addTable(table(category), "")
		}
	}
	return err
}
