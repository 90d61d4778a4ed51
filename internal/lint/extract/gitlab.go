package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A pipeline is a file of GitLab CI, among the others of its project.
type pipeline struct {
	*document
	// top has the definitions of each key at the top of these files. GitLab merges them, and the later ones win.
	top map[string][]*yaml.Node
	// setsAny says that variables can come from where they cannot be seen.
	setsAny bool
	globals scope
}

// A gitLabJob is the mappings that make up a job: first those that it extends, then its own.
type gitLabJob struct {
	layers []*yaml.Node
	// isPartial is set if one of them is not to be found, or if it is a template for a job elsewhere.
	isPartial bool
}

const gitLabKeywords = "default include stages variables workflow image services cache before_script after_script spec"

func (d *document) gitLab(root *yaml.Node) {
	p := &pipeline{document: d, top: map[string][]*yaml.Node{}}
	others, isComplete := d.pipelineFiles(root)
	p.setsAny = !isComplete
	used := map[string]bool{}
	for _, file := range append(others, root) {
		for name, node := range d.entries(file) {
			p.top[name] = append(p.top[name], node)
			p.setsAny = p.setsAny || d.at(node, "artifacts", "reports", "dotenv") != nil
		}
	}
	p.globals = p.variables(p.top["variables"]...)
	d.walk(root, func(key string, node *yaml.Node) bool {
		if key == "extends" || node.Tag == "!reference" {
			for _, name := range d.items(node) {
				used[name.Value] = true
			}
		}
		return true
	})
	hasJobs := false
	for name, node := range d.entries(root) {
		isTemplate := strings.HasPrefix(name, ".")
		if isMapping(d.resolved(node)) && !wordlist.Has(gitLabKeywords, name) && (!isTemplate || (!used[name] && node.Anchor == "")) {
			job := gitLabJob{isPartial: isTemplate}
			p.addLayers(&job, name, 0)
			p.readJob(job)
			hasJobs = true
		}
	}
	if !hasJobs { // they are in other files, and run this one's defaults
		p.readJob(gitLabJob{isPartial: true})
	}
}

func (p *pipeline) addLayers(job *gitLabJob, name string, depth int) {
	job.isPartial = job.isPartial || len(p.top[name]) == 0
	if depth > maxNesting {
		return
	}
	for _, parent := range p.items(p.last(p.top[name], "extends")) {
		p.addLayers(job, parent.Value, depth+1)
	}
	job.layers = append(job.layers, p.top[name]...)
}

// last returns the value of a key in the last mapping that has it.
func (p *pipeline) last(layers []*yaml.Node, keys ...string) *yaml.Node {
	for _, layer := range slices.Backward(layers) {
		if node := p.at(layer, keys...); node != nil {
			return node
		}
	}
	return nil
}

// setting returns the value of a key that a job can inherit from the defaults.
func (p *pipeline) setting(job gitLabJob, key string) *yaml.Node {
	own := p.last(job.layers, key)
	if own != nil || !p.inherits(job, "default", key) {
		return own
	}
	return cmp.Or(p.last(p.top["default"], key), p.last(p.top[key]))
}

func (p *pipeline) inherits(job gitLabJob, kind, name string) bool {
	chosen := p.last(job.layers, "inherit", kind)
	includesIt := func(item *yaml.Node) bool { return item.Value == "true" || item.Value == name }
	return chosen == nil || slices.ContainsFunc(p.items(chosen), includesIt)
}

// flattened returns the items of nested lists, with what each !reference stands for, and whether all of those were found.
func (p *pipeline) flattened(node *yaml.Node, depth int) (items []*yaml.Node, isComplete bool) {
	switch node = p.resolved(node); {
	case node == nil || depth > maxNesting:
		return nil, true
	case node.Tag == "!reference" && len(node.Content) > 0:
		var keys []string
		for _, key := range node.Content {
			keys = append(keys, key.Value)
		}
		var job gitLabJob
		p.addLayers(&job, keys[0], 0)
		target := p.last(job.layers, keys[1:]...)
		items, isComplete = p.flattened(target, depth+1)
		return items, isComplete && target != nil
	case node.Kind != yaml.SequenceNode:
		return []*yaml.Node{node}, true
	}
	isComplete = true
	for _, item := range node.Content {
		nested, found := p.flattened(item, depth+1)
		items, isComplete = append(items, nested...), isComplete && found
	}
	return items, isComplete
}

