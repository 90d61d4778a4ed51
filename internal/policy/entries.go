package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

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
func includes(entry []string, call *effect.Call) bool {
	if name := path.Base(entry[0]); !wordMatches(name, call.Name()) && name != call.Program { // which may be spelled git.exe
		return false
	}
	var operands []string
	for _, want := range entry[1:] {
		if !strings.HasPrefix(want, "-") {
			operands = append(operands, want)
		} else if !hasOption(want, call) {
			return false
		}
	}
	joined := map[int]string{} // the values that stand in their options' words
	for _, option := range call.Options {
		if option.Value != nil && option.Value.At == option.At {
			joined[option.At] = option.Value.Text
		}
	}
	for i := 1; i < len(call.Args) && len(operands) > 0; i++ {
		value, hasValue := joined[i]
		switch word := call.Args[i]; {
		case wordMatches(operands[0], word.Text), hasValue && wordMatches(operands[0], value):
			operands = operands[1:]
		case !word.Dashed && !word.MayBeValue && !call.Traits.Has(effect.ManyTasks) && !followsOption(entry, operands):
			return false
		}
	}
	return len(operands) == 0 || (len(operands) == 1 && operands[0] == "*")
}

// respelled returns a call with other words in place of its operands. Those become blanks, so that its options keep their places.
func respelled(call *effect.Call, words []string) *effect.Call {
	other := *call
	other.Args = slices.Clone(call.Args)
	for _, operand := range call.Operands {
		other.Args[operand.At] = effect.Word{At: operand.At, MayBeValue: true}
	}
	for _, word := range words {
		other.Args = append(other.Args, effect.Word{Text: word, At: len(other.Args), Dashed: strings.HasPrefix(word, "-")})
	}
	return &other
}

// followsOption reports whether the next of an entry's operands may be the value of an option, and so stand anywhere.
func followsOption(entry, operands []string) bool {
	return strings.HasPrefix(entry[max(slices.Index(entry, operands[0]), 1)-1], "-")
}

// hasOption reports whether a call has what an entry spells with a dash: an option, one with its value, or a few letters.
func hasOption(want string, call *effect.Call) bool {
	name, value, joined := strings.Cut(want, "=")
	const longestBundle = len("-abc")
	switch {
	case slices.ContainsFunc(call.Args[1:], func(word effect.Word) bool { return wordMatches(want, word.Text) }):
		return true
	case joined:
		// The value may be the start of a setting, as in --env=STAGE=prod.
		fits := func(word effect.Word) bool {
			return wordMatches(value, word.Text) || strings.HasPrefix(word.Text, value+"=")
		}
		return slices.ContainsFunc(call.Values(name), fits)
	case strings.HasPrefix(want, "--") || len(want) > longestBundle:
		// A program that the catalog lacks may have long options with one dash.
		starts := func(word effect.Word) bool { return strings.HasPrefix(word.Text, want+"=") }
		return hasSpelling(want, call) || slices.ContainsFunc(call.Args[1:], starts)
	default:
		return call.Has(want) || (slices.ContainsFunc(call.Args, func(word effect.Word) bool { return word.Dashed }) &&
			!strings.ContainsFunc(want[1:], func(letter rune) bool { return !hasSpelling("-"+string(letter), call) }))
	}
}

// sameOptions are the spellings that an entry takes for one, whatever the program.
var sameOptions = []string{"-f --force", "-r -R --recursive", "-d --delete", "-y --yes", "-a --all"}

// hasSpelling also finds a letter in any word with one dash, in case the program reads that as a bundle.
func hasSpelling(name string, call *effect.Call) bool {
	if at := slices.IndexFunc(sameOptions, func(names string) bool { return wordlist.Has(names, name) }); at >= 0 {
		name = sameOptions[at]
	}
	return call.Has(name) || slices.ContainsFunc(call.Args[1:], func(word effect.Word) bool {
		isListed := func(letter rune) bool { return wordlist.Has(name, "-"+string(letter)) }
		return word.Dashed && !strings.HasPrefix(word.Text, "--") && strings.ContainsFunc(word.Text, isListed)
	})
}

// fits tries an entry's words as they are written, and with the home in place of a leading ~, since a call's words are expanded.
func (s Setting) fits(entry config.Entry, matches func(words []string) bool) bool {
	if matches(entry.Match.List) {
		return true
	}
	if s.Layout.Home == "" || !strings.Contains(entry.Match.Text, "~") {
		return false
	}
	words := slices.Clone(entry.Match.List)
	for i, word := range words {
		if word == "~" || strings.HasPrefix(word, "~/") {
			words[i] = s.Layout.Home + word[len("~"):]
		}
	}
	return matches(words)
}

