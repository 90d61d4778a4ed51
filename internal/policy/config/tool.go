package config

import (
	"errors"
	"fmt"
	"slices"
)

// A Tool is one of an agent's that runs a shell command, such as that of a team's MCP server.
type Tool struct {
	// Name is as an agent spells it, with a star for any text.
	Name string `toml:"name"`
	// Command and Cwd are fields of its input, with dots between nested names. Cwd is empty if it takes no folder.
	Command string `toml:"command"`
	Cwd     string `toml:"cwd"`
}

func (s *source) wholeTools(tools []Tool) []Tool {
	return slices.DeleteFunc(tools, func(tool Tool) bool {
		if tool.Name == "" {
			s.skipKey([]string{"tool"}, errors.New("a tool needs a name"))
		} else if tool.Command == "" {
			s.skip(tool.Name, fmt.Errorf("the tool %q needs a command: the field of its input that holds one", tool.Name))
		}
		return tool.Name == "" || tool.Command == ""
	})
}
