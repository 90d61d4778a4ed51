package extract

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/varname"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A taskfile is one of Task, which runs each command in a shell of its own that stops at the first failure.
type taskfile struct {
	*document
	root *yaml.Node
	// passed names the variables that a call or a loop hands to a task.
	passed map[string]bool
	// setsAny says that another Taskfile, or a file of variables, may set those that this one does not.
	setsAny bool
}

// A taskScope is the variables of the file, or of one task.
type taskScope struct {
	*taskfile
	vars, env environment
	// checks has the text that can keep a task from running.
	checks    string
	hasDotenv bool
}

func (d *document) taskfile(root *yaml.Node) {
	f := &taskfile{document: d, root: root, passed: map[string]bool{}}
	f.setsAny = d.at(root, "dotenv") != nil || d.at(root, "includes") != nil || isIncludedTaskfile(d.found.path)
	d.walk(d.at(root, "tasks"), func(key string, node *yaml.Node) bool {
		if key == "as" {
			f.passed[node.Value] = true
		}
		if key == "" && d.at(node, "task") != nil {
			for name := range d.entries(d.at(node, "vars")) {
				f.passed[name] = true
			}
		}
		return true
	})
	global := taskScope{taskfile: f}.inner(root)
	for _, task := range d.entries(d.at(root, "tasks")) {
		global.readTask(d.resolved(task))
	}
}

// isIncludedTaskfile reports whether Task would not find a file by itself, or finds another one above it.
func isIncludedTaskfile(path string) bool {
	names := strings.Fields("Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml " +
		"Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml")
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil || !slices.Contains(names, filepath.Base(path)) {
		return true
	}
	_, hasParent := folderAbove(filepath.Dir(dir), names...)
	return hasParent && !holdsAny(dir, ".git")
}

// inner returns the scope with the variables of a task or of the file, and reads the commands that make them.
func (s taskScope) inner(owner *yaml.Node) taskScope {
	vars, env := scope{}, scope{}
	s.vars, s.env = s.vars.with(vars), s.env.with(env)
	s.hasDotenv = s.at(owner, "dotenv") != nil
	for _, key := range []string{"requires", "preconditions", "status", "if"} {
		s.checks += s.allText(s.at(owner, key))
	}
	define := func(in scope, key string) {
		for name, node := range s.entries(s.at(owner, key)) {
			v := valueOf(given, name)
			if isText(s.resolved(node)) {
				v = s.valueAt(node, s.holes)
			}
			s.run(owner, nil, s.at(node, "sh"))
			in[name] = v
		}
	}
	define(vars, "vars")
	define(env, "env")
	return s
}

func (s taskScope) readTask(task *yaml.Node) {
	commands := s.items(task)
	if isMapping(task) {
		s = s.inner(task)
		commands = nil
		for _, key := range []string{"cmd", "cmds", "status", "preconditions"} {
			commands = append(commands, s.items(s.at(task, key))...)
		}
	}
	for _, command := range commands {
		own := s
		own.checks += s.textAt(command, "if")
		own.run(task, command, cmp.Or(s.at(command, "cmd"), s.at(command, "sh"), s.at(command, "defer", "cmd"), s.at(command, "defer"), command))
	}
}

func (s taskScope) run(task, command, text *yaml.Node) {
	if !isText(text) {
		return
	}
	start := []string{"#!/bin/bash\nset -e\n"}
	for _, owner := range []*yaml.Node{s.root, task, command} {
		for _, option := range s.items(s.at(owner, "set")) {
			start = append(start, optionLine(option.Value))
		}
		for _, option := range s.items(s.at(owner, "shopt")) {
			start = append(start, "shopt -s "+varname.Leading(option.Value, "")+"\n")
		}
	}
	code := s.scalar(text)
	s.found.run(runner{
		start: strings.Join(start, ""), dir: s.valueAt(s.at(task, "dir"), s.holes), lenient: true,
		env: s.env, setsAny: s.setsAny || s.hasDotenv,
		builtIn: func(name string) value { return givenIf(s.isChecked(name), name) },
	}, code, s.holes(code.Text))
}

func optionLine(option string) string {
	if option = varname.Leading(option, ""); len(option) == 1 {
		return "set -" + option + "\n"
	}
	return "set -o " + option + "\n"
}

func (s taskScope) isChecked(name string) bool {
	s.spend(len(s.checks) / stride)
	return s.visits <= maxVisits && strings.Contains(s.checks, name)
}

func (s taskScope) holes(text string) []hole {
	return templateHoles(text, func(expression, heads string) value {
		field, function, isPiped := strings.Cut(expression, "|")
		name, isField := strings.CutPrefix(strings.TrimSpace(field), ".")
		isChanged := isPiped && !wordlist.Has("q quote shellQuote", strings.TrimSpace(function))
		if !isField || name == "" || name != varname.Leading(name, "") || isChanged {
			return valueOf(given, expression)
		}
		v := s.variable(name)
		switch {
		case v.mayBeEmpty() && (s.isChecked(name) || strings.Contains(heads, "."+name) || hasAnyPrefix(heads, "range with")):
			return valueOf(given, name)
		case isPiped:
			return slices.Concat(valueOf(literal, `"`), v, valueOf(literal, `"`))
		default:
			return v
		}
	})
}

func (s taskScope) variable(name string) value {
	const special = "TASK ALIAS TASK_EXE TASK_VERSION TASKFILE ROOT_TASKFILE ITEM KEY MATCH CHECKSUM TIMESTAMP EXIT_CODE " +
		"PATH_LIST_SEPARATOR FILE_PATH_SEPARATOR"
	v, isSet := s.vars.lookup(name)
	if !isSet {
		v, isSet = s.env.lookup(name)
	}
	switch {
	case s.passed[name] || wordlist.Has(special, name):
		return valueOf(given, name)
	case !v.isBlank():
		return v
	case wordlist.Has("ROOT_DIR TASKFILE_DIR TASK_DIR USER_WORKING_DIR", name):
		return valueOf(given, name)
	case wordlist.Has("HOME PWD USER", name):
		return valueOf(inherited, name)
	case !isSet && name != "CLI_ARGS" && (s.setsAny || s.hasDotenv):
		return valueOf(given, name)
	default:
		return valueOf(optional, name)
	}
}
