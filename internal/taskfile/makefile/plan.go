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
	// DryRun leaves only what make runs even so. Always remakes files that are there.
	DryRun, Always bool
}

type rule struct {
	prerequisites []string
	lines         []recipeLine
	// pattern is what the target is matched against for its stem.
	pattern        string
	double, unsure bool
}

type recipeLine struct {
	taskfile.Line
	file   string
	unsure bool
}

// A specific is an assignment that holds for one target and its prerequisites.
type specific struct {
	assignment
	how modifiers
}

// A run is the state of make.
type run struct {
	taskfile.Budget
	options                          Options
	variables                        map[string]variable
	rules                            map[string][]*rule
	specific                         map[string][]specific
	exported, expanding, phony, made map[string]bool
	// patterns are the targets with a %.
	patterns   []string
	firstGoal  string
	exportsAll bool
	// incomplete is set once some text could not be read, unsure within an undecided branch, and stopped after $(error …).
	incomplete, unsure, stopped bool
	// file and offset are the place being read.
	file          string
	offset, depth int
	commands      []taskfile.Command
}

// Plan returns the commands that make would start, in order. A file with prerequisites is taken to be out of date.
func Plan(host taskfile.Host, options Options) []taskfile.Command {
	m := &run{
		Budget: taskfile.Budget{Host: host}, options: options,
		variables: map[string]variable{}, rules: map[string][]*rule{}, specific: map[string][]specific{},
		exported: map[string]bool{}, expanding: map[string]bool{}, phony: map[string]bool{}, made: map[string]bool{},
	}
	var goals []string
	for _, arg := range options.Args {
		if given, ok := parseAssignment(arg); ok {
			m.variables[given.name] = variable{text: given.value, given: true}
			m.exported[given.name] = true
		} else {
			goals = append(goals, arg)
		}
	}
	m.set("MAKECMDGOALS", strings.Join(goals, " "))
	m.set("MAKEFILE_LIST", "")
	for _, file := range options.Files {
		m.include(file)
	}
	if len(goals) == 0 {
		if goals = strings.Fields(m.lookup(".DEFAULT_GOAL")); len(goals) == 0 {
			goals = []string{m.firstGoal}
		}
	}
	for _, goal := range goals {
		m.update(goal, true)
	}
	return m.commands
}

func (m *run) addRule(target string, r *rule) {
	target = strings.TrimPrefix(target, "./")
	m.Spend(len(r.prerequisites))
	switch {
	case target == ".PHONY":
		for _, name := range r.prerequisites {
			m.phony[name] = true
		}
	case target == ".EXPORT_ALL_VARIABLES":
		m.exportsAll = true
	case strings.Contains(target, "%"):
		if m.rules[target] == nil {
			m.patterns = append(m.patterns, target)
		}
	case m.firstGoal == "" && (!strings.HasPrefix(target, ".") || strings.Contains(target, "/")):
		m.firstGoal = target
	}
	m.rules[target] = append(m.rules[target], r)
}

func hasLines(r *rule) bool { return len(r.lines) > 0 }

// rulesFor returns a target's own rules, and if none has a recipe, the pattern rule that fits best.
func (m *run) rulesFor(target string, isGoal bool) []*rule {
	own := m.rules[target]
	if slices.ContainsFunc(own, hasLines) || m.phony[target] {
		return own
	}
	var best *rule
	m.Spend(8 * len(m.patterns))
	for _, pattern := range m.patterns {
		// A rule for any name is meant for goals; make does not apply it to the sources that are there.
		if _, fits := stemOf(pattern, target); !fits || pattern == "%" && !isGoal || best != nil && len(pattern) <= len(best.pattern) {
			continue
		}
		if at := slices.IndexFunc(m.rules[pattern], hasLines); at >= 0 {
			fitted := *m.rules[pattern][at]
			fitted.pattern, best = pattern, &fitted
		}
	}
	if best == nil {
		return own
	}
	return append(slices.Clip(own), best)
}

