package mask

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var tokenPrefixes = []string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "sk_live_", "sk_test_", "rk_live_", "xapp-", "xwfp-",
	"AKIA", "ASIA", "AIza", "npm_", "pypi-", "hf_", "eyJ", "dop_v1_", "whsec_",
	"shpat_", "sbp_", "gsk_", "xai-", "lin_api_", "dckr_pat_", "AGE-SECRET-KEY-", "GOCSPX-", "tskey-",
}

// token hides what is one by its own looks: the word at some place, or the value that is joined to an option there.
func (s *scanner) token(word string, at int) {
	const option, shortest = len("-t"), 16
	if len(s.text)-at < shortest {
		return
	}
	if word[0] == '-' && len(word) > option && word[1] != '-' {
		s.hide(at+option, issuedAt(s.text[at+option:], word[option:]))
	}
	if length := issuedAt(s.text[at:], word); length > 0 {
		s.hide(at, length)
	} else if looksRandom(word) && !s.isHidden(at+option) {
		s.hide(at, len(word))
	}
}

// issuedAt returns the length of the token that text starts with, given its first word, if an issuer's prefix shows it.
// Those of some issuers are several words.
func issuedAt(text, word string) int {
	const shortestWord, shortestDotted, longest = 16, 20, 2 << 10
	text = text[:min(len(text), len(word)+longest)]
	run := func(also string) string {
		return text[:len(text)-len(strings.TrimLeftFunc(text, func(r rune) bool { return isWordRune(r) || strings.ContainsRune(also, r) }))]
	}
	switch {
	case strings.HasPrefix(text, "services/T") || strings.HasPrefix(text, "webhooks/"):
		whole := run("./")
		if len(whole) >= shortestDotted && strings.Count(whole, "/") > 1 &&
			strings.ContainsFunc(whole, unicode.IsUpper) && strings.ContainsFunc(whole, unicode.IsDigit) {
			return len(whole)
		}
	case strings.HasPrefix(text[len(word):], ".") && wordlist.Has("hvs hvb hvr s b r xoxe ya29 SG dp", word):
		whole := run(".")
		// Vault's older tokens have one letter and 24 random ones, or far more, unlike a method of a variable.
		body, _, _ := strings.Cut(whole[len(word)+1:], ".")
		if len(whole) >= shortestDotted && strings.ContainsFunc(whole, unicode.IsUpper) && (len(word) > 1 || len(body) == 24 || len(body) > 80) {
			return len(whole)
		}
	case strings.HasPrefix(word, "xox") && strings.Index(word, "-") == len("xoxb"):
		if whole := run("%/="); len(whole) >= shortestWord { // a cookie of Slack's is base64, perhaps with escapes
			return len(whole)
		}
	case len(word) >= shortestWord && !strings.HasPrefix(word, "npm_config"):
		if slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) }) {
			return len(word)
		}
	}
	return 0
}

func looksRandom(word string) bool {
	const shortest = 24
	if len(word) < shortest {
		return false
	}
	changes := 0
	for i := 1; i < len(word); i++ {
		if word[i]>>5 != word[i-1]>>5 { // between digits, capitals and small letters
			changes++
		}
	}
	return 2*changes > len(word) && strings.ContainsFunc(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower) &&
		strings.ContainsFunc(word, unicode.IsDigit)
}

// keyBlocks hides each private key up to its closing line, or else to the end.
func (s *scanner) keyBlocks() {
	const mark = "PRIVATE KEY-----"
	for done := 0; strings.Contains(s.text[done:], mark); {
		start := done + strings.Index(s.text[done:], mark) + len(mark)
		if done = len(s.text); strings.Contains(s.text[start:], mark) {
			done = start + strings.Index(s.text[start:], mark) + len(mark)
		}
		s.hide(start, done-start)
	}
}
