package justfile

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// Survey returns the code of each recipe and backtick in a justfile, whose path is absolute.
// A parameter has its default. One that the caller must give is taken to be set.
func Survey(host taskfile.Host, file string) ([]taskfile.Script, error) {
	j := start(&session{Planner: taskfile.Planner{Host: host}, tested: map[string]bool{}}, file, path.Dir(file), nil)
	if j == nil {
		return nil, taskfile.ErrTooMuchWork
	}
	scripts := j.backticks()
	for _, r := range j.recipes[:j.own] {
		if !r.isForWindows() && len(r.lines) > 0 && j.Spend(0) {
			scripts = append(scripts, j.scriptsOf(r)...)
		}
	}
	if !j.Spend(0) {
		return nil, taskfile.ErrTooMuchWork
	}
	return scripts, nil
}

func (s *session) isSurvey() bool { return s.tested != nil }

// named lets a survey keep the name of a value that is empty.
func (s *session) named(name, text string) string {
	if text == "" && s.isSurvey() {
		return taskfile.Empty(name)
	}
	return text
}

func (s *session) noteTested(condition string) {
	if s.isSurvey() {
		for _, name := range taskfile.EmptyNames(condition) {
			s.tested[name] = true
		}
	}
}

func (j *run) shell() []string { return j.listSetting("shell", "sh", "-cu") }

// backticks returns the commands whose output the variables take.
func (j *run) backticks() (scripts []taskfile.Script) {
	text, _ := j.Host.Read(j.file)
	text = taskfile.Clean(text)
	setting := j.setting(&recipe{}, nil, nil)
	for _, assignment := range j.assignments {
		for at := int(assignment.Start); at < int(assignment.End); {
			token := text[at : at+tokenSize(text[at:])]
			if token[0] == '`' && j.Spend(taskfile.LineCost+taskfile.PlaceCost*len(token)) {
				var code taskfile.Text
				code.AddAt(unquoted(token), at+len(quoteOf(token)))
				scripts = append(scripts, j.Script(setting, code))
			}
			at += len(token)
		}
	}
	return scripts
}

func (j *run) scriptsOf(r *recipe) (scripts []taskfile.Script) {
	// What a condition in one recipe has tested says nothing of the next.
	defer func(before map[string]bool) { j.tested = before }(j.tested)
	outer := j.tested
	j.tested = map[string]bool{}
	s := j.scopeOf(r, nil)
	j.noteDependencies(r, s, map[*recipe]bool{r: true})
	setting := j.setting(r, s, outer)
	for _, command := range j.commandsOf(r) {
		setting.Shell = command.shell
		code := j.placed(command.text, s)
		for _, variant := range j.FavouredVariants(code) {
			scripts = append(scripts, j.Script(setting, variant))
		}
		j.noteGuard(command, code)
	}
	return scripts
}

func (j *run) scopeOf(r *recipe, args []string) scope {
	s := scope{}
	for i, p := range r.parameters {
		switch {
		case i < len(args):
			s[p.name] = args[i]
		case p.fallback == nil && !p.optional:
			s[p.name] = taskfile.Word(p.name)
		default:
			text, _ := j.expression(p.fallback, s)
			s[p.name] = j.named(p.name, text)
		}
	}
	return s
}

// noteDependencies takes in the guards among the recipes that run before one.
func (j *run) noteDependencies(r *recipe, s scope, seen map[*recipe]bool) {
	defer j.Leave()
	if !j.Enter() {
		return
	}
	for t := r.dependencies; len(t) > 0 && t[0] != "&&" && j.Spend(0); {
		var args []string
		args, t = j.cutDependency(t, s)
		for _, dependency := range j.byName[args[0]] {
			if seen[dependency] && len(args) == 1 {
				continue
			}
			inner := j.scopeOf(dependency, args[1:])
			if !seen[dependency] {
				seen[dependency] = true
				j.noteDependencies(dependency, inner, seen)
			}
			for _, command := range j.commandsOf(dependency) {
				j.noteGuard(command, j.placed(command.text, inner))
			}
		}
	}
}

