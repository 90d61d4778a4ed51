package script

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// system starts a command that prints where the program does.
func system(m *machine, in invocation) *object {
	stdout := in.option("stdout")
	return m.spawn(in, in.option("capture_output").isTrue() || stdout != nil && stdout.name != "sys.stdout")
}

// capture starts a command and returns what it prints.
func capture(m *machine, in invocation) *object {
	if in.name == "popen" {
		in.args = slices.DeleteFunc(slices.Clone(in.args), func(o *object) bool { return o.isText("r") || o.isText("w") })
	}
	stdio := in.option("stdio")
	output := m.spawn(in, stdio == nil || !stdio.isText("inherit"))
	m.callBack(in, output)
	return output
}

// replaceProcess covers the exec family, in which the program's name is given twice.
func replaceProcess(m *machine, in invocation) *object {
	argv := flatten(in.args)
	in.args = slices.Delete(argv, min(1, len(argv)), min(2, len(argv)))
	return m.spawn(in, false)
}

func (m *machine) spawn(in invocation, captures bool) *object {
	if at := slices.IndexFunc(in.args, func(o *object) bool { return o.kind == list && o.choices != nil }); at >= 0 && !m.isCostly() {
		return m.eachChoice(in.args[at], func(choice *object) *object {
			chosen := in
			chosen.args = slices.Replace(slices.Clone(in.args), at, at+1, choice)
			return m.spawn(chosen, captures)
		})
	}
	m.steps += len(in.args)
	words := flatten(in.args)
	if more := in.option("args cmd"); more != nil {
		words = append(words, flatten([]*object{more})...)
	}
	if len(words) == 0 {
		return m.nothing()
	}
	if in.option("shell").isTrue() && m.is(javascript) {
		words = []*object{m.joined(words, textOf(" "))}
	}
	if m.handsOverShell(words) {
		return m.nothing()
	}
	scope := command.Scope{Maybe: m.doubt > 0 || m.Code.Hedged}
	if fed := in.option("input"); fed != nil {
		scope.Stdin = fed.text
	}
	run := func() {
		if len(words) == 1 {
			m.runCode(words[0], scope)
		} else {
			m.runArgv(words, scope)
		}
	}
	dirs := in.option("cwd chdir")
	if dirs == nil {
		return m.valueOf(m.call.Child(run, captures))
	}
	var output value.Value
	for _, dir := range m.fields(dirs) {
		output = output.Union(m.call.Child(func() {
			m.call.Chdir(m.commandField(dir, false))
			run()
		}, captures))
	}
	return m.valueOf(output)
}

// handsOverShell notes a shell without a script, or a command that a socket supplies. Either gives a socket's peer control.
func (m *machine) handsOverShell(words []*object) bool {
	if m.isFromPeer(payloadOf(words[0])) {
		m.hasShell = true
		return true
	}
	line := strings.Fields(m.joined(words, textOf(" ")).text[0].String())
	isScript := func(word string) bool {
		return !strings.ContainsAny(word, "<>") && !wordlist.Has("-i -l -p -s -li -il", word)
	}
	if len(line) > 0 && wordlist.Has("sh bash dash zsh ksh ash fish $SHELL", line[0][strings.LastIndexByte(line[0], '/')+1:]) &&
		!slices.ContainsFunc(line[1:], isScript) {
		m.hasShell = true
		return m.peer != nil
	}
	return false
}

// isUnworked reports whether a text starts with what the analysis could not work out, and did not come from the network.
func isUnworked(word value.Word) bool {
	if len(word.Parts) == 0 || word.Parts[0].Kind != value.Hole {
		return false
	}
	start := word.Parts[0].Unknown
	return start.Name == unknownName && !start.Payload.Origin.Has(effect.FromNetwork)
}

// commandField takes a computed path to stay in the working directory, unless a tree is deleted there.
func (m *machine) commandField(field value.Field, deletesTree bool) value.Field {
	field.Word = reshape(field.Word, value.Relative|value.Some, func(u *value.Unknown) bool {
		return u.Name == unknownName && (!deletesTree || u.Payload.Origin.Has(effect.FromCaller))
	})
	return field
}

// deletesTree reports whether a command line has rm with an option for recursion.
func deletesTree(line *object) bool {
	words := strings.Fields(strings.ToLower(line.text[0].String()))
	rm := slices.IndexFunc(words, func(word string) bool { return word[strings.LastIndexAny(word, "/;&|('\"")+1:] == "rm" })
	return rm >= 0 && slices.ContainsFunc(words[rm+1:], func(word string) bool {
		return word == "--recursive" || strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, "r")
	})
}

