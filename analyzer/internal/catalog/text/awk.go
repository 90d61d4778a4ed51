package text

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	"github.com/bashrisk/bashrisk/analyzer/internal/secret"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/escape"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// An awkRun is the state of reading one awk program.
type awkRun struct {
	*call
	source value.Field
	tokens []awkToken
	input  value.Value
	// variables hold the text that was last assigned to each.
	variables map[string]value.Word
	// peer is the host of a gawk network file that the program has used.
	peer *value.Field
	// unconditional is set for a program that is one BEGIN block without branches.
	unconditional bool
	// visits counts the tokens that have been looked at to find the ends of expressions.
	visits int
}

// These bound how often each token is looked at, on average, and the text that assignments can build.
const (
	maxAwkVisits = 128
	maxAwkText   = 4096
)

func runAwk(c *call) {
	c.ApplyOptions()
	a := &awkRun{call: c, variables: map[string]value.Word{}}
	operands := a.readSource()
	if c.Has("-g --gen-pot") { // the program is only scanned
		c.PrintUnseen()
		return
	}
	text := scriptText(a.source.Word)
	a.tokens = awkTokens(text)
	a.unconditional = len(a.tokens) > 0 && a.tokens[0].text == "BEGIN" && a.count("{") == 1 && a.count("if while for") == 0
	for _, assignment := range c.Values("-v --assign") {
		a.assign(assignment)
	}
	files := slices.DeleteFunc(slices.Clone(operands), a.assign)
	library, _ := c.Value("-i --include")
	inPlace := library.Is("inplace") || library.Is("inplace.awk")
	if inPlace {
		for _, file := range files {
			c.Edit(file)
		}
	} else if len(files) > 0 || c.Stdin() != nil {
		a.input = kit.FilterInput(c, files)
	}
	lines := a.input
	treatsAllAlike := strings.HasPrefix(text, "{") && a.count("{") == 1 && a.count("if") == 0
	if a.printsNoValues(text) || treatsAllAlike && kit.IsOfVariables(lines) && secret.Masks(a.filter) {
		a.input = kit.NamesOnly(a.input)
	}
	a.input = a.input.Append(kit.StreamOf(c.Values("-v --assign")))
	for at := range a.tokens {
		if a.visits > maxAwkVisits*len(a.tokens) {
			c.CutShort("the rest of the program given to " + c.Name)
			break
		}
		a.visit(at)
	}
	if !inPlace {
		program, _ := a.source.Known()
		c.Print(listedAwk(c, lines, kit.Showing(c, lines, c.Derive(a.input, 0), a.filter), program))
	}
}

// readSource collects the program's text, and returns the remaining operands.
func (a *awkRun) readSource() []value.Field {
	if !a.Is(cmd.NoFirst) && len(a.Operands) > 0 {
		a.source = a.Operands[0]
		a.Interprets(a.source, cmd.Awk)
		noteUnseenScript(a.call, a.source)
		return a.Operands[1:]
	}
	var pieces []value.Word
	for _, text := range a.Values("-e --source") {
		pieces = append(pieces, text.Word, value.Text("\n"))
	}
	for _, file := range a.Values("-f --file -E --exec") {
		for _, content := range a.Read(file) {
			switch {
			case cmd.IsUnseenFile(content):
				a.Emit(effect.Opaque, file, effect.ProjectCode, effect.Payload{})
			case content.TrimRight("\n").Sole() != nil:
				a.Emit(effect.Run, file, effect.BuiltAtRunTime, content.Payload())
			default:
				pieces = append(pieces, content, value.Text("\n"))
			}
		}
	}
	a.source = a.Implied("").With(value.Concat(pieces...))
	return a.Operands
}

// assign notes a name=value argument, and reports whether it is one.
func (a *awkRun) assign(argument value.Field) bool {
	name, _, found := strings.Cut(argument.Prefix(), "=")
	if !found || name == "" || strings.ContainsAny(name, "/.-") {
		return false
	}
	a.variables[name] = argument.Drop(len(name) + 1).Plain()
	return true
}

func (a *awkRun) count(texts string) int {
	count := 0
	for _, token := range a.tokens {
		if wordlist.Has(texts, token.text) {
			count++
		}
	}
	return count
}

// printsNoValues knows the programs that list the names of NAME=value lines, or count lines.
func (a *awkRun) printsNoValues(text string) bool {
	compact := strings.Join(strings.Fields(text), "")
	separator, _ := a.Value("-F --field-separator")
	return compact == "END{printNR}" || (separator.Is("=") && a.count("{") == 1 && strings.HasSuffix(compact, "{print$1}"))
}

func (a *awkRun) textAt(at int) string {
	if at < 0 || at >= len(a.tokens) {
		return ""
	}
	return a.tokens[at].text
}

func (a *awkRun) visit(at int) {
	switch text := a.textAt(at); {
	case text == "system" && a.textAt(at+1) == "(":
		a.run(a.evaluate(a.expression(at+2, ""), 0), value.Of(""))
	case text == "print" || text == "printf":
		a.print(at + 1)
	case text == "getline":
		a.getline(at)
	case text == "=" && at > 0 && a.tokens[at-1].kind == awkName && a.textAt(at-2) != "$":
		assigned := a.expression(at+1, ",")
		if name := a.textAt(at - 1); slices.ContainsFunc(assigned, func(t awkToken) bool { return t.kind == awkString }) {
			a.variables[name] = a.evaluate(assigned, 0)
		} else {
			delete(a.variables, name)
		}
	}
}

