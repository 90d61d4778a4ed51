package makefile

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// A truth is the answer to a condition.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// A conditional is an open ifeq or the like.
type conditional struct {
	// active says whether the present branch is read, within the outer ones; left, whether a later one can be.
	active, left truth
}

// A reader goes through one file.
type reader struct {
	*run
	file string
	open []conditional
	// rule takes the recipe lines that follow.
	rule *rule
}

func (r *reader) active() truth {
	if len(r.open) == 0 {
		return yes
	}
	return r.open[len(r.open)-1].active
}

func (m *run) include(file string) {
	text, ok := "", false
	if taskfile.IsKnown(file) && m.Spend(0) {
		text, ok = m.Host.Read(file)
	}
	if !ok {
		m.incomplete = true
		return
	}
	list := strings.TrimSpace(m.lookup("MAKEFILE_LIST") + " " + file)
	m.Spend(len(list))
	m.set("MAKEFILE_LIST", list)
	m.read(file, text)
}

func (m *run) read(file, text string) {
	m.depth++
	if m.depth < taskfile.MaxDepth && m.Spend(len(text)) {
		r := &reader{run: m, file: file}
		unsure := m.unsure
		for statements := Parse(text); len(statements) > 0 && m.Spend(0); {
			m.unsure = unsure || r.active() == maybe
			m.file = file
			m.offset = statements[0].Offset
			statements = r.statement(statements[0], statements[1:])
		}
		m.unsure = unsure
	}
	m.depth--
}

// statement reads one statement, and returns those that are left.
func (r *reader) statement(s Statement, rest []Statement) []Statement {
	if s.Tabbed && r.rule != nil {
		if r.active() != no {
			r.rule.lines = append(r.rule.lines, recipeLine{s.Line, r.file, r.unsure})
		}
		return rest
	}
	whole := joined(s.Text)
	line := strings.TrimLeft(uncommented(whole), " \t")
	if line == "" || r.conditional(line) {
		return rest
	}
	how, line := modifiersOf(line)
	word, operand := firstWord(line)
	if word == "define" && !strings.HasPrefix(operand, "=") {
		return r.define(operand, how, rest)
	}
	if r.active() == no {
		return rest
	}
	r.rule = nil
	if assigned, ok := parseAssignment(line); ok {
		r.assign(assigned, how)
		return rest
	}
	switch {
	case how.export:
		r.export(line)
	case word == "include" || word == "-include" || word == "sinclude":
		for file := range strings.FieldsSeq(r.expand(operand)) {
			r.include(file)
		}
	case word == "undefine":
		delete(r.variables, strings.TrimSpace(r.expand(operand)))
	case word != "unexport" && word != "vpath":
		r.readRule(s, whole)
	}
	return rest
}

type modifiers struct{ export, override bool }

func modifiersOf(line string) (how modifiers, rest string) {
	for {
		word, after := firstWord(line)
		if word != "export" && word != "override" && word != "private" || strings.HasPrefix(after, "=") || strings.HasPrefix(after, ":") {
			return how, line
		}
		how.export = how.export || word == "export"
		how.override = how.override || word == "override"
		line = after
	}
}

func (m *run) export(names string) {
	m.exportsAll = m.exportsAll || strings.TrimSpace(names) == ""
	for name := range strings.FieldsSeq(m.expand(names)) {
		m.exported[name] = true
	}
}

func (r *reader) define(header string, how modifiers, rest []Statement) []Statement {
	var body []string
	for depth := 1; len(rest) > 0; rest = rest[1:] {
		switch word, _ := firstWord(rest[0].Text); {
		case rest[0].Tabbed:
		case word == "define":
			depth++
		case word == "endef":
			depth--
		}
		if depth == 0 {
			rest = rest[1:]
			break
		}
		if rest[0].Tabbed {
			body = append(body, "\t"+joined(rest[0].Text))
		} else {
			body = append(body, joined(rest[0].Text))
		}
	}
	assigned, ok := parseAssignment(header)
	if !ok {
		assigned = assignment{name: strings.TrimSpace(header), operator: "="}
	}
	assigned.value = strings.Join(body, "\n")
	if r.active() != no {
		r.rule = nil
		r.assign(assigned, how)
	}
	return rest
}

// conditional reports whether a line opens, continues or ends one.
func (r *reader) conditional(line string) bool {
	word, operand := firstWord(line)
	last := len(r.open) - 1
	switch {
	case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, word):
		r.open = append(r.open, conditional{left: r.active()})
		r.enterBranch(word, operand)
	case word == "else" && last >= 0:
		r.enterBranch(firstWord(operand))
	case word == "endif" && last >= 0:
		r.open = r.open[:last]
	default:
		return false
	}
	return true
}

func (r *reader) enterBranch(test, operand string) {
	open := &r.open[len(r.open)-1]
	answer := yes
	if open.left != no && test != "" {
		answer = r.test(test, strings.TrimSpace(operand))
	}
	open.active = min(open.left, answer)
	open.left = min(open.left, yes-answer)
}

func (m *run) test(test, operand string) truth {
	var sides []string
	switch {
	case test == "ifdef" || test == "ifndef":
		sides = []string{m.lookup(strings.TrimSpace(m.expand(operand))), ""}
	case strings.HasPrefix(operand, "("):
		sides = splitArguments(strings.TrimSuffix(operand[1:], ")"), 2)
	case operand != "":
		first, second, _ := strings.Cut(operand[1:], operand[:1])
		sides = []string{first, strings.Trim(second, " \t\"'")}
	}
	if len(sides) != 2 {
		return maybe
	}
	if strings.HasSuffix(test, "eq") {
		sides = []string{m.expand(strings.TrimSpace(sides[0])), m.expand(strings.TrimSpace(sides[1]))}
	}
	if !taskfile.IsKnown(sides[0] + sides[1]) {
		return maybe
	}
	return truthOf((sides[0] == sides[1]) == (test == "ifeq" || test == "ifndef"))
}

func (r *reader) readRule(s Statement, line string) {
	head, inline := line, ""
	if at := indexOutside(line, ";#"); at >= 0 && line[at] == ';' {
		head, inline = line[:at], strings.TrimLeft(line[at+1:], " \t")
	}
	head = uncommented(head)
	colon := indexOutside(head, ":")
	if colon < 0 {
		// It is a call of a function, or a macro that yields rules which are not read.
		r.incomplete = strings.TrimSpace(r.expand(head)) != "" || r.incomplete
		return
	}
	targets := strings.Fields(r.expand(strings.TrimSuffix(head[:colon], "&")))
	after, double := strings.CutPrefix(head[colon+1:], ":")
	how, bare := modifiersOf(after)
	if assigned, ok := parseAssignment(bare); ok {
		for _, target := range targets {
			r.specific[target] = append(r.specific[target], specific{assigned, how})
		}
		return
	}
	r.rule = &rule{double: double, unsure: r.unsure}
	prerequisites := r.expand(after)
	if pattern, others, static := strings.Cut(prerequisites, ":"); static {
		r.rule.pattern, prerequisites = strings.TrimSpace(pattern), others
	}
	r.rule.prerequisites = strings.Fields(strings.ReplaceAll(prerequisites, "|", " "))
	if inline != "" {
		offset := s.Offset + max(0, len(s.Text)-len(inline))
		r.rule.lines = []recipeLine{{taskfile.Line{Text: inline, Offset: offset}, r.file, r.unsure}}
	}
	for _, target := range targets {
		r.addRule(target, r.rule)
	}
}
