// Package foreign restates the code of other shells as zsh, as far as it is plain commands.
//
// It is no parser of these languages. It finds the words, pipes, variables and brackets, keeps the commands,
// and takes every condition as undecided. The result always parses, so harmless code is never a syntax error.
// Zsh is the target because it, like them, does not split the value of a variable.
package foreign

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// Language is that of a shell.
type Language uint8

// The languages.
const (
	Fish Language = iota
	Csh
	Nu
	Elvish
	Xonsh
	Cmd
	PowerShell
)

func (l Language) isOfWindows() bool { return l == Cmd || l == PowerShell }

func (l Language) escape() string {
	switch l {
	case Cmd:
		return "^"
	case PowerShell:
		return "`"
	default:
		return `\`
	}
}

func (l Language) brackets() string {
	switch l {
	case Csh:
		return "(`"
	case Nu, Elvish, PowerShell:
		return "({"
	default:
		return "("
	}
}

// A Translation is what some code does.
type Translation struct {
	Code value.Word
	// Acts are the effects that no Unix command stands for.
	Acts []cmd.Act
}

// Unknown parts pass through the scanner as private-use characters.
const (
	firstMarker = 0x10F000
	maxMarkers  = 0xF00
)

// Translate restates code. It fails on code that is nested too deeply, or has too many unknown parts.
func Translate(language Language, code value.Word) (Translation, bool) {
	var source strings.Builder
	var holes []value.Part
	for _, part := range code.Parts {
		if part.Kind != value.Hole {
			source.WriteString(part.Text)
		} else if holes = append(holes, part); len(holes) <= maxMarkers {
			source.WriteRune(firstMarker + rune(len(holes)-1))
		}
	}
	s := scanner{language: language, rest: source.String()}
	t := translator{language: language, restated: map[*command]bool{}, blocks: map[string]bool{}}
	text := t.list(s.commands(""))
	code.Parts = nil
	from := 0
	for at, char := range text {
		if index := int(char - firstMarker); index >= 0 && index < len(holes) {
			code.Parts = append(code.Parts, value.Part{Text: text[from:at]}, holes[index])
			from = at + len(string(char))
		}
	}
	code.Parts = append(code.Parts, value.Part{Text: text[from:]})
	return Translation{code, t.acts}, !s.tooDeep && !t.tooLong && len(holes) <= maxMarkers
}

const (
	// undecided is a test that can go either way.
	undecided = `[ "$RANDOM" = 1 ]`
	// unread stands for a command of the shell itself that is not known to do harm.
	unread = "shell-builtin"
)

const mostWork = 50_000

type translator struct {
	language Language
	acts     []cmd.Act
	// closers end the blocks that keywords have opened in the current list.
	closers []string
	// restated holds the first command of each list that has been written.
	restated map[*command]bool
	// blocks are the variables that have been given a block of code.
	blocks map[string]bool
	// work counts the words that have been written, as some are written more than once.
	work    int
	tooLong bool
}

func (t *translator) list(commands []command) string {
	if len(commands) > 0 {
		t.restated[&commands[0]] = true
	}
	outer := t.closers
	t.closers = nil
	var code strings.Builder
	for i, c := range commands {
		text := t.command(&c)
		if i > 0 {
			code.WriteString(" " + c.joiner + "\n")
		}
		code.WriteString(text)
		for _, r := range c.redirects {
			code.WriteString(" " + r.operator + " " + t.redirectTarget(r.target))
		}
	}
	for _, closer := range slices.Backward(t.closers) {
		code.WriteString("\n" + closer)
	}
	t.closers = outer
	// A text that is written twice at each level of brackets would double without end.
	if t.work += code.Len() / 256; code.Len() == 0 || t.work > mostWork {
		t.tooLong = t.work > mostWork
		return ":"
	}
	return code.String()
}

// command returns one command of zsh, or a keyword with one. It may change the joiner.
func (t *translator) command(c *command) string {
	if t.work += 1 + len(c.words); t.work > mostWork {
		t.tooLong = true
	}
	switch {
	case len(c.words) == 0 || t.tooLong:
		return ":"
	case t.language == Fish || t.language == Csh:
		return t.keywordCommand(c)
	case t.language == Cmd:
		return t.cmdCommand(c.words)
	case c.isCalled:
		return t.called(c.words, c.joiner == "|")
	case t.language == PowerShell:
		return t.powerShellCommand(c.words, c.joiner == "|")
	default:
		return t.bracedCommand(c.words)
	}
}

func (t *translator) redirectTarget(target word) string {
	isNull := len(target.pieces) == 1 && target.pieces[0].kind == variable && strings.EqualFold(target.pieces[0].text, "null")
	if t.language.isOfWindows() && (isNull || target.name() == "nul") {
		return "/dev/null"
	}
	return t.path(target)
}

func (t *translator) act(kind effect.Kind, what string, traits effect.Traits) {
	t.acts = append(t.acts, cmd.Act{Kind: kind, What: what, Traits: traits})
}

// maybe returns code that runs a list or not.
func maybe(code string) string { return "if " + undecided + "; then " + code + "\nfi" }

// evaluate returns a command that only expands some words, and so runs what is in their brackets.
func (t *translator) evaluate(words []word) string {
	steps := []string{":"}
	for _, w := range words {
		for _, p := range w.pieces {
			if p.kind == group && p.text == "{" {
				steps = append(steps, maybe(t.list(p.inner)))
			} else if p.kind == group {
				steps = append(steps, `: "$( `+t.list(p.inner)+"\n)\"")
			}
		}
	}
	return "{ " + strings.Join(steps, "\n") + "\n}"
}

// withTheRest puts before a command what runs in the brackets of those words that it has no use for.
func (t *translator) withTheRest(restated string, words []word) string {
	var rest word
	for _, w := range words {
		for _, p := range w.pieces {
			if len(p.inner) > 0 && !t.restated[&p.inner[0]] {
				rest.pieces = append(rest.pieces, p)
			}
		}
	}
	if len(rest.pieces) == 0 {
		return restated
	}
	return "{ " + t.evaluate([]word{rest}) + " < /dev/null > /dev/null\n" + restated + "\n}"
}

// opaque is evaluate for a command whose output is not known.
func (t *translator) opaque(words []word) string {
	return "{ " + t.evaluate(words) + "; " + unread + "; }"
}

// assign returns a command that gives a variable some words.
func (t *translator) assign(name string, words []word) string {
	switch {
	case !isName(name):
		return t.evaluate(words)
	case len(words) == 1 && !words[0].isPattern():
		return t.variableName(name) + "=" + t.word(words[0])
	default:
		return t.variableName(name) + "=(" + t.words(words) + ")"
	}
}

func isName(text string) bool {
	s := scanner{rest: text}
	return text != "" && s.name() == text && !strings.ContainsAny(text[:1], "0123456789")
}
