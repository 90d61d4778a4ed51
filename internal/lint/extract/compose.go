package extract

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/varname"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// compose reads the shell in the services of Docker Compose.
func (d *document) compose(root *yaml.Node) {
	dir := filepath.Dir(d.found.path)
	host := composeHost{hasFile: holdsAny(dir, ".env", ".env.example", ".env.sample", ".env.template", ".env.dist", "example.env")}
	// Compose merges a file with another name into the main one.
	isOverride := strings.Count(baseName(d.found.path), ".") > 1
	for _, service := range d.entries(d.at(root, "services")) {
		r := runner{env: environment{d.composeVariables(d.at(service, "environment"), host)}, setsAny: isOverride}
		for _, source := range []string{"env_file", "extends", "build"} {
			r.setsAny = r.setsAny || d.at(service, source) != nil
		}
		r.dir = d.valueAt(d.at(service, "working_dir"), host.holes)
		run := func(argv []*Snippet) { d.found.runShellIn(withDollarsDoubled(argv), r, host.holes) }
		run(append(d.argv(d.at(service, "entrypoint")), d.argv(d.at(service, "command"))...))
		for _, hook := range slices.Concat(d.items(d.at(service, "post_start")), d.items(d.at(service, "pre_stop"))) {
			run(d.argv(d.at(hook, "command")))
		}
		switch test := d.at(service, "healthcheck", "test"); {
		case isText(test):
			run([]*Snippet{{Text: "sh"}, {Text: "-c"}, d.scalar(test)})
		case len(d.items(test)) > 1 && d.items(test)[0].Value == "CMD-SHELL":
			run([]*Snippet{{Text: "sh"}, {Text: "-c"}, d.argv(test)[1]})
		default:
			run(d.argv(test))
		}
	}
}

// withDollarsDoubled has fixes spelled so that Compose leaves their variables to the shell.
func withDollarsDoubled(argv []*Snippet) []*Snippet {
	for _, word := range argv {
		if escape := word.Escape; escape != nil {
			word.Escape = func(text string) string { return escape(strings.ReplaceAll(text, "$", "$$")) }
		}
	}
	return argv
}

// composeVariables reads a mapping, or a list of NAME=VALUE. A name alone takes the host's value.
func (d *document) composeVariables(node *yaml.Node, host composeHost) scope {
	s := scope{}
	for name, child := range d.entries(node) {
		if s[name] = host.variable(name); isText(d.resolved(child)) {
			s[name] = d.valueAt(child, host.holes)
		}
	}
	for _, item := range d.items(node) {
		name, text, hasValue := strings.Cut(item.Value, "=")
		if s[name] = host.variable(name); hasValue {
			s[name] = filled(text, host.holes(text))
		}
	}
	return s
}

// A composeHost fills in $NAME before the container starts, with nothing if its own environment lacks the name.
type composeHost struct {
	// hasFile is set if a file of variables, or a sample of one, is beside the Compose file.
	hasFile bool
}

func (h composeHost) variable(name string) value {
	if h.hasFile || wordlist.Has("HOME PWD USER", name) || strings.HasPrefix(name, "COMPOSE_") {
		return valueOf(given, name)
	}
	return valueOf(optional, name)
}

func (h composeHost) holes(text string) []hole {
	assigned := usageOf(text).assigned
	return holesIn(text, "$", func(rest string) (int, value) {
		name, length := variableAt(rest)
		switch {
		case strings.HasPrefix(rest, "$$"):
			return len("$$"), valueOf(literal, "$")
		case assigned[name]: // it was meant for the shell
			return length, valueOf(optional, "host "+name)
		case length != noHole || !strings.HasPrefix(rest, "${"):
			return length, h.variable(name)
		}
		length = bracedLength(rest)
		if name = varname.Leading(rest[len("${"):], ""); length != unclosed && wordlist.Has(":-} -}", rest[len("${")+len(name):length]) {
			return length, h.variable(name)
		}
		return length, valueOf(given, name) // it has a default, or is required
	})
}

// bracedLength returns that of the ${…} that a text starts with, which can hold others.
func bracedLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return unclosed
}
