package makefile

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// A command is what one shell gets of a recipe. Its code holds stand-ins, but no choice.
type command struct {
	code    taskfile.Text
	line    recipeLine
	mayFail bool
}

// scripts returns the code of the subject's recipes.
func (m *run) scripts() (scripts []taskfile.Script) {
	rules := slices.DeleteFunc(m.survey.rules, func(r writtenRule) bool { return !r.hasLines() })
	if len(rules) == 0 {
		return nil
	}
	m.indexRelatives()
	for name := range m.survey.passed {
		m.survey.sure[name] = true
	}
	for name := range m.survey.sure {
		m.survey.isSteered = m.survey.isSteered || m.survey.tested[name]
	}
	for _, r := range rules {
		if m.Spend(0) {
			scripts = append(scripts, m.scriptsOf(r)...)
		}
	}
	return scripts
}

// useOf returns the target that a rule is surveyed for. The stem of a pattern is a word.
func (m *run) useOf(r writtenRule) (string, use) {
	stem := taskfile.Word("stem")
	switch {
	case r.target == "":
		return taskfile.Word("target"), m.explicitUse(r.rule, taskfile.Word("target"), false)
	case strings.Contains(r.target, "%"):
		target := strings.Replace(r.target, "%", stem, 1)
		list := strings.ReplaceAll(m.expandAgain(r.list, target, stem), "%", stem)
		return target, use{rule: r.rule, stem: stem, prerequisites: m.names(list)}
	default:
		return r.target, m.explicitUse(r.rule, r.target, false)
	}
}

func (m *run) scriptsOf(r writtenRule) (scripts []taskfile.Script) {
	target, u := m.useOf(r)
	guards := m.guardsBefore(r.target, u)
	defer m.bindSpecifics(target)()
	defer m.bindAutomatic(u, target, m.prerequisitesOf(r.target, u))()
	// Make expands every line before it runs the first, so an $(error …) guards them all.
	commands := m.expandRecipe(u.lines, guards)
	shell, guardsInSkipped, inherited := m.shellWords(), set{}, map[string]bool{}
	for _, c := range commands {
		if !m.Spend(0) {
			return nil
		}
		isDefault := !c.line.origin.isSkipped && !c.line.unsure && r.target != ""
		isSet := func(name string) bool {
			if _, asked := inherited[name]; !asked {
				inherited[name] = m.inherits(r.target, name)
			}
			m.survey.missing.add(name)
			return guards[name] || inherited[name] || m.survey.isSet(name, isDefault, guards) || !isDefault && guardsInSkipped[name]
		}
		setting := taskfile.Setting{Shell: shell, Dir: m.Host.Dir, IsSet: isSet, Getenv: m.exportedValue}
		scripts = append(scripts, m.Script(setting, withoutStagingPrefix(c.code, isSet)))
		if c.line.origin.isSkipped {
			guardsInSkipped.add(m.requiredBy(c, shell)...)
		} else {
			guards.add(m.requiredBy(c, shell)...)
		}
	}
	return scripts
}

// isSet reports whether an empty variable has a value wherever a line runs. isDefault is set for a line that a call without
// variables comes to, unless some guard stops that call. A call that passes the guard may take other branches.
func (s *survey) isSet(name string, isDefault bool, guards set) bool {
	mayDiffer := !isDefault || len(guards) > 0 || s.isSteered
	return s.sure[name] || !isDefault && s.tested[name] || mayDiffer && (s.reassigned[name] || s.computed[name] || s.skipsUnread)
}

func (m *run) noteGuards(u use, target string, guards set) {
	if !u.hasLines() {
		return
	}
	defer m.bindSpecifics(target)()
	defer m.bindAutomatic(u, target, nil)()
	shell := m.shellWords()
	for _, c := range m.expandRecipe(u.lines, guards) {
		if !c.line.origin.isSkipped {
			guards.add(m.requiredBy(c, shell)...)
		}
	}
}

// requiredBy returns the variables without which a command ends the run. One that always fails, as under `ifndef OUT`,
// requires those of the conditions around it.
func (m *run) requiredBy(c command, shell []string) []string {
	code := c.code.String()
	if c.mayFail || m.rules[".IGNORE"] != nil || !m.Spend(len(code)) {
		return nil
	}
	if len(c.line.origin.tested) > 0 && taskfile.Fails(code) {
		return c.line.origin.tested
	}
	return taskfile.Required(shell, code)
}

// expandRecipe adds to guards what an $(error …) in the lines asks for.
func (m *run) expandRecipe(lines []recipeLine, guards set) (commands []command) {
	s, isOneShell := m.survey, m.rules[".ONESHELL"] != nil
	for _, line := range lines {
		s.asked, s.guarded, s.isSkipped = slices.Clip(line.origin.tested), guards, line.origin.isSkipped
		if s.isSkipped {
			s.guarded = s.tested
		}
		m.Spend(taskfile.LineCost)
		variants := m.FavouredVariants(m.expandPlaced(line))
		if isOneShell {
			variants = variants[:1]
		}
		for _, variant := range variants {
			for _, part := range parse(variant.String()) {
				signs, code := cutSigns(part.Text)
				if end := part.Offset + len(part.Text); code != "" {
					commands = append(commands, command{variant.Slice(end-len(code), end), line, strings.Contains(signs, "-")})
				}
			}
		}
	}
	s.asked, s.guarded, s.isSkipped = nil, set{}, false
	if isOneShell && len(commands) > 1 {
		return inOneShell(commands)
	}
	return commands
}

