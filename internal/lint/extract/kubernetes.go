package extract

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// kubernetes reads the shell in the containers of a resource of any kind.
func (d *document) kubernetes(root *yaml.Node) {
	d.walk(root, func(key string, node *yaml.Node) bool {
		if !wordlist.Has("containers initContainers ephemeralContainers container", key) {
			return true
		}
		for _, container := range d.items(node) {
			d.readContainer(container)
		}
		return false
	})
}

func (d *document) readContainer(container *yaml.Node) {
	variables := scope{}
	r := runner{env: environment{variables}, setsAny: d.at(container, "envFrom") != nil, dir: d.valueAt(d.at(container, "workingDir"), nil)}
	// $(NAME) is filled in if the container has that variable, and otherwise left to the shell.
	holes := func(text string) []hole {
		return holesIn(text, "$", func(rest string) (int, value) {
			switch name, length := macroAt(rest); {
			case strings.HasPrefix(rest, "$$"):
				return len("$$"), valueOf(literal, "$")
			case variables[name] != nil:
				return length, variables[name]
			case r.setsAny && name == strings.ToUpper(name):
				return length, valueOf(given, name)
			default:
				return noHole, nil
			}
		})
	}
	for _, variable := range d.items(d.at(container, "env")) {
		name := d.textAt(variable, "name")
		v := givenIf(d.at(variable, "valueFrom") != nil, name)
		variables[name] = append(v, d.valueAt(d.at(variable, "value"), holes)...)
	}
	d.found.runShellIn(append(d.argv(d.at(container, "command")), d.argv(d.at(container, "args"))...), r, holes)
	// Nothing is filled in for probes and hooks.
	d.walk(container, func(key string, node *yaml.Node) bool {
		if key == "exec" {
			d.found.runShellIn(d.argv(d.at(node, "command")), r, func(string) []hole { return nil })
		}
		return true
	})
}
