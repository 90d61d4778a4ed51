package makefile

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// What a survey adds to the reading of a Makefile. The methods of survey that a plan also reaches do nothing on nil.

// An origin is where a line of a recipe stands.
type origin struct {
	// offset is where its text starts in its file, or -1 if an expansion at some place made it.
	offset int
	at     taskfile.Place
	// tested are the variables that the conditions around it have looked at.
	tested    []string
	isSkipped bool
}

func (r *reader) originOf(line statement) *origin {
	s := r.survey
	if s == nil {
		return nil
	}
	if strings.Contains(line.Text, "MAKE") || strings.Contains(line.Text, "make") || strings.Contains(line.Text, "eval ") {
		s.notePassed(line.Text)
	}
	o := &origin{offset: line.Offset, at: s.at, isSkipped: r.active() == no}
	if !r.isFile {
		o.offset = -1
	}
	if r.Spend(taskfile.LineCost) && len(r.open) > 0 && r.Spend(taskfile.PlaceCost*len(s.asked)) {
		o.tested = slices.Clone(s.asked)
	}
	return o
}

func (s *survey) enterFile(dir, file string) (leave func()) {
	if s == nil {
		return func() {}
	}
	inSubject, at := s.inSubject, s.at
	s.inSubject = within(dir, file) == s.subject
	return func() { s.inSubject, s.at = inSubject, at }
}

// surveyStatement is statement, and keeps what has been asked for as long as a conditional rests on it.
func (r *reader) surveyStatement(first statement, rest []statement) []statement {
	const statementCost = 128
	s := r.survey
	if r.Spend(statementCost); r.isFile {
		s.at = taskfile.Range(first.Offset, first.Offset+len(first.Text))
	}
	before, asked := r.open, len(s.asked)
	word, _ := firstWord(first.Text)
	if !first.Tabbed && wordlist.Has(".include .sinclude .-include .for !include !INCLUDE", word) {
		r.incomplete = true // it is for another make
	}
	rest = r.statement(first, rest)
	switch {
	case len(r.open) > len(before):
		r.open[len(before)].asked = asked
	case len(r.open) < len(before):
		s.asked = s.asked[:before[len(before)-1].asked]
	case word != "else":
		s.asked = s.asked[:asked]
	}
	return rest
}

func (s *survey) noteRule(r *rule, targets []name) {
	if s == nil || !s.inSubject {
		return
	}
	written := writtenRule{rule: r}
	if len(targets) > 0 {
		written.target = targets[0].text
	}
	s.rules = append(s.rules, written)
}

// skip takes note of a statement in a branch that is not taken. line is its text without comment and modifiers.
func (r *reader) skip(whole statement, line string) {
	s := r.survey
	if s == nil {
		return
	}
	r.skipped = nil
	if assigned, ok := parseAssignment(line); ok {
		s.skipAssignment(assigned.name)
		s.notePassed(assigned.value)
		return
	}
	head, inline := cutInline(whole)
	word, operand := firstWord(line)
	colon := indexOutside(head, ":")
	switch {
	case wordlist.Has("include -include sinclude", word):
		s.skipsUnread = s.skipsUnread || !isDependencyFile(strings.TrimRight(operand, ")} \t"))
	case strings.HasPrefix(strings.TrimSpace(head), "export "):
		s.passed.add(strings.Fields(line)...)
	case colon < 0:
		s.skipsUnread = s.skipsUnread || strings.Contains(line, "eval ") || strings.Contains(line, "call ")
	default:
		_, list := modifiersOf(strings.TrimPrefix(head[colon+1:], ":"))
		if assigned, ok := parseAssignment(list); ok {
			s.skipAssignment(assigned.name)
			return
		}
		r.skipped = &rule{list: strings.ReplaceAll(r.expand(list), "|", " "), lines: r.inlineRecipe(inline)}
		s.noteRule(r.skipped, r.names(r.expand(head[:colon])))
	}
}

func (r *reader) skipRecipeLine(line statement) {
	if r.survey == nil {
		return
	}
	to := r.skipped
	if to == nil {
		to = r.current[0]
	}
	to.lines = append(to.lines, r.recipeLine(line))
}

// lookCost is what a look at the disk spends.
const lookCost = 4 << 10

// surveyInclude reads a file if it can. One that is optional and absent sets nothing; any other may set anything.
func (m *run) surveyInclude(file string, optional bool) {
	switch {
	case !m.Spend(lookCost), file == noFiles(), isDependencyFile(file):
	case !taskfile.IsKnown(file):
		m.incomplete = true
	case optional && !m.Host.Exists(file):
		m.survey.absent = append(m.survey.absent, file)
	default:
		m.readFile(file)
	}
}

// isDependencyFile is true of what a compiler writes, which holds only prerequisites.
func isDependencyFile(file string) bool { return wordlist.Has(".d .dep .Po .Plo", path.Ext(file)) }

// noFiles is what a wildcard matches when the project does not have such files yet.
func noFiles() string { return taskfile.Tagged(filesTag + "none") }

// surveyWildcard lists only a few files, which may be includes. A long list would be most of the work, and tell nothing.
func (m *run) surveyWildcard(pattern string) string {
	const mostFiles = 64
	key := "wildcard " + pattern
	if _, listed := m.standIns[key]; !listed {
		if !m.Spend(lookCost * (1 + 4*strings.Count(pattern, "*"))) {
			return taskfile.Unknown
		}
		switch files, whole := m.Host.Glob(pattern); {
		case !whole || len(files) > mostFiles:
			return m.standInFor(key, true)
		case len(files) == 0:
			m.standIns[key] = noFiles()
		default:
			m.standIns[key] = strings.Join(files, " ")
		}
	}
	return m.standIns[key]
}
