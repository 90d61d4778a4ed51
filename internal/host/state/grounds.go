package state

import (
	"fmt"
	"strconv"
	"strings"
)

// Grounds are what a stop rested on, and what would have passed it, as of its own time. Their texts have secrets masked.
type Grounds struct {
	// Part is the piece of the command that has decided; empty if that is all of it, or for a file tool.
	Part   string `json:"part,omitempty"`
	Advice string `json:"advice,omitempty"`
	// Policy has the settings that made the stop, or made it stricter. There are none for a stop by default.
	Policy []PolicyLine `json:"policy,omitempty"`
	// Also has those that stop the call as well, by other findings.
	Also []PolicyLine `json:"also,omitempty"`
	// ByGrant and ByPause are set when bashrisk allow and bashrisk pause can pass the call, and ByEntry when a setting does.
	ByGrant bool      `json:"by_grant,omitempty"`
	ByPause bool      `json:"by_pause,omitempty"`
	ByEntry *Addition `json:"by_entry,omitempty"`
}

// A PolicyLine is a setting in a file, or else a flag.
type PolicyLine struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Key  string `json:"key"`
	Text string `json:"text"`
}

// An Addition is some values for a list of a policy file.
type Addition struct {
	File   string   `json:"file,omitempty"`
	Table  string   `json:"table"`
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

// Assignment returns it as a line of TOML under its table.
func (a *Addition) Assignment() string {
	key := a.Key
	if strings.ContainsFunc(key, func(char rune) bool { return char < 'a' || char > 'z' }) {
		key = strconv.Quote(key)
	}
	quoted := make([]string, len(a.Values))
	for i, value := range a.Values {
		quoted[i] = strconv.Quote(value)
	}
	return fmt.Sprintf("%s = [%s]", key, strings.Join(quoted, ", "))
}
