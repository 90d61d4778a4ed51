package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/host"
)

// A Setup is what has to be known to install the hook for an agent. The hook is either Entries in a file of settings,
// or a whole file that is made from a Template.
type Setup struct {
	// Program is its command; empty if it has none.
	Program string
	// Alias names another agent that runs this one's hook. Signs are further folders in home that show that either is used.
	Alias string
	Signs []string
	// InHome is its folder of settings. Where Variable is set, the folder is InVariable below that instead.
	InHome, Variable, InVariable string
	// UserFile lies in that folder, and ProjectFile in a project. Either is empty if the agent reads no such file.
	UserFile, ProjectFile string
	// AlsoUser and AlsoProject are further files that can hold or switch off a hook.
	AlsoUser, AlsoProject []string
	// Switches are globs, in the folder of settings, of files that hold none of its entries but decide whether it runs.
	Switches []string
	// ProjectSwitches are such files in a project.
	ProjectSwitches []string

	// Entries returns what its settings need for a command, by event. The first is for shell commands.
	Entries func(command string, forUser bool) []EventEntry
	// Versioned is set when the file needs "version": 1, and Unwrapped when the events are not under "hooks".
	Versioned, Unwrapped bool
	// Lenient is set when it takes the events with or without "hooks", and in snake case too, but a file has to keep to one way.
	Lenient bool

	// Template names a file in the templates folder of package install, which says where the command goes in it.
	Template string
	// Beside are the files that have to go with the hook's, such as a plugin's manifest.
	Beside []FixedFile

	// ShellTool is the name that a matcher has to accept, and FileTools those of the tools that change files.
	ShellTool string
	FileTools []string
	// Sample is a payload, with places for the session, the folder and the command.
	Sample string
	// Transcripts are the folders, in that of its settings, that audit reads.
	Transcripts []string
	Added       AddedFolders
	// Reminder is what is left for the user to do after installing, where no file shows whether it is done.
	Reminder string
}

// A FixedFile is the same for every user. Its path starts from the folder of the hook's file.
type FixedFile struct{ Path, Content string }

// Folder returns where the user's settings for the agent lie.
func (s *Setup) Folder() string {
	moved := os.Getenv(s.Variable)
	if rest, inHome := strings.CutPrefix(moved, "~/"); inHome {
		moved = filepath.Join(host.Home(), rest)
	}
	// The agents take a relative path from where they are started, which the rules for XDG's variables forbid.
	if moved != "" && !strings.HasPrefix(s.Variable, "XDG_") {
		moved, _ = filepath.Abs(moved)
	}
	if filepath.IsAbs(moved) {
		return filepath.Join(moved, filepath.FromSlash(s.InVariable))
	}
	return filepath.Join(cmp.Or(host.Home(), os.DevNull), filepath.FromSlash(s.InHome))
}

// An EventEntry is an entry under the event that it is for.
type EventEntry struct {
	Event string
	Entry Entry
}

// An Entry is a hook, or a group of them.
type Entry struct {
	Name       string   `json:"name,omitempty"`
	Matcher    string   `json:"matcher,omitempty"`
	Hooks      []Entry  `json:"hooks,omitempty"`
	Type       string   `json:"type,omitempty"`
	Command    string   `json:"command,omitempty"`
	Args       []string `json:"args,omitempty"`
	Bash       string   `json:"bash,omitempty"`
	Timeout    int      `json:"timeout,omitempty"`
	TimeoutSec int      `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
}

// TimeoutSeconds is how long an agent waits for the hook.
const TimeoutSeconds = 10

// IfInstalled keeps a project's hook from blocking a colleague who lacks the program, as any failure does in Copilot.
const IfInstalled = "command -v bashrisk >/dev/null || exit 0; "

func guarded(command string, forUser bool) string {
	if forUser {
		return command
	}
	return IfInstalled + command
}
