package policy

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// removesOwnPackage reports whether a call switches off the plugin for Claude Code, or uninstalls a package that a hook may call.
func removesOwnPackage(call *effect.Call, effects []effect.Effect) bool {
	has := func(words string) bool {
		return slices.ContainsFunc(call.Args[1:], func(word effect.Word) bool {
			name, _, _ := strings.Cut(word.Text, "@")
			return wordlist.Has(words, strings.ToLower(name))
		})
	}
	if call.Program == "claude" || call.Program == "claude-code" {
		return has("plugin plugins") && has("disable uninstall remove rm") && has(ownName+" --all -a") && !has("--help -h")
	}
	// The catalog does not call a Python environment system-wide, although a hook's program may lie in any of them.
	isPython := call.Manager == "pip" || call.Manager == "uv"
	return has(ownName) && slices.ContainsFunc(effects, func(e effect.Effect) bool {
		return e.Kind == effect.Uninstall && e.Command == call.Span && (isPython || e.Traits.Has(effect.SystemWide)) &&
			slices.ContainsFunc(e.Calls, func(its *effect.Call) bool { return its.Program == call.Program })
	})
}
