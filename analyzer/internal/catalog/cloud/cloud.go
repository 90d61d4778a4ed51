package cloud

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A cloudRule is an exception to what the verb of a command says. Cloud tools have
// thousands of subcommands, so only the exceptions are listed. The first that matches applies.
type cloudRule struct {
	// Path is the program and its first words. "|" separates choices, and "*" at either end of one is any text.
	// A last "$" is the end of the words.
	Path string
	// If and Unless list terms such as "--force" or "--replicas=0", of which one or none must be given.
	// A last "\*" is a real star.
	If, Unless string
	Does       func(*cloudCall)
}

// A cloudCall is a command line of the form "program group… verb name… options".
type cloudCall struct {
	*call
	program string
	// words are the operands before "--", with "apps:destroy" as two.
	words []value.Field
	// named is how many of the words are the subcommand.
	named int
	// terms are the arguments before "--", and each option both alone and as "option=value".
	terms []string
	// owners has the option that each word is or may be the value of.
	owners map[placedWord]string
}

const dryRunSwitches = "dry-run dryrun dry_run what-if preview-only validate-only generate-cli-skeleton"

func runCloud(c *call, rules []cloudRule) {
	line := newCloudCall(c)
	if line.asksForHelp() {
		c.PrintUnseen()
		return
	}
	if c.SwitchesOn(dryRunSwitches) {
		c.Flags |= cmd.DryRun
	}
	c.ApplyOptions()
	for _, rule := range rules {
		if line.follows(rule.Path) && (rule.If == "" || line.given(rule.If)) && !line.given(rule.Unless) {
			line.name(strings.Count(strings.TrimSuffix(rule.Path, " $"), " "))
			rule.Does(line)
			return
		}
	}
	line.followVerb()
}

func newCloudCall(c *call) *cloudCall {
	path := strings.Fields(c.Name)
	line := &cloudCall{call: c, program: programOf(path[0]), owners: map[placedWord]string{}}
	for _, word := range path[1:] {
		line.words = append(line.words, c.Implied(word))
	}
	for i, operand := range c.Operands {
		text, known := operand.Known()
		switch {
		case c.Dashes >= 0 && i >= c.Dashes:
		case i == 0 && known && strings.Contains(text, ":") && !strings.Contains(text, "/"):
			for word := range strings.SplitSeq(text, ":") {
				line.words = append(line.words, operand.With(value.Text(word)))
			}
		case len(line.words) == 0 && (wordlist.Has("alpha beta", text) || (text == "preview" && line.program == "gcloud")):
		case len(line.words) == 0 && kit.HoldsOptions(operand, value.Field{}):
		default:
			line.words = append(line.words, operand)
		}
	}
	for _, arg := range c.Args {
		if arg.Is("--") {
			break
		}
		line.terms = append(line.terms, withoutBlanks(arg))
	}
	for given, next := range c.AllOptions {
		if !given.Value.Is("false") {
			line.terms = append(line.terms, given.Name)
		}
		if given.HasValue {
			next = &given.Value
		}
		if next != nil {
			line.terms = append(line.terms, given.Name+"="+withoutBlanks(*next))
			line.owners[placed(*next)] = given.Name
		}
	}
	return line
}

// programOf takes the name of a package, as npx is given it, for that of its program.
func programOf(name string) string {
	switch name {
	case "netlify-cli", "firebase-tools":
		program, _, _ := strings.Cut(name, "-")
		return program
	case "aws-cdk":
		return "cdk"
	case "vc":
		return "vercel"
	default:
		return name
	}
}

// withoutBlanks lets JSON be spaced in any way.
func withoutBlanks(field value.Field) string { return strings.Join(strings.Fields(field.String()), "") }

func (c *cloudCall) asksForHelp() bool {
	if len(c.Args) == 0 || c.Dashes >= 0 {
		return false
	}
	last := c.Args[len(c.Args)-1]
	return c.word(0) == "help" || last.Is("-h") || last.Is("-help") || (c.program == "aws" && last.Is("help") && len(c.words) <= 3)
}

func (c *cloudCall) word(index int) string {
	if index >= len(c.words) {
		return ""
	}
	return c.words[index].String()
}

// name makes the first words part of the call's name.
func (c *cloudCall) name(count int) {
	c.named, c.Name = min(count, len(c.words)), c.program
	for i := range c.named {
		c.Name += " " + value.Abbreviate(c.word(i))
	}
}

// rest returns the words after the subcommand.
func (c *cloudCall) rest() []value.Field { return c.words[c.named:] }

func (c *cloudCall) follows(path string) bool {
	text, next := c.program, 0
	for choices := range strings.SplitSeq(path, " ") {
		if choices == "$" {
			return next > len(c.words)
		}
		if text == "" || !fitsAny(choices, "|", text) {
			return false
		}
		text = c.word(next)
		next++
	}
	return true
}

func (c *cloudCall) given(terms string) bool {
	return terms != "" && slices.ContainsFunc(c.terms, func(term string) bool { return fitsAny(terms, " ", term) })
}

func fitsAny(patterns, separator, text string) bool {
	for pattern := range strings.SplitSeq(patterns, separator) {
		if start, isStar := strings.CutSuffix(pattern, `\*`); isStar {
			if text == start+"*" {
				return true
			}
			continue
		}
		pattern, anyEnd := strings.CutSuffix(pattern, "*")
		pattern, anyStart := strings.CutPrefix(pattern, "*")
		if text == pattern || (anyEnd && strings.HasPrefix(text, pattern)) || (anyStart && strings.HasSuffix(text, pattern)) ||
			(anyStart && anyEnd && strings.Contains(text, pattern)) {
			return true
		}
	}
	return false
}

// optionBefore returns the option that stands right before an operand, and so may own it.
func (c *cloudCall) optionBefore(operand value.Field) string { return c.owners[placed(operand)] }

// A placedWord tells arguments apart. The words of one expansion share their span.
type placedWord struct {
	span effect.Span
	text string
}

func placed(field value.Field) placedWord { return placedWord{field.Span, field.String()} }
