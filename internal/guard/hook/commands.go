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
	commandFields = "command cmd command_line commandline cmdline cmd_string command_string shell_command bash_command argv script"
	listFields    = "commands cmds command_lines"
	// typedFields hold a command only where the tool's name says so.
	typedFields  = "input text chars keys line send_text"
	folderFields = "cwd directory dir workdir working_dir working_directory dir_path exec_dir project_path"
	// wrapperFields can hold a tool's input as JSON in a string.
	wrapperFields = "arguments args input params parameters tool_input tool_args action_json"
	// deepest is how far objects and lists may be nested in an input.
	deepest = 64
)

// takesShell reports whether a tool's name says that it has to do with a shell.
func (n toolName) takesShell() bool {
	return n.hasWord("shell bash sh zsh terminal iterm tmux pty ssh stdin powershell pwsh") || n.endsIn("power_shell process") ||
		n.endsIn("run_command run_commands execute_command bash_command")
}

// types reports whether a tool writes to a program that is running, which need not be a shell.
func (n toolName) types() bool { return n.hasWord("write send interact type input keys") }

// A found is one command of an input.
type found struct {
	script string
	// around holds the fields beside and above it, by their toolName. The nearest counts.
	around Object
	// isTyped is set for text that goes to a running program.
	isTyped bool
}

// A finder collects the commands of an input.
type finder struct {
	tool    toolName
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
	tool := cmp.Or(f.tool, nameOf(around.Text("tool_name", "tool", "name")))
	switch text := textOf(value); {
	case name.is(listFields):
		for _, item := range object.list(key) {
			if script := scriptOf(item); script != "" {
				f.found = append(f.found, found{script: script, around: around})
			} else {
				f.search(item, around, depth+1)
			}
		}
	case name.is(commandFields) && scriptOf(value) != "", name == "code" && text != "" && (tool.takesShell() || isShell(languageIn(around))):
		f.found = append(f.found, found{withOperands(scriptOf(value), object), around, tool.types() || around.isOn("is_input", "raw_mode")})
	case name.is(typedFields) && text != "" && tool.takesShell() && (tool.types() || tool.hasWord("run exec execute command")):
		f.found = append(f.found, found{text, around, true})
	case name.is(wrapperFields):
		f.search(decoded(value), around, depth+1)
	default:
		f.search(value, around, depth+1)
	}
}

// scriptOf returns a string as it is, and spells a list of words as a command; "" for any other value.
func scriptOf(value json.RawMessage) string {
	var argv []string
	if json.Unmarshal(decoded(value), &argv) != nil {
		return textOf(value)
	}
	if len(argv) == 1 {
		return argv[0]
	}
	return spelled(argv)
}

// spelled leaves operators, ~, variables and globs to the shell, since some servers act on those in a list of words too.
func spelled(argv []string) string {
	words := slices.Clone(argv)
	for i, word := range words {
		if !wordlist.Has("| || && > >> <", word) && (word == "" || strings.ContainsAny(word, " \t\r\n'\"\\`;&|<>(){}#!")) {
			words[i] = quote.Shell(word)
		}
	}
	return strings.Join(words, " ")
}

// withOperands adds the arguments and the input that a tool takes apart from its command.
func withOperands(script string, object Object) string {
	for _, name := range []string{"args", "arguments"} {
		var argv []string
		if json.Unmarshal(decoded(object[name]), &argv) == nil && len(argv) > 0 {
			script += " " + spelled(argv)
		} else if text := object.Text(name); text != "" && !json.Valid([]byte(text)) {
			script += " " + text
		}
	}
	if stdin := object.Text("stdin", "stdin_text"); stdin != "" {
		return "{ " + script + "\n} <<< " + quote.Shell(stdin)
	}
	return script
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

func (c found) folder() string { return c.around.Text(strings.Fields(folderFields)...) }

func inFolder(dir, script string) string {
	if dir == "" {
		return script
	}
	return guard.FileAction("cd --").On(dir) + " || exit\n" + script
}

// readCommands reads every command that an input holds, at any depth.
func readCommands(call *guard.Call, input Object) error {
	f := finder{tool: nameOf(call.Tool)}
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
	scripts, isRemote := make([]string, len(f.found)), false
	for i, c := range f.found {
		if scripts[i], isRemote = c.reading(tool); !isRemote && !inOneFolder && c.folder() != "" {
			scripts[i] = inFolder(folderIn(call.Cwd, c.folder()), scripts[i])
		}
		call.MayNotBeShell = call.MayNotBeShell || c.isTyped || tool != "" && !tool.takesShell() && !isShell(languageIn(c.around))
	}
	// A server has a folder of its own, and a terminal keeps that of the last cd.
	call.CwdIsGuessed = true
	if inOneFolder && !isRemote {
		enter(call, first.folder())
		call.Env, _ = Field[map[string]string](first.around, "env")
	}
	call.Readings, call.IsRetold = inOneShellOrApart(scripts), true
	return nil
}

// inOneShellOrApart returns the readings of commands that may or may not share a shell.
func inOneShellOrApart(scripts []string) []string {
	if len(scripts) == 1 {
		return scripts
	}
	return append([]string{strings.Join(scripts, "\n")}, scripts...)
}
