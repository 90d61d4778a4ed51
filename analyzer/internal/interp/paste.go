package interp

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// Scripts build code on purpose all the time: to name a variable, or to run a command that the user has set. What
// makes an injection is where the text lands. This file tells the places where the author took it for plain data.

// isTakenForData reports whether the part at an index of some shell code stands as an argument or as a value.
func isTakenForData(code value.Word, at int) bool {
	before, after := contentOf(value.Word{Parts: code.Parts[:at]}).Text, contentOf(value.Word{Parts: code.Parts[at+1:]}).Text
	isNameChar := func(r rune) bool { return r == 0 || r == '_' || syntax.ValidName("_"+string(r)) }
	lead, next := strings.TrimRightFunc(before, isNameChar), strings.TrimLeftFunc(after, isNameChar)
	endsWith := func(ends ...string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(lead, end) })
	}
	if endsWith("$", "${", "${#", "${!", "[", "&", "((") || strings.IndexAny(next, "=[(<>") == 0 || strings.HasPrefix(next, "+=") {
		return false // a name, a subscript or a descriptor
	}
	statement := strings.TrimLeft(before[strings.LastIndexAny(before, ";&|(\n`")+1:], " \t{!")
	if openQuote(before) != 0 {
		return true
	}
	words := strings.Fields(statement)
	const prefixes = "if then else elif do while until exec command builtin time env sudo nohup"
	for len(words) > 0 && (wordlist.Has(prefixes, words[0]) || strings.Contains(words[0], "=") && strings.Contains(statement, words[0]+" ")) {
		words = words[1:]
	}
	switch {
	case len(words) == 0 || (len(words) == 1 && !strings.HasSuffix(statement, " ") && !strings.Contains(words[0], "=")):
		return false // the command itself
	case strings.HasPrefix(words[0], "\x00") && !strings.Contains(words[0], "="):
		return false // an argument of a command that is itself handed in as code
	default:
		return !wordlist.Has("set unset export local declare typeset readonly read function case for alias unalias trap shopt type", words[0])
	}
}

// openQuote returns the quote within which some code ends, or 0.
func openQuote(code string) byte {
	var open byte
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '\\' && open != '\'':
			i++
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		}
	}
	return open
}

// isRaw reports whether an unknown part can still hold any character that its source can.
func isRaw(u *value.Unknown) bool {
	origin := u.Payload.Origin
	switch {
	case u.Shape.Has(value.Top | value.Lossy):
		return false
	case origin.Has(effect.FromRepository) || u.Shape.Has(value.Unescaped):
		return true
	case origin == effect.FromEnvironment:
		return !namesCode(u.Name) && (u.Stands == nil && !u.Shape.Has(value.BaseName) || u.Name == "$USER" || u.Name == "$LOGNAME")
	default:
		return u.Splits != nil && (!origin.Has(effect.FromProgram) || origin.Has(effect.FromNetwork))
	}
}

// namesCode reports whether a variable's name says that it holds a command or words of one.
func namesCode(name string) bool {
	name = strings.ReplaceAll(strings.ToUpper(name), "TARGET", "")
	return wordlist.AnyIn("CMD COMMAND FLAG OPT ARG PARAM EXTRA HOOK SCRIPT EXEC EVAL CODE EXPR FILTER LIBS REDIR", name)
}

// namesFreeText reports whether a variable's name says that people type its text, quotes and all.
func namesFreeText(name string) bool {
	return wordlist.AnyIn("PASS SECRET TITLE MESSAGE COMMENT TEXT SUBJECT BODY DESC AUTHOR INPUT QUERY_STRING", name)
}

