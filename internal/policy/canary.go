package policy

import "github.com/bashrisk/bashrisk/analyzer/effect"

// IsCanary reports whether a call is one of bashrisk canary.
func IsCanary(call *effect.Call) bool {
	return ownUseOf(call).subcommand == "canary" && !call.Has("--help")
}
