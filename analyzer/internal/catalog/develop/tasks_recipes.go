package develop

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/taskfile"
	"github.com/bashrisk/bashrisk/internal/taskfile/justfile"
	"github.com/bashrisk/bashrisk/internal/taskfile/makefile"
)

func followMakefile(c *call) {
	dir, known := c.WorkingDir()
	if !known || c.Has("-v -h") {
		return
	}
	files := recipeArguments(c.Values("-f --file --makefile"))
	for name := range strings.FieldsSeq("GNUmakefile makefile Makefile") {
		if len(files) == 0 && c.Exists(c.Implied(name)) {
			files = append(files, name)
		}
	}
	if len(files) == 0 && !c.Has("-E --eval") {
		return
	}
	args := recipeArguments(c.Operands)
	if c.Has("-j --jobs -l --load-average") {
		args = slices.DeleteFunc(args, func(arg string) bool { return strings.Trim(arg, "0123456789.") == "" || arg == taskfile.Unknown })
	}
	task := taskfile.Shown(strings.Join(slices.Concat(files, args), " "))
	if !path.IsAbs(task) {
		task = path.Join(dir, task)
	}
	followWhole(c, "the Makefile", task, func() {
		options := makefile.Options{
			Files: files, Args: args, DryRun: c.Is(cmd.DryRun) || c.Has("-t --touch"), Always: c.Has("-B --always-make"),
			Evals: recipeArguments(c.Values("-E --eval")), IncludeDirs: recipeArguments(c.Values("-I --include-dir")),
		}
		c.Assume(cmd.UsualMakefile)
		runPlan(c, "the Makefile", makefile.Plan(recipeHost{c}.at(dir), options), c.Has("-i --ignore-errors -k --keep-going"))
	})
}

func followJustfile(c *call) {
	dir, known := c.WorkingDir()
	if !known || c.Is(cmd.DryRun) || c.Has("-e --edit --init") {
		return
	}
	args := recipeArguments(c.Operands)
	if c.Has("--choose") {
		args = append(args, taskfile.Unknown)
	}
	from := dir
	// `just sub/clean` looks for the justfile in sub.
	if len(args) > 0 && strings.Contains(args[0], "/") && !strings.Contains(args[0], "=") {
		from, args[0] = path.Split(args[0])
		from, args = absolute(dir, from), slices.DeleteFunc(args, func(arg string) bool { return arg == "" })
	}
	file, known := findUpwards(c, from, justfile.FileNames)
	if given, ok := c.Value("-f --justfile"); ok {
		file, known = given.Known()
		file = absolute(dir, file)
	}
	if !known {
		return
	}
	options := justfile.Options{File: file, Dir: path.Dir(file), SkipDependencies: c.Has("--no-deps")}
	if c.Has("-d --working-directory") {
		options.Dir = dir
	}
	for i, arg := range c.Args[:len(c.Args)-len(c.Operands)] {
		if arg.Is("--set") && i+2 < len(c.Args) {
			options.Args = append(options.Args, strings.Join(recipeArguments(c.Args[i+1:i+3]), "="))
		}
	}
	options.Args = append(options.Args, args...)
	followWhole(c, "the justfile", taskfile.Shown(file+" "+strings.Join(options.Args, " ")), func() {
		runPlan(c, "the justfile", justfile.Plan(recipeHost{c}.at(dir), options), false)
	})
}

func recipeArguments(fields []value.Field) []string {
	args := make([]string, len(fields))
	for i, field := range fields {
		args[i] = recipeText(field.Word)
	}
	return args
}

func recipeText(word value.Word) string {
	if text, known := word.Known(); known {
		return text
	}
	return word.Prefix() + taskfile.Unknown + word.Suffix()
}

func runPlan(c *call, file string, plan taskfile.Plan, keepGoing bool) {
	if plan.CutShort != "" {
		cutShort(c, file, plan.CutShort)
	}
	for _, command := range plan.Commands {
		scope := cmd.Scope{Maybe: command.Maybe, ShellOptions: command.ShellOptions}
		for _, assignment := range command.Env {
			scope.Env = append(scope.Env, recipeField(c, assignment))
		}
		for _, param := range command.Params {
			scope.Params = append(scope.Params, recipeField(c, param))
		}
		if !taskfile.IsKnown(command.Dir) {
			command.Code, command.Dir = "cd \"$unknown_folder\" || exit\n"+command.Code, ""
		}
		// A guard that is sure to fail ends the run.
		if !c.Step(command.Code, command.Dir, scope) && !command.MayFail && !command.Maybe && !keepGoing {
			return
		}
	}
	if plan.Next != nil {
		runPlan(c, file, plan.Next(), keepGoing)
	}
}

func recipeField(c *call, text string) value.Field {
	field := c.Implied(text)
	if start, known := taskfile.KnownStart(text); !known {
		field.Word = value.Concat(value.Text(start), c.Unknown(0, effect.Payload{Origin: effect.FromProgram}).Word())
	}
	return field
}

// A recipeHost shows a task runner the files and variables of a call.
type recipeHost struct{ c *call }

func (h recipeHost) at(dir string) taskfile.Host {
	list := func(pattern string) ([]string, bool) { return globFrom(h.c, dir, pattern) }
	return taskfile.Host{Dir: dir, Read: h.read, Exists: h.exists, Glob: list, Getenv: h.getenv, Spend: h.c.Spend}
}

func (h recipeHost) read(file string) (string, bool) { return h.c.Text(h.c.Implied(file)) }
func (h recipeHost) exists(file string) bool         { return h.c.Exists(h.c.Implied(file)) }

// getenv takes a variable for unset unless the command sets it, or a developer's shell usually does.
func (h recipeHost) getenv(name string) (string, bool) {
	current := h.c.Getenv(name)
	if text, known := current.Known(); known {
		return text, true
	}
	sole := current[0].Sole()
	inherited := len(current) == 1 && sole != nil && sole.Unknown.Name == "$"+name
	usual := wordlist.Has("PATH USER LOGNAME TMPDIR GOPATH GOBIN GOROOT VIRTUAL_ENV CONDA_PREFIX", name) ||
		strings.HasSuffix(name, "_HOME") || effect.IsSecretVariable(name)
	if inherited && !usual {
		return "", false
	}
	return taskfile.Variable(name), true
}
