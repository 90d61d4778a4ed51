package makefile

import (
	"maps"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// Options are a call of make.
type Options struct {
	Files []string
	// Args are the goals and the assignments.
	Args []string
	// Evals are read before the files, and IncludeDirs searched for what those include.
	Evals, IncludeDirs []string
	// DryRun leaves only what make runs even so. Always remakes files that are there.
	DryRun, Always bool
}

// A run is the state of make.
type run struct {
	taskfile.Planner
	rulebook
	makefiles
	options Options
	// survey is nil for a plan.
	survey    *survey
	variables map[string]variable
	// standIns holds what a command or function of unknown result came to, so that the same call gives the same text.
	standIns map[string]string
	// overrides are the assignments of the command line, which every make below this one gets too.
	overrides           []string
	exported, expanding map[string]bool
	// made holds the targets that have been planned. started holds the commands of $(shell …), and whether they surely run.
	made, started map[string]bool
	// present remembers which files are there.
	present map[string]bool
	// chain counts the targets that wait for the one being planned.
	chain int
	// hidden counts the variables that either has made.
	hidden     int
	exportsAll bool
	// incomplete is set once some text could not be read, unsure within an undecided branch, and stopped after $(error …).
	incomplete, unsure, stopped bool
}

// Plan returns the commands that make would start. A file with prerequisites is taken to be out of date.
func Plan(host taskfile.Host, options Options) taskfile.Plan { return plan(host, options, nil) }

func newRun(host taskfile.Host, options Options) *run {
	return &run{
		Planner: taskfile.Planner{Host: host}, options: options,
		rulebook: rulebook{
			rules: map[string][]*rule{}, specific: map[string][]specific{}, phony: map[string]bool{}, inChain: map[*rule]bool{},
		},
		makefiles: makefiles{texts: map[string]string{}},
		variables: map[string]variable{}, standIns: map[string]string{}, exported: map[string]bool{}, expanding: map[string]bool{},
		made: map[string]bool{}, started: map[string]bool{}, present: map[string]bool{},
	}
}

// plan is given the texts of the first reading when make starts again.
func plan(host taskfile.Host, options Options, earlier map[string]string) taskfile.Plan {
	m := newRun(host, options)
	m.earlier = earlier
	goals := m.readArguments()
	m.readMakefiles()
	m.addSuffixRules()
	if m.remakeMakefiles() {
		m.Plan.Next = func() taskfile.Plan { return plan(host, options, m.texts) }
	} else {
		m.updateGoals(goals)
	}
	return m.Plan
}

// readArguments takes in the assignments, and returns the goals.
func (m *run) readArguments() (goals []string) {
	inherited, _ := m.Host.Getenv("MAKEFLAGS")
	_, inherited, _ = strings.Cut(inherited, "-- ")
	for _, arg := range slices.Concat(splitOverrides(inherited), m.options.Args) {
		given, ok := parseAssignment(arg)
		if !ok {
			goals = append(goals, arg)
			continue
		}
		m.variables[given.name] = variable{text: given.value, given: true}
		m.exported[given.name] = true
		if taskfile.IsKnown(arg) {
			m.overrides = append(m.overrides, strings.ReplaceAll(arg, " ", `\ `))
		}
	}
	m.set("MAKECMDGOALS", strings.Join(goals, " "))
	return goals
}

// splitOverrides splits at the blanks that have no backslash.
func splitOverrides(text string) (words []string) {
	for text != "" {
		end := indexOutside(text+"  ", " ")
		if end < 0 || end > len(text) {
			end = len(text)
		}
		words, text = append(words, strings.ReplaceAll(text[:end], `\ `, " ")), strings.TrimLeft(text[end:], " ")
	}
	return words
}

func (m *run) updateGoals(args []string) {
	// Beside a goal, a wholly unknown word is taken for options, as in `make $FLAGS all`.
	named := slices.DeleteFunc(slices.Clone(args), taskfile.IsWhollyUnknown)
	var goals []name
	switch chosen := m.lookupDefined(".DEFAULT_GOAL"); {
	case len(named) > 0:
		goals = m.names(strings.Join(named, " "))
	case len(args) > 0:
		goals = m.names(taskfile.Unknown)
	case strings.TrimSpace(chosen) == "":
		goals = m.firstGoals
	case taskfile.IsKnown(chosen):
		goals = m.names(chosen)
	default:
		goals = append(m.names(chosen), m.firstGoals...)
	}
	if len(goals) == 0 {
		m.missRule("the first target")
	}
	for _, goal := range goals {
		goal.unsure = goal.unsure || len(args) == 0 && goals[0].unsure
		m.updateAll(goal, true)
	}
}

// suppose takes what follows for unsure, if it is, until the function that it returns is called.
func (m *run) suppose(unsure bool) (restore func()) {
	before := m.unsure
	m.unsure = before || unsure
	return func() { m.unsure = before }
}

// updateAll updates every target that a name can stand for.
func (m *run) updateAll(n name, isGoal bool) {
	defer m.suppose(n.unsure)()
	m.update(n.text, isGoal)
	if !taskfile.IsKnown(n.text) {
		defer m.suppose(true)()
		for _, target := range m.targetsLike(n.text) {
			m.update(target, isGoal)
		}
	}
}

func (m *run) update(target string, isGoal bool) {
	if m.made[target] || m.stopped || !m.Spend(0) {
		return
	}
	if !isGoal && m.isConfigured(target) {
		return
	}
	const longestChain = 20_000 // each link takes some stack
	if m.chain == longestChain {
		m.CutShort("its chain of prerequisites is too long")
		return
	}
	m.chain++
	defer func() { m.chain-- }()
	m.made[target] = true
	defer m.bindSpecifics(target)()
	uses := m.rulesFor(target, isGoal)
	var all []string
	for _, u := range uses {
		all = append(all, m.updatePrerequisites(u)...)
	}
	if !slices.ContainsFunc(uses, use.hasLines) {
		return
	}
	if extra := m.lookupDefined(".EXTRA_PREREQS"); extra != "" {
		m.updatePrerequisites(use{prerequisites: m.names(extra), rule: &rule{}})
	}
	upToDate := len(all) == 0 && !m.phony[target] && !m.options.Always && m.exists(target)
	// Of several recipes, the last that is surely defined replaces those before it.
	from := 0
	for i, u := range uses {
		if u.hasLines() && !u.double && !u.unsure {
			from = i
		}
	}
	defer m.suppose(len(all) == 0 && !m.phony[target] && !taskfile.IsKnown(target))() // it may be there
	for _, u := range uses[from:] {
		if u.hasLines() && (!upToDate || u.double) {
			m.runRecipe(u, target, all)
		}
	}
}

// bindSpecifics makes a target's own assignments, until the function that it returns is called.
func (m *run) bindSpecifics(target string) (restore func()) {
	var undo []func()
	for _, s := range m.specificsFor(target) {
		undo = append(undo, m.remember(s.name))
		restore := m.suppose(s.unsure)
		m.assign(s.assignment, s.how, s.unsure)
		restore()
	}
	return inReverse(undo)
}

// bindAutomatic sets $@ and its like, until the function that it returns is called.
func (m *run) bindAutomatic(u use, target string, prerequisites []string) (restore func()) {
	all, first := strings.Join(prerequisites, " "), wordAt(prerequisites, 1)
	if len(u.prerequisites) > 0 {
		first = u.prerequisites[0].text
	}
	return inReverse([]func(){
		m.bind("@", target), m.bind("<", first), m.bind("^", all), m.bind("+", all), m.bind("?", all), m.bind("*", u.stem),
	})
}

func inReverse(steps []func()) func() {
	return func() {
		for _, step := range slices.Backward(steps) {
			step()
		}
	}
}

func (m *run) updatePrerequisites(u use) (names []string) {
	defer m.suppose(u.unsure)()
	if u.implicit {
		m.inChain[u.rule] = true
		defer delete(m.inChain, u.rule)
	}
	for _, prerequisite := range u.prerequisites {
		names = append(names, prerequisite.text)
		m.updateAll(prerequisite, false)
	}
	return names
}

func (m *run) runRecipe(u use, target string, prerequisites []string) {
	defer m.suppose(u.unsure)()
	m.remade = m.remade || m.included[target]
	defer m.bindAutomatic(u, target, prerequisites)()
	// Make expands every line before it runs the first.
	var commands []taskfile.Command
	for _, line := range u.lines {
		commands = append(commands, m.commandsOf(line, target)...)
	}
	if m.rules[".ONESHELL"] != nil && len(commands) > 1 {
		codes := make([]string, len(commands))
		for i := range commands {
			codes[i] = commands[i].Code
		}
		commands[0].Code, commands = strings.Join(codes, "\n"), commands[:1]
	}
	env, options := m.environment(), m.shellOptions()
	for _, command := range commands {
		command.Env, command.ShellOptions = env, options
		m.add(command)
	}
}

func (m *run) commandsOf(line recipeLine, target string) (commands []taskfile.Command) {
	defer m.suppose(line.unsure)()
	variants := m.Variants(m.expand(strings.ReplaceAll(line.text, "\\\n"+line.prefix, "\\\n")))
	for _, variant := range variants {
		if strings.Contains(line.text, "$(MAKE)") || strings.Contains(line.text, "${MAKE}") {
			variant = withSubGoal(withoutUnsetWords(variant), target)
		}
		for _, s := range parse(variant) {
			prefix, code := cutPrefix(s.Text)
			if !m.options.DryRun || strings.Contains(prefix, "+") {
				mayFail := strings.Contains(prefix, "-") || m.rules[".IGNORE"] != nil
				commands = append(commands, taskfile.Command{Code: code, Maybe: m.unsure || len(variants) > 1, MayFail: mayFail})
			}
		}
	}
	return commands
}

// cutPrefix parts make's own signs from a command. An unset $(Q) or $(SUDO) among them must not hide the program.
func cutPrefix(line string) (prefix, code string) {
	code = strings.TrimLeft(line, "@-+ \t")
	for {
		rest, found := strings.CutPrefix(code, unset)
		if !found || strings.HasPrefix(rest, "/") {
			return line[:len(line)-len(code)], code
		}
		code = strings.TrimLeft(rest, "@-+ \t")
	}
}

// withoutUnsetWords keeps `$(MAKE) $(FLAGS)` from standing for every goal.
func withoutUnsetWords(line string) string {
	words := strings.Split(line, " ")
	for i := 1; i < len(words); i++ {
		if words[i] == unset && !slices.Contains([]string{"-C", "-f", "cd"}, words[i-1]) {
			words[i] = ""
		}
	}
	return strings.Join(words, " ")
}

func (m *run) shellOptions() string {
	flags, _ := firstWord(m.lookup(".SHELLFLAGS"))
	if strings.HasPrefix(flags, "-") && !strings.HasPrefix(flags, "--") && strings.Contains(flags, "e") {
		return "e"
	}
	return ""
}

func (m *run) environment() (env []string) {
	names := maps.Keys(m.exported)
	if m.exportsAll {
		names = maps.Keys(m.variables)
	}
	defer m.suppose(true)() // so that $(error …) in an exported macro does not end the run
	for _, name := range slices.Sorted(names) {
		if _, defined := m.variables[name]; m.Spend(len(name)) && defined && isShellName(name) && !strings.HasPrefix(name, "MAKE") {
			env = append(env, name+"="+m.lookup(name))
		}
	}
	if len(m.overrides) > 0 {
		env = append(env, "MAKEFLAGS=-- "+strings.Join(m.overrides, " "))
	}
	return env
}

func (m *run) add(command taskfile.Command) {
	if !m.stopped && command.Code != "" && m.survey == nil {
		command.Dir, command.Maybe = m.Host.Dir, command.Maybe || m.unsure
		m.Add(command)
	}
}
