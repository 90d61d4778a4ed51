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
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A sedScript is what the commands of a script add up to.
type sedScript struct {
	reads, writes, runs []value.Field
	// runsInput is set when text made from the input is run.
	runsInput bool
	// prints is set when it has output under -n, or cannot be read in full.
	prints bool
	// masksValues is set when it replaces what follows the "=" of every line.
	masksValues bool
}

func runSed(c *call) {
	suffix, operands := sedBackupSuffix(c)
	source, files, complete := sedSource(c, operands)
	if noteUnseenScript(c, source); !complete {
		c.Opaque(effect.ProjectCode)
	}
	script := sedScript{prints: !complete}
	(&sedReader{script: &script, source: source, text: scriptText(source.Word)}).read()

	var input value.Value
	if !c.Is(cmd.InPlace) {
		input = kit.FilterInput(c, files)
	} else {
		for _, file := range files {
			input = input.Append(c.Content(file, false))
			sedEdit(c, file, suffix, script.prints)
			if source.Payload().Origin.Has(effect.FromSecret) {
				c.Store(file, value.Value{source.Word}, true)
			}
		}
	}
	lines := input
	text, known := source.Known()
	filter := func(file secret.File) (secret.File, bool) { return sedFilter(c, text, file) }
	isOneReplacement := strings.HasPrefix(text, "s") && !strings.ContainsAny(text, ";\n")
	if script.masksValues || isOneReplacement && kit.IsOfVariables(input) && secret.Masks(filter) {
		input = kit.NamesOnly(input)
	}
	for _, file := range script.reads {
		input = input.Append(c.Read(file))
	}
	if !known {
		input = input.Append(value.Value{source.Word})
	}
	output := c.Derive(input, 0)
	if known && !strings.ContainsAny(text, `'\`) && !strings.Contains(text, "[^") && isUnescaped(input) {
		output[0].Parts[0].Unknown.Shape |= value.Unescaped
	}
	if known && complete {
		output = kit.Showing(c, lines, output, filter)
	}
	for _, file := range script.writes {
		c.Write(file, output)
	}
	if script.runsInput {
		script.runs = append(script.runs, source.With(output[0]))
	}
	for _, code := range script.runs {
		c.RunCode(code, cmd.Scope{Maybe: true, Stdin: value.Of("")})
	}
	if !c.Is(cmd.InPlace) && (script.prints || !c.Has("-n --quiet --silent")) {
		if known && complete {
			output = listedSed(c, lines, output, text)
		}
		c.Print(output)
	}
}

// isUnescaped reports whether a stream holds text as someone else has written it.
func isUnescaped(input value.Value) bool {
	return slices.ContainsFunc(input, func(word value.Word) bool {
		return slices.ContainsFunc(word.Parts, func(p value.Part) bool {
			return p.Kind == value.Hole && p.Flags&value.Vetted == 0 && (p.Unknown.Splits != nil || p.Unknown.Shape.Has(value.Unescaped))
		})
	})
}

// sedBackupSuffix tells BSD's separate argument of -i from a script or a file.
func sedBackupSuffix(c *call) (suffix value.Word, operands []value.Field) {
	if joined, ok := c.Value("-i -I --in-place"); ok {
		return joined.Word, c.Operands
	}
	if !c.Has("-i -I") || len(c.Operands) < 2 {
		return value.Word{}, c.Operands
	}
	first, known := c.Operands[0].Known()
	usual := first == "" || wordlist.Has(".bak .backup .bk .orig .original .old .tmp .save .sav .prev .sed bak ~", first)
	// No script starts with a dot, though a file may.
	if known && (usual || (first[0] == '.' && !c.Is(cmd.NoFirst))) {
		return c.Operands[0].Word, c.Operands[1:]
	}
	return value.Word{}, c.Operands
}

func sedSource(c *call, operands []value.Field) (source value.Field, files []value.Field, complete bool) {
	if !c.Is(cmd.NoFirst) && len(operands) > 0 {
		return operands[0], operands[1:], true
	}
	source, complete = c.Implied(""), true
	var lines []value.Word
	for _, given := range c.Options {
		switch {
		case !given.HasValue:
		case wordlist.Has("-e --expression", given.Name):
			lines = append(lines, given.Value.Word, value.Text("\n"))
		case wordlist.Has("-f --file", given.Name):
			if text, known := c.Read(given.Value).Known(); known {
				lines = append(lines, value.Text(text+"\n"))
			} else {
				complete = false
			}
		}
	}
	return source.With(value.Concat(lines...)), operands, complete
}

func sedEdit(c *call, file value.Field, suffix value.Word, prints bool) {
	kit.BackUp(c, file, suffix)
	quiet := slices.IndexFunc(c.Options, func(given cmd.Given) bool { return !prints && wordlist.Has("-n --quiet --silent", given.Name) })
	c.Change(func(e *world.Edit) {
		how := world.Editing
		if quiet >= 0 {
			how = world.Replacing
		}
		for _, op := range c.Paths(file) {
			e.Require(op)
			e.Write(op, how, !c.Has("--follow-symlinks"))
		}
	}, func() {
		if quiet < 0 {
			c.Edit(file)
			return
		}
		c.Touch(effect.Read, file)
		c.Write(file.With(file.Via(effect.PrintsNothing, "-n", c.Options[quiet].Value.Span)), value.Of(""))
	})
}

// A sedReader walks the text of a script.
type sedReader struct {
	script *sedScript
	source value.Field
	text   string
	at     int
}

func (r *sedReader) read() {
	for r.skip(" \t\n;}"); r.at < len(r.text); r.skip(" \t\n;}") {
		start := r.at
		r.address()
		addressed := r.at > start
		command := r.next()
		switch command {
		case 's':
			r.substitution(addressed)
		case 'y':
			delimiter := r.next()
			r.delimited(delimiter, false)
			r.delimited(delimiter, false)
		case 'w', 'W':
			r.writeFile()
		case 'r', 'R':
			r.script.reads = append(r.script.reads, r.restOfLine())
			r.script.prints = true
		case 'e':
			r.run(r.restOfLine())
		case 'a', 'i', 'c':
			r.delimited('\n', false)
			r.script.prints = true
		case '#':
			r.restOfLine()
		case ':', 'b', 't', 'T', 'v':
			r.skipUntil(";\n")
		case 'q', 'Q', 'L':
			r.skip(" 0123456789")
		case '{', 'd', 'D', 'g', 'G', 'h', 'H', 'n', 'N', 'x', 'z':
		case 'p', 'P', 'l', '=', 'F':
			r.script.prints = true
		default: // an unknown part, or a mistake that sed refuses
			r.script.prints = true
			if command != '\n' && command != ';' {
				r.skipUntil(";\n")
			}
		}
	}
}

// next returns a newline at the end of the text.
func (r *sedReader) next() byte {
	if r.at >= len(r.text) {
		return '\n'
	}
	r.at++
	return r.text[r.at-1]
}

func (r *sedReader) skip(chars string) {
	for r.at < len(r.text) && strings.IndexByte(chars, r.text[r.at]) >= 0 {
		r.at++
	}
}

func (r *sedReader) skipUntil(chars string) {
	for r.at < len(r.text) && strings.IndexByte(chars, r.text[r.at]) < 0 {
		r.at++
	}
}

func (r *sedReader) address() {
	for {
		r.skip("0123456789$,~+! \t" + string(scriptHole))
		switch {
		case strings.HasPrefix(r.text[r.at:], "/"):
		case strings.HasPrefix(r.text[r.at:], `\`):
			r.at++
		default:
			return
		}
		r.delimited(r.next(), true)
		r.skip("IM")
	}
}

// delimited passes the text up to an unescaped delimiter, and returns where that text lies.
func (r *sedReader) delimited(delimiter byte, isRegexp bool) (start, end int) {
	start = r.at
	for r.at < len(r.text) {
		switch char := r.next(); {
		case char == delimiter:
			return start, r.at - 1
		case char == '\\':
			r.next()
		case char == '[' && isRegexp:
			r.bracket()
		}
	}
	return start, r.at
}

// bracket passes a bracket expression, in which the delimiter is an ordinary character.
func (r *sedReader) bracket() {
	for _, opening := range []string{"^", "]"} {
		if strings.HasPrefix(r.text[r.at:], opening) {
			r.at++
		}
	}
	for r.at < len(r.text) {
		char := r.next()
		if char == ']' {
			return
		}
		if char == '[' && strings.HasPrefix(r.text[r.at:], ":") {
			r.skipUntil("]")
			r.next()
		}
	}
}

func (r *sedReader) restOfLine() value.Field {
	r.skip(" \t")
	start := r.at
	r.skipUntil("\n")
	return r.source.With(scriptSlice(r.source.Word, start, r.at))
}

func (r *sedReader) writeFile() {
	file := r.restOfLine()
	r.script.writes = append(r.script.writes, file)
	r.script.prints = r.script.prints || file.Is("/dev/stdout")
}

func (r *sedReader) run(code value.Field) {
	r.script.prints = true
	if code.Empty() {
		r.script.runsInput = true
	} else {
		r.script.runs = append(r.script.runs, code)
	}
}

func (r *sedReader) substitution(addressed bool) {
	delimiter := r.next()
	start, end := r.delimited(delimiter, true)
	pattern := r.text[start:end]
	start, end = r.delimited(delimiter, false)
	replacement := r.text[start:end]
	literal := !strings.ContainsAny(escape.Unquote(replacement, string(delimiter)), `&\`+string(scriptHole))
	if !addressed && literal && wordlist.Has(`=.* =.*$ =.+ =.+$ =.\+ =..*`, pattern) {
		r.script.masksValues = true
	}
	flagsStart := r.at
	r.skip("gpiImMe0123456789 " + string(scriptHole))
	flags := r.text[flagsStart:r.at]
	r.script.prints = r.script.prints || strings.ContainsAny(flags, "p"+string(scriptHole))
	if strings.Contains(flags, "e") {
		code := r.source.With(value.Word{})
		if literal && wordlist.Has(".* ^.* ^.*$ .*$", pattern) {
			code.Word = value.Text(escape.Unquote(replacement, string(delimiter)))
		}
		r.run(code)
	}
	if strings.HasPrefix(r.text[r.at:], "w") {
		r.at++
		r.writeFile()
	}
}
