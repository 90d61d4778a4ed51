package makefile

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// evidence is what a survey has learnt of whether variables are set.
type evidence struct {
	// sure are those without which make stops. passed are those that a recipe hands to another make, or sets with $(eval …).
	sure, passed set
	// tested are those that a condition looks at, reassigned those that a skipped branch assigns,
	// and computed those whose value is made of others.
	tested, reassigned, computed set
	// skipsUnread is set if a skipped branch includes or evaluates text, which may set any.
	skipsUnread bool
	// isSteered is set if a condition tests one that is sure, so that a call which gets through takes other branches.
	isSteered bool
	// unknownNames are the names of assigned variables that are partly unknown.
	unknownNames []string
	// absent are the optional includes that are not there.
	absent []string
	// missing are those that were found without a value.
	missing set

	// asked are those that the open conditionals and the present line have looked at. An $(error …) adds them to guarded.
	asked   []string
	guarded set
	// isTesting is set while a condition is expanded, and isSkipped while a line of a skipped branch is.
	isTesting, isSkipped bool
}

func newEvidence() evidence {
	sure := set{}
	return evidence{sure: sure, guarded: sure, passed: set{}, tested: set{}, reassigned: set{}, computed: set{}, missing: set{}}
}

func (s *survey) ask(names ...string) {
	if s == nil {
		return
	}
	s.asked = append(s.asked, names...)
	if s.isTesting {
		s.tested.add(names...)
	}
}

func (s *survey) startTest() (done func()) {
	if s == nil {
		return func() {}
	}
	before := s.isTesting
	s.isTesting = true
	return func() { s.isTesting = before }
}

// noteError takes the variables that have led to an $(error …) for ones that a call which gets further has set.
func (m *run) noteError() {
	if s := m.survey; !s.isTesting && m.Spend(len(s.asked)+len(m.expanding)) {
		s.guarded.add(s.asked...)
		for name := range m.expanding { // as in `OUT ?= $(error …)`
			s.guarded.add(name)
		}
	}
}

// noteAssignment returns the name that is assigned.
func (s *survey) noteAssignment(name, value string) string {
	if !taskfile.IsKnown(name) {
		s.unknownNames = append(s.unknownNames, name)
	}
	name = taskfile.WithoutEmpty(name)
	if strings.Contains(value, "$") {
		s.computed.add(name)
	}
	s.notePassed(value)
	return name
}

func (s *survey) skipAssignment(name string) {
	if s != nil {
		s.reassigned.add(name)
		s.skipsUnread = s.skipsUnread || strings.Contains(name, "$")
	}
}

// notePassed looks for `NAME=value` and `$(eval NAME = value)` in text that is not expanded.
func (s *survey) notePassed(text string) {
	if !strings.Contains(text, "=") {
		return
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n,;\"'", r) })
	for i, word := range words {
		name, value, assigns := strings.Cut(word, "=")
		isEvaluated := i > 0 && (strings.HasSuffix(words[i-1], "(eval") || strings.HasSuffix(words[i-1], "{eval"))
		if isEvaluated || assigns && value != "$("+name+")" && value != "${"+name+"}" {
			if name = strings.TrimRight(strings.TrimLeft(name, "@"), ":?+"); isPlainName(name) {
				s.passed.add(name)
			}
		}
	}
}

func isPlainName(name string) bool {
	return name != "" && isShellName(name[:1]) && isShellName(strings.ReplaceAll(strings.ReplaceAll(name, "-", ""), ".", ""))
}

// surveyLookup is lookup for a survey.
func (m *run) surveyLookup(name string) string {
	s := m.survey
	if !taskfile.IsKnown(name) {
		if _, defined := m.variables[taskfile.WithoutEmpty(name)]; !defined {
			return m.standInFor("value of "+name, false)
		}
		name = taskfile.WithoutEmpty(name)
	}
	if s.isSkipped && isPlainName(name) && (s.tested[taskfile.ShellName(name)] || s.reassigned[taskfile.ShellName(name)]) {
		return taskfile.Word(name)
	}
	v, defined := m.find(name)
	text := m.valueOf(name, v)
	if text == "" {
		text = m.valueOfEmpty(name, defined)
	}
	if taskfile.IsBlank(text) {
		s.ask(taskfile.EmptyNames(text)...)
	}
	if s.isTesting || taskfile.HasTag(text, "word") {
		s.ask(name)
	}
	return text
}

func (m *run) valueOfEmpty(name string, defined bool) string {
	switch {
	case name == "":
		return ""
	case len(name) == 1 && strings.ContainsAny(name, "@<^+?*|%"): // text that was not read may give the target prerequisites
		return m.standInFor("automatic "+name, true)
	case !isPlainName(name) && (defined || len(name) == 1): // such as an argument that was left out
		return ""
	}
	m.survey.missing.add(name)
	mayBe := func(other string) bool { return taskfile.CanBe(other, name) }
	if m.incomplete || !isPlainName(name) || !defined && isConventional(name) ||
		m.Spend(4*len(m.survey.unknownNames)) && slices.ContainsFunc(m.survey.unknownNames, mayBe) {
		return taskfile.Word(name)
	}
	return taskfile.Empty(name)
}

// isConventional is true of the variables that Kbuild, Automake and dpkg set for the makefiles that they run.
func isConventional(name string) bool {
	const kbuild, automake = "obj src srctree objtree srcroot M KERNELRELEASE CONFIG_SHELL",
		"srcdir top_srcdir builddir top_builddir abs_srcdir abs_top_srcdir abs_builddir abs_top_builddir distdir top_distdir DEPDIR"
	return wordlist.Has(kbuild, name) || wordlist.Has(automake, name) || strings.HasPrefix(name, "KBUILD_") || strings.HasPrefix(name, "DEB_")
}
