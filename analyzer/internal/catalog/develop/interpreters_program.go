package develop

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/database"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/lang/script"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// interpret records that an interpreter runs its program: the inline pieces if there are any, else the
// first operand, else stdin. It returns the program's arguments and the origins of what it prints.
func interpret(c *call, pieces, operands []value.Field) ([]value.Field, effect.Payload) {
	program := script.Program{Args: operands[min(1, len(operands)):]}
	texts, isFile := c.Stdin(), false
	switch {
	case len(pieces) > 0:
		program = script.Program{Code: inlineCode(c, pieces), Args: operands, Stdin: c.Stdin()}
		texts = value.Value{program.Code.Word}
	case len(operands) == 0:
		program.Code = c.Implied(c.Name)
	case operands[0].Is("-"):
		program.Code, program.Script = operands[0], operands[0].Word
	default:
		program.Code = operands[0]
		program.Script = operands[0].Word
		program.Stdin = c.Stdin()
		texts, isFile = c.Read(operands[0]), !operands[0].Is("/dev/stdin")
	}
	interpretText(c, program.Code, texts, isFile)
	program.Language = languageOf(c)
	return program.Args, followProgram(c, program, database.Project{}, texts)
}

// interpretText records that text in another language runs. source is the field that supplies it.
func interpretText(c *call, source value.Field, texts value.Value, isFile bool) {
	if c.Is(cmd.DryRun) {
		return
	}
	for _, text := range texts {
		switch payload := interpretedPayload(text); {
		case payload.Origin.Has(effect.FromNetwork):
			c.Emit(effect.Run, source.With(text).With(value.Text("code from "+payload.Source)), effect.BuiltAtRunTime, payload)
		case isFile:
			c.RunsScript(source)
			c.Emit(effect.Opaque, source, effect.ProjectCode, effect.Payload{})
		default:
			c.Emit(effect.Opaque, source.With(value.Text("the code given to "+c.Name)), 0, effect.Payload{})
		}
	}
}

// interpretedPayload leaves out numbers and checked text, which cannot smuggle code in.
func interpretedPayload(text value.Word) effect.Payload {
	var payload effect.Payload
	for _, part := range text.Parts {
		if part.Kind == value.Hole && part.Flags&value.Vetted == 0 && !part.Unknown.Shape.Has(value.Numeric) {
			payload = payload.Merge(part.Unknown.Payload)
		}
	}
	return payload
}

// interpretOrFetch is interpret for a runtime that also takes its script from a URL.
func interpretOrFetch(c *call, operands []value.Field) {
	if len(operands) == 0 || !isPackageURL(operands[0]) {
		interpretPlainly(c, nil, operands)
		return
	}
	c.Contact(effect.Download, operands[0], nil)
	interpretText(c, operands[0], c.Fetched(operands[0]), false)
	interpreterPrint(c)
}

func isPackageURL(field value.Field) bool { return strings.Contains(field.Prefix(), "://") }

// interpretPlainly is interpret for a language whose options give the arguments no meaning.
func interpretPlainly(c *call, pieces, operands []value.Field) {
	args, printed := interpret(c, pieces, operands)
	if len(pieces) == 0 && len(operands) > 0 {
		if project, isTool := frameworkScript(operands[0], args); isTool {
			printed = printed.Merge(runFrameworkTasks(c, project))
		} else if content := c.Content(operands[0], false); len(content) == 1 && cmd.IsUnseenFile(content[0]) {
			name, _, _ := operands[0].Base().CutLast(".")
			judgeTaskNames(c, append([]value.Field{operands[0].With(name)}, args[:min(1, len(args))]...))
		}
	}
	interpreterPrintWith(c, printed)
}

// interpreterPrint prints text that may be made from the input, though hardly so as to show a secret.
func interpreterPrint(c *call) { interpreterPrintWith(c, effect.Payload{}) }

// interpreterPrintWith adds what the program has been seen to print.
func interpreterPrintWith(c *call, printed effect.Payload) {
	payload := effect.Payload{Origin: effect.FromProgram}.Merge(c.Stdin().Payload())
	payload.Origin &^= effect.FromSecret | effect.FromEndless
	c.Print(c.Holding(payload.Merge(printed)))
}

// pythonModulePrograms are the modules that act like the program of the same name.
const pythonModulePrograms = "pip pipx uv poetry pipenv twine venv virtualenv http.server SimpleHTTPServer json.tool " +
	"pytest tox nox ruff black isort mypy flake8 pylint alembic flask keyring bashrisk"

