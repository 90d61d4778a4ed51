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
	// pending are the rules that earlier branches left open, whose recipe may follow the endif.
	pending []*rule
	// asked is how much a survey had noted as asked before it.
	asked int
}

// A reader goes through one file.
type reader struct {
	*run
	open []conditional
	// current are the rules that take the recipe lines that follow. Undecided branches can leave several.
	current []*rule
	// skipped is the same for a survey, in a branch that is not taken.
	skipped *rule
	// isFile is set unless the text was made by an expansion, so that its offsets mean nothing.
	isFile bool
}

func (r *reader) active() truth {
	if len(r.open) == 0 {
		return yes
	}
	return r.open[len(r.open)-1].active
}

func (m *run) read(text string, isFile bool) {
	defer m.Leave()
	if !m.Enter() || !m.Spend(len(text)) {
		return
	}
	r := &reader{run: m, isFile: isFile}
	for statements := parse(text); len(statements) > 0 && m.Spend(0); {
		restore := m.suppose(r.active() == maybe)
		if m.survey == nil {
			statements = r.statement(statements[0], statements[1:])
		} else {
			statements = r.surveyStatement(statements[0], statements[1:])
		}
		restore()
	}
}

// eval reads text that has been expanded.
func (m *run) eval(text string) {
	variants := m.variants(text)
	defer m.suppose(len(variants) > 1)()
	for _, variant := range variants {
		m.read(variant, false)
	}
}

// variants fills in the choices of a text. Templates pile up hundreds, so a survey, which need not see all, takes two ways.
func (m *run) variants(text string) []string {
	if m.survey == nil {
		return m.Variants(text)
	}
	return slices.Compact([]string{m.Favoured(text), m.FavouredLast(text)})
}

// recipePrefix returns what starts a line of a recipe.
func (m *run) recipePrefix() string {
	prefix := taskfile.WithoutEmpty(m.variables[".RECIPEPREFIX"].text)
	if prefix == "" || !taskfile.IsKnown(prefix) {
		return "\t"
	}
	return prefix[:1]
}

// asRecipe returns a statement without the prefix of a recipe's line, and whether it has one.
func (m *run) asRecipe(s statement) (statement, bool) {
	if text, found := strings.CutPrefix(s.Text, m.recipePrefix()); found && !s.Tabbed {
		return statement{Text: text, Offset: s.Offset + 1}, true
	}
	return s, s.Tabbed
}

func (r *reader) recipeLine(s statement) recipeLine {
	return recipeLine{text: s.Text, prefix: r.recipePrefix(), unsure: r.unsure, origin: r.originOf(s)}
}

