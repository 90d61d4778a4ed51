package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// An arity is what a program does with the word after an option.
type arity uint8

const (
	untold   arity = iota // its complaints do not tell
	rejected              // it has no such option
	bare
	valued
)

// No program has these options. It complains of the first one that it does not take for a value.
const firstProbe, secondProbe = "--zz-first", "--zz-second"

// probe asks the program which spellings take a value.
func (b *bench) probe(u use, options []option) map[string]arity {
	var spellings []string
	for _, o := range options {
		if o.group == nil {
			spellings = append(spellings, o.name())
		} else {
			spellings = append(spellings, o.spellings...)
		}
	}
	slices.Sort(spellings)
	spellings = slices.Insert(spellings, 0, "")
	arities := map[string]arity{}
	var alone string
	for rest := spellings; len(rest) > 0; {
		// What does not fit into one errand's time goes into the next.
		code := "SECONDS=0\n"
		for _, spelling := range rest {
			code += fmt.Sprintf("((SECONDS < 10)) && printf '%%.2000s\\0' \"$(exec timeout -s KILL 3 %s %s %s %s 2>&1 < /dev/null)\"\n",
				u.words, written(spelling), firstProbe, secondProbe)
		}
		answers := strings.Split(b.survey(code), "\x00")
		if len(answers) < 2 {
			b.t.Fatalf("%s: the probe gave no answer", u.words)
		}
		for i, answer := range answers[:len(answers)-1] {
			if rest[i] == "" {
				alone = answer
			}
			arities[rest[i]] = arityOf(rest[i], answer, alone)
		}
		rest = rest[len(answers)-1:]
	}
	// Some programs take no word with a dash for a value, but they do miss one at the end.
	for _, o := range options {
		for _, spelling := range o.spellings {
			if o.group == nil || misread(o.group, arities[spelling]) == "" || arities[spelling] != bare {
				continue
			}
			code := fmt.Sprintf("for operand in '' README.md; do timeout -s KILL 3 %s $operand %s 2>&1 < /dev/null; done", u.words, spelling)
			if missesValue.MatchString(b.survey(code)) {
				arities[spelling] = valued
			}
		}
	}
	return arities
}

var missesValue = regexp.MustCompile(`requires (a value|an argument)`)

func written(spelling string) string {
	return strings.NewReplacer("-NUM", "-2", "?", `\?`).Replace(spelling)
}

// arityOf compares the answer to an option and the probes with that to the probes alone.
func arityOf(spelling, answer, alone string) arity {
	var complaint string
	for line := range strings.Lines(alone) {
		if complaint == "" && strings.Contains(line, firstProbe[2:]) && !strings.Contains(line, secondProbe[2:]) {
			complaint = line
		}
	}
	switch preamble, _, _ := strings.Cut(alone, complaint); {
	case complaint == "" || spelling == "-NUM":
		return untold
	case strings.HasPrefix(answer, preamble+complaint):
		return bare
	case isUnknown(spelling, answer):
		return rejected
	case strings.Contains(answer, complaint):
		return untold
	case strings.Contains(answer, strings.Replace(complaint, firstProbe[2:], secondProbe[2:], 1)), strings.Contains(answer, firstProbe):
		return valued
	}
	return untold
}

var unknownOption = regexp.MustCompile(`(?im)^.*((invalid|unrecognized|unknown|illegal) (option|switch)|is unknown|is ambiguous).*`)

// isUnknown reports whether a program says that it has no option of this spelling.
func isUnknown(spelling, answer string) bool {
	return slices.ContainsFunc(unknownOption.FindAllString(answer, -1), func(line string) bool {
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" :'`‘’\"", r) })
		return slices.Contains(words, spelling) || slices.Contains(words, strings.TrimLeft(spelling, "-"))
	})
}

// misread says how an entry's option differs from the program's; "" if it does not.
func misread(group *cmd.Option, actual arity) string {
	switch takesNext := group.Value != 0 && !group.Attached; {
	case actual == valued && !takesNext:
		return "it takes the next word, unlike in the entry"
	case actual == bare && takesNext:
		return "it does not take the next word, unlike in the entry"
	}
	return ""
}