// isPastedInScript is the test of a linted script for whether a part of shell code is an injection.
func (in *interp) isPastedInScript(code value.Field, at int) bool {
	u := code.Parts[at].Unknown
	if u.Payload.Origin.Has(effect.FromLine) && in.isProjectFile(u.Payload.Source) {
		return false
	}
	if code.TrimRight("\n ").Sole() != nil {
		return u.Payload.Origin.Has(effect.FromLine) && !u.Shape.Has(value.Lossy)
	}
	// "$@" is passed on to another shell to be parsed. But eval only parses again what this one already has.
	if u.Shape.Has(value.Several) && !u.Payload.Origin.Has(effect.FromFileName) && in.program != "eval" {
		return false
	}
	// All the words that a function is given, and nobody in the project gives it, are what its user has typed.
	if f := in.frame.function(); u.Shape.Has(value.Several) && u.Payload.Origin == effect.FromCaller && f != nil && f.callee != nil &&
		!f.callee.pastesArguments {
		return false
	}
	if !isRaw(u) || (code.When != nil && code.When.Kind == effect.CdFails) || !isTakenForData(code.Word, at) {
		return false
	}
	origin, isInPlace := payloadInCode(u).Origin, code.Span.Contains(code.Parts[at].Ref) && code.Span != in.command
	switch {
	case origin.Has(effect.FromNetwork):
		return true
	case strings.Contains(code.String(), "\n"):
		return isInPlace && origin.Has(strangers) // a whole script is generated with more care than a line
	case origin == effect.FromEnvironment:
		return in.isFromCaller(u) && (isInPlace || isArgumentAlone(in.textOf(code.Span))) && !assignsOnly(code)
	default:
		return origin.Has(strangers|effect.FromInput) || !assignsOnly(code) || (origin.Has(effect.FromCaller) && !assignsEntry(code))
	}
}

// isProjectFile reports whether a file, as a message names it, is among the script's own, and so has the same authors.
func (in *interp) isProjectFile(name string) bool {
	if strings.HasPrefix(name, `$(dirname "$0")`) {
		return true
	}
	return in.config.Script != nil && !strings.ContainsAny(name[:min(1, len(name))], "/$~") && in.config.Script.HasFileNamed(path.Base(name))
}

// strangers are the origins of text that someone chooses who cannot run the script.
const strangers = effect.FromNetwork | effect.FromFileName | effect.FromRepository | effect.FromLine

func assignsOnly(code value.Field) bool {
	name, _, assigns := strings.Cut(contentOf(code.Word).Text, "=")
	return assigns && !strings.Contains(strings.TrimSpace(name), " ")
}

// assignsEntry reports whether code assigns a variable whose name is made of a prefix and a key, as sh has no other tables.
func assignsEntry(code value.Field) bool {
	name, _, _ := strings.Cut(contentOf(code.Word).Text, "=")
	return strings.Contains(name, "\x00") && strings.Trim(name, "\x00") != ""
}

// isFromCaller reports whether an inherited variable is really the environment's, and not a global that the walk has not seen set.
func (in *interp) isFromCaller(u *value.Unknown) bool {
	name := strings.TrimPrefix(u.Name, "$")
	return syntax.ValidName(name) && name == strings.ToUpper(name) &&
		(name == "USER" || !in.config.Script.IsAssignedAnywhere(name) && !in.isAmbient(name))
}

// payloadInCode is an unknown's payload, in which the working directory counts as a file's name.
func payloadInCode(u *value.Unknown) effect.Payload {
	// Where a script is installed is nobody's choice but its owner's.
	if u.Name == "$PWD" && u.Payload.Origin == 0 && !locate.IsNearScript(value.Word{Parts: u.Stands}.Prefix()) {
		return effect.Payload{Origin: effect.FromFileName}
	}
	return u.Payload
}

// notePasting remembers that the running function makes code of unknown text, if its arguments can be from outside. Where
// the code fetches something or picks from what was fetched, any unknown argument counts: addresses and names come from servers too.
func (in *interp) notePasting(code value.Word, from effect.Origin) {
	f := in.frame
	for f != nil && f.callee == nil {
		f = f.outer
	}
	if f == nil || f.callee.pastesArguments {
		return
	}
	from |= effect.FromArgument | effect.FromInput
	if in.streams.stdin.Payload().Origin.Has(effect.FromNetwork) || startsDownload(code.Prefix()) {
		from |= effect.FromEnvironment | effect.FromProgram
	}
	f.callee.pastesArguments = f.arguments.all().Payload().Origin.Has(from)
}

func startsDownload(code string) bool {
	return slices.ContainsFunc(strings.Fields(code), func(word string) bool { return word == "curl" || word == "wget" })
}

