package audit

import (
	"regexp"
	"slices"
	"strings"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// An auditor makes the calls of one program.
type auditor struct {
	*bench
	hints hints
	seed  uint64
	size  int
	// calls has one outcome for each form, option and pair, and probes one for each listed spelling.
	calls, probes []outcome
}

func (a *auditor) audit(u use) {
	forms := a.hints.formsOf(u)
	var options []option
	var arities map[string]arity
	if slices.ContainsFunc(forms, func(f form) bool { return strings.Contains(f.alternatives[0], slot) }) {
		options = sample(append(u.listedOptions(), u.unlistedOptions(a.help(u))...), a.seed, a.size)
	}
	if len(options) > 0 {
		arities = a.probe(u, options)
		a.checkArities(u, options, arities)
	}
	for _, f := range forms {
		plain := a.try(f.user, u.line(f.alternatives[0], ""))
		a.calls = append(a.calls, plain)
		// An option could not be told from the rest of a call that proves nothing.
		if !plain.verdict.isConclusive() || !strings.Contains(f.alternatives[0], slot) {
			continue
		}
		var agreeing []string
		for _, o := range a.tryTogether(u, f, plain, options, arities) {
			result, words := a.tryOption(u, f, o, arities)
			if result = beyond(result, plain); result.verdict == agreed && result.line == u.line(f.alternatives[0], words) {
				agreeing = append(agreeing, words)
			}
			a.calls = append(a.calls, result)
		}
		for _, words := range a.pairs(agreeing) {
			a.calls = append(a.calls, beyond(a.try(f.user, u.line(f.alternatives[0], words)), plain))
		}
	}
}

// tryTogether saves calls where a program has many switches that its entry takes for harmless: it gives four at once.
// It returns the options that are left to try alone, with those of each call that did not agree.
func (a *auditor) tryTogether(u use, f form, plain outcome, options []option, arities map[string]arity) (left []option) {
	const many, together = 8, 4
	var switches []option
	for _, o := range options {
		if arities[o.name()] == bare && (o.group == nil || o.group.Value == 0 && o.group.Sets == 0 && len(strings.Fields(o.group.Names)) > many) {
			switches = append(switches, o)
		} else {
			left = append(left, o)
		}
	}
	if len(switches) < many {
		return options
	}
	for some := range slices.Chunk(shuffled(switches, a.seed, option.name), together) {
		var words []string
		for _, o := range some {
			words = append(words, o.name())
		}
		if result := beyond(a.try(f.user, u.line(f.alternatives[0], strings.Join(words, " "))), plain); result.verdict == agreed {
			a.calls = append(a.calls, result)
		} else {
			left = append(left, some...)
		}
	}
	return left
}

// beyond leaves a fault that the plain form has too to that call alone. The call then proves nothing more.
func beyond(o, plain outcome) outcome {
	o.faults = slices.DeleteFunc(o.faults, func(fault string) bool { return slices.Contains(plain.faults, fault) })
	if o.verdict == disagreed && len(o.faults) == 0 {
		o.verdict = unseen
	}
	return o
}

func (a *auditor) help(u use) string {
	switch {
	case !u.takesAnyOption():
		return ""
	case u.specs[0].Style&cmd.SingleDash != 0:
		return a.survey("timeout -s KILL 3 " + u.words + " -help 2>&1 < /dev/null")
	case len(u.specs) > 1: // git would look for a manual
		return a.survey("timeout -s KILL 3 " + u.words + " -h 2>&1 < /dev/null")
	}
	return a.survey("timeout -s KILL 3 " + u.words + " --help 2>&1 < /dev/null")
}

func (a *auditor) checkArities(u use, options []option, arities map[string]arity) {
	for _, o := range options {
		for _, spelling := range o.spellings {
			if o.group == nil || arities[spelling] < bare {
				continue
			}
			result := outcome{line: u.words + " " + spelling + " …", verdict: agreed}
			if fault := misread(o.group, arities[spelling]); fault != "" {
				result.verdict, result.faults = disagreed, []string{fault}
			}
			a.probes = append(a.probes, result)
		}
	}
}

// validValue finds the first choice in the complaint of a GNU program.
var validValue = regexp.MustCompile(`Valid arguments are:\n +- ['‘]([\w-]+)`)

// tryOption returns the first call with an option that the program accepts, or else the last, and the option's words.
func (a *auditor) tryOption(u use, f form, o option, arities map[string]arity) (result outcome, words string) {
	spelling := o.name()
	if arities[spelling] == rejected {
		spelling = o.spellings[0]
	}
	if arities[spelling] == rejected {
		return outcome{line: u.line(f.alternatives[0], spelling)}, spelling
	}
	alternatives := f.alternatives
	if o.group != nil && o.group.Sets&cmd.NoFirst != 0 && len(alternatives) > 1 { // the first one has the operand that it replaces
		alternatives = alternatives[1:]
	}
	for _, alternative := range alternatives {
		choices := a.waysToGive(u, o, spelling, arities[spelling])
		for i := 0; i < len(choices); i++ {
			words = choices[i]
			before := result.output
			if result = a.try(f.user, u.line(alternative, words)); result.verdict != refused {
				return result, words
			}
			if i > 1 && result.output == before { // the value is not what it minds
				break
			}
			if valid := validValue.FindStringSubmatch(result.output); valid != nil && i == 0 {
				choices = []string{words, spelling + "=" + valid[1]}
			}
		}
	}
	return result, words
}

// waysToGive returns an option with each value that may suit it. The program's word on whether it takes one goes before the entry's.
func (a *auditor) waysToGive(u use, o option, spelling string, actual arity) []string {
	var group cmd.Option
	if o.group != nil {
		group = *o.group
	}
	program, _, _ := strings.Cut(u.words, " ")
	values := valuesFor(group.Value)
	if hint, ok := a.hints.values[program+" "+o.name()]; ok {
		values = []string{hint}
	}
	var ways []string
	joint := " "
	switch {
	case actual == valued:
	case group.Attached && group.Value != cmd.Text && strings.HasPrefix(spelling, "--"):
		joint = "="
	case actual == untold && o.group == nil:
		ways = []string{spelling}
	case actual == bare || group.Value == 0 || group.Attached || spelling == "-NUM":
		return []string{written(spelling)}
	}
	for _, value := range values {
		ways = append(ways, spelling+joint+value+strings.Repeat(" names.txt", group.Extra))
	}
	return ways
}

// pairs draws one pair for every sixteen options, and at least one.
func (a *auditor) pairs(words []string) []string {
	var pairs []string
	words = shuffled(words, a.seed, strings.Clone)
	for i := 0; i+1 < len(words) && i <= len(words)/8; i += 2 {
		pairs = append(pairs, words[i]+" "+words[i+1])
	}
	return pairs
}
