package text

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func runEditor(c *call) {
	c.ApplyOptions()
	if c.Name == "nvim" && c.Has("-l") && len(c.Operands) > 0 { // a script and its arguments
		c.Touch(effect.Read, c.Operands[0])
		c.Opaque(effect.ProjectCode)
		c.Operands = nil
	}
	if c.Has("-S") { // a file of commands
		c.Opaque(effect.ProjectCode)
	}
	commands := c.Values("-c --cmd")
	var files []value.Field
	for _, operand := range c.Operands {
		switch {
		case strings.HasPrefix(operand.Prefix(), "+"):
			commands = append(commands, operand.With(operand.Drop(1)))
		case isKeyScript(c, operand):
			c.Read(operand)
		case !operand.Is("-"):
			files = append(files, operand)
		}
	}
	if isLineEditor(c) {
		commands = append(commands, pipedCommands(c)...)
	}
	for _, command := range commands {
		if verb, file := cutEditorVerb(command.Prefix()); wordlist.Has("e edit split sp vsplit vs tabedit args", verb) && len(file) > 1 {
			files = append(files, kit.WithHome(c, command.With(command.Drop(len(command.Prefix())-len(strings.TrimLeft(file, " "))))))
		}
	}
	onlyLooks := editorOnlyLooks(c, commands)
	isReadOnly := (c.Name == "view" || c.Has("-R -M --view")) && !slices.ContainsFunc(commands, forcesWrite)
	for _, file := range files {
		if onlyLooks || isReadOnly {
			c.Print(c.Read(file))
		} else {
			c.Edit(file)
		}
	}
	for _, command := range commands {
		editorCommand(c, command)
	}
}

// forcesWrite reports whether a line of commands saves a buffer although that is read-only.
func forcesWrite(line value.Field) bool {
	return slices.ContainsFunc(strings.Split(line.String(), "|"), func(command string) bool {
		return wordlist.Has("w! write! wq! x! xit! wa! wall! wqa! xa! up! update!", strings.Trim(command, ": "))
	})
}

// isKeyScript reports whether an operand is the value of -s, which takes one except in ex mode.
func isKeyScript(c *call, operand value.Field) bool {
	at := slices.IndexFunc(c.Args, func(arg value.Field) bool { return arg.Span == operand.Span })
	return at > 0 && c.Args[at-1].Is("-s") && !isLineEditor(c)
}

func isLineEditor(c *call) bool { return wordlist.Has("ed ex", c.Name) || c.Has("-e -E") }

// pipedCommands returns the lines of the input, without the text that they insert.
func pipedCommands(c *call) (commands []value.Field) {
	for _, script := range c.Stdin() {
		inserting := false
		for _, line := range script.Records("\n") {
			if inserting {
				inserting = !line.Is(".")
				continue
			}
			command := line.String()
			inserting = wordlist.Has("a i c", strings.TrimLeft(command[strings.LastIndexByte(command, '/')+1:], editorAddress))
			commands = append(commands, value.Field{Word: line, Span: c.Span})
		}
	}
	return commands
}

// editorOnlyLooks reports whether nobody gets to type, and none of the commands can save a file.
func editorOnlyLooks(c *call, commands []value.Field) bool {
	quits := func(command value.Field) bool {
		text := command.String()
		return wordlist.Has("q qa qall quit quitall cq cquit", strings.Trim(text[strings.LastIndexByte(text, '|')+1:], " :!"))
	}
	isScripted := isLineEditor(c) || c.Has("--headless") || slices.ContainsFunc(commands, quits)
	// Without ex mode, -s names a file of keys to type.
	runsScript := c.Has("-S") || (c.Has("-s") && !isLineEditor(c))
	return isScripted && !runsScript && len(commands) > 0 && !slices.ContainsFunc(commands, maySave)
}

// maySave reports whether a line of commands can write a buffer back, or runs commands that are not in it.
func maySave(command value.Field) bool {
	line, known := command.Known()
	return !known || linePossiblySaves(line)
}

func linePossiblySaves(line string) bool {
	// Each can be cut short.
	const saves = "write wq wqall wall wnext wprevious wNext xit xall exit update saveas execute source runtime luafile autocmd " +
		"python3 pyfile ruby make"
	if verb, code := cutEditorVerb(line); verb == "lua" {
		return luaMaySave(code)
	}
	if wordlist.AnyIn("execute( writefile( feedkeys( autowrite", line) {
		return true
	}
	for part := range strings.SplitSeq(line, "|") {
		verb, rest := cutEditorVerb(part)
		// One letter is the most common command with it, which for these is print, edit, read and so on.
		isShort := len(verb) == 1 && !wordlist.Has("w x W", verb)
		startsWithVerb := func(name string) bool { return strings.HasPrefix(name, verb) }
		switch {
		case verb == "" && strings.HasPrefix(rest, "@"), strings.HasPrefix(verb, "norm") && wordlist.AnyIn("ZZ : @", rest):
			return true
		case verb != "" && !isShort && verb != "ex" && (verb == "W" || slices.ContainsFunc(strings.Fields(saves), startsWithVerb)):
			return true
		}
	}
	return false
}

