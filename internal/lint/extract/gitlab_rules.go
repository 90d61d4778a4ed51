package extract

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A pipelineKind decides which of GitLab's own variables have a value.
type pipelineKind struct {
	// source is as in CI_PIPELINE_SOURCE.
	source string
	// refs are its names under only and except.
	refs string
	// prefixes are those of its own variables.
	prefixes string
}

const occasionalPrefixes = "CI_COMMIT_BRANCH CI_COMMIT_TAG CI_MERGE_REQUEST_"

var pipelineKinds = [...]pipelineKind{
	{"push", "branches pushes", "CI_COMMIT_BRANCH"},
	{"schedule", "branches schedules", "CI_COMMIT_BRANCH"},
	{"push", "tags pushes", "CI_COMMIT_TAG"},
	{mergeRequestSource, "merge_requests", "CI_MERGE_REQUEST_"},
}

const mergeRequestSource = "merge_request_event"

func (k pipelineKind) situation(path []string) fact {
	switch name := path[0]; {
	case name == "CI_PIPELINE_SOURCE":
		return exactly(k.source)
	case hasAnyPrefix(name, k.prefixes) || name == "CI_DEFAULT_BRANCH":
		return fact{holds: yes}
	case hasAnyPrefix(name, occasionalPrefixes):
		return exactly("")
	default:
		return fact{}
	}
}

// jobRules is what a job's rules, only and except say, together with those of the workflow.
type jobRules struct {
	runs [len(pipelineKinds)]truth
	// tested names the variables that they read, and variables has the mappings of those that they set.
	tested    []string
	variables []*yaml.Node
}

func (p *pipeline) rulesOf(job gitLabJob) jobRules {
	var r jobRules
	workflow, hasWorkflow := p.flattened(p.last(p.top["workflow"], "rules"), 0)
	own, hasOwn := p.flattened(p.last(job.layers, "rules"), 0)
	for _, rule := range slices.Concat(workflow, own) {
		r.variables = append(r.variables, p.at(rule, "variables"))
		r.tested = append(r.tested, usageOf(p.textAt(rule, "if")).read...)
	}
	only, except := p.last(job.layers, "only"), p.last(job.layers, "except")
	r.tested = append(r.tested, usageOf(p.allText(only)+p.allText(except)).read...)
	if job.isPartial || !hasWorkflow || !hasOwn {
		return r
	}
	for i, kind := range &pipelineKinds {
		r.runs[i] = min(p.firstRule(workflow, kind), p.firstRule(own, kind))
		if only != nil {
			r.runs[i] = min(r.runs[i], p.selects(only, kind, false))
		} else if kind.source == mergeRequestSource && len(workflow)+len(own) == 0 {
			r.runs[i] = no // a job has to ask for these
		}
		if except != nil {
			r.runs[i] = min(r.runs[i], -p.selects(except, kind, true))
		}
	}
	return r
}

// firstRule reports whether the first of some rules that matches lets a job run.
func (p *pipeline) firstRule(rules []*yaml.Node, kind pipelineKind) truth {
	if len(rules) == 0 {
		return yes
	}
	runs := no
	for _, rule := range slices.Backward(rules) {
		matches := yes // changes and exists can hold in a pipeline of any kind
		if condition := p.textAt(rule, "if"); condition != "" {
			matches = p.holds(condition, kind)
		}
		if p.textAt(rule, "when") == "never" {
			runs = min(runs, -matches)
		} else {
			runs = max(runs, matches)
		}
	}
	return runs
}

func (p *pipeline) holds(condition string, kind pipelineKind) truth {
	return parseExpression(condition).evaluate(func(path []string) fact {
		p.visits++
		return kind.situation(path)
	}).holds
}

// selects reports whether an only or an except matches. The first needs both its refs and its variables to, the second either.
func (p *pipeline) selects(node *yaml.Node, kind pipelineKind, either bool) truth {
	refs, conditions := node, p.at(node, "variables")
	if isMapping(node) {
		refs = p.at(node, "refs")
	}
	byRef, byVariable := truthOf(refs == nil && !either && kind.source != mergeRequestSource), truthOf(conditions == nil && !either)
	for _, ref := range p.items(refs) {
		switch name, _, _ := strings.Cut(ref.Value, "@"); {
		case wordlist.Has(kind.refs, name):
			byRef = yes
		case wordlist.Has("branches tags merge_requests schedules", name) || kind.source == mergeRequestSource:
		case wordlist.Has("main master develop", name):
			byRef = max(byRef, min(maybe, truthOf(wordlist.Has(kind.refs, "branches"))))
		default:
			byRef = max(byRef, maybe)
		}
	}
	for _, condition := range p.items(conditions) {
		byVariable = max(byVariable, p.holds(condition.Value, kind))
	}
	if either {
		return max(byRef, byVariable)
	}
	return min(byRef, byVariable)
}

// mayLack reports whether a job runs without one of GitLab's variables. A rule that cannot be decided counts in the author's favour.
func (r jobRules) mayLack(name string) bool {
	with, without := no, no
	for i, kind := range &pipelineKinds {
		if hasAnyPrefix(name, kind.prefixes) {
			with = max(with, r.runs[i])
		} else {
			without = max(without, r.runs[i])
		}
	}
	return without == yes || (without == maybe && with == no)
}

func (r jobRules) predefined(name string) value {
	const byAuthor = "CI_COMMIT_MESSAGE CI_COMMIT_TITLE CI_COMMIT_DESCRIPTION CI_COMMIT_AUTHOR CI_MERGE_REQUEST_TITLE " +
		"CI_MERGE_REQUEST_DESCRIPTION CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"
	switch {
	case name == "CI_PROJECT_DIR":
		return projectFolder()
	case hasAnyPrefix(name, occasionalPrefixes) && r.mayLack(name):
		return valueOf(optional, name)
	case wordlist.Has(byAuthor, name):
		return valueOf(outsideText, name)
	default:
		return givenIf(hasAnyPrefix(name, "CI_ GITLAB_") || isOfRunnerImage(name), name)
	}
}
