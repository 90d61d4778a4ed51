package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// contexts are what the expressions of one step can read.
type contexts struct {
	*actionsJob
	step *yaml.Node
	env  environment
	// conditions are the job's and the step's, and tested the contexts that they read.
	conditions []*expression
	tested     map[string]bool
	// depth counts the definitions that are being followed, since they can refer to each other.
	depth int
}

// contextsOf takes a nil step for the job's own expressions.
func (j *actionsJob) contextsOf(step *yaml.Node) *contexts {
	c := &contexts{actionsJob: j, step: step, tested: map[string]bool{}}
	for _, node := range []*yaml.Node{j.node, step} {
		text := strings.TrimSpace(j.textAt(node, "if"))
		if inside, length := enclosed(text, "${{", "}}", "'"); strings.HasPrefix(text, "${{") && length == len(text) {
			text = inside
		}
		condition := parseExpression(text)
		c.conditions = append(c.conditions, condition)
		for _, path := range condition.paths(nil) {
			c.tested[path] = true
		}
	}
	for _, env := range []*yaml.Node{j.at(j.node, "container", "env"), j.at(j.root, "env"), j.at(j.node, "env")} {
		c.addEnv(env)
	}
	c.env = c.env.with(j.exported)
	c.addEnv(j.at(step, "env"))
	return c
}

func (c *contexts) addEnv(node *yaml.Node) {
	c.setsAny = c.setsAny || isText(node) // an expression makes the whole mapping
	variables := c.scope(node, c.holes)
	for name, v := range variables {
		if v.mayBeEmpty() && c.isTested("env."+strings.ToLower(name)) {
			variables[name] = valueOf(given, name)
		}
	}
	c.env = c.env.with(variables)
}

func (c *contexts) mayRun(situation func(path []string) fact) bool {
	return c.visits <= maxVisits && !slices.ContainsFunc(c.conditions, func(e *expression) bool {
		return e.evaluate(func(path []string) fact {
			c.visits++
			return situation(path)
		}).holds == no
	})
}

func (c *contexts) isTested(path string) bool {
	return c.checked[path] || c.tested[path]
}

// noteChecked records the contexts that a step reads, by itself or through some variables.
func (c *contexts) noteChecked(code string, variables []string) {
	for _, name := range variables {
		c.checked["env."+strings.ToLower(name)] = true
	}
	for _, path := range pathsIn(code + c.allText(c.at(c.step, "env"))) {
		c.checked[path] = true
	}
}

func expressionsIn(text string, read func(source string, e *expression) value) []hole {
	return holesIn(text, "${{", func(rest string) (int, value) {
		source, length := enclosed(rest, "${{", "}}", "'")
		return length, read(source, parseExpression(source))
	})
}

func pathsIn(text string) (paths []string) {
	expressionsIn(text, func(_ string, e *expression) value {
		paths = e.paths(paths)
		return nil
	})
	return paths
}

func (c *contexts) holes(text string) []hole {
	if c.depth > maxNesting {
		return nil
	}
	c.depth++
	defer func() { c.depth-- }()
	return expressionsIn(text, func(source string, e *expression) value {
		if v := c.result(e, false); v != nil {
			return v
		}
		return valueOf(given, source)
	})
}

// result returns the value of an expression, or nil if no more is known than that it has one. An object
// is pasted as the word Object, unless a function spells out the whole of it.
func (c *contexts) result(e *expression, whole bool) value {
	if path := e.path(); path != nil {
		v := c.context(path, whole)
		if v != nil && v.mayBeEmpty() && c.isTested(dotted(path)) {
			return nil
		}
		return v
	}
	switch e.op {
	case opString:
		return valueOf(literal, e.text)
	case opAnd: // the left side is the result only when it is empty or false
		return c.outsideAmong(whole, e.operands[1])
	case opOr:
		return c.outsideAmong(whole, e.operands...)
	case opIndex:
		return c.outsideAmong(whole, e.operands[0])
	case opCall:
		return c.returned(e, whole)
	default:
		return nil
	}
}

func (c *contexts) outsideAmong(whole bool, operands ...*expression) value {
	var all value
	for _, operand := range operands {
		all = append(all, c.result(operand, whole)...)
	}
	if source, ok := all.outside(); ok {
		return value{source}
	}
	return nil
}

func (c *contexts) returned(call *expression, whole bool) value {
	operands := call.operands
	switch {
	case call.text == "tojson":
		v := c.outsideAmong(true, operands...)
		if v != nil {
			v[0].kind = outsideLine // JSON escapes the ends of lines
		}
		return v
	case call.text == "join":
		return c.outsideAmong(true, operands...)
	case call.text == "fromjson":
		return c.outsideAmong(whole, operands...)
	case call.text == "format" && len(operands) > 0:
		return c.outsideAmong(false, formatted(operands[0], operands[1:])...)
	case call.text == "case": // pairs of a test and a result, then a default
		var results []*expression
		for pair := range slices.Chunk(operands, 2) {
			results = append(results, pair[len(pair)-1])
		}
		return c.outsideAmong(whole, results...)
	default:
		return nil
	}
}

// formatted returns the operands of format whose text is in the result.
func formatted(pattern *expression, operands []*expression) []*expression {
	used := []*expression{pattern}
	unescaped := strings.ReplaceAll(pattern.text, "{{", "")
	for i, operand := range operands {
		if pattern.op != opString || strings.Contains(unescaped, "{"+strconv.Itoa(i)+"}") {
			used = append(used, operand)
		}
	}
	return used
}

