package policy

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// removesOwnPackage reports whether a call switches off the plugin for Claude Code, or uninstalls a package that a hook may call.
func removesOwnPackage(call *effect.Call) bool {
	has := func(words string) bool {
		return slices.ContainsFunc(call.Args[1:], func(word effect.Word) bool {
			name, _, _ := strings.Cut(word.Text, "@")
			return wordlist.Has(words, strings.ToLower(name))
		})
	}
	switch call.Program {
	case "claude", "claude-code":
		return has("plugin plugins") && has("disable uninstall remove rm") && has(ownName+" --all -a") && !has("--help -h")
	case "pip", "pip3", "pipx", "uv":
		return has("uninstall") && has(ownName) && !has("--help -h --dry-run")
	case "npm", "pnpm", "yarn", "bun":
		return has("uninstall remove rm un r unlink") && has("-g --global global") && has(ownName) && !has("--help -h --dry-run")
	default:
		return false
	}
}
