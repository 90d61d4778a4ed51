package policy

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// writesPolicy reports whether a call may be one of bashrisk init that writes, in any spelling of its flag.
func writesPolicy(call *effect.Call) bool {
	return ownSubcommand(call) == "init" && slices.ContainsFunc(call.Args[1:], func(word effect.Word) bool {
		return word.Unknown || word.Dashed && strings.HasPrefix(strings.TrimLeft(word.Text, "-"), "w")
	})
}