func (m *run) update(target string, isGoal bool) {
	target = strings.TrimPrefix(target, "./")
	if m.made[target] || m.stopped || !taskfile.IsKnown(target) || m.depth >= taskfile.MaxDepth/2 || !m.Spend(0) {
		return
	}
	m.made[target] = true
	m.depth++
	unsure := m.unsure
	defer func() { m.depth, m.unsure = m.depth-1, unsure }()
	for _, s := range m.specific[target] {
		defer m.remember(s.name)()
		m.assign(s.assignment, s.how)
	}
	rules := m.rulesFor(target, isGoal)
	var all []string
	for _, r := range rules {
		for _, prerequisite := range r.prerequisitesOf(target) {
			m.unsure = unsure || r.unsure
			all = append(all, prerequisite)
			m.update(prerequisite, false)
			m.Spend(0)
		}
	}
	m.unsure = unsure
	if !slices.ContainsFunc(rules, hasLines) || len(all) == 0 && !m.phony[target] && !m.options.Always && m.Host.Exists(target) {
		return
	}
	// Of several recipes, the last that is surely defined replaces those before it.
	from := 0
	for i, r := range rules {
		if hasLines(r) && !r.double && !r.unsure {
			from = i
		}
	}
	for _, r := range rules[from:] {
		if hasLines(r) {
			m.runRecipe(r, target, all)
		}
	}
}

func (r *rule) prerequisitesOf(target string) []string {
	stem, fits := stemOf(r.pattern, target)
	if !fits {
		return r.prerequisites
	}
	names := make([]string, len(r.prerequisites))
	for i, name := range r.prerequisites {
		names[i] = strings.Replace(name, "%", stem, 1)
	}
	return names
}

func (m *run) runRecipe(r *rule, target string, prerequisites []string) {
	stem, fits := stemOf(r.pattern, target)
	if !fits {
		stem = m.fileFunction("basename", target)
	}
	all := strings.Join(prerequisites, " ")
	first := wordAt(append(slices.Clip(r.prerequisitesOf(target)), wordAt(prerequisites, 1)), 1)
	for name, text := range map[string]string{"@": target, "<": first, "^": all, "+": all, "?": all, "*": stem} {
		defer m.bind(name, text)()
	}
	// Make expands every line before it runs the first.
	unsure := m.unsure
	var commands []taskfile.Command
	for _, line := range r.lines {
		m.unsure = unsure || line.unsure
		m.file = line.file
		m.offset = line.Offset
		for _, s := range Parse(m.expand(strings.ReplaceAll(line.Text, "\\\n\t", "\\\n"))) {
			code := strings.TrimLeft(s.Text, "@-+ \t")
			prefix := s.Text[:len(s.Text)-len(code)]
			if !m.options.DryRun || strings.Contains(prefix, "+") {
				mayFail := strings.Contains(prefix, "-") || m.rules[".IGNORE"] != nil
				commands = append(commands, taskfile.Command{Code: code, File: line.file, Offset: line.Offset, Maybe: m.unsure, MayFail: mayFail})
			}
		}
	}
	m.unsure = unsure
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

func (m *run) shellOptions() string {
	flags, _ := firstWord(m.lookup(".SHELLFLAGS"))
	if strings.HasPrefix(flags, "-") && !strings.HasPrefix(flags, "--") && strings.Contains(flags, "e") {
		return "e"
	}
	return ""
}

func (m *run) environment() []string {
	names := maps.Keys(m.exported)
	if m.exportsAll {
		names = maps.Keys(m.variables)
	}
	// Expanding a value here must neither run its commands once more nor end the run.
	commands, stopped := len(m.commands), m.stopped
	var env []string
	for _, name := range slices.Sorted(names) {
		if _, defined := m.variables[name]; m.Spend(len(name)) && defined && isShellName(name) && !strings.HasPrefix(name, "MAKE") {
			env = append(env, name+"="+m.lookup(name))
		}
	}
	m.commands, m.stopped = m.commands[:commands], stopped
	return env
}

func (m *run) add(command taskfile.Command) {
	if m.stopped || len(m.commands) >= taskfile.MaxCommands {
		return
	}
	if command.File == "" {
		command.File, command.Offset = m.file, m.offset
	}
	command.Code = taskfile.Code(command.Code)
	command.Dir = m.Host.Dir
	command.Maybe = command.Maybe || m.unsure
	m.commands = append(m.commands, command)
}
