package extract

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// actions reads a workflow of GitHub Actions, or a composite action.
func (d *document) actions(root *yaml.Node) {
	d.steps(root, d.at(root, "runs"))
	for _, job := range d.entries(d.at(root, "jobs")) {
		d.steps(root, job)
	}
}

func (d *document) steps(root, job *yaml.Node) {
	steps := d.at(job, "steps")
	if steps == nil {
		return
	}
	runner := d.textAt(job, "runs-on")
	// A step can set variables for the later ones.
	exported := map[string]bool{}
	for _, step := range steps.Content {
		run := d.at(step, "run")
		if run == nil || run.Kind != yaml.ScalarNode {
			continue
		}
		shell := cmp.Or(d.textAt(step, "shell"), d.textAt(job, "defaults", "run", "shell"), d.textAt(root, "defaults", "run", "shell"))
		code := d.scalar(run)
		s := Snippet{Escape: code.Escape, Lenient: shell == "" && !strings.Contains(runner, "ubuntu")}
		start, isShell := shellStart(shell, d.at(job, "container") != nil)
		s.add(start)
		assignUsed(&s, run.Value, func(name string) (string, bool) { return runnerVariable(name, exported) })
		for _, scope := range []*yaml.Node{root, job, step} {
			d.addEnv(&s, d.at(scope, "env"))
		}
		addWithExpressions(&s, code)
		if !isShell || (shell == "" && strings.Contains(runner, "windows")) {
			s = Snippet{Injections: s.Injections, places: []place{}} // pasting is as bad in any language
		}
		d.found.add(s)
		for _, name := range exportedBy(run.Value) {
			exported[name] = true
		}
	}
}

// shellStart returns the lines that give a step's shell its options, and whether it is one that can be read.
func shellStart(shell string, inContainer bool) (string, bool) {
	switch words := strings.Fields(shell); {
	case shell == "bash":
		return "#!/bin/bash\nset -eo pipefail\n", true
	case shell == "sh" || (len(words) == 0 && inContainer):
		return "#!/bin/sh -e\n", true
	case len(words) == 0:
		return "#!/bin/bash -e\n", true
	default:
		return startFor(words)
	}
}

func runnerVariable(name string, exported map[string]bool) (string, bool) {
	switch {
	case name == "GITHUB_WORKSPACE":
		return `"$PWD"`, true
	case name == "RUNNER_TEMP" || slices.Contains([]string{"GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"}, name):
		return "/tmp/runner/" + name, true
	case name == "GITHUB_HEAD_REF":
		return `"${1:-branch}"`, true
	default:
		return "value", strings.HasPrefix(name, "GITHUB_") || strings.HasPrefix(name, "RUNNER_") || exported[name]
	}
}

func exportedBy(code string) []string {
	var names []string
	for line := range strings.Lines(code) {
		if before, _, assigns := strings.Cut(line, "="); assigns && strings.Contains(line, "GITHUB_ENV") {
			names = append(names, before[strings.LastIndexAny(before, " \"'")+1:])
		}
	}
	return names
}

func (d *document) addEnv(s *Snippet, env *yaml.Node) {
	for name, node := range d.entries(env) {
		value := d.textAt(node)
		_, expression, hasOne := strings.Cut(value, "${{")
		expression, _, _ = strings.Cut(expression, "}}")
		switch {
		case !syntax.ValidName(name):
		case !hasOne:
			s.add(name + "=" + quote.Shell(value) + "\n")
		case outsideSource(expression) != "":
			s.add(name + "=$1\n")
		case !strings.HasPrefix(value, "${{"):
			literal, _, _ := strings.Cut(value, "${{")
			s.add(name + "=" + quote.Shell(literal+"value") + "\n")
		case standIn(expression) != "${"+name+"}":
			s.add(name + `="` + standIn(expression) + strings.Map(plainOnly, value[strings.LastIndex(value, "}}")+1:]) + "\"\n")
		}
	}
}

func plainOnly(r rune) rune {
	if strings.ContainsRune("\"`$\\}", r) {
		return -1
	}
	return r
}