// luaMaySave looks for the calls that write, and for commands in the strings.
func luaMaySave(code string) bool {
	if wordlist.AnyIn("cmd.w cmd.x cmd.up cmd.sav cmd[ writefile feedkeys nvim_input nvim_cmd io.open os. dofile load( [[", code) {
		return true
	}
	pieces := strings.Split(strings.ReplaceAll(code, "'", `"`), `"`)
	for i := 1; i < len(pieces); i += 2 {
		if verb, _ := cutEditorVerb(pieces[i]); verb == "lua" || linePossiblySaves(pieces[i]) {
			return wordlist.AnyIn("cmd command exec", code)
		}
	}
	return false
}

// cutEditorVerb returns a command's name and what follows, after its addresses and after prefixes such as silent and g/pattern/.
func cutEditorVerb(command string) (verb, rest string) {
	const prefixes = "silent sil verbose g v global vglobal argdo bufdo windo tabdo cdo cfdo ldo lfdo noautocmd noa keepjumps " +
		"keepalt keeppatterns lockmarks confirm conf unsilent"
	for {
		command = strings.TrimLeft(command, editorAddress)
		end := len(command) - len(strings.TrimLeftFunc(command, unicode.IsLetter))
		switch verb, rest = command[:end], strings.TrimPrefix(command[end:], "!"); {
		case strings.HasPrefix(command, "/"):
			_, command, _ = strings.Cut(command[1:], "/")
		case wordlist.Has(prefixes, verb):
			command = rest
		default:
			return verb, rest
		}
	}
}

const editorAddress = ": %$.,;+-0123456789"

// editorCommand follows the commands of ed and ex that reach beyond the file being edited.
func editorCommand(c *call, command value.Field) {
	prefix := command.Prefix()
	rest := strings.TrimLeft(prefix, editorAddress)
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "silent! "), "silent ")
	verb, argument, hasArgument := strings.Cut(rest, " ")
	after := func(text string) value.Field { return command.With(command.Drop(len(prefix) - len(text))) }
	switch {
	case strings.HasPrefix(rest, "!"):
		c.RunCode(after(rest[1:]), cmd.Scope{Stdin: value.Of("")})
	case wordlist.Has("r read w write", verb) && strings.HasPrefix(argument, "!"):
		c.RunCode(after(argument[1:]), cmd.Scope{Stdin: c.Produce(0)})
	case wordlist.Has("w w! wq wq! write write! saveas", verb) && hasArgument && !strings.ContainsAny(argument, "|>"):
		c.Write(kit.WithHome(c, after(argument)), c.Produce(0))
	case mayRunCode(command):
		c.Opaque(0)
		if _, code, found := command.Cut("| !"); found {
			c.RunCode(command.With(code), cmd.Scope{Stdin: value.Of(""), Maybe: true})
		}
	}
}

// mayRunCode reports whether a line of commands has one that runs a program, or code in a language that is not read.
func mayRunCode(line value.Field) bool {
	const verbs = "call cal execute exe exec lua luado luafile python py python3 py3 pyfile py3file perl ruby source so runtime " +
		"make terminal term eval"
	return line.Sole() != nil || wordlist.AnyIn("system( systemlist( delete( writefile( execute(", line.String()) ||
		slices.ContainsFunc(strings.Split(line.String(), "|"), func(part string) bool {
			verb, _ := cutEditorVerb(part)
			return wordlist.Has(verbs, verb) || strings.HasPrefix(strings.TrimLeft(part, editorAddress), "!")
		})
}

// runEmacs edits its files, unless it runs in batch mode with code that saves nothing.
func runEmacs(c *call) {
	code := c.Values("--eval -eval --execute")
	functions := c.Values("-f --funcall -funcall")
	libraries := c.Values("-l --load -load --script -script")
	saves := slices.ContainsFunc(slices.Concat(code, functions), func(text value.Field) bool {
		lisp, known := text.Known()
		return !known || wordlist.AnyIn("save-buffer save-some write-file write-region", lisp)
	})
	isBatch := c.Has("--batch -batch --script -script")
	for _, file := range c.Operands {
		switch {
		case strings.HasPrefix(file.Prefix(), "+"):
		case isBatch && !saves:
			c.Touch(effect.Read, file)
		default:
			c.Edit(file)
		}
	}
	for _, library := range libraries {
		c.Touch(effect.Read, library)
	}
	for _, text := range code {
		followLisp(c, text)
	}
	if len(code)+len(functions)+len(libraries) > 0 {
		c.Opaque(0)
		c.PrintUnseen()
	}
}

// followLisp follows the calls that run a command or delete a file, where their first argument is a string.
func followLisp(c *call, code value.Field) {
	for form := range strings.SplitSeq(code.Prefix(), "(") {
		function, rest, _ := strings.Cut(form, ` "`)
		text, _, isWhole := strings.Cut(rest, `"`)
		argument := kit.WithHome(c, code.With(value.Text(text)))
		switch {
		case !isWhole:
		case wordlist.Has("shell-command shell-command-to-string call-process-shell-command async-shell-command", function):
			c.RunCode(argument, cmd.Scope{Stdin: value.Of("")})
		case wordlist.Has("delete-file delete-directory", function):
			c.File(effect.Delete, argument, cmd.Access{Recursive: function == "delete-directory"})
		}
	}
}
