package extract

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// ansible reads the shell tasks of a playbook, or of a list of tasks.
func (d *document) ansible(root *yaml.Node) { d.ansibleTasks(root, runner{lenient: true}, 0) }

func (d *document) ansibleTasks(list *yaml.Node, outer runner, depth int) {
	for _, task := range d.items(list) {
		r := outer
		for _, variables := range d.items(d.at(task, "environment")) {
			r.env, r.setsAny = r.env.with(d.scope(variables, jinjaHoles)), r.setsAny || isText(variables)
		}
		for key, body := range d.entries(task) {
			switch module := strings.TrimPrefix(strings.TrimPrefix(key, "ansible.builtin."), "ansible.legacy."); {
			case module == "shell" || module == "raw":
				d.ansibleShell(task, d.resolved(body), r)
			case wordlist.Has("tasks pre_tasks post_tasks handlers block rescue always", key) && depth < maxNesting:
				d.ansibleTasks(body, r, depth+1)
			}
		}
	}
}

func (d *document) ansibleShell(task, body *yaml.Node, r runner) {
	code := d.scalar(cmp.Or(d.at(body, "cmd"), d.at(task, "args", "cmd"), body))
	holes := jinjaHoles(code.Text)
	if d.at(task, "when") != nil { // it may test them
		for _, h := range holes {
			for i := range h.value {
				h.value[i].kind = given
			}
		}
	}
	settings := map[string]string{}
	if isText(body) {
		d.visits += len(code.Text) // each byte is placed anew
		holes = withoutSettings(code.Text, holes, settings)
	}
	setting := func(key string) string {
		return cmp.Or(d.textAt(body, key), d.textAt(task, "args", key), settings[key])
	}
	r.dir = filled(setting("chdir"), jinjaHoles(setting("chdir")))
	var isShell bool
	if r.start, isShell = startFor([]string{cmp.Or(setting("executable"), "sh")}); isShell {
		d.found.run(r, code, holes)
	}
}

// withoutSettings adds a hole for each word such as chdir=/srv, which Ansible takes out of a command, and notes its value.
func withoutSettings(text string, holes []hole, settings map[string]string) []hole {
	plain := masked(text, holes)
	var found []hole
	for _, word := range splitWords(decoded(plain, 0, plain, false)) {
		key, _, isSetting := strings.Cut(word.Text, "=")
		if !isSetting || !wordlist.Has("chdir creates removes executable stdin warn", key) {
			continue
		}
		start, end, _ := word.Locate(0, len(word.Text))
		if !strings.ContainsAny(plain[max(start-1, 0):end], `"'`) {
			settings[key], found = text[start+len(key)+1:end], append(found, hole{start: start, end: end})
		}
	}
	holes = append(found, holes...)
	slices.SortStableFunc(holes, func(a, b hole) int { return a.start - b.start })
	end := 0
	return slices.DeleteFunc(holes, func(h hole) bool {
		isWithin := h.start < end
		end = max(end, h.end)
		return isWithin
	})
}

// jinjaHoles takes a value for given, since Ansible stops at a variable that is not defined, unless its default is empty.
func jinjaHoles(text string) []hole {
	return templateHoles(text, func(expression, heads string) value {
		name, filters, _ := strings.Cut(expression, "|")
		name, filters = strings.TrimSpace(name), strings.NewReplacer(" ", "", `"`, "'").Replace(filters)
		switch {
		case strings.Contains(heads, name):
		case wordlist.Has("default('') d('')", filters):
			return valueOf(optional, name)
		case filters == "" && hasAnyPrefix(strings.ReplaceAll(name, `"`, "'"), "lookup('env'") && !strings.Contains(name, "default"):
			if variable := strings.Trim(name[strings.IndexByte(name, ',')+1:], ` '")`); !wordlist.Has("HOME PWD USER", variable) {
				return valueOf(optional, variable)
			}
		}
		return valueOf(given, name)
	})
}
