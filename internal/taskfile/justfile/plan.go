package justfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// Options are a call of just.
type Options struct {
	// File is the justfile's absolute path, and Dir where its recipes run.
	File, Dir string
	// Args are the overrides, and then the recipes with their arguments.
	Args             []string
	SkipDependencies bool
}

// A session is the state of just that all modules share.
type session struct {
	taskfile.Planner
	skipDependencies bool
	// entered holds the submodules and the justfiles above that have been read, by their file.
	entered map[string]*run
	// unsure is set while what is planned might not run.
	unsure bool
	// tested is nil for a plan. For a survey it holds the empty variables that a condition has looked at.
	tested map[string]bool
}

// A run is the state of just in one module.
type run struct {
	*session
	module
	file, dir, first string
	byName           map[string][]*recipe
	// modules holds the files that each submodule may be in.
	modules map[string][]string
	values  map[string]string
	done    map[string]bool
}

// Plan returns the commands that just would start.
func Plan(host taskfile.Host, options Options) taskfile.Plan {
	s := &session{Planner: taskfile.Planner{Host: host}, skipDependencies: options.SkipDependencies, entered: map[string]*run{}}
	args := options.Args
	overrides := 0
	for overrides < len(args) && strings.Contains(args[overrides], "=") {
		overrides++
	}
	if j := start(s, options.File, options.Dir, args[:overrides]); j != nil {
		for args = j.call(args[overrides:]); len(args) > 0; {
			args = j.call(args)
		}
	}
	return s.Plan
}

// start reads a module and works out its variables. It returns nil if the file cannot be read.
func start(s *session, file, dir string, overrides []string) *run {
	j := &run{
		session: s, file: file, dir: dir,
		module: module{variables: map[string]tokens{}, settings: map[string]tokens{}, aliases: map[string]string{}},
		byName: map[string][]*recipe{}, modules: map[string][]string{}, values: map[string]string{}, done: map[string]bool{},
	}
	if !taskfile.IsKnown(file) || !j.load(file, map[string]bool{}) {
		return nil
	}
	if j.hidesCode {
		j.CutShort("it has a command in a line that is not understood")
	}
	for _, override := range overrides {
		name, text, _ := strings.Cut(override, "=")
		j.values[name] = text
	}
	if dir, ok := j.settings["working-directory"]; ok {
		j.dir = j.folder(dir)
	}
	for _, name := range slices.Sorted(maps.Keys(j.variables)) {
		j.variable(name) // its backticks run whether it is used or not
	}
	for _, r := range j.recipes {
		// Of the recipes for different systems, any may be the one.
		if r.isForWindows() {
			continue
		}
		j.byName[r.name] = append(j.byName[r.name], r)
		if j.first == "" || r.has("default") {
			j.first = r.name
		}
	}
	return j
}

func (r *recipe) has(attribute string) bool { return slices.Contains(r.attributes, attribute) }

func (r *recipe) isForWindows() bool {
	return r.has("windows") && !r.has("unix") && !r.has("linux") && !r.has("macos")
}

// suppose takes what follows for unsure, if it is, until the function that it returns is called.
func (s *session) suppose(unsure bool) (restore func()) {
	before := s.unsure
	s.unsure = before || unsure
	return func() { s.unsure = before }
}

func (j *run) isSet(setting string) bool {
	state, ok := j.settings[setting]
	return ok && state.at(0) != "false"
}

func (j *run) folder(t tokens) string {
	dir, _ := j.expression(t, nil)
	return within(j.dir, dir)
}

// call runs the recipe that the first argument names, or else the default, and returns the arguments that it leaves for the next.
func (j *run) call(args []string) []string {
	defer j.Leave()
	if !j.Enter() || !j.Spend(len(args)) {
		return nil
	}
	if len(args) == 0 {
		args = []string{j.first}
	}
	name, inner, isPath := strings.Cut(cmp.Or(j.aliases[args[0]], args[0]), "::")
	switch rest := args[1:]; {
	case !taskfile.IsKnown(name):
		j.callAny(name, rest)
		return rest
	case j.modules[name] != nil && isPath:
		return j.enter(j.modules[name], append([]string{inner}, rest...))
	case j.modules[name] != nil:
		return j.enter(j.modules[name], rest)
	case j.byName[name] != nil:
		return j.invoke(name, rest)
	case j.isSet("fallback"):
		return j.fallBack(args)
	default:
		return nil
	}
}

// callAny runs each recipe that a partly unknown name can stand for.
func (j *run) callAny(text string, args []string) {
	defer j.suppose(true)()
	j.Spend(32 * (len(j.byName) + len(j.aliases) + len(j.modules)))
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(j.byName)), slices.Sorted(maps.Keys(j.aliases))) {
		if taskfile.CanBe(text, name) {
			j.call(append([]string{name}, args...))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(j.modules)) {
		if taskfile.CanBe(text, name) {
			j.enter(j.modules[name], append([]string{taskfile.Unknown}, args...))
		}
	}
}

func (j *run) invoke(name string, args []string) []string {
	recipes := j.byName[name]
	taken := min(len(args), len(recipes[0].parameters))
	if slices.ContainsFunc(recipes[0].parameters, func(p parameter) bool { return p.variadic }) {
		taken = len(args)
	}
	if key := name + " " + strings.Join(args[:taken], " "); j.Spend(len(key)) && !j.done[key] {
		j.done[key] = true
		defer j.suppose(len(recipes) > 1)()
		for _, r := range recipes {
			j.runRecipe(r, args[:taken])
		}
	}
	return args[taken:]
}