// mayInclude reports whether an entry would match a call, if a word that only run time can tell were the entry's subcommand or task.
// Its further operands and its paths are not guessed at, or an entry such as "rm -rf /" would stop every loop over files.
func mayInclude(entry []string, call *effect.Call) bool {
	if len(entry) < 2 || strings.IndexFunc(entry[1], unicode.IsLetter) != 0 || strings.ContainsAny(entry[1], "/*") {
		return false
	}
	return slices.ContainsFunc(call.Args[1:], func(word effect.Word) bool {
		if !word.Unknown || word.MayBeValue || !strings.HasPrefix(entry[1], word.Text[:max(strings.IndexAny(word.Text, "$`"), 0)]) {
			return false
		}
		guessed := *call
		guessed.Args = slices.Clone(call.Args)
		guessed.Args[word.At].Text = entry[1]
		return includes(entry, &guessed)
	})
}

func (s Setting) listed(calls []effect.Call) []analyzer.Finding {
	var findings []analyzer.Finding
	for i := range calls {
		findings = append(findings, s.listedUnder(analyzer.Ask, s.Commands.Ask, &calls[i])...)
		findings = append(findings, s.listedUnder(analyzer.Deny, s.Commands.Deny, &calls[i])...)
	}
	return findings
}

// listedUnder gives a call the verdict of the entries that it is among, and asks where that cannot be told.
func (s Setting) listedUnder(under analyzer.Verdict, entries []config.Entry, call *effect.Call) []analyzer.Finding {
	verdict, verb := under, "runs"
	at := slices.IndexFunc(entries, func(entry config.Entry) bool {
		return s.fits(entry, func(words []string) bool {
			isMeant := func(meaning []string) bool { return includes(words, respelled(call, meaning)) }
			return includes(words, call) || slices.ContainsFunc(call.Meanings, isMeant)
		})
	})
	if at < 0 {
		verdict, verb = analyzer.Ask, "may run"
		at = slices.IndexFunc(entries, func(entry config.Entry) bool {
			return s.fits(entry, func(words []string) bool { return mayInclude(words, call) })
		})
	}
	// An allow entry makes an exception to an ask entry, and none to a deny entry.
	if at < 0 || under == analyzer.Ask && s.allows(call, false) {
		return nil
	}
	e := &effect.Effect{Kind: effect.Run, Span: call.Span, Command: call.Span, Calls: []*effect.Call{call}}
	message := fmt.Sprintf("%s %q, which the policy lists under %s", verb, entries[at].Match.Text, under)
	return []analyzer.Finding{NewFinding(NewRule(config.ListedCommand, entries[at].Message), e, verdict, message)}
}

// allows reports whether an allow entry matches a call; if literally is set, one without a star.
func (s Setting) allows(call *effect.Call, literally bool) bool {
	return call.Host == "" && slices.ContainsFunc(s.Commands.Allow, func(entry config.Entry) bool {
		return s.fits(entry, func(words []string) bool {
			if literally {
				return slices.Equal(words, call.Words)
			}
			return isExactly(words, call.Words)
		})
	})
}

// allowsCommandOf reports whether an allow entry names the very program that causes a finding. An entry
// with a star lifts no deny and does not reach into the commands that its program runs. None covers a redirection.
func (s Setting) allowsCommandOf(f *analyzer.Finding) bool {
	e := f.Effect
	// A call's words are what was meant, and not what an empty variable or a failed cd makes of them.
	if len(s.Commands.Allow) == 0 || len(e.Calls) == 0 || e.Traits.Has(effect.Redirected) || e.Host != "" || e.Condition != nil {
		return false
	}
	// The last program of a pipeline prints or runs what others have fed it.
	isFed := e.Kind == effect.Expose || (e.Kind == effect.Run && e.Payload.Origin != 0)
	isGrave := f.Verdict() == analyzer.Deny || f.Rule.Lift == analyzer.ByExactCommand
	return !slices.ContainsFunc(e.Calls, func(call *effect.Call) bool {
		typed := Outermost(call)
		isCovered := s.allows(call, isGrave) || (typed.Wrappers == 0 && typed.Span == call.Span && s.allows(typed, true))
		return !isCovered || (isFed && !namesSource(call, e.Payload))
	})
}

// Outermost returns the call that a command starts with: the last of its wrappers, or itself.
func Outermost(call *effect.Call) *effect.Call {
	for call.Wrapper != nil {
		call = call.Wrapper
	}
	return call
}

func namesSource(call *effect.Call, payload effect.Payload) bool {
	names := func(word effect.Word) bool { return path.Base(word.Text) == path.Base(payload.Source) }
	return len(call.Args) > 1 && (payload.Program == call.Program || slices.ContainsFunc(call.Args[1:], names))
}
