package hook

import (
	"os"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard"
)

// Windsurf has an event for each kind of action, in place of tools.
var windsurf = Agent{
	Name: "windsurf", recognises: isWindsurf, read: readWindsurf, observe: cannotAsk, Reply: replyReason, stopsByExit: true,
	Setup: &Setup{
		Program: "windsurf", InHome: ".codeium/windsurf", UserFile: "hooks.json", ProjectFile: ".windsurf/hooks.json",
		Sample: `{"trajectory_id":%s,"agent_action_name":"pre_run_command","tool_info":{"cwd":%s,"command_line":%s}}`,
		Entries: func(command string, forUser bool) (entries []EventEntry) {
			const events = "pre_run_command pre_read_code pre_write_code pre_mcp_tool_use post_run_command post_write_code post_mcp_tool_use"
			for event := range strings.FieldsSeq(events) {
				entries = append(entries, EventEntry{event, Entry{Command: guarded(command, forUser)}})
			}
			return entries
		},
	},
}

func isWindsurf(p Object) bool { return p.has("agent_action_name") }

func readWindsurf(payload Object) (*guard.Call, error) {
	call, info := newCall(payload), payload.Object("tool_info")
	switch _, call.Tool, _ = strings.Cut(eventOf(payload), "_"); call.Tool {
	case "run_command":
		call.Project, _ = os.Getwd() // where it runs its hooks
		call.Cwd, call.CwdIsGuessed = folderIn(call.Project, info.Text("cwd")), !info.has("cwd")
		return call, readShellTool(call, info, info.Text("command_line"))
	case "read_code":
		return call, readFileTool(call, guard.Reads, info)
	case "write_code":
		return call, readFileTool(call, guard.Edits, info)
	case "mcp_tool_use":
		return call, ReadTool(call, info, "")
	default:
		return readCall(payload)
	}
}
