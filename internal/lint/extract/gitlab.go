package extract

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"
)

// gitLab reads a pipeline. A job's before_script and script share a shell, which stops at the first failure.
func (d *document) gitLab(root *yaml.Node) {
	add := func(job *yaml.Node, lists ...*yaml.Node) {
		var code Snippet
		for _, list := range lists {
			d.addCommands(&code, list, 0)
		}
		if code.Text == "" {
			return
		}
		s := Snippet{Lenient: true, Escape: verbatim}
		s.add("#!/bin/bash\nset -eo pipefail\n")
		assignUsed(&s, code.Text+d.allValues(d.at(root, "variables"))+d.allValues(d.at(job, "variables")), pipelineVariable)
		d.addVariables(&s, root, job, 0)
		s.addPart(&code, 0, len(code.Text))
		d.found.add(s)
	}
	add(nil, d.at(root, "before_script"))
	add(nil, d.at(root, "after_script"))
	for _, job := range d.entries(root) {
		add(job, cmp.Or(d.at(job, "before_script"), d.at(root, "default", "before_script"), d.at(root, "before_script")), d.at(job, "script"))
		add(job, d.at(job, "after_script"))
	}
}

const maxNesting = 10

func (d *document) addCommands(s *Snippet, node *yaml.Node, depth int) {
	node = d.resolved(node)
	switch {
	case node == nil || depth > maxNesting || node.Tag == "!reference":
	case node.Kind == yaml.ScalarNode:
		code := d.scalar(node)
		s.addPart(code, 0, len(code.Text))
		s.add("\n")
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			d.addCommands(s, item, depth+1)
		}
	}
}

func (d *document) allValues(variables *yaml.Node) string {
	var values strings.Builder
	for _, value := range d.entries(variables) {
		values.WriteString(" " + d.textAt(value))
	}
	return values.String()
}

// addVariables sets those of the pipeline, then those of what a job extends or merges, then its own.
func (d *document) addVariables(s *Snippet, root, job *yaml.Node, depth int) {
	if depth == 0 {
		d.addVariables(s, root, root, maxNesting)
	}
	if extends := d.at(job, "extends"); extends != nil && depth < maxNesting {
		for _, parent := range append([]*yaml.Node{extends}, extends.Content...) {
			d.addVariables(s, root, d.at(root, parent.Value), depth+1)
		}
	}
	if merged := d.at(job, "<<"); merged != nil && depth < maxNesting {
		d.addVariables(s, root, merged, depth+1)
	}
	for name, value := range d.entries(d.at(job, "variables")) {
		if text := cmp.Or(d.textAt(value, "value"), d.textAt(value)); syntax.ValidName(name) {
			s.add(name + `="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "", "$(", "(").Replace(text) + "\"\n")
		}
	}
}

func pipelineVariable(name string) (string, bool) {
	chosenByAuthor := []string{"CI_COMMIT_MESSAGE", "CI_COMMIT_TITLE", "CI_MERGE_REQUEST_TITLE", "CI_MERGE_REQUEST_DESCRIPTION"}
	switch {
	case name == "CI_PROJECT_DIR":
		return `"$PWD"`, true
	case slices.Contains(chosenByAuthor, name):
		return "$1", true
	default:
		return "value", strings.HasPrefix(name, "CI_")
	}
}
