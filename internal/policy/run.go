package policy

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// IsRun reports whether some words call bashrisk run.
func IsRun(words []string) bool { return ownSubcommand(words) == "run" }

// looseningFlag returns a flag by which a call of bashrisk run would answer its own question, or choose its own policy.
// One that only grants more counts where the policy would have confined the command.
func (s Setting) looseningFlag(words []string) string {
	if !IsRun(words) {
		return ""
	}
	if end := slices.Index(words, "--"); end >= 0 {
		words = words[:end]
	}
	for _, word := range words[1:] {
		flag, _, _ := strings.Cut(word, "=")
		isUnknown := strings.ContainsAny(flag, "$`")
		grants := isUnknown || wordlist.Has("--write --read --net --socket --workspace --timeout --memory --processes", flag)
		if wordlist.Has("--yes --policy --profile", flag) || (grants && s.Run.Wrap == config.On) {
			return flag
		}
	}
	return ""
}
