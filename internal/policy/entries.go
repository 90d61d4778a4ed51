package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// wordMatches lets a star stand for any text, slashes included.
func wordMatches(pattern, word string) bool {
	start, rest, starred := strings.Cut(pattern, "*")
	if !starred {
		return pattern == word
	}
	word, found := strings.CutPrefix(word, start)
	pieces := strings.Split(rest, "*")
	for _, piece := range pieces[:len(pieces)-1] {
		if found {
			_, word, found = strings.Cut(word, piece)
		}
	}
	return found && strings.HasSuffix(word, pieces[len(pieces)-1])
}

// isExactly is how an allow entry matches: word for word, where a last lone star stands for any further words.
func isExactly(entry, words []string) bool {
	if last := len(entry) - 1; entry[last] == "*" && len(words) >= last {
		entry, words = entry[:last], words[:last]
	}
	return slices.EqualFunc(entry, words, wordMatches)
}

// includes is how an ask or deny entry matches: the same program, the entry's operands first
// among the call's, and its options anywhere. So "git push -f" also stops `git -C a push origin -uf`.
func includes(entry, words []string) bool {
	if !wordMatches(path.Base(entry[0]), path.Base(words[0])) {
		return false
	}
	var operands []string
	for _, want := range entry[1:] {
		if !strings.HasPrefix(want, "-") {
			operands = append(operands, want)
		} else if !hasOption(want, words[1:]) {
			return false
		}
	}
	for i := 1; i < len(words) && len(operands) > 0; i++ {
		switch afterOption := strings.HasPrefix(words[i-1], "-") && !strings.Contains(words[i-1], "="); {
		case wordMatches(operands[0], words[i]), strings.HasPrefix(words[i], "--") && strings.HasSuffix(words[i], "="+operands[0]):
			operands = operands[1:]
		case path.Base(words[0]) == "make": // it takes any number of targets
		case !strings.HasPrefix(words[i], "-") && !afterOption && !followsOption(entry, operands): // it is no option's value either
			return false
		}
	}
	return len(operands) == 0 || (len(operands) == 1 && operands[0] == "*")
}

// followsOption reports whether the next of an entry's operands may be the value of an option, and so stand anywhere.
func followsOption(entry, operands []string) bool {
	return strings.HasPrefix(entry[max(slices.Index(entry, operands[0]), 1)-1], "-")
}

// sameOptions are the spellings that most programs share.
var sameOptions = []string{"-f --force", "-r -R --recursive", "-d --delete", "-y --yes", "-a --all"}

func hasOption(want string, args []string) bool {
	spellings := []string{want}
	if at := slices.IndexFunc(sameOptions, func(names string) bool { return wordlist.Has(names, want) }); at >= 0 {
		spellings = strings.Fields(sameOptions[at])
	}
	return slices.ContainsFunc(spellings, func(spelling string) bool { return hasSpelling(spelling, args) })
}

func hasSpelling(want string, args []string) bool {
	if slices.ContainsFunc(args, func(arg string) bool { return wordMatches(want, arg) || strings.HasPrefix(arg, want+"=") }) {
		return true
	}
	var letters strings.Builder
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") {
			letters.WriteString(arg)
		}
	}
	const longestBundle = len("-abc")
	return !strings.HasPrefix(want, "--") && len(want) <= longestBundle && strings.Trim(want, letters.String()) == ""
}

func (s Setting) listed(calls []effect.Call) []analyzer.Finding {
	var findings []analyzer.Finding
	for _, call := range calls {
		for verdict, entries := range [...][]config.Entry{analyzer.Ask: s.Commands.Ask, analyzer.Deny: s.Commands.Deny} {
			at := slices.IndexFunc(entries, func(entry config.Entry) bool { return includes(entry.Match.List, call.Words) })
			// An allow entry makes an exception to an ask entry, and none to a deny entry.
			if at < 0 || (analyzer.Verdict(verdict) == analyzer.Ask && s.allows(call, false)) {
				continue
			}
			e := &effect.Effect{Kind: effect.Run, Span: call.Span, Command: call.Span}
			message := fmt.Sprintf("runs %q, which the policy lists under %s", entries[at].Match.Text, analyzer.Verdict(verdict))
			findings = append(findings, NewFinding(NewRule(config.ListedCommand, entries[at].Message), e, analyzer.Verdict(verdict), message))
		}
	}
	return findings
}

// allows reports whether an allow entry matches a call; if literally is set, one without a star.
func (s Setting) allows(call effect.Call, literally bool) bool {
	return call.Host == "" && slices.ContainsFunc(s.Commands.Allow, func(entry config.Entry) bool {
		if literally {
			return slices.Equal(entry.Match.List, call.Words)
		}
		return isExactly(entry.Match.List, call.Words)
	})
}

// allowsCommandOf reports whether an allow entry names the very program that causes a finding. An entry
// with a star lifts no deny and does not reach into the commands that its program runs. None covers a redirection.
func (s Setting) allowsCommandOf(f *analyzer.Finding, calls []effect.Call) bool {
	e := f.Effect
	if len(s.Commands.Allow) == 0 || e.Traits.Has(effect.Redirected) || e.Host != "" {
		return false
	}
	program, _, _ := strings.Cut(e.Program, " ")
	var acting, outermost []effect.Call
	for _, call := range calls {
		if call.Span != e.Command {
			continue
		}
		if path.Base(call.Words[0]) == program || (e.Kind == effect.Opaque && call.Words[0] == e.Target.Name) {
			acting = append(acting, call)
		}
		if call.Wrappers == 0 {
			outermost = append(outermost, call)
		}
	}
	// The last program of a pipeline prints or runs what others have fed it.
	if e.Kind == effect.Expose || (e.Kind == effect.Run && e.Payload.Origin != 0) {
		acting = slices.DeleteFunc(acting, func(call effect.Call) bool { return len(call.Words) < 2 || !namesSource(call, e) })
	}
	all := func(some []effect.Call, literally bool) bool {
		return len(some) > 0 && !slices.ContainsFunc(some, func(call effect.Call) bool { return !s.allows(call, literally) })
	}
	isGrave := f.Verdict() == analyzer.Deny || wordlist.Has("startup-file clobber-file overwrite-secret", f.Rule.ID)
	// A call's words are what was meant, and not what an empty variable or a failed cd makes of them.
	return e.Condition == nil && (all(acting, isGrave) || (len(acting) > 0 && all(outermost, true)))
}

func namesSource(call effect.Call, e *effect.Effect) bool {
	source := e.Payload.Source
	return strings.Contains(source, e.Program) ||
		slices.ContainsFunc(call.Words[1:], func(word string) bool { return path.Base(word) == path.Base(source) })
}
