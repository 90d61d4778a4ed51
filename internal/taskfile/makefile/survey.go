package makefile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// A survey reads a Makefile as make does when the caller sets no variable, because that is the call that a slip makes.
// A variable that is empty then is an Empty stand-in, which conditions take for empty, and which keeps its name. Only when
// a line of a recipe is written out is it decided whether the variable is sure to be set there, by a guard or by another make.
//
// The recipes in branches that this call skips are surveyed too. They run only when the caller has set something, so for
// them each variable that a condition tests, or that a skipped branch assigns, is taken to be set.
type survey struct {
	// subject is the file whose recipes are wanted.
	subject string
	rules   []writtenRule
	// inSubject is set while that is being read, and at is the place of its present statement.
	inSubject bool
	at        taskfile.Place
	evidence
	relatives
}

// A writtenRule is a rule of the subject, with the first of its targets.
type writtenRule struct {
	*rule
	target string
}

// A set holds the names of variables, as taskfile.ShellName spells them.
type set map[string]bool

func (s set) add(names ...string) {
	for _, name := range names {
		s[taskfile.ShellName(name)] = true
	}
}

// fileNames are those that make looks for in a folder.
const fileNames = "GNUmakefile makefile Makefile"

// Survey returns the code of each recipe in a makefile, whose path is absolute. hostAt gives the surroundings of a make in a folder.
//
// A file that another includes is read as a part of that one. A fragment that none is found to include takes
// its undefined variables to be set. So does a Makefile with those that a Makefile above it hands down.
func Survey(hostAt func(dir string) taskfile.Host, file string) ([]taskfile.Script, error) {
	own, scripts, err := surveyAlone(hostAt, file, nil, false)
	if err != nil || len(scripts) == 0 || len(own.survey.missing) == 0 {
		return scripts, err
	}
	given, mayGiveAny := set{}, false
	for _, other := range possibleIncluders(hostAt(path.Dir(file)), file) {
		m := readForSurvey(hostAt(path.Dir(other)), other, file, false)
		if len(m.survey.rules) > 0 {
			if within := m.scripts(); m.Spend(0) {
				return within, nil
			}
		}
		if strings.HasPrefix(file, path.Dir(other)+"/") {
			maps.Copy(given, m.handedDown())
			mayGiveAny = mayGiveAny || !m.Spend(0)
		}
	}
	for name := range own.survey.missing {
		if given[name] || mayGiveAny {
			_, scripts, err = surveyAlone(hostAt, file, given, mayGiveAny)
			break
		}
	}
	return scripts, err
}

// surveyAlone takes a file for the one that make starts with. given are variables of its environment,
// and mayGiveAny is set if there may be more.
func surveyAlone(hostAt func(dir string) taskfile.Host, file string, given set, mayGiveAny bool) (*run, []taskfile.Script, error) {
	dir, isDebian := strings.CutSuffix(file, "/debian/rules") // it is run from the folder above
	if !isDebian {
		dir = path.Dir(file)
	}
	host := hostAt(dir)
	text, _ := host.Read(file)
	isFragment := !isMakefileName(path.Base(file)) && !strings.HasPrefix(taskfile.Clean(text), "#!")
	getenv := host.Getenv
	host.Getenv = func(name string) (string, bool) {
		if text, isSet := getenv(name); isSet {
			return text, true
		}
		if given[name] {
			return taskfile.Word(name), true
		}
		return "", false
	}
	// If its includes are too much, they are taken for files that cannot be read.
	for {
		m := readForSurvey(host, file, file, isFragment || mayGiveAny)
		maps.Copy(m.survey.sure, given)
		if scripts := m.scripts(); m.Spend(0) {
			return m, scripts, nil
		}
		if len(m.texts) <= 1 {
			return nil, nil, taskfile.ErrTooMuchWork
		}
		first := m.options.Files[0]
		host.Read = func(name string) (string, bool) { return text, name == first }
	}
}

func isMakefileName(name string) bool {
	return strings.EqualFold(name, "makefile") || strings.EqualFold(name, "gnumakefile")
}

func within(dir, file string) string {
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(dir, file)
}

// possibleIncluders returns the Makefiles of a file's folder and those above, the nearest first.
// For a fragment it adds those in neighbouring folders that mention it.
func possibleIncluders(host taskfile.Host, file string) (files []string) {
	for dir := path.Dir(file); dir != "/"; dir = path.Dir(dir) {
		for name := range strings.FieldsSeq(fileNames) {
			other := path.Join(dir, name)
			if _, ok := host.Read(other); ok {
				files = append(files, other)
				break
			}
		}
	}
	if !isMakefileName(path.Base(file)) {
		const mostNeighbours = 32
		below, _ := host.Glob(path.Join(path.Dir(file), "*/Makefile"))
		beside, _ := host.Glob(path.Join(path.Dir(file), "../*/Makefile"))
		neighbours := slices.Concat(below, beside)
		for _, other := range neighbours[:min(len(neighbours), mostNeighbours)] {
			if text, _ := host.Read(other); strings.Contains(text, "/"+path.Base(file)) && !slices.Contains(files, other) {
				files = append(files, other)
			}
		}
	}
	return slices.DeleteFunc(files, func(other string) bool { return other == file })
}

func readForSurvey(host taskfile.Host, first, subject string, isIncomplete bool) *run {
	m := newRun(host, Options{Files: []string{strings.TrimPrefix(first, host.Dir+"/")}})
	m.survey = &survey{subject: subject, evidence: newEvidence()}
	m.incomplete = isIncomplete
	m.set("MAKECMDGOALS", taskfile.Word("MAKECMDGOALS"))
	m.readMakefiles()
	// Make would build a missing include that has a rule, and start again.
	for _, file := range m.survey.absent {
		m.incomplete = m.incomplete || slices.ContainsFunc(m.rules[file], (*rule).hasLines)
	}
	return m
}

// handedDown returns the variables that a make which this one starts may get from it.
func (m *run) handedDown() set {
	names := maps.Clone(m.survey.passed)
	names.add(slices.Collect(maps.Keys(m.exported))...)
	if m.exportsAll {
		names.add(slices.Collect(maps.Keys(m.variables))...)
		maps.Copy(names, m.survey.reassigned)
	}
	return names
}
