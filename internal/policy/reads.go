package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// readsNoSecret is stricter than the analyzer, which reports only what it knows to be a secret.
func (s Setting) readsNoSecret(e *effect.Effect, own []effect.Call) bool {
	target := e.Target
	switch {
	case target.Zone == effect.Device || strings.HasPrefix(target.Path, "/proc/") || mayHoldSecrets(target):
		return false
	case e.Payload.Origin.Has(effect.FromFile | effect.FromNetwork): // its name came from elsewhere
		return false
	case !target.Recursive && !target.Many, e.Traits.Has(effect.Versioned):
		return true
	case hasOptionLetter(own, "grep", "R") || hasOptionLetter(own, "rg", "L"): // they follow links
		return false
	case !target.Zone.Local() && (target.Zone != effect.Home || target.Covers != effect.NoLandmark || target.Sweeps != effect.NoLandmark):
		return false // a source tree elsewhere is as good as the project, unlike a home
	}
	dir, _, _ := strings.Cut(strings.TrimSuffix(target.Path, "/…"), "/*")
	picked := (target.Many && isSourceName(target.Path)) || slices.ContainsFunc(own, picksSourceFiles)
	return s.Disk == nil || picked || !s.Disk.HoldsSecret(dir)
}

// mayHoldSecrets is true of the settings in a home, and of the project files that often have a token in them.
func mayHoldSecrets(target effect.Target) bool {
	name := path.Base(target.Path)
	isToolOutput := strings.Contains(target.Path, "/.claude/projects/") || strings.Contains(target.Path, "/.claude/plans/")
	return (target.Zone == effect.Home && strings.Contains(target.Path, "/.") && !isToolOutput) ||
		wordlist.Has(".npmrc .envrc .pypirc", name) || wordlist.Has(".tfstate .tfvars .pem .jks .keystore", path.Ext(name))
}

func isSourceName(pattern string) bool {
	extension := path.Ext(pattern)
	return extension != "" && !strings.Contains(extension, "*") && !wordlist.Has(".env .pem .key .p12 .pfx .json .yml .yaml .local", extension)
}

// picksSourceFiles reports whether a search leaves secrets out: by the names that it takes, or as rg skips what is hidden or ignored.
func picksSourceFiles(call effect.Call) bool {
	picked := path.Base(call.Words[0]) == "rg" && !hasOptionLetter([]effect.Call{call}, "rg", "u.")
	for i, word := range call.Words {
		option, names, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(call.Words) {
			names = call.Words[i+1]
		}
		switch {
		case strings.HasPrefix(option, "--no-ignore"), option == "--hidden":
			return false
		case !wordlist.Has("--include -g --glob --iglob", option) || strings.HasPrefix(names, "!"):
		case !isSourceName(names):
			return false
		default:
			picked = true
		}
	}
	return picked
}

func hasOptionLetter(calls []effect.Call, program, letters string) bool {
	return slices.ContainsFunc(calls, func(call effect.Call) bool {
		return path.Base(call.Words[0]) == program && slices.ContainsFunc(call.Words, func(word string) bool {
			return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.ContainsAny(word, letters)
		})
	})
}