// statement reads one statement, and returns those that are left.
func (r *reader) statement(s statement, rest []statement) []statement {
	if line, isRecipe := r.asRecipe(s); isRecipe && (len(r.current) > 0 || r.skipped != nil) {
		if r.active() == no {
			r.skipRecipeLine(line)
			return rest
		}
		r.Spend(taskfile.LineCost * max(len(r.current)-1, 0))
		for _, current := range r.current {
			current.lines = append(current.lines, r.recipeLine(line))
		}
		return rest
	}
	line := strings.TrimLeft(uncommented(joined(s.Text)), " \t")
	if line == "" || r.conditional(line) {
		return rest
	}
	how, line := modifiersOf(line)
	word, operand := firstWord(line)
	if word == "define" && !strings.HasPrefix(operand, "=") {
		return r.define(operand, how, rest)
	}
	if r.active() == no {
		r.skip(s, line)
		return rest
	}
	r.current = nil
	if assigned, ok := parseAssignment(line); ok {
		r.assign(assigned, how, r.unsure)
		return rest
	}
	switch {
	case how.export:
		r.export(line)
	case word == "include" || word == "-include" || word == "sinclude":
		r.includeAll(r.expand(operand), word != "include")
	case word == "vpath":
		_, dirs := firstWord(r.expand(operand))
		r.searchPath += " " + dirs
	case word == "undefine" && !r.unsure:
		delete(r.variables, strings.TrimSpace(r.expand(operand)))
	case word != "unexport" && word != "undefine":
		r.readRule(s)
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

func (r *reader) define(header string, how modifiers, rest []statement) []statement {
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
		r.current = nil
		r.assign(assigned, how, r.unsure)
	} else {
		r.survey.skipAssignment(assigned.name)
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
		r.Spend(taskfile.PlaceCost * len(r.current))
		r.open[last].pending = append(r.open[last].pending, r.current...)
		r.enterBranch(firstWord(operand))
	case word == "endif" && last >= 0:
		for _, pending := range r.open[last].pending {
			if pending.undecided && r.Spend(len(r.current)) && !slices.Contains(r.current, pending) {
				r.current = append(r.current, pending)
			}
		}
		if r.open = r.open[:last]; r.active() != no {
			r.skipped = nil
		}
	default:
		return false
	}
	return true
}

func (r *reader) enterBranch(test, operand string) {
	open := &r.open[len(r.open)-1]
	answer := yes
	if test != "" && (open.left != no || r.survey != nil) {
		done := r.survey.startTest()
		answer = r.test(test, strings.TrimSpace(operand))
		done()
	}
	open.active = min(open.left, answer)
	open.left = min(open.left, yes-answer)
	if open.active != no {
		r.skipped = nil
	}
}

func (m *run) test(test, operand string) truth {
	var sides []string
	switch {
	case test == "ifdef" || test == "ifndef":
		sides = []string{m.definition(strings.TrimSpace(m.expand(operand))), ""}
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
	if sides = []string{taskfile.WithoutEmpty(sides[0]), taskfile.WithoutEmpty(sides[1])}; !taskfile.IsKnown(sides[0] + sides[1]) {
		return maybe
	}
	return truthOf((sides[0] == sides[1]) == (test == "ifeq" || test == "ifndef"))
}

// definition returns what ifdef tests. Make does not expand it, so `A = $(EMPTY)` is defined. A survey needs the names in the value.
func (m *run) definition(name string) string {
	if v := m.variables[name]; m.survey == nil && v.text != "" && taskfile.IsKnown(v.text) {
		return v.text
	}
	return m.lookup(name)
}

// cutInline parts the head of a rule from the semicolon and the recipe that may follow it.
func cutInline(s statement) (head string, inline statement) {
	head = s.Text
	if at := indexOutside(head, ";#"); at >= 0 && head[at] == ';' {
		head, inline = head[:at], statement{Text: head[at:], Offset: s.Offset + at}
	}
	return uncommented(joined(head)), inline
}

func (r *reader) inlineRecipe(inline statement) []recipeLine {
	if inline.Text == "" {
		return nil
	}
	text := strings.TrimLeft(inline.Text[1:], " \t")
	return []recipeLine{r.recipeLine(statement{Text: text, Offset: inline.Offset + len(inline.Text) - len(text)})}
}

func (r *reader) readRule(s statement) {
	head, inline := cutInline(s)
	colon := indexOutside(head, ":")
	if colon < 0 {
		r.readMacro(head, inline)
		return
	}
	targets := r.names(r.expand(strings.TrimSuffix(head[:colon], "&")))
	after, double := strings.CutPrefix(head[colon+1:], ":")
	how, bare := modifiersOf(after)
	if assigned, ok := parseAssignment(bare); ok {
		assigned.value += joined(inline.Text)
		for _, target := range targets {
			r.addSpecific(target.text, specific{assigned, how, r.unsure || target.unsure})
		}
		return
	}
	read := &rule{list: strings.ReplaceAll(r.expand(after), "|", " "), double: double, undecided: r.unsure}
	if at := indexOutside(read.list, ":"); at >= 0 {
		read.static, read.list = strings.TrimPrefix(strings.TrimSpace(read.list[:at]), "./"), read.list[at+1:]
	}
	read.lines = r.inlineRecipe(inline)
	if r.survey != nil {
		r.Spend(taskfile.LineCost)
	}
	r.survey.noteRule(read, targets)
	for _, target := range targets {
		read.undecided = read.undecided || target.unsure
		r.addRule(target, read)
	}
	r.current = []*rule{read}
}

// readMacro reads a line without a colon. It calls functions, or expands to a rule.
func (r *reader) readMacro(head string, inline statement) {
	variants := r.variants(r.expand(head))
	defer r.suppose(len(variants) > 1)()
	for _, text := range variants {
		switch text = strings.ReplaceAll(text, unset, ""); {
		case indexOutside(text, ":") >= 0:
			if r.Enter() {
				r.readRule(statement{Text: text + inline.Text, Offset: inline.Offset - len(text)})
			}
			r.Leave()
		case r.survey != nil && strings.HasPrefix(strings.TrimSpace(head), "$(shell "): // it is called for its effect
		case !taskfile.IsBlank(text):
			r.incomplete = true
			if !taskfile.IsKnown(text) {
				r.unseen = "text that is made at run time"
			}
		}
	}
}