// inOneShell joins the commands of a recipe: without those of skipped branches, and if there are any, also with them.
func inOneShell(commands []command) (joined []command) {
	isSkipped := func(c command) bool { return c.line.origin.isSkipped }
	join := func(commands []command, like command) {
		codes := make([]taskfile.Text, len(commands))
		for i, c := range commands {
			codes[i] = c.code
		}
		joined = append(joined, command{taskfile.Joined(codes), like.line, commands[0].mayFail})
	}
	if taken := slices.DeleteFunc(slices.Clone(commands), isSkipped); len(taken) > 0 {
		join(taken, taken[0])
	}
	if at := slices.IndexFunc(commands, isSkipped); at >= 0 {
		join(commands, commands[at])
	}
	return joined
}

// cutSigns is cutPrefix for a survey, where the unset $(Q) is an Empty.
func cutSigns(line string) (signs, code string) {
	for code = strings.TrimLeft(line, "@-+ \t"); ; {
		rest, found := taskfile.CutEmpty(code)
		if !found || strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, " ") {
			return line[:len(line)-len(code)], code
		}
		code = strings.TrimLeft(rest, "@-+")
	}
}

// expandPlaced expands a line reference by reference, so that each byte has its place.
func (m *run) expandPlaced(line recipeLine) (out taskfile.Text) {
	add := func(text string, at taskfile.Place) {
		if text = m.expand(text); m.Spend(taskfile.PlaceCost * len(text)) {
			out.AddFor(text, at)
		}
	}
	continuation := "\\\n" + line.prefix
	if line.origin.offset < 0 {
		add(strings.ReplaceAll(line.text, continuation, "\\\n"), line.origin.at)
		return out
	}
	for at := 0; at < len(line.text) && m.Spend(0); {
		rest, offset := line.text[at:], line.origin.offset+at
		size := strings.IndexAny(rest, "$\\\x00")
		switch {
		case rest[0] == '$':
			size = referenceEnd(rest, 0)
			add(joined(rest[:size]), taskfile.Range(offset, offset+size))
		case strings.HasPrefix(rest, continuation):
			size = len(continuation)
			out.AddAt("\\\n", offset)
		case rest[0] == 0: // make ignores it, and it would pass for a stand-in
			size = 1
		default:
			if size < 0 {
				size = len(rest)
			}
			size = max(size, 1)
			if m.Spend(taskfile.PlaceCost * size) {
				out.AddAt(rest[:size], offset)
			}
		}
		at += size
	}
	return out
}

// shellWords returns the command line of the shell. One that is not known is taken for bash, which reads the most.
func (m *run) shellWords() []string {
	words := strings.Fields(m.Favoured(m.lookup("SHELL")))
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Contains(word, "=") }) // as in `env PATH=… bash`
	if len(words) == 0 || !taskfile.IsKnown(path.Base(words[0])) {
		words = append([]string{"bash"}, words[min(1, len(words)):]...)
	}
	flags := m.Favoured(m.lookupDefined(".SHELLFLAGS"))
	if flags == "" && m.rules[".POSIX"] != nil {
		flags = "-ec"
	}
	return append(words, strings.Fields(flags)...)
}

func (m *run) exportedValue(name string) (string, bool) {
	if _, defined := m.variables[name]; defined && (m.exported[name] || m.exportsAll) {
		return m.Favoured(m.lookup(name)), true
	}
	// Text that was not read may export it.
	_, isUsual := m.Host.Getenv(name)
	if m.incomplete && !isUsual && name == strings.ToUpper(name) {
		m.survey.missing.add(name)
		return taskfile.Word(name), true
	}
	return "", false
}

// withoutStagingPrefix leaves out $(DESTDIR) and its like before a path, since they are meant to be empty.
// A line that also uses one by itself, to test it or to empty that folder, keeps it.
func withoutStagingPrefix(code taskfile.Text, isSet func(name string) bool) taskfile.Text {
	for name := range strings.FieldsSeq("DESTDIR INSTALL_ROOT INSTALL_MOD_PATH") {
		standsAlone := func(after string) bool {
			rest, isPath := strings.CutPrefix(strings.TrimLeft(after, `"'`), "/")
			return taskfile.IsKnown(rest[:min(1, len(rest))]) && (!isPath || rest == "" || strings.ContainsAny(rest[:1], "*\"' ;"))
		}
		pieces := strings.Split(code.String(), taskfile.Empty(name))
		if len(pieces) > 1 && !slices.ContainsFunc(pieces[1:], standsAlone) && !isSet(name) {
			code = code.Without(taskfile.Empty(name))
		}
	}
	return code
}