// emitPasted records that a part of some text is run by a program, or by the shell for a prompt.
func (in *interp) emitPasted(text value.Field, at int, runner string) {
	part := text.Parts[at]
	payload := payloadInCode(part.Unknown)
	// What callers pass is known, and is nothing from outside. But single quotes show that a function is meant for any text.
	isForAnyText := runner == "eval" && openQuote(contentOf(value.Word{Parts: text.Parts[:at]}).Text) == '\'' &&
		!strings.HasPrefix(text.Prefix(), "function ") && !strings.HasPrefix(text.Prefix(), "declare -")
	if in.hasCallers && payload.Origin&^effect.FromProgram == effect.FromCaller && !isForAnyText {
		return
	}
	run := text.With(value.Text(part.Text))
	run.Word, run.When = run.Via(effect.Pasted, runner, text.Span), nil
	// A helper that only hands its argument to eval is not where the text is pasted.
	call, called := in.context.Nearest(effect.Called)
	if called && call.Span != text.Span && isArgumentAlone(in.textOf(text.Span)) && text.Sole() == nil {
		run.Span = call.Span
	}
	origin := effect.Step{Kind: effect.ComesFrom, Name: part.Unknown.Name, Span: part.Unknown.Span}
	if f := in.frame.function(); origin.Span.End == 0 && f != nil && f.callee != nil {
		origin.Name = f.callee.name + " " + origin.Name
	}
	e := effect.Effect{
		Kind: effect.Run, Steps: []effect.Step{origin}, Target: effect.Target{Name: part.Text}, Traits: effect.BuiltAtRunTime, Payload: payload,
	}
	if code := in.excused[part.Unknown.Splits]; code != nil {
		e.Excuse = code.name
	}
	in.emit(e, run)
}

func isArgumentAlone(operand string) bool {
	return wordlist.Has("1 2 3 @ *", strings.Trim(operand, `"${}`))
}

// isUnchecked reports whether a part is unknown text that nothing has vetted.
func (in *interp) isUnchecked(part value.Part) bool {
	return part.Kind == value.Hole && part.Flags&value.Vetted == 0 && !part.Unknown.Shape.Has(value.Numeric|value.Setup) &&
		!in.st.excludes(part.Unknown.Splits)
}

// notePastes records the raw parts of a text that another language runs, as far as they stand where it takes data.
func (in *interp) notePastes(text value.Field, runner string, from effect.Origin, takesData func(before string) bool) {
	if !in.config.AnyCaller {
		return
	}
	for i, part := range text.Parts {
		if in.isUnchecked(part) && takesData(contentOf(value.Word{Parts: text.Parts[:i]}).Text) {
			in.notePasting(text.Word, from)
			origin := payloadInCode(part.Unknown).Origin
			isTyped := origin == effect.FromEnvironment && namesFreeText(part.Unknown.Name) && in.isFromCaller(part.Unknown)
			if isRaw(part.Unknown) && (isTyped || origin.Has(from|effect.FromArgument|effect.FromInput|effect.FromCaller)) {
				in.emitPasted(text, i, runner)
			}
		}
	}
}

func (p *process) Interprets(text value.Field, language command.Language) {
	quote := [...]string{command.Awk: `"`, command.SQL: `'`}[language]
	from := strangers
	if language == command.Awk {
		from &^= effect.FromFileName // scripts look devices and interfaces up in tables that way
	}
	p.in.notePastes(text, p.in.program, from, func(before string) bool {
		// Between slashes awk takes a pattern, which the script's user may be meant to choose.
		inPattern := language == command.Awk && strings.Count(before, "/")%2 == 1
		return strings.Count(before, quote)%2 == 1 || (inPattern && text.Payload().Origin.Has(effect.FromNetwork|effect.FromRepository))
	})
}

// notePrompt is told of text that the shell expands once more to show it.
func (in *interp) notePrompt(v value.Value, span effect.Span) {
	for _, word := range v {
		if word.Payload().Origin.Has(effect.FromRepository | effect.FromNetwork) {
			word.Parts = slices.DeleteFunc(slices.Clone(word.Parts), func(p value.Part) bool {
				return p.Kind == value.Hole && !p.Unknown.Payload.Origin.Has(effect.FromRepository|effect.FromNetwork)
			})
			in.notePastes(value.Field{Word: word, Span: span}, "the prompt", strangers, func(string) bool { return true })
		}
	}
}

func isPrompt(name string) bool { return wordlist.Has("PS0 PS1 PS2 PROMPT RPROMPT RPS1", name) }

// holdsData reports whether the lines of a file are records, and not the settings or commands that its owner has put there.
func holdsData(file effect.Payload) bool {
	if !file.Origin.Has(effect.FromFile) || file.Origin.Has(effect.FromSecret|effect.FromProgram) {
		return false
	}
	name := path.Base(file.Source)
	if wordlist.HasWordOf("tmp xxxxxxxxxx env conf config cfg ini rc sh vars settings properties commands cmds script", name) {
		return false
	}
	return !strings.HasPrefix(name, "$") && !slices.ContainsFunc([]string{"/etc", "/proc", "/sys"}, func(dir string) bool {
		return effect.Within(file.Source, dir)
	})
}
