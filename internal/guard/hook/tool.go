package hook

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/host"
)

// A toolName is in lower case, with _ between its words. So a tool of an MCP server is the same under each agent's way of
// naming it, such as mcp__ops__run, @ops/run and ops-run.
type toolName string

func nameOf(tool string) toolName {
	var spaced strings.Builder
	last := ' '
	for _, char := range tool {
		if unicode.IsUpper(char) && unicode.IsLower(last) {
			spaced.WriteByte('_')
		}
		spaced.WriteRune(unicode.ToLower(char))
		last = char
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return r != '*' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return toolName(strings.Join(words, "_"))
}

func (n toolName) is(list string) bool { return wordlist.Has(list, string(n)) }

func (n toolName) hasWord(list string) bool { return wordlist.HasWordOf(list, string(n)) }

// endsIn reports whether the name is one of a list, with or without a server's name before it.
func (n toolName) endsIn(list string) bool {
	for rest, more := string(n), true; more; _, rest, more = strings.Cut(rest, "_") {
		if wordlist.Has(list, rest) {
			return true
		}
	}
	return false
}

const (
	// shellTools are the agents' own that take one command, and hand it to a shell as it is.
	shellTools = "bash shell monitor run_shell_command exec_command shell_command local_shell " +
		"run_in_terminal execute_bash terminal developer_shell"
	// idleTools are the agents' own whose input can look like a command, and is none.
	idleTools = "skill slash_command task agent todo_write todowrite glob ls memory run_vscode_command"
)

// ReadTool fills a call from the input of its Tool. bare is the input if that is a plain string.
func ReadTool(call *guard.Call, input Object, bare string) error {
	if input != nil {
		bare = ""
	}
	name := nameOf(call.Tool)
	if tool := input.Text("tool_name", "mcp_tool_name"); tool != "" && name.hasWord("mcp") && name.endsIn("tool tool_use") {
		call.Tool = "mcp__" + input.Text("server_name", "mcp_server_name") + "__" + tool
		return readOtherTool(call, input.Object("arguments", "mcp_tool_arguments"))
	}
	patch := cmp.Or(input.Text("patchText", "patch", "input", "command"), bare)
	action := actionOf(name, input)
	var read func() error
	switch {
	case name.is("apply_patch patch") || action == guard.Edits && strings.Contains(patch, "*** Begin Patch"):
		read = func() error { return readPatch(call, patch) }
	case isSearchTool(name, input):
		read = func() error { return readSearchTool(call, input) }
	case action != "":
		read = func() error { return readFileTool(call, action, input) }
	case (name.is(shellTools) || call.Tool == droidShell) && !input.isOn("is_input"):
		read = func() error { return readShellTool(call, input, bare) }
	case name.is(idleTools):
		return ErrNotJudged
	case bare != "" && name.runs():
		return readOtherTool(call, Object{"command": encoded(bare)})
	default:
		return readOtherTool(call, input)
	}
	enter(call, input.Text("working_directory", "working_dir", "workdir", "dir_path", "directory", "cwd"))
	return read()
}

// enter moves a call to the folder that it names, if it names one.
func enter(call *guard.Call, dir string) {
	if dir != "" {
		call.Project = cmp.Or(call.Project, call.Cwd)
		call.Cwd = folderIn(call.Cwd, dir)
		call.CwdIsGuessed, call.CwdIsChosen = false, call.Project != ""
	}
}

func folderIn(cwd, dir string) string {
	switch rest, inHome := strings.CutPrefix(dir+"/", "~/"); {
	case inHome:
		return filepath.Join(host.Home(), rest)
	case filepath.IsAbs(dir):
		return dir
	default:
		return filepath.Join(cwd, dir)
	}
}

func readShellTool(call *guard.Call, input Object, bare string) error {
	call.NeedsPerson = call.NeedsPerson || input.isOn("dangerouslyDisableSandbox")
	call.InBackground = input.isOn("run_in_background", "is_background", "isBackground", "fireAndForget") || input.Text("mode") == "async"
	var argv []string
	if listOf(input["command"]) != nil {
		argv = wordsOf(input["command"])
	}
	switch command := cmp.Or(input.Text("command", "cmd"), bare); {
	case len(argv) > 0 && !isCommandLine(argv[0]):
		call.Readings = []string{quote.Command(argv...)}
	case command != "" || string(input["command"]) == `""`:
		call.Readings = []string{command}
	case strings.EqualFold(call.Tool, "monitor") && !input.has("command"): // it can also watch a socket
		return ErrNotJudged
	default:
		if err := readCommands(call, input); !errors.Is(err, ErrNotJudged) {
			return err
		}
		return errNoCommand(call)
	}
	return nil
}

func errNoCommand(call *guard.Call) error {
	return fmt.Errorf("the input of %s holds no command", call.Tool)
}

// readOtherTool reads a tool that is not one of the agents' usual ones, such as that of an MCP server.
func readOtherTool(call *guard.Call, input Object) error {
	call.OtherInput = input
	if err := readServerFileTool(call, input); !errors.Is(err, ErrNotJudged) {
		return err
	}
	return readCommands(call, input)
}
