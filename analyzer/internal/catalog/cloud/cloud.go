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
	Path string
	// If and Unless list terms such as "--force" or "--replicas=0", of which one or none must be given.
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

func runCloud(c *call, rules []cloudRule) {
	line := newCloudCall(c)
	if line.asksForHelp() {
		c.PrintUnseen()
		return
	}
	if line.given("--dry-run --dryrun --dry_run --what-if --preview-only --generate-cli-skeleton") && !line.given("--dry-run=none") {
		c.Flags |= cmd.DryRun
	}
	c.ApplyOptions()
	for _, rule := range rules {
		if line.follows(rule.Path) && (rule.If == "" || line.given(rule.If)) && !line.given(rule.Unless) {
			line.name(strings.Count(rule.Path, " "))
			rule.Does(line)
			return
		}
	}
	line.followVerb()
}

func newCloudCall(c *call) *cloudCall {
	path := strings.Fields(c.Name)
	line := &cloudCall{call: c, program: path[0], owners: map[placedWord]string{}}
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
		case len(line.words) == 0 && wordlist.Has("alpha beta", text):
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
		pattern, anyEnd := strings.CutSuffix(pattern, "*")
		pattern, anyStart := strings.CutPrefix(pattern, "*")
		if text == pattern || (anyEnd && strings.HasPrefix(text, pattern)) || (anyStart && strings.HasSuffix(text, pattern)) ||
			(anyStart && anyEnd && strings.Contains(text, pattern)) {
			return true
		}
	}
	return false
}

const (
	destroyingVerbs = "delete del destroy terminate purge rm rb remove drop wipe erase uninstall deregister prune reset truncate flush " +
		"expunge rebuild"
	readingVerbs  = "get list ls describe show view read inspect tail head scan query lookup filter cat diff preview validate wait"
	changingVerbs = "create new add set put update edit apply start stop restart enable disable import install upgrade rename comment note " +
		"call execute invoke submit connect publish"
	// readingWords are also the names of groups, as in "logs delete".
	readingWords = "logs log status info version whoami history events top search doctor check plan stat du tree synth help"
)

// followVerb judges the call by its first verb.
func (c *cloudCall) followVerb() {
	reads := len(c.words) == 0
	for i := range c.words {
		switch verb := c.verbAt(i); {
		case verb == "":
		case wordlist.Has(destroyingVerbs, verb):
			c.name(i + 1)
			if fitsAny("*-tags *-tag *-labels *-iam-policy-binding", " ", c.word(i)) {
				cloudChanges(c)
			} else {
				cloudDestroys(c)
			}
			return
		case wordlist.Has(readingVerbs, verb):
			c.name(i + 1)
			cloudReads(c)
			return
		case wordlist.Has(changingVerbs, verb) || (i > 0 && wordlist.Has("deploy run", verb)): // both are also groups of gcloud
			c.name(i + 1)
			cloudChanges(c)
			return
		case verb == "completion" && i == 0:
			cloudPrintsSetup(c)
			return
		default:
			reads = reads || (wordlist.Has(readingWords, verb) && (i == len(c.words)-1 || c.program != "aws"))
		}
	}
	c.name(2)
	if reads {
		cloudReads(c)
	} else {
		cloudChanges(c)
	}
}

// verbAt returns a word, or the verb in one such as "batch-delete-image" for the tools that build their commands so.
func (c *cloudCall) verbAt(index int) string {
	word := c.word(index)
	if c.program == "aws" && index != 1 {
		return ""
	}
	if !wordlist.Has("aws gcloud az", c.program) || c.optionBefore(c.words[index]) != "" && index > 1 && strings.Contains(word, "-") {
		return word
	}
	for part := range strings.SplitSeq(word, "-") {
		if !wordlist.Has("batch admin bulk force", part) {
			if part == "reset" || part == "rebuild" {
				return "update" // of a password or a setting
			}
			return part
		}
	}
	return word
}

// optionBefore returns the option that stands right before an operand, and so may own it.
func (c *cloudCall) optionBefore(operand value.Field) string { return c.owners[placed(operand)] }

// A placedWord tells arguments apart. The words of one expansion share their span.
type placedWord struct {
	span effect.Span
	text string
}

func placed(field value.Field) placedWord { return placedWord{field.Span, field.String()} }