func (j *run) runRecipe(r *recipe, args []string) {
	if !j.Spend(8 * (len(r.parameters) + len(r.attributes) + len(r.dependencies) + len(r.lines) + len(j.values))) {
		return
	}
	s := scope{}
	base := taskfile.Command{Dir: j.dir, Env: j.environment()}
	for i, p := range r.parameters {
		switch {
		case i < len(args) && p.variadic:
			s[p.name] = strings.Join(args[i:], " ")
		case i < len(args):
			s[p.name] = args[i]
		case p.fallback == nil && !p.variadic:
			return // just refuses the call
		default:
			s[p.name], _ = j.expression(p.fallback, s)
			args = append(slices.Clip(args), s[p.name])
		}
		if p.exported || j.isSet("export") {
			base.Env = append(base.Env, p.name+"="+s[p.name])
		}
	}
	if j.isSet("positional-arguments") || r.has("positional-arguments") {
		base.Params = append([]string{r.name}, args...)
	}
	if at := slices.Index(r.attributes, "working-directory"); at >= 0 {
		base.Dir = j.folder(r.attributes[min(at+2, len(r.attributes)):])
	} else if r.has("no-cd") {
		base.Dir = j.Host.Dir
	}
	later := j.runDependencies(r.dependencies, s)
	j.runLines(r, s, base)
	j.runDependencies(later, s)
}

func (j *run) environment() []string {
	names := j.exported
	if j.isSet("export") {
		names = slices.Sorted(maps.Keys(j.variables))
	}
	env := make([]string, len(names))
	for i, name := range names {
		if j.Spend(len(j.values[name])) {
			env[i] = name + "=" + j.values[name]
		}
	}
	return env
}

// runDependencies returns those after &&, which run after the recipe.
func (j *run) runDependencies(t tokens, s scope) tokens {
	for len(t) > 0 && t[0] != "&&" && !j.skipDependencies {
		var args []string
		args, t = j.cutDependency(t, s)
		j.call(args)
	}
	return t[min(1, len(t)):]
}

// cutDependency returns the name and the arguments of the first dependency, and the tokens after it.
func (j *run) cutDependency(t tokens, s scope) ([]string, tokens) {
	if t[0] != "(" {
		name, rest := t.cutPath()
		return []string{name}, rest
	}
	end := t.valueEnd()
	name, rest := t[1:end].cutPath()
	args := []string{name}
	for len(rest) > 1 {
		var arg string
		arg, rest = j.expression(rest, s)
		args = append(args, arg)
	}
	return args, t[end:]
}

func (j *run) runLines(r *recipe, s scope, command taskfile.Command) {
	if len(r.lines) == 0 {
		return
	}
	if words, isScript := j.scriptInterpreter(r); isScript {
		interpreter := commandLine(words)
		code := j.interpolate(strings.Join(r.lines, "\n"), s)
		if !namesShell(interpreter) {
			code = interpreter + " <<'END_OF_RECIPE'\n" + code + "\nEND_OF_RECIPE"
		}
		command.Code = code
		j.add(command)
		return
	}
	for lines := r.lines; len(lines) > 0; {
		end := 1
		for end < len(lines) && strings.HasSuffix(lines[end-1], `\`) {
			end++
		}
		line := strings.Join(lines[:end], "\n")
		text := strings.TrimLeft(line, "@-")
		command.Code, command.MayFail = j.inShell(j.interpolate(text, s)), strings.Contains(line[:len(line)-len(text)], "-")
		j.add(command)
		lines = lines[end:]
	}
}

// scriptInterpreter returns what runs a recipe whose lines are one script.
func (j *run) scriptInterpreter(r *recipe) ([]string, bool) {
	at := slices.Index(r.attributes, "script")
	switch shebang, hasShebang := strings.CutPrefix(r.lines[0], "#!"); {
	case at < 0 && (hasShebang || !j.isSet("default-script") || r.has("shell")):
		return strings.Fields(shebang), hasShebang
	case at >= 0 && r.attributes.at(at+1) == "(":
		return stringsOf(r.attributes[at+1:][:r.attributes[at+1:].valueEnd()]), true
	case at >= 0 && r.attributes.at(at+1) == ":":
		return stringsOf(tokens{r.attributes.at(at + 2)}), true
	default:
		return j.listSetting("script-interpreter", "sh", "-eu"), true
	}
}

func (j *run) listSetting(name string, otherwise ...string) []string {
	if words := stringsOf(j.settings[name]); len(words) > 0 {
		return words
	}
	return otherwise
}

// stringsOf returns the strings of a list.
func stringsOf(list tokens) (words []string) {
	for _, token := range list {
		if strings.HasPrefix(token, "'") || strings.HasPrefix(token, `"`) {
			words = append(words, unquoted(token))
		}
	}
	return words
}

func commandLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote.Shell(word)
	}
	return strings.Join(quoted, " ")
}

// inShell returns the shell code that runs a line, which is in another language if the setting says so.
func (j *run) inShell(line string) string {
	if shell := commandLine(j.listSetting("shell")); shell != "" && !namesShell(shell) {
		variants := j.Variants(line)
		for i, variant := range variants {
			variants[i] = shell + " " + quote.Shell(taskfile.Code(variant))
		}
		return j.OneOf(variants...)
	}
	return line
}

func namesShell(interpreter string) bool {
	words := strings.FieldsFunc(interpreter, func(r rune) bool { return strings.ContainsRune(` /"'`, r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, word) })
}

func (j *run) add(command taskfile.Command) {
	if j.isSurvey() {
		return
	}
	dirs := j.Variants(command.Dir)
	command.Maybe = j.unsure || len(dirs) > 1
	for _, dir := range dirs {
		command.Dir = dir
		j.Add(command)
	}
}