func (m *machine) runCode(code *object, scope command.Scope) {
	for _, field := range m.fields(code) {
		if isUnworked(field.Word) {
			m.noteUnseen("a command")
		} else {
			m.call.RunCode(m.commandField(field, deletesTree(code)), scope)
		}
	}
}

// runArgv runs each combination of the words' texts. If those are too many, it runs enough of them to use each text once.
func (m *machine) runArgv(words []*object, scope command.Scope) {
	rounds, combinations, deletes := 1, 1, deletesTree(m.joined(words, textOf(" ")))
	for _, word := range words {
		rounds, combinations = max(rounds, len(word.text)), min(combinations*len(word.text), maxChoices+1)
	}
	triesAll := combinations <= maxChoices
	if triesAll {
		rounds = combinations
	} else {
		m.noteUnseen("some forms of a command")
	}
	for round := range rounds {
		argv, digits := make([]value.Field, len(words)), round
		for i, word := range words {
			choice := min(round, len(word.text)-1)
			if triesAll {
				choice, digits = digits%len(word.text), digits/len(word.text)
			}
			argv[i] = m.commandField(m.fields(word)[choice], deletes)
		}
		if isUnworked(argv[0].Word) {
			m.noteUnseen("a command")
		} else {
			m.call.Run(argv, scope)
		}
	}
}

func interpreter(m *machine, _ invocation) *object {
	name, _, _ := strings.Cut(m.call.Name, " ")
	return textOf(name)
}

// evaluateText runs text as code of the same language.
func evaluateText(m *machine, in invocation) *object {
	code := first(m, in)
	if isFunction(code) {
		return m.invoke(code.function, invocation{})
	}
	result := m.derive(code)
	for _, field := range m.fields(code) {
		switch payload, sole := field.Payload(), field.Sole(); {
		case m.isFromPeer(payload):
			m.hasShell = true
		case payload.Origin.Has(effect.FromNetwork):
			m.call.Emit(effect.Run, field.With(value.Text("code from "+payload.Source)), effect.BuiltAtRunTime, payload)
		case sole != nil && sole.Unknown.Name == encodedName:
			m.call.Emit(effect.Opaque, field.With(value.Text("the encoded code given to "+m.call.Name)), effect.BuiltAtRunTime, payload)
		case sole == nil:
			result = m.runText(field.Word)
		default: // as for python -c "$code", this is no ground to ask
			m.noteUnseen("text that is run")
		}
	}
	return result
}

func signal(m *machine, in invocation) *object {
	number := m.argument(in, 1, "")
	targets := in.args[:min(1, len(in.args))]
	if m.language.bareCalls {
		number, targets = first(m, in), flatten(in.from(1).args)
	}
	if number.isText("0") {
		return m.nothing()
	}
	argv := []value.Field{m.field(textOf("kill")), m.field(textOf("-TERM")), m.field(textOf("--"))}
	for _, target := range targets {
		argv = append(argv, m.field(target))
	}
	m.call.Child(func() { m.call.Run(argv, command.Scope{Maybe: m.doubt > 0}) }, true)
	return m.nothing()
}

func loadModule(m *machine, in invocation) *object {
	if name := first(m, in); strings.HasSuffix(name.text[0].Suffix(), ".json") {
		return m.contentOf(name)
	}
	return m.module(first(m, in))
}

func includeModule(m *machine, in invocation) *object {
	m.open(first(m, in).name)
	return m.nothing()
}

func attribute(m *machine, in invocation) *object {
	return m.index(first(m, in), m.argument(in, 1, ""))
}

func quoteForShell(m *machine, in invocation) *object {
	if text, known := first(m, in).known(); known && len(text) < maxText {
		return textOf(quote.Shell(text))
	}
	return m.concat(textOf("'"), first(m, in), textOf("'"))
}

// noteForkBomb finds an endless loop that does nothing but fork.
func (m *machine) noteForkBomb(keyword token, condition, body []token) {
	if len(condition) == 1 && condition[0].opens("(") {
		condition = condition[0].inner
	}
	if keyword.is("while") && wordlist.Has("1 True true fork fork(", spell(condition)) &&
		wordlist.Has("fork os.fork Process.fork pcntl_fork", strings.Trim(spell(body), ";(")) {
		m.call.Emit(effect.Exhaust, m.field(textOf("the process table")), effect.Everything, effect.Payload{})
	}
}