// expression returns the tokens from at to the end of the statement or bracket, or to one of the stops.
func (a *awkRun) expression(at int, stops string) []awkToken {
	tokens := a.tokens[min(at, len(a.tokens)):]
	depth := 0
	for i, token := range tokens {
		a.visits++
		switch {
		case token.kind != awkSymbol:
		case token.text == "(" || token.text == "[":
			depth++
		case depth > 0 && (token.text == ")" || token.text == "]"):
			depth--
		case depth == 0 && (wordlist.Has("; \n { } ) ]", token.text) || wordlist.Has(stops, token.text)):
			return tokens[:i]
		}
	}
	return tokens
}

// evaluate returns the text of a concatenation. What is not a string becomes an unknown of the given shape.
func (a *awkRun) evaluate(tokens []awkToken, shape value.Shape) value.Word {
	unknown := a.Unknown(shape, a.input.Payload().Merge(effect.Payload{Origin: effect.FromProgram})).Word()
	var pieces []value.Word
	afterUnknown := false
	for i, token := range tokens {
		assigned, isVariable := a.variables[token.text]
		switch {
		case token.text == "(" || token.text == ")" || token.text == "sprintf":
			continue
		case token.kind == awkString && i > 1 && tokens[i-2].text == "sprintf":
			formatted := a.stringOf(token).Replace("%s", unknown).Replace("%d", unknown)
			return value.Concat(append(pieces, formatted)...).Plain()
		case token.kind == awkString:
			pieces = append(pieces, a.stringOf(token))
		case isVariable && (i == 0 || tokens[i-1].text != "$") && assigned.Size() < maxAwkText:
			pieces = append(pieces, assigned)
		case token.text == ",":
			pieces = append(pieces, value.Text(" "))
		default:
			if !afterUnknown {
				pieces = append(pieces, unknown)
			}
			afterUnknown = true
			continue
		}
		afterUnknown = false
	}
	return value.Concat(pieces...).Plain()
}

func (a *awkRun) stringOf(token awkToken) value.Word {
	word := scriptSlice(a.source.Word, token.start, token.end)
	for i, part := range word.Parts {
		if part.Kind == value.Literal {
			word.Parts[i].Text = escape.Decode(part.Text)
		}
	}
	return word
}

func (a *awkRun) field(word value.Word) value.Field {
	field := a.source.With(word)
	field.Hedged = field.Hedged || !a.unconditional
	return field
}

func (a *awkRun) print(at int) {
	printed := a.expression(at, "> >> | |&")
	a.input = a.input.Append(a.environmentIn(printed))
	at += len(printed)
	operator := a.textAt(at)
	if !wordlist.Has("> >> | |&", operator) {
		return
	}
	output := a.Derive(a.input, 0)
	if text, known := a.evaluate(printed, 0).Known(); known && len(printed) > 0 {
		output = value.Of(text + "\n")
	}
	target := a.expression(at+1, "")
	if operator[0] == '|' {
		a.run(a.evaluate(target, 0), output)
		return
	}
	// A name made from the input, as when a table is split by a column, is taken to stay in its folder.
	file, kind := a.field(a.evaluate(target, value.BaseName)), effect.Write
	if operator == ">>" {
		kind = effect.Append
	}
	a.File(kind, file, cmd.Access{})
	a.Store(file, output, kind == effect.Append)
}

// environmentIn returns the secrets that an expression takes from ENVIRON.
func (a *awkRun) environmentIn(tokens []awkToken) value.Value {
	var used value.Value
	for i := 0; i+2 < len(tokens); i++ {
		if tokens[i].text != "ENVIRON" {
			continue
		}
		variable := kit.WholeEnvironment(a.call)
		if key := tokens[i+2]; key.kind == awkString {
			variable = a.Getenv(a.stringOf(key).String())
		}
		if variable.Payload().Origin.Has(effect.FromSecret) {
			used = variable
		}
	}
	return used
}

func (a *awkRun) getline(at int) {
	if wordlist.Has("| |&", a.textAt(at-1)) {
		a.run(a.evaluate(a.operandBefore(at-1), 0), value.Of(""))
		return
	}
	at += 1 + len(a.expression(at+1, "< > && ||"))
	if a.textAt(at) == "<" {
		file := a.source.With(a.evaluate(a.expression(at+1, "> >= == != && ||"), 0))
		a.input = a.input.Append(a.Read(file))
	}
}

// operandBefore returns the concatenation that ends at a token.
func (a *awkRun) operandBefore(end int) []awkToken {
	start, depth := end, 0
	for ; start > 0; start-- {
		a.visits++
		switch text := a.textAt(start - 1); {
		case text == ")":
			depth++
		case text == "(" && depth > 0:
			depth--
			if depth == 0 && wordlist.Has("if while for", a.textAt(start-2)) {
				return a.tokens[start+len(a.expression(start, "")) : end]
			}
		case depth == 0 && wordlist.Has("; \n { } ( = , && || ! else do", text):
			return a.tokens[start:end]
		}
	}
	return a.tokens[start:end]
}

func (a *awkRun) run(code value.Word, stdin value.Value) {
	_, known := code.Known()
	switch {
	case strings.HasPrefix(code.Prefix(), "/inet"):
		// The name is /inet/protocol/local-port/host/port.
		address, _, _ := code.CutLast("/")
		_, host, _ := address.CutLast("/")
		peer := a.source.With(host)
		a.peer = &peer
		a.Contact(effect.Connect, peer, stdin)
	case a.peer != nil && !known:
		a.Contact(effect.RemoteShell, *a.peer, nil)
	default:
		a.RunCode(a.source.With(code), cmd.Scope{Stdin: stdin, Maybe: !a.unconditional})
	}
}
