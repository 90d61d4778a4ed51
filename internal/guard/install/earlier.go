package install

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// isEarlierMatcher reports whether an earlier version has installed a matcher, which is then no edit of the user's.
// Add the old one here when you change one.
func isEarlierMatcher(event, matcher string) bool {
	switch matcher {
	case "Bash|Monitor|Read|Grep|Write|Edit|MultiEdit|NotebookEdit", "^(Bash|apply_patch)$", "Read|Grep|Write|Delete",
		"^(run_shell_command|read_file|read_many_files|grep_search|write_file|replace)$",
		"bash|view|grep|create|edit|apply_patch|str_replace_editor", "bash|view|grep|rg|create|edit|apply_patch|str_replace_editor":
		return true
	case "Bash":
		return event == "PostToolUseFailure"
	case "^Bash$":
		return event == "PermissionRequest"
	case "Write|Delete":
		return event == "postToolUse"
	default:
		return false
	}
}

// earlierPlugins are the digests, without the line of the command, of earlier versions that still guard.
const earlierPlugins = "d8c3a77ab07abcd6f97c1e9f4e0f720c96a02984f7489f0aa500ff4d9dfcf12a"

func isEarlierPlugin(content []byte) bool {
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(string(content), "\r\n", "\n")))
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, inPlugin) })
	return wordlist.Has(earlierPlugins, digest([]byte(strings.Join(lines, ""))))
}
