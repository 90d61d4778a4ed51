package extract

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/varname"
)

// A circleConfig is a file of CircleCI. Jobs, commands and executors lend each other their
// variables, so one that is set anywhere in the file counts as set everywhere.
type circleConfig struct {
	*document
	root    *yaml.Node
	isSet   map[string]bool
	setsAny bool
	// filtersTags is set if a workflow asks to run for tags.
	filtersTags bool
}

func (d *document) circleCI(root *yaml.Node) {
	c := &circleConfig{document: d, root: root, isSet: map[string]bool{}}
	d.walk(root, c.noteVariables)
	files := []*yaml.Node{root}
	for _, orb := range d.entries(d.at(root, "orbs")) {
		files = append(files, orb)
	}
	for _, file := range files {
		for _, kind := range []string{"jobs", "commands"} {
			for _, job := range d.entries(d.at(file, kind)) {
				c.readSteps(job, d.at(job, "steps"), 0)
			}
		}
	}
}

func (c *circleConfig) noteVariables(key string, node *yaml.Node) bool {
	switch {
	case key == "environment":
		for _, mapping := range c.items(node) {
			c.isSet[varname.Leading(mapping.Value, "")] = true
			for name := range c.entries(mapping) {
				c.isSet[name] = true
			}
		}
	case key == "context":
		c.setsAny = true
	case key == "tags" || strings.Contains(node.Value, "pipeline.git.tag"):
		c.filtersTags = true
	case strings.Contains(node.Value, "BASH_ENV"):
		exported := exportsOf(masked(node.Value, c.holes(node.Value, nil)), "BASH_ENV")
		c.setsAny = c.setsAny || exported.setsAny
		for name := range exported.values {
			c.isSet[name] = true
		}
	}
	return true
}

func (c *circleConfig) readSteps(job, steps *yaml.Node, depth int) {
	afterOrb := false
	for _, step := range c.items(steps) {
		afterOrb = afterOrb || strings.Contains(step.Value, "/")
		for kind, body := range c.entries(step) {
			switch {
			case kind == "run" || kind == "deploy":
				c.readRun(job, c.resolved(body), afterOrb, depth > 0)
			case (kind == "when" || kind == "unless") && depth < maxNesting:
				c.readSteps(job, c.at(body, "steps"), depth+1)
			default:
				afterOrb = afterOrb || strings.Contains(kind, "/")
			}
		}
	}
}

func (c *circleConfig) readRun(job, run *yaml.Node, afterOrb, isConditional bool) {
	executorName := cmp.Or(c.textAt(job, "executor"), c.textAt(job, "executor", "name"))
	executor := c.at(c.root, "executors", executorName)
	parameters := c.at(job, "parameters")
	if isConditional { // its condition may test them
		parameters = nil
	}
	holes := func(text string) []hole { return c.holes(text, parameters) }
	r := runner{
		start: "#!/bin/bash\nset -eo pipefail\n", env: environment{c.scope(c.at(run, "environment"), holes)}, builtIn: c.variable,
		setsAny: c.setsAny || afterOrb, dir: c.valueAt(c.at(run, "working_directory"), holes), lenient: true, disposable: true,
	}
	isShell := machineOf(executorName+" "+c.allText(c.at(job, "machine"))+c.allText(c.at(executor, "machine"))).os != windows
	if shell := strings.Fields(cmp.Or(c.textAt(run, "shell"), c.textAt(job, "shell"), c.textAt(executor, "shell"))); len(shell) > 0 {
		r.start, isShell = startFor(shell)
	}
	if code := c.scalar(cmp.Or(c.at(run, "command"), run)); isShell {
		c.found.run(r, code, holes(code.Text))
	}
}

func (c *circleConfig) variable(name string) value {
	if (name == "CIRCLE_TAG" && !c.filtersTags) || hasAnyPrefix(name, "CIRCLE_PR_ CIRCLE_PULL_REQUEST") {
		return valueOf(optional, name)
	}
	if name == "BASH_ENV" {
		return valueOf(literal, "/tmp/runner/"+name)
	}
	return givenIf(c.isSet[name] || strings.HasPrefix(name, "CIRCLE") || isOfRunnerImage(name), name)
}

// holes finds << parameters.name >>, the marks of a section that a parameter turns on, and the \<< of a here-document.
func (c *circleConfig) holes(text string, parameters *yaml.Node) []hole {
	holes := holesIn(text, "<<", func(rest string) (int, value) {
		if !hasAnyPrefix(strings.TrimLeft(rest[len("<<"):], "#^/ "), "parameters. pipeline. matrix. include(") {
			return noHole, nil // a here-document
		}
		const longest = 200
		inside, length := enclosed(rest[:min(len(rest), longest)], "<<", ">>", "")
		name := strings.TrimLeft(inside, "#^/ ")
		key, isParameter := strings.CutPrefix(name, "parameters.")
		switch fallback := c.at(parameters, key, "default"); {
		case length == unclosed:
			return noHole, nil
		case name != inside:
			return length, nil
		case isParameter && isText(fallback) && fallback.Value == "" && !c.hasSection(text, name):
			return length, valueOf(optional, name)
		default:
			return length, valueOf(given, name)
		}
	})
	mask := masked(text, holes)
	holes = append(holes, holesIn(mask, `\<<`, func(string) (int, value) { return len(`\<<`), valueOf(literal, "<<") })...)
	slices.SortFunc(holes, func(a, b hole) int { return a.start - b.start })
	return holes
}

func (c *circleConfig) hasSection(text, name string) bool {
	c.spend(len(text) / stride)
	return strings.Contains(text, "# "+name) || strings.Contains(text, "#"+name)
}
