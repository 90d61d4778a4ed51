package hook

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

// ErrNotJudged marks a tool or an event that is none of the guard's business.
var ErrNotJudged = errors.New("the call is not one that is judged")

// inputFields are the agents' names for a tool's input.
var inputFields = []string{"tool_input", "toolArgs", "args"}

// readCall reads what the agents' payloads have in common.
func readCall(payload Object) (*guard.Call, error) {
	roots, _ := Field[[]string](payload, "workspace_roots")
	call := &guard.Call{
		Session: payload.Text("conversation_id", "session_id", "sessionId", "sessionID"), ID: payload.Text("tool_use_id", "callID", "call_id"),
		Tool: payload.Text("tool_name", "toolName", "tool"), Cwd: payload.Text("cwd"), Roots: roots, Scratch: payload.Text("scratchpad_dir"),
		Project: cmp.Or(os.Getenv("GEMINI_PROJECT_DIR"), os.Getenv("CLAUDE_PROJECT_DIR")), NeedsPerson: payload.Text("permission_mode") == "plan",
	}
	if len(roots) > 0 {
		call.Project = roots[0]
	}
	call.IsJudgedAgain = IsPermissionRequest(payload)
	call.CwdIsGuessed = call.Cwd == ""
	call.Cwd = cmp.Or(call.Cwd, call.Project)
	switch pluginOf(payload) {
	case "beforeShellExecution", "afterShellExecution":
		call.Tool = "Shell"
		return call, ReadTool(call, payload, "")
	case "beforeReadFile":
		call.Tool = "Read"
		return call, ReadTool(call, payload, "")
	case "", "PreToolUse", "preToolUse", "PermissionRequest", "BeforeTool", openCodeEvent, "pi",
		"PostToolUse", "PostToolUseFailure", "postToolUse", "AfterTool":
		if call.Tool == "" {
			return call, errors.New("the payload names no tool")
		}
		return call, ReadTool(call, payload.Object(inputFields...), payload.Text(inputFields...))
	default:
		return call, ErrNotJudged
	}
}

// fileTools are by their names in lower case.
var fileTools = map[string]guard.FileAction{
	"read": guard.Reads, "read_file": guard.Reads, "read_many_files": guard.Reads, "view": guard.Reads, "notebookread": guard.Reads,
	"write": guard.Writes, "write_file": guard.Writes, "create": guard.Writes,
	"edit": guard.Edits, "multiedit": guard.Edits, "notebookedit": guard.Edits, "notebook_edit": guard.Edits, "replace": guard.Edits,
	"strreplace": guard.Edits, "str_replace": guard.Edits, "insert": guard.Edits, "undo_edit": guard.Edits,
	"delete": guard.Deletes,
}

// ReadTool fills a call from the input of its Tool. bare is the input if that is a plain string.
func ReadTool(call *guard.Call, input Object, bare string) error {
	if dir := input.Text("working_directory", "workdir", "dir_path", "directory", "cwd"); dir != "" {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(call.Cwd, dir)
		}
		call.Project = cmp.Or(call.Project, call.Cwd)
		call.Cwd = dir
		call.CwdIsGuessed, call.CwdIsChosen = false, call.Project != ""
	}
	if input != nil {
		bare = ""
	}
	tool := strings.ToLower(call.Tool)
	if tool == "str_replace_editor" {
		tool = input.Text("command")
	}
	patch := cmp.Or(input.Text("patchText", "patch", "input", "command"), bare)
	action, isFileTool := fileTools[tool]
	switch {
	case tool == "apply_patch" || tool == "patch" || (action == guard.Edits && strings.Contains(patch, "*** Begin Patch")):
		call.FileTool, call.Readings, call.Content = true, []string{guard.Patch(patch)}, state.Digest(patch)
		if !strings.Contains(patch, " File:") {
			return errors.New("the patch names no file")
		}
		return nil
	case isSearchTool(tool):
		return readSearchTool(call, input)
	case isFileTool:
		return readFileTool(call, action, input)
	case isShellTool(tool):
		return readShellTool(call, input, bare)
	default:
		return ErrNotJudged
	}
}

func isShellTool(tool string) bool {
	switch tool {
	case "bash", "shell", "monitor", "run_shell_command", "exec_command", "shell_command", "local_shell":
		return true
	default:
		return false
	}
}

func readShellTool(call *guard.Call, input Object, bare string) error {
	unconfined, _ := Field[bool](input, "dangerouslyDisableSandbox")
	call.NeedsPerson = call.NeedsPerson || unconfined
	call.InBackground, _ = Field[bool](input, "run_in_background", "is_background")
	argv, _ := Field[[]string](input, "command")
	switch command := cmp.Or(input.Text("command", "cmd"), bare); {
	case len(argv) > 0:
		call.Readings = []string{quote.Command(argv...)}
	case command != "" || string(input["command"]) == `""`:
		call.Readings = []string{command}
	case strings.EqualFold(call.Tool, "monitor") && !input.has("command"): // it can also watch a socket
		return ErrNotJudged
	default:
		return fmt.Errorf("the input of %s holds no command", call.Tool)
	}
	return nil
}

func readFileTool(call *guard.Call, action guard.FileAction, input Object) error {
	files, _ := Field[[]string](input, "paths", "include")
	if file := input.Text("file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file"); file != "" {
		files = append(files, file)
	}
	if len(files) == 0 {
		return fmt.Errorf("the input of %s names no file", call.Tool)
	}
	for i, file := range files {
		files[i] = action.On(filepath.ToSlash(file))
	}
	if call.FileTool = true; action != guard.Reads {
		call.Content = contentOf(input)
	}
	call.Readings = []string{strings.Join(files, "\n")}
	return nil
}
