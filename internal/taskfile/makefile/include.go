package makefile

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// makefiles is what a run knows of the files that it reads.
type makefiles struct {
	// texts holds what was read. earlier is the same from before make started again, and nil if it has not.
	texts, earlier map[string]string
	// wanted lists every file that was to be read. included marks those that a directive named.
	wanted   []string
	included map[string]bool
	// reading is the chain of includes that is open.
	reading []string
	// unseen names a text that may hold rules, and could not be read.
	unseen string
	// remade is set once the recipe of an included file has been planned.
	remade bool
}

func (m *run) readMakefiles() {
	m.included = map[string]bool{}
	m.set("MAKEFILE_LIST", "")
	for _, text := range m.options.Evals {
		m.eval(text)
	}
	if files, isSet := m.Host.Getenv("MAKEFILES"); isSet {
		m.includeAll(files, true)
		m.firstGoals = nil
	}
	for _, file := range m.options.Files {
		m.readFile(file)
	}
}

// readFile reports whether it could.
func (m *run) readFile(file string) bool {
	if (m.unsure || m.survey != nil) && slices.Contains(m.reading, file) {
		return true // an include guard that could not be decided
	}
	text, ok := "", false
	if taskfile.IsKnown(file) && m.Spend(0) {
		m.wanted = append(m.wanted, file)
		if text, ok = m.Host.Read(file); !ok {
			text, ok = m.earlier[file]
		}
	}
	if !ok {
		m.incomplete = true
		return false
	}
	m.texts[file], m.present[file] = text, true
	list := strings.TrimSpace(m.variables["MAKEFILE_LIST"].text + " " + file)
	m.Spend(len(list) / 16) // it is only copied
	m.set("MAKEFILE_LIST", list)
	m.reading = append(m.reading, file)
	leave := m.survey.enterFile(m.Host.Dir, file)
	m.read(taskfile.Clean(text), true)
	leave()
	m.reading = m.reading[:len(m.reading)-1]
	return true
}

func (m *run) includeAll(operand string, optional bool) {
	for _, n := range m.names(operand) {
		restore := m.suppose(n.unsure)
		switch {
		case m.survey != nil:
			m.surveyInclude(n.text, optional)
		case taskfile.IsKnown(n.text):
			m.include(n.text)
		default:
			m.includeUnknown(n.text, optional)
		}
		restore()
	}
}

func (m *run) include(file string) {
	if !path.IsAbs(file) && len(m.options.IncludeDirs) > 0 && !m.Host.Exists(file) {
		if at := slices.IndexFunc(m.options.IncludeDirs, func(dir string) bool { return m.Host.Exists(path.Join(dir, file)) }); at >= 0 {
			file = path.Join(m.options.IncludeDirs[at], file)
		}
	}
	m.included[file] = true
	if !m.readFile(file) && m.Host.Exists(file) {
		m.unseen = file
	}
}

// includeUnknown reads each file of the project that a partly unknown name can stand for.
func (m *run) includeUnknown(file string, optional bool) {
	defer m.suppose(true)()
	var found []string
	if parts := taskfile.KnownParts(file); !taskfile.IsWhollyUnknown(file) {
		found = m.glob(strings.Join(parts, "*"))
		// An unknown start is mostly the project's root, as git or $(shell dirname …) tells it.
		for dir := m.Host.Dir; parts[0] == "" && strings.HasPrefix(parts[1], "/") && dir != "/"; dir = path.Dir(dir) {
			found = append(found, m.glob(dir+strings.Join(parts[1:], "*"))...)
		}
	}
	for _, match := range found {
		m.include(match)
	}
	if len(found) == 0 {
		m.incomplete = true
		m.unseen = "an include of unknown name"
		if !optional && !isFileList(file) && !strings.Contains(file, unset) {
			m.CutShort("it includes a file of unknown name")
		}
	}
}

// remakeMakefiles plans what make does first, even in a dry run, and reports whether make then starts again.
func (m *run) remakeMakefiles() bool {
	first, asked, restarts := len(m.Plan.Commands), m.options, false
	m.options.DryRun = false
	for _, file := range m.wanted {
		if _, wasRead := m.texts[file]; m.earlier == nil || !wasRead {
			m.remade = false
			m.update(file, false)
			if m.remade && !wasRead {
				m.unseen = file
			}
			restarts = restarts || m.remade
		}
	}
	m.options = asked
	for i := range m.Plan.Commands[first:] {
		m.Plan.Commands[first+i].MayFail = true // make gets over that for an optional include
	}
	return restarts && m.earlier == nil
}

// missRule is told of a task that no rule makes. Make stops there, unless the rule is in text that was not seen.
func (m *run) missRule(task string) {
	if m.unseen != "" && !m.stopped {
		m.CutShort("the rule for " + taskfile.Shown(task) + " may be in " + m.unseen)
	}
}