func (c *contexts) context(path []string, whole bool) value {
	if c.visits++; c.visits > maxVisits {
		return nil
	}
	lower := strings.Split(dotted(path), ".")
	part := func(i int) string { return strings.Join(lower[min(i, len(lower)):min(i+1, len(lower))], "") }
	switch name := dotted(path); {
	case name == "github.workspace":
		return valueOf(inherited, "GITHUB_WORKSPACE")
	case name == "runner.temp":
		return valueOf(inherited, "RUNNER_TEMP")
	case strings.HasPrefix(name, "github.event.inputs."):
		return c.input(name, part(3))
	case lower[0] == "github":
		return c.github(lower, whole)
	case lower[0] == "env":
		return c.fromEnv(path, whole)
	case lower[0] == "matrix":
		return c.fromMatrix(lower, whole)
	case lower[0] == "inputs" && len(lower) == 2:
		return c.input(name, lower[1])
	case lower[0] == "vars" && len(lower) == 2:
		return valueOf(optional, strings.Join(path, "."))
	case wordlist.Has("steps needs", lower[0]) && part(2) == "outputs" && len(lower) == 4 && !slices.Contains(lower, "*"):
		return c.output(name, lower[0] == "needs", lower[1], lower[3])
	default:
		return nil
	}
}

// through adds to outside text the name by which it has come.
func through(name string, v value) value {
	v = slices.Clone(v)
	for i, p := range v {
		if p.isOutside() && !strings.HasSuffix(p.text, ")") {
			v[i].text += " (through " + name + ")"
		}
	}
	return v
}

func (c *contexts) variable(name string) value {
	if v, ok := c.env.lookup(name); ok {
		return v
	}
	return c.runnerVariable(name)
}

func (c *contexts) fromEnv(path []string, whole bool) value {
	name := strings.Join(path, ".")
	if len(path) == 1 && whole {
		var all value
		for _, variable := range c.env.names() {
			c.visits++
			all = append(all, c.variable(variable)...)
		}
		return through(name, all)
	}
	if len(path) != 2 || path[1] == "*" {
		return nil
	}
	v, isSet := c.env.lookup(path[1])
	if !isSet {
		v, isSet = c.env.lookup(strings.ToUpper(path[1]))
	}
	switch {
	case !v.isBlank():
		return through(name, v)
	case c.setsAny || (!isSet && c.runnerVariable(path[1]) != nil):
		return nil
	default:
		return valueOf(optional, name)
	}
}

// matrixValues returns the text of each value that the matrix lists under a path.
func (c *contexts) matrixValues(path []string) []string {
	matrix := c.at(c.node, "strategy", "matrix")
	if len(path) == 0 {
		return []string{c.allText(matrix)}
	}
	choices := c.items(c.named(matrix, path[0]))
	for _, added := range c.items(c.at(matrix, "include")) {
		choices = append(choices, c.named(added, path[0]))
	}
	var values []string
	for _, choice := range choices {
		for _, key := range path[1:] {
			choice = c.named(choice, key)
		}
		if choice != nil {
			values = append(values, strings.TrimSpace(c.allText(choice)))
		}
	}
	return values
}

// named is at for the keys that expressions read, whose letter case does not matter.
func (d *document) named(mapping *yaml.Node, name string) (found *yaml.Node) {
	for key, child := range d.entries(mapping) {
		if strings.EqualFold(key, name) {
			found = child
		}
	}
	return d.resolved(found)
}

func (c *contexts) fromMatrix(path []string, whole bool) value {
	if len(path) == 1 && !whole {
		return nil
	}
	text := strings.Join(c.matrixValues(path[1:]), "\n")
	if source, ok := filled(text, c.holes(text)).outside(); ok {
		return through(dotted(path), value{source})
	}
	return nil
}

// input trusts whoever starts a workflow or calls an action, but a default can hold outside text.
func (c *contexts) input(name, key string) value {
	var declarations []*yaml.Node
	for _, parent := range []*yaml.Node{c.root, c.at(c.root, "on", "workflow_call"), c.at(c.root, "on", "workflow_dispatch")} {
		if declared := c.named(c.at(parent, "inputs"), key); declared != nil {
			declarations = append(declarations, declared)
		}
	}
	isGiven := len(declarations) > 0 && c.isAlwaysIn("inputs")
	for _, declared := range declarations {
		fallback := c.valueAt(c.at(declared, "default"), c.holes)
		if source, ok := fallback.outside(); ok {
			return through(name, value{source})
		}
		isText := cmp.Or(c.textAt(declared, "type"), "string") == "string"
		isGiven = isGiven && (!fallback.mayBeEmpty() || !isText || c.textAt(declared, "required") == "true")
	}
	if isGiven || key == "*" {
		return nil
	}
	return valueOf(optional, name)
}

// output returns one of a step or a job. It is empty if nothing sets it, or if its step can be skipped while this one runs.
func (c *contexts) output(name string, ofJob bool, owner, key string) value {
	from := c.steps[owner]
	if ofJob {
		from = stepOutputs{values: c.outputsOf(owner), setsAny: c.at(c.jobs[owner], "uses") != nil}
	}
	v, isSet := from.values[key]
	if source, ok := v.outside(); ok {
		return through(name, value{source})
	}
	isSkipped := from.condition != "" && c.step != nil && c.at(c.step, "if") == nil
	if (isSet || from.setsAny) && !isSkipped {
		return nil
	}
	return valueOf(optional, name)
}
