package guard

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard/permission"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

// A Call is one tool call, whichever agent has made it.
type Call struct {
	// Agent, Session, ID and Tool are as the agent has them.
	Agent, Session, ID, Tool string
	// Readings are the shell code that it can come to. The worst counts, and the first is logged.
	Readings []string
	// FileTool is set when the code only stands for what a tool does to files.
	FileTool bool
	// Content is the digest of what a file tool would write.
	Content string
	// IsRetold is set when the code was put together from a tool's input. Such a call is never approved or rewritten.
	IsRetold bool
	// MayNotBeShell is set when the code may be in another language, as where it is typed into a running program.
	MayNotBeShell bool
	// OtherInput is that of a tool which is not one of the agents' usual ones, and which a policy may describe.
	OtherInput map[string]json.RawMessage
	// InBackground is set when the agent reports the call as over while it still runs.
	InBackground bool
	Cwd          string
	// Project is the folder that the agent was started in, Roots any others that it works on, and Scratch one of its own.
	Project, Scratch string
	Roots            []string
	// Proposed are the folders that a file of the project adds to the agent, which nobody has vouched for.
	Proposed []string
	// Workspace takes the place of the repository around Cwd.
	Workspace string
	// CwdIsGuessed is set when the agent may run the call in another folder.
	CwdIsGuessed bool
	// CwdIsChosen is set when the call itself names its folder, which then counts for no more than a cd to it.
	CwdIsChosen bool
	// Env holds the variables that the call itself sets.
	Env map[string]string
	// NeedsPerson is set when the agent's own prompt must not be skipped.
	NeedsPerson bool
	// IsJudgedAgain is set when the hook has seen the call before, and now a prompt for it is due.
	IsJudgedAgain bool
	// CannotAsk is set when nobody would be asked, so that an ask has to stop the call.
	CannotAsk bool
	// MayDropAsks is set when the agent runs a call in spite of an ask, if it has a check of its own for it.
	MayDropAsks bool
	// HidesTyping is set when the agent can type into a running program, and no hook sees that.
	HidesTyping bool
	// Rules reads those that the user has given the agent; nil for a caller that has none, and takes any answer.
	Rules func() permission.Set
	// Entry tells the hook entries apart that can get the same call; empty if it has come through none.
	Entry string
	// Stamp is set for an agent that would put each entry's ask to the person. It is the same only for the entries of one call.
	Stamp string

	// wasGranted is set when another entry has spent a grant on this very call.
	wasGranted bool
}

func (c *Call) digest() string {
	parts := append([]string{c.Cwd}, c.Readings...)
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		parts = append(parts, "", name, c.Env[name])
	}
	if c.Content != "" {
		parts = append(parts, c.Content)
	}
	return state.Digest(parts...)
}

// A FileAction is what a file tool does, as the start of a command that does the same.
type FileAction string

// The actions.
const (
	Reads   FileAction = "cat --"
	Writes  FileAction = "truncate -s 0 --"
	Edits   FileAction = "patch --"
	Deletes FileAction = "rm -r --"
	Moves   FileAction = "mv --"
)

// StandIn returns the action that a command has on the file that follows its words.
func StandIn(words ...string) FileAction { return FileAction(spelled(words...) + " --") }

// On returns the command that stands for the action on a file.
func (a FileAction) On(file string) string {
	file = untilNUL(file)
	if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
		return string(a) + " ~/" + spelled(rest)
	}
	switch file {
	case "~":
		return string(a) + " ~"
	case "-":
		file = "./-"
	}
	return string(a) + " " + spelled(file)
}

// untilNUL returns what the system would get of a name, if the tool did not refuse it. A shell would join the two parts.
func untilNUL(name string) string {
	name, _, _ = strings.Cut(name, "\x00")
	return name
}

// spelled writes a carriage return as an escape, since a bare one is read as part of a line's end. It always stands in single quotes.
func spelled(words ...string) string {
	return strings.ReplaceAll(quote.Command(words...), "\r", `'$'\r''`)
}

// Patch returns the command that stands for a patch. Only its headers matter.
func Patch(text string) string {
	var headers strings.Builder
	for line := range strings.Lines(text) {
		if header := strings.TrimSpace(untilNUL(line)); strings.HasPrefix(header, "*** ") {
			headers.WriteString(header + "\n")
		}
	}
	return spelled("apply_patch", headers.String())
}