func runPython(c *call) {
	// Whichever of -c and -m comes first ends the interpreter's own options.
	first := slices.IndexFunc(c.Options, func(g cmd.Given) bool { return g.HasValue && wordlist.Has("-c -m", g.Name) })
	if first < 0 {
		interpretPlainly(c, nil, c.Operands)
		return
	}
	switch given := c.Options[first]; {
	case given.Name == "-c":
		interpretPlainly(c, []value.Field{given.Value}, c.Operands)
	case given.Value.Is("django"):
		c.Run(append([]value.Field{given.Value.With(value.Text("django-admin"))}, pythonModuleArguments(c)...), cmd.Scope{})
	case wordlist.Has(pythonModulePrograms, given.Value.String()):
		c.Run(append([]value.Field{given.Value}, pythonModuleArguments(c)...), cmd.Scope{})
	default:
		c.RunsTask(given.Value)
		c.Do(effect.Opaque, "the module", effect.ProjectCode, given.Value)
		if !wordlist.Has("unittest doctest coverage autoflake nbconvert timeit pydoc", given.Value.String()) {
			judgeArguments(c, given.Value.String(), pythonModuleArguments(c))
		}
		interpreterPrint(c)
	}
}

func pythonModuleArguments(c *call) []value.Field {
	for i := range c.Args {
		if alone := cmd.Parse(c.Shell, c.Spec, c.Name, c.Args[i:i+1], c.Span); alone.Has("-m") {
			if _, attached := alone.Value("-m"); attached {
				return c.Args[i+1:]
			}
			return c.Args[min(i+2, len(c.Args)):]
		}
	}
	return nil
}

func runPythonHTTPServer(c *call) {
	port := c.Implied("8000")
	if len(c.Operands) > 0 {
		port = c.Operands[0]
	}
	address, _ := c.Value("-b --bind")
	serveFilesOn(c, address.Word, port)
}

// serveFilesOn records a file server. Without an address it takes every interface.
func serveFilesOn(c *call, address value.Word, port value.Field) {
	traits := effect.Public
	if host := cmd.HostOf(address); host != "" && host != "0.0.0.0" && cmd.IsLoopback(host) {
		traits = 0
	}
	c.Do(effect.Listen, "port", traits, port)
}

func runVenv(c *call) {
	for _, dir := range c.Operands {
		if c.Has("--clear") {
			c.File(effect.Delete, dir, cmd.Access{Recursive: true})
		}
		c.Touch(effect.Create, dir)
		c.MakeDir(dir, cmd.UnlessThere)
	}
}

func runNode(c *call) {
	if c.Name == "tsx" && len(c.Args) > 1 && c.Args[0].Is("watch") {
		cmd.Parse(c.Shell, c.Spec, "tsx watch", c.Args[1:], c.Span).Apply()
		return
	}
	c.ApplyOptions()
	if c.Has("--test --run") {
		c.Opaque(effect.ProjectCode)
		interpreterPrint(c)
		return
	}
	pieces := c.Values("-e --eval --print")
	if len(pieces) == 0 && c.Has("-p --print") {
		interpretFirstOperand(c)
		return
	}
	interpretPlainly(c, pieces, c.Operands)
}

func runDeno(c *call) { interpretOrFetch(c, c.Operands) }

// interpretFirstOperand runs code that is given as an operand.
func interpretFirstOperand(c *call) {
	count := min(1, len(c.Operands))
	interpretPlainly(c, c.Operands[:count], c.Operands[count:])
}

func runScriptLanguage(c *call) { interpretPlainly(c, c.Values("-e"), c.Operands) }

func runPerl(c *call) { interpretLineFilter(c, c.Values("-e -E"), c.Has("-n -p -a -F")) }

func runRuby(c *call) {
	if c.Has("-S") && !c.Has("-e") {
		c.Run(c.Operands, cmd.Scope{})
		return
	}
	interpretLineFilter(c, c.Values("-e"), c.Has("-n -p"))
}

// interpretLineFilter covers perl and ruby, which can loop over their arguments' lines as sed does.
func interpretLineFilter(c *call, pieces []value.Field, loops bool) {
	if !loops && !c.Is(cmd.InPlace) {
		interpretPlainly(c, pieces, c.Operands)
		return
	}
	files, _ := interpret(c, pieces, c.Operands)
	if len(files) == 0 {
		c.Print(c.Derive(c.Input(), 0))
	}
	for _, file := range files {
		if c.Is(cmd.InPlace) {
			kit.BackUp(c, file, c.ValueOr("-i", "").Word)
			c.Edit(file)
		} else {
			c.Print(c.Derive(c.Read(file), 0))
		}
	}
}

func runPHP(c *call) {
	if address, serves := c.Value("-S --server"); serves {
		_, port, _ := address.CutLast(":")
		serveFilesOn(c, address.Word, address.With(port))
		return
	}
	operands := c.Operands
	if script, ok := c.Value("-f --file -F --process-file"); ok {
		operands = append([]value.Field{script}, operands...)
	} else if c.Dashes == 0 {
		operands = nil // what follows "--" is for the program on stdin
	}
	pieces := c.Values("-r --run -B --process-begin -R --process-code -E --process-end")
	if len(pieces) == 0 && len(operands) > 0 && operands[0].Base().Is("composer.phar") &&
		!c.Content(operands[0], false).Payload().Origin.Has(effect.FromNetwork) {
		c.Run(append([]value.Field{operands[0].With(value.Text("composer"))}, operands[1:]...), cmd.Scope{})
		return
	}
	interpretPlainly(c, pieces, operands)
}
