package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard"
)

// MCP servers share no shape, and users name them as they like. So a command is found by the names of its field and its tool.

const (
	commandFields = "command cmd command_line commandline cmdline cmd_string command_string shell_command bash_command cli_command argv script"
	// programFields hold a command where operands are beside them, or the tool runs programs.
	programFields = "program executable exe binary"
	operandFields = "args arguments"
	listFields    = "commands cmds command_lines"
	// typedFields hold a command only where the tool's name says so.
	typedFields  = "input text chars keys line send_text"
	folderFields = "cwd directory dir workdir working_dir working_directory dir_path exec_dir project_path"
	// wrapperFields can hold a tool's input as JSON in a string.
	wrapperFields = "arguments args input params parameters tool_input tool_args action_json"
	// deepest is how far objects and lists may be nested in an input.
	deepest = 64
)

// A found is one command of an input.
type found struct {
	script string
	// around holds the fields beside and above it, by their toolName. The nearest counts.
	around Object
	// isTyped is set for text that goes to a running program.
	isTyped bool
	// isAlternative is set for one more reading of the command before it.
	isAlternative bool
}

// A finder collects the commands of an input.
type finder struct {
	tool    string
	found   []found
	tooDeep bool
}

func (f *finder) search(value json.RawMessage, above Object, depth int) {
	object, items := objectOf(value), listOf(value)
	if object == nil && items == nil {
		return
	}
	if f.tooDeep = f.tooDeep || depth > deepest; f.tooDeep {
		return
	}
	for _, item := range items {
		f.search(item, above, depth+1)
	}
	if object == nil {
		return
	}
	around := Object{}
	maps.Copy(around, above)
	for key, field := range object {
		if name := nameOf(key); name.is(folderFields + " " + settingFields) {
			around[string(name)] = field
		}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		f.searchField(object, key, around, depth)
	}
}

func (f *finder) searchField(object Object, key string, around Object, depth int) {
	name, value := nameOf(key), object[key]
	tool := nameOf(cmp.Or(f.tool, around.Text("tool_name", "tool", "name")))
	switch readings := commandIn(object, key, tool, around); {
	case (readings != nil || name.is(listFields)) && onlyKeeps(f.tool), name == "script" && nameOf(f.tool).drivesBrowser():
	case readings != nil:
		for i, reading := range readings {
			readings[i] = withOperands(reading, object)
		}
		f.add(readings, around, tool.types() || around.isOn("is_input", "raw_mode"))
	case name.is(listFields), name.is(commandFields) && listOf(value) != nil:
		for _, item := range object.list(key) {
			f.add(readingsOf(item, mostlyWords), around, false)
			f.search(item, around, depth+1)
		}
	case name.is(typedFields) && tool.takesShell() && (tool.types() || tool.hasWord("run exec execute command")) &&
		(key != "input" || !namesProgram(object)) && typedBy(value) != nil:
		f.add(typedBy(value), around, true)
	case name.is(operandFields) && tool.runs() && !tool.hasOwnLanguage() && !namesProgram(object) && objectOf(decoded(value)) == nil &&
		readingsOf(value, mostlyWords) != nil:
		f.add(readingsOf(value, mostlyWords), around, false)
	case name.is(wrapperFields):
		f.search(decoded(value), around, depth+1)
	default:
		f.search(value, around, depth+1)
	}
}

func (f *finder) add(readings []string, around Object, isTyped bool) {
	for i, script := range readings {
		f.found = append(f.found, found{script, around, isTyped, i > 0})
	}
}

// commandIn returns the readings of a field that holds a command; nil for any other.
func commandIn(object Object, key string, tool toolName, around Object) []string {
	switch name := nameOf(key); {
	case name == "script", name == "code" && (tool.takesShell() || isShell(languageIn(around))):
		return readingsOf(object[key], linesOfScript)
	case name.is(listFields) && slices.ContainsFunc(wordsOf(object[key]), isOption) && !isCommandLine(wordsOf(object[key])[0]):
		return append(readingsOf(object[key], mostlyWords), wordsOf(object[key])...)
	case name.is(commandFields), wordlist.Has(commandFields, strings.ToLower(key)),
		name.is(programFields) && (tool.runs() || object.has("args") || object.has("arguments")):
		return readingsOf(object[key], mostlyWords)
	default:
		return nil
	}
}

