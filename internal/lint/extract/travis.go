package extract

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// travis reads a file of Travis CI, in which all the commands of a job share one shell.
func (d *document) travis(root *yaml.Node) {
	r := runner{start: "#!/bin/bash\n", lenient: true, disposable: true, setsAny: d.at(root, "import") != nil}
	isSet := map[string]bool{}
	d.walk(root, func(key string, node *yaml.Node) bool {
		if key != "env" {
			return true
		}
		d.walk(node, func(key string, node *yaml.Node) bool {
			r.setsAny = r.setsAny || key == "secure" // its name is encrypted too
			isSet[key] = true
			for name := range usageOf(node.Value).assigned {
				isSet[name] = true
			}
			return true
		})
		return false
	})
	// Conditions are text, so a job counts as limited to tags if one of them speaks of tags.
	asksForTags := false
	d.walk(root, func(key string, node *yaml.Node) bool {
		asksForTags = asksForTags || key == "tags" || (key == "if" && strings.Contains(node.Value, "tag"))
		return true
	})
	r.builtIn = func(name string) value {
		switch {
		case name == "TRAVIS_BUILD_DIR":
			return projectFolder()
		case name == "TRAVIS_TAG" && !asksForTags:
			return valueOf(optional, name)
		case name == "TRAVIS_COMMIT_MESSAGE" || name == "TRAVIS_PULL_REQUEST_BRANCH":
			return valueOf(outsideText, name)
		default:
			return givenIf(isSet[name] || strings.HasPrefix(name, "TRAVIS") || isOfRunnerImage(name), name)
		}
	}
	for _, job := range slices.Concat([]*yaml.Node{root}, d.items(d.at(root, "jobs", "include")), d.items(d.at(root, "matrix", "include"))) {
		phase := func(name string) []*yaml.Node { return d.items(cmp.Or(d.at(job, name), d.at(root, name))) }
		d.found.run(r, d.travisScript(phase), nil)
	}
}

func (d *document) travisScript(phase func(name string) []*yaml.Node) *Snippet {
	code := &Snippet{Escape: verbatim}
	// A failure ends the job in the phases that set it up, and only there.
	add := func(commands []*yaml.Node, before, after string) {
		for _, command := range commands {
			if line := d.scalar(command); line.Text != "" {
				code.add(before)
				code.addPart(line, 0, len(line.Text))
				code.add("\n" + after)
			}
		}
	}
	for name := range strings.FieldsSeq("before_install install before_script") {
		add(phase(name), "{ :\n", "} || exit\n")
	}
	for name := range strings.FieldsSeq("script before_cache after_success after_failure") {
		add(phase(name), "", "")
	}
	add(phase("before_deploy"), "{ :\n", "} || exit\n")
	for _, deploy := range phase("deploy") {
		add([]*yaml.Node{d.at(deploy, "script")}, "( :\n", ")\n")
	}
	add(slices.Concat(phase("after_deploy"), phase("after_script")), "", "")
	return code
}
