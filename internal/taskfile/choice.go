package taskfile

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

const choiceTag = "choice"

// OneOf returns a stand-in for text that is one of some options, such as a variable after an undecided condition.
// The options may hold earlier choices, so those form no cycle.
func (p *Planner) OneOf(options ...string) string {
	var distinct []string
	for _, option := range options {
		if p.Spend(len(distinct)) && !slices.Contains(distinct, option) {
			distinct = append(distinct, option)
		}
	}
	switch len(distinct) {
	case 0:
		return Unknown
	case 1:
		return distinct[0]
	}
	p.choices = append(p.choices, distinct)
	return Tagged(choiceTag + strconv.Itoa(len(p.choices)-1))
}

// cutChoice splits text around its first choice.
func (p *Planner) cutChoice(text string) (before string, choice int, after string, found bool) {
	before, rest, found := strings.Cut(text, unknownStart+"_"+choiceTag)
	number, after, _ := strings.Cut(rest, "}")
	choice, err := strconv.Atoi(number)
	if !found || err != nil || choice < 0 || choice >= len(p.choices) {
		return text, 0, "", false
	}
	return before, choice, after, true
}

// Options returns text with each option of its first choice filled in, or nil if it holds no choice.
func (p *Planner) Options(text string) []string {
	before, choice, after, found := p.cutChoice(text)
	if !found {
		return nil
	}
	var texts []string
	for _, option := range p.choices[choice] {
		if p.Spend(len(text) + len(option)) {
			texts = append(texts, before+option+after)
		}
	}
	return texts
}

// Variants returns text with its choices filled in, often enough that each option is used.
// It does not try every combination: values that one branch sets have the same place among their options, and so stay together.
func (p *Planner) Variants(text string) []string {
	var variants []string
	turns := map[int]int{}
	for more := true; more && p.Spend(len(text)); {
		variant := p.fill(text, turns, map[int]filled{})
		variants, more = append(variants, variant.text), variant.more
	}
	return variants
}

// filled is one variant of a text, and whether options of it are still unused.
type filled struct {
	text string
	more bool
}

// fill takes the option whose turn it is. A choice moves on once the choices within that option have had all their turns.
func (p *Planner) fill(text string, turns map[int]int, done map[int]filled) filled {
	defer p.Leave()
	if !p.Enter() {
		return filled{text: Unknown}
	}
	var out strings.Builder
	more := false
	for p.Fits(out.Len()) {
		before, choice, after, found := p.cutChoice(text)
		out.WriteString(before)
		if !found {
			break
		}
		option, seen := done[choice]
		if !seen {
			option = p.fill(p.choices[choice][turns[choice]], turns, done)
			if !option.more && turns[choice] < len(p.choices[choice])-1 {
				turns[choice]++
				option.more = true
			}
			done[choice] = option
		}
		p.Spend(len(option.text))
		out.WriteString(option.text)
		text, more = after, more || option.more
	}
	return filled{out.String(), more}
}

// Favoured returns text with the first option of each choice filled in. It passes over blank options: a survey
// does not know which conditions go together, and takes a variable that some branch sets to be set.
func (p *Planner) Favoured(text string) string { return p.favoured(text, false) }

// FavouredLast is Favoured with the last options.
func (p *Planner) FavouredLast(text string) string { return p.favoured(text, true) }

func (p *Planner) favoured(text string, last bool) string {
	defer p.Leave()
	if !p.Enter() {
		return Unknown
	}
	var out strings.Builder
	for p.Fits(out.Len()) {
		before, choice, after, found := p.cutChoice(text)
		if out.WriteString(before); !found {
			return out.String()
		}
		out.WriteString(p.favouredOf(p.choices[choice], last))
		text = after
	}
	return Unknown
}

// FavouredVariants returns a text as Favoured makes it, and with the last options instead if that differs.
func (p *Planner) FavouredVariants(t Text) []Text {
	text := t.String()
	if !strings.Contains(text, unknownStart+"_"+choiceTag) {
		return []Text{t}
	}
	var first, last Text
	for part := range Parts(text) {
		if standIn := text[part.Start:part.End]; HasTag(standIn, choiceTag) {
			first.AddFor(p.Favoured(standIn), t.Places[part.Start])
			last.AddFor(p.FavouredLast(standIn), t.Places[part.Start])
		} else {
			first.Add(t.Slice(part.Start, part.End))
			last.Add(t.Slice(part.Start, part.End))
		}
	}
	if bytes.Equal(first.Bytes, last.Bytes) {
		return []Text{first}
	}
	return []Text{first, last}
}

func (p *Planner) favouredOf(options []string, last bool) string {
	for i, option := range options {
		if last {
			option = options[len(options)-1-i]
		}
		if !p.Spend(len(option)) {
			break
		}
		if option = p.favoured(option, last); !IsBlank(strings.ReplaceAll(option, Unset, "")) {
			return option
		}
	}
	return Unset
}
