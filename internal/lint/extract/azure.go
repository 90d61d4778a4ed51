package extract

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/varname"
)

// An azurePipeline is a file of Azure Pipelines, whose steps go on after a command has failed.
type azurePipeline struct {
	*document
	root *yaml.Node
	// isSet names the variables that are set anywhere in the file, as the environment spells them.
	isSet map[string]bool
	// setsAny says that a group, a template or the pipeline that uses this file may set others.
	setsAny bool
	// isRead has the stages and jobs with a pool of their own, to which an alias can lead back.
	isRead map[*yaml.Node]bool
}

func (d *document) azure(root *yaml.Node) {
	p := &azurePipeline{document: d, root: root, isSet: map[string]bool{}, isRead: map[*yaml.Node]bool{}}
	p.setsAny = isAzureTemplate(d, root)
	d.walk(root, p.noteVariables)
	p.readUnder(root, d.at(root, "pool"))
}

func isAzureTemplate(d *document, root *yaml.Node) bool {
	for _, key := range []string{"trigger", "pr", "pool", "schedules", "resources"} {
		if d.at(root, key) != nil {
			return false
		}
	}
	return !strings.Contains(baseName(d.found.path), "azure-pipeline")
}

func environmentName(variable string) string {
	return strings.ToUpper(strings.NewReplacer(".", "_", " ", "_").Replace(variable))
}

func (p *azurePipeline) noteVariables(key string, node *yaml.Node) bool {
	switch key {
	case "group", "template":
		p.setsAny = true
	case "variables", "matrix":
		p.setsAny = p.setsAny || isText(node)
		p.walk(node, func(key string, node *yaml.Node) bool {
			if key == "name" {
				key = node.Value
			}
			p.isSet[environmentName(key)] = true
			return true
		})
	}
	for _, command := range strings.Split(strings.ToLower(node.Value), "task.setvariable")[1:] {
		_, setting, _ := strings.Cut(command, "variable=")
		name := varname.Leading(setting, ".-")
		p.isSet[environmentName(name)], p.setsAny = true, p.setsAny || name == ""
	}
	return true
}

// readUnder finds steps at any depth, since conditions and parameters of templates can hold them too.
func (p *azurePipeline) readUnder(owner, pool *yaml.Node) {
	labels := p.allText(pool)
	p.walk(owner, func(_ string, node *yaml.Node) bool {
		if own := p.at(node, "pool"); own != nil && node != owner {
			if !p.isRead[node] {
				p.isRead[node] = true
				p.readUnder(node, own)
			}
			return false
		}
		return !isMapping(node) || !p.readStep(node, labels)
	})
}

// readStep reports whether a mapping is a step with code.
func (p *azurePipeline) readStep(step *yaml.Node, pool string) bool {
	task, _, _ := strings.Cut(strings.ToLower(p.textAt(step, "task")), "@")
	inputs := p.at(step, "inputs")
	bash, native := p.at(step, "bash"), p.at(step, "script")
	switch {
	case task == "bash":
		bash = p.named(inputs, "script")
	case task == "cmdline":
		native = p.named(inputs, "script")
	case task == "azurecli" && p.textAt(p.named(inputs, "scriptType")) == "bash":
		bash = p.named(inputs, "inlineScript")
	}
	// On Windows, script is for cmd.exe.
	if machineOf(pool).os == windows || strings.Contains(p.textAt(step, "condition"), "eq(variables['Agent.OS'], 'Windows_NT')") {
		native = nil
	}
	code := p.scalar(cmp.Or(bash, native))
	if code.Text != "" {
		p.found.run(runner{
			start: "#!/bin/bash\n", env: environment{p.scope(p.at(step, "env"), p.holes)}, builtIn: p.variable, setsAny: p.setsAny,
			dir:     p.valueAt(cmp.Or(p.at(step, "workingDirectory"), p.named(inputs, "workingDirectory")), p.holes),
			lenient: true, disposable: machineOf(pool).isHosted,
		}, code, p.holes(code.Text))
	}
	return code.Text != "" || task != ""
}

func (p *azurePipeline) variable(name string) value {
	const predefined = "AGENT_ BUILD_ARTIFACT BUILD_BINARIES BUILD_BUILD BUILD_CONTAINERID BUILD_DEFINITION BUILD_QUEUED BUILD_REASON " +
		"BUILD_REPOSITORY_ BUILD_REQUESTED BUILD_SOURCE BUILD_STAGING BUILD_TRIGGEREDBY_ COMMON_ ENVIRONMENT_ PIPELINE_ RELEASE_ " +
		"RESOURCES_ STRATEGY_ SYSTEM_ TF_BUILD"
	if name == "BUILD_SOURCEVERSIONMESSAGE" || name == "SYSTEM_PULLREQUEST_SOURCEBRANCH" {
		return valueOf(outsideLine, name)
	}
	return givenIf(p.isSet[name] || hasAnyPrefix(name, predefined) || isOfRunnerImage(name), name)
}

func (p *azurePipeline) holes(text string) []hole {
	return holesIn(text, "$", func(rest string) (int, value) {
		if strings.HasPrefix(rest, "${{") {
			expression, length := enclosed(rest, "${{", "}}", "'")
			return length, p.parameter(expression)
		}
		name, length := macroAt(rest)
		switch v := p.variable(environmentName(name)); {
		case v != nil:
			return length, valueOf(v[0].kind, name)
		case name == strings.ToLower(name) && !strings.ContainsAny(name, "._"):
			return noHole, nil // a command, as in $(pwd)
		case name == "HOME" || name == "PWD":
			return length, valueOf(inherited, name)
		case p.setsAny || strings.Contains(name, "."): // the outputs of tasks have a dot
			return length, valueOf(given, name)
		default: // the shell takes it for a command, which is not found
			return length, valueOf(optional, name)
		}
	})
}

// parameter returns the value of a template's expression.
func (p *azurePipeline) parameter(expression string) value {
	name, isParameter := strings.CutPrefix(expression, "parameters.")
	for _, declared := range p.items(p.at(p.root, "parameters")) {
		// A template's callers pass what it needs.
		if fallback := p.at(declared, "default"); isParameter && !p.setsAny && p.textAt(declared, "name") == name && isText(fallback) &&
			fallback.Value == "" {
			return valueOf(optional, expression)
		}
	}
	return valueOf(given, expression)
}
