package justfile

import (
	"maps"
	"path"
	"slices"
	"strings"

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

// A run is the state of just.
type run struct {
	*File
	taskfile.Budget
	options  Options
	dir      string
	byName   map[string][]*Recipe
	values   map[string]string
	done     map[string]bool
	depth    int
	commands []taskfile.Command
}

// Plan returns the commands that just would start, in order.
func (f *File) Plan(host taskfile.Host, options Options) []taskfile.Command {
	j := &run{
		File: f, Budget: taskfile.Budget{Host: host}, options: options, dir: options.Dir,
		byName: map[string][]*Recipe{}, values: map[string]string{}, done: map[string]bool{},
	}
	args := options.Args
	for ; len(args) > 0 && strings.Contains(args[0], "="); args = args[1:] {
		name, text, _ := strings.Cut(args[0], "=")
		j.values[name] = text
	}
	if dir, ok := f.settings["working-directory"]; ok {
		j.dir = j.folder(dir)
	}
	for _, name := range slices.Sorted(maps.Keys(f.variables)) {
		j.variable(name) // its backticks run whether it is used or not
	}
	first := ""
	for _, r := range f.Recipes {
		// Of the recipes for different systems, any may be the one.
		if !slices.Contains(r.attributes, "windows") || slices.Contains(r.attributes, "unix") || slices.Contains(r.attributes, "linux") {
			j.byName[r.Name] = append(j.byName[r.Name], r)
		}
		if first == "" || slices.Contains(r.attributes, "default") {
			first = r.Name
		}
	}
	if len(args) == 0 {
		args = []string{first}
	}
	for len(args) > 0 {
		args = j.invoke(args[0], args[1:])
	}
	return j.commands
}

func (j *run) isSet(setting string) bool {
	state, ok := j.settings[setting]
	return ok && state.at(0) != "false"
}

func (j *run) folder(t tokens) string {
	dir, _ := j.expression(t, nil)
	if path.IsAbs(dir) {
		return dir
	}
	return path.Join(j.dir, dir)
}

// invoke runs a recipe, and returns the arguments that it leaves for the next.
func (j *run) invoke(name string, args []string) []string {
	if actual, ok := j.aliases[name]; ok {
		name = actual
	}
	recipes := j.byName[name]
	if len(recipes) == 0 || j.depth > taskfile.MaxDepth/2 || !j.Spend(len(args)) {
		return nil
	}
	taken := min(len(args), len(recipes[0].parameters))
	if slices.ContainsFunc(recipes[0].parameters, func(p parameter) bool { return p.variadic }) {
		taken = len(args)
	}
	if key := name + " " + strings.Join(args[:taken], " "); j.Spend(len(key)) && !j.done[key] {
		j.done[key] = true
		j.depth++
		for _, r := range recipes {
			j.runRecipe(r, args[:taken], len(recipes) > 1)
		}
		j.depth--
	}
	return args[taken:]
}

func (j *run) runRecipe(r *Recipe, args []string, maybe bool) {
	if !j.Spend(32 * (len(r.parameters) + len(r.attributes) + len(r.dependencies) + len(r.Lines) + len(j.values))) {
		return
	}
	s := scope{}
	base := taskfile.Command{Dir: j.dir, Maybe: maybe, Env: j.environment()}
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
	if j.isSet("positional-arguments") || slices.Contains(r.attributes, "positional-arguments") {
		base.Params = append([]string{r.Name}, args...)
	}
	if at := slices.Index(r.attributes, "working-directory"); at >= 0 {
		base.Dir = j.folder(r.attributes[min(at+2, len(r.attributes)):])
	} else if slices.Contains(r.attributes, "no-cd") {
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
	for len(t) > 0 && t[0] != "&&" && !j.options.SkipDependencies {
		if t[0] != "(" {
			j.invoke(t[0], nil)
			t = t[1:]
			continue
		}
		end := t.valueEnd()
		var args []string
		for rest := t[min(2, end):end]; len(rest) > 1; {
			var arg string
			arg, rest = j.expression(rest, s)
			args = append(args, arg)
		}
		j.invoke(t.at(1), args)
		t = t[end:]
	}
	return t[min(1, len(t)):]
}

func (j *run) runLines(r *Recipe, s scope, command taskfile.Command) {
	if len(r.Lines) == 0 {
		return
	}
	interpreter, isScript := strings.CutPrefix(r.Lines[0].Text, "#!")
	if at := slices.Index(r.attributes, "script"); at >= 0 && r.attributes.at(at+1) == "(" {
		interpreter, isScript = r.attributes.at(at+2), true
	} else if !isScript {
		interpreter, isScript = strings.Join(j.settings["shell"], " "), at >= 0
	}
	if interpreter != "" && !namesShell(interpreter) {
		return
	}
	var code strings.Builder
	for i, line := range r.Lines {
		text := line.Text
		if code.Len() == 0 {
			command.Offset = line.Offset
			if !isScript {
				text = strings.TrimLeft(text, "@-")
				command.MayFail = strings.Contains(line.Text[:len(line.Text)-len(text)], "-")
			}
		}
		code.WriteString(j.interpolate(text, s) + "\n")
		if i == len(r.Lines)-1 || !isScript && !strings.HasSuffix(text, `\`) {
			command.Code = strings.TrimSuffix(code.String(), "\n")
			j.add(command)
			code.Reset()
		}
	}
}

func namesShell(interpreter string) bool {
	words := strings.FieldsFunc(interpreter, func(r rune) bool { return strings.ContainsRune(` /"'`, r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, word) })
}

func (j *run) add(command taskfile.Command) {
	if len(j.commands) < taskfile.MaxCommands && taskfile.IsKnown(command.Dir) {
		command.Code, command.File = taskfile.Code(command.Code), j.options.File
		j.commands = append(j.commands, command)
	}
}