func namesProgram(object Object) bool {
	for key, value := range object {
		if nameOf(key).is(commandFields+" code "+programFields) && readingsOf(value, mostlyWords) != nil {
			return true
		}
	}
	return false
}

// settingFields say how a command is run.
const settingFields = "tool_name tool name language shell interpreter runtime env is_input raw_mode host hostname connection_name"

func languageIn(around Object) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(around.Text("language", "interpreter", "runtime", "shell"))), ".exe")
}

func isShell(language string) bool {
	return wordlist.Has("sh bash zsh shell powershell pwsh", language)
}

// reading returns the shell code that does the same as a tool with a command, leaving out its folder on this machine.
func (c found) reading(tool toolName) (script string, isRemote bool) {
	script = c.script
	if c.isTyped {
		script = strings.NewReplacer("{enter}", "\n", "\r\n", "\n", "\r", "\n").Replace(script)
	}
	switch language := languageIn(c.around); {
	case tool.hasWord("powershell pwsh") || tool.endsIn("power_shell") || wordlist.Has("powershell pwsh", language):
		script = quote.Command("pwsh", "-Command", script)
	case wordlist.Has("python python3", language):
		script = quote.Command("python3", "-c", script)
	case wordlist.Has("javascript js node nodejs", language):
		script = quote.Command("node", "-e", script)
	case tool.hasWord("sudo privileged"):
		script = quote.Command("sudo", "sh", "-c", script)
	}
	if !tool.hasWord("ssh remote") {
		return script, false
	}
	machine := cmp.Or(c.around.Text("host", "hostname", "connection_name"), "remote")
	return quote.Command("ssh", "--", machine, inFolder(c.folder(), script)), true
}

func (c found) mayNotBeShell(tool toolName) bool {
	return c.isTyped || tool != "" && (!tool.takesShell() || tool.hasOwnLanguage()) && !isShell(languageIn(c.around))
}

func variablesIn(env Object) map[string]string {
	variables := map[string]string{}
	for name, value := range env {
		if word, isWord := wordOf(value); isWord {
			variables[name] = word
		}
	}
	return variables
}

func (c found) folder() string { return c.around.Text(strings.Fields(folderFields)...) }

func inFolder(dir, script string) string {
	if dir == "" {
		return script
	}
	return guard.FileAction("cd --").On(dir) + " || exit\n" + script
}

// readCommands reads every command that an input holds, at any depth.
func readCommands(call *guard.Call, input Object) error {
	f := finder{tool: call.Tool}
	f.search(encoded(input), nil, 0)
	if f.tooDeep {
		return errors.New("the input is nested too deeply")
	}
	if len(f.found) == 0 {
		return ErrNotJudged
	}
	first := f.found[0]
	call.Tool = cmp.Or(call.Tool, first.around.Text("tool_name", "tool", "name"))
	tool := nameOf(call.Tool)
	inOneFolder := !slices.ContainsFunc(f.found, func(c found) bool { return c.folder() != first.folder() })
	var scripts, alternatives []string
	isRemote := false
	for _, c := range f.found {
		var script string
		if script, isRemote = c.reading(tool); !isRemote && !inOneFolder && c.folder() != "" {
			script = inFolder(folderIn(call.Cwd, c.folder()), script)
		}
		if c.isAlternative {
			alternatives = append(alternatives, script)
		} else {
			scripts = append(scripts, script)
		}
		call.MayNotBeShell = call.MayNotBeShell || c.mayNotBeShell(tool)
	}
	// A server has a folder of its own, and a terminal keeps that of the last cd.
	call.CwdIsGuessed = true
	if inOneFolder && !isRemote {
		enter(call, first.folder())
		call.Env = variablesIn(first.around.Object("env"))
	}
	call.Readings, call.IsRetold = append(inOneShellOrApart(scripts), alternatives...), true
	return nil
}

// inOneShellOrApart returns the readings of commands that may or may not share a shell.
func inOneShellOrApart(scripts []string) []string {
	if len(scripts) == 1 {
		return scripts
	}
	return append([]string{strings.Join(scripts, "\n")}, scripts...)
}