func (j *run) noteGuard(c command, code taskfile.Text) {
	if !c.mayFail && j.Spend(taskfile.PlaceCost*len(code.Bytes)) {
		for _, name := range taskfile.Required(c.shell, j.Favoured(code.String())) {
			j.tested[name] = true
		}
	}
}

func (j *run) setting(r *recipe, s scope, testedByVariables map[string]bool) taskfile.Setting {
	setting := taskfile.Setting{Shell: j.shell(), Dir: path.Dir(j.file)}
	setting.IsSet = func(name string) bool { return j.tested[name] || testedByVariables[name] }
	setting.Getenv = func(name string) (string, bool) {
		text, isExported := j.exportedTo(r, s, name)
		return j.Favoured(text), isExported
	}
	if j.isSet("positional-arguments") || r.has("positional-arguments") {
		for _, p := range r.parameters {
			if !p.optional || p.fallback != nil {
				setting.Params = append(setting.Params, j.Favoured(s[p.name]))
			}
		}
	}
	return setting
}

func (j *run) exportedTo(r *recipe, s scope, name string) (string, bool) {
	j.Spend(len(r.parameters) + len(r.attributes) + len(j.exported))
	if slices.ContainsFunc(r.parameters, func(p parameter) bool { return p.name == name && (p.exported || j.isSet("export")) }) {
		return s[name], true
	}
	for i, token := range r.attributes {
		if token == "env" && slices.Equal(stringsOf(tokens{r.attributes.at(i + 2)}), []string{name}) {
			text, _ := j.expression(r.attributes[min(i+4, len(r.attributes)):], s)
			return text, true
		}
	}
	if _, defined := j.variables[name]; defined && (j.isSet("export") || slices.Contains(j.exported, name)) {
		return j.values[name], true
	}
	// A .env file is not read, and may set any variable that the shell does not have anyway.
	_, isUsual := j.Host.Getenv(name)
	return taskfile.Word(name), j.loadsDotenv() && !isUsual && name == strings.ToUpper(name)
}

// A command is what one shell gets of a recipe, before its {{ … }} are filled in.
type command struct {
	shell   []string
	text    taskfile.Text
	mayFail bool
}

func (j *run) commandsOf(r *recipe) (commands []command) {
	if len(r.lines) == 0 || !j.Spend(taskfile.LineCost*len(r.lines)) {
		return nil
	}
	lines := make([]taskfile.Text, len(r.lines))
	for i, line := range r.lines {
		j.Spend(taskfile.PlaceCost * len(line))
		lines[i].AddAt(line, r.offsets[i])
	}
	if interpreter, isScript := j.scriptInterpreter(r); isScript {
		return []command{{shell: interpreter, text: taskfile.Joined(lines)}}
	}
	for i := 0; i < len(lines); i++ {
		signs := len(r.lines[i]) - len(strings.TrimLeft(r.lines[i], "@-?"))
		c := command{shell: j.shell(), mayFail: strings.Contains(r.lines[i][:signs], "-")}
		// Just joins a continued line itself, without the backslash and the next line's indentation.
		start := signs
		for ; i+1 < len(lines) && strings.HasSuffix(r.lines[i], `\`); i++ {
			c.text.Add(lines[i].Slice(start, len(r.lines[i])-1))
			start = len(r.lines[i+1]) - len(strings.TrimLeft(r.lines[i+1], " \t"))
		}
		c.text.Add(lines[i].Slice(start, len(r.lines[i])))
		commands = append(commands, c)
	}
	return commands
}

// placed is interpolate for text with places.
func (j *run) placed(line taskfile.Text, s scope) (out taskfile.Text) {
	raw := line.String()
	for at := 0; at < len(raw) && j.Spend(0); {
		text, size, isPlain := j.nextPiece(raw[at:], s)
		if isPlain {
			out.Add(line.Slice(at, at+size))
		} else if j.Spend(taskfile.PlaceCost * len(text)) {
			out.AddFor(text, line.Span(at, at+size))
		}
		at += size
	}
	return out
}