// readJob gives before_script and script one shell, which stops at the first failure, and after_script another.
func (p *pipeline) readJob(job gitLabJob) {
	tags := p.allText(p.setting(job, "tags"))
	runsCode := job.isPartial || p.last(job.layers, "script") != nil // or else it only starts another pipeline
	if !runsCode || machineOf(tags).os == windows {
		return
	}
	rules := p.rulesOf(job)
	r := runner{
		start: "#!/bin/bash\nset -eo pipefail\n", env: p.environment(job, rules), builtIn: rules.predefined,
		lenient: true, disposable: p.setting(job, "image") != nil,
	}
	for _, lists := range [][]*yaml.Node{{p.setting(job, "before_script"), p.last(job.layers, "script")}, {p.setting(job, "after_script")}} {
		commands, isComplete := p.flattened(&yaml.Node{Kind: yaml.SequenceNode, Content: lists}, 0)
		r.setsAny = p.setsAny || job.isPartial || !isComplete
		code := p.joined(commands)
		p.found.run(r, code, inputHoles(code.Text))
	}
}

// joined returns commands as the lines of one script.
func (d *document) joined(commands []*yaml.Node) *Snippet {
	code := &Snippet{Escape: verbatim}
	for _, command := range commands {
		line := d.scalar(command)
		code.addPart(line, 0, len(line.Text))
		code.add("\n")
	}
	return code
}

func (p *pipeline) environment(job gitLabJob, rules jobRules) environment {
	globals := p.globals
	if p.last(job.layers, "inherit", "variables") != nil {
		globals = maps.Clone(globals)
		maps.DeleteFunc(globals, func(name string, _ value) bool { return !p.inherits(job, "variables", name) })
	}
	var own []*yaml.Node
	for _, layer := range job.layers {
		own = append(own, p.at(layer, "variables"))
	}
	chosen := scope{}
	matrix, _ := p.flattened(p.last(job.layers, "parallel", "matrix"), 0)
	for _, mapping := range slices.Concat(matrix, rules.variables, []*yaml.Node{p.last(job.layers, "secrets"), p.setting(job, "id_tokens")}) {
		for name := range p.entries(mapping) {
			chosen[name] = valueOf(given, name)
		}
	}
	env := environment{globals, p.variables(own...), chosen}
	for _, name := range rules.tested {
		if v, _ := env.lookup(name); v.isBlank() && !strings.HasPrefix(name, "CI_") {
			chosen[name] = valueOf(given, name)
		}
	}
	return env
}

func (p *pipeline) variables(mappings ...*yaml.Node) scope {
	s := scope{}
	mappings, _ = p.flattened(&yaml.Node{Kind: yaml.SequenceNode, Content: mappings}, 0)
	for _, mapping := range mappings {
		for name, node := range p.entries(mapping) {
			switch values, _ := p.flattened(node, 0); {
			case len(values) != 1:
				s[name] = valueOf(given, name)
			case p.textAt(values[0], "expand") == "false":
				s[name] = p.valueAt(p.at(values[0], "value"), nil)
			default:
				s[name] = p.valueAt(cmp.Or(p.at(values[0], "value"), values[0]), variableHoles)
			}
		}
	}
	return s
}

// variableHoles finds what GitLab expands in the value of a variable.
func variableHoles(text string) []hole {
	return holesIn(text, "$", func(rest string) (int, value) {
		switch {
		case strings.HasPrefix(rest, "$$"):
			return len("$$"), valueOf(literal, "$")
		case strings.HasPrefix(rest, "$[["):
			return inputAt(rest)
		default:
			name, length := variableAt(rest)
			return length, valueOf(inherited, name)
		}
	})
}

func inputHoles(text string) []hole { return holesIn(text, "$[[", inputAt) }

func inputAt(text string) (int, value) {
	name, length := enclosed(text, "$[[", "]]", "")
	return length, valueOf(given, name)
}
