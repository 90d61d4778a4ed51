package index

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Body is a function, or the code of a file outside its functions.
type Body struct {
	File *File
	// Name is empty for the top of a file.
	Name string
	// Offset is where a function's body starts in the parsed text.
	Offset int

	statements int
	// sets are the global variables that it assigns, and checks those that it tests for text.
	sets, checks, exports []string
	// passes are those that it assigns for one command.
	passes []string
	calls  []call
	loads  []*Load
	// enteredFrom are the bodies that call or source it.
	enteredFrom []*Body
	// runs are the project's files that it names as a command, or hands to one.
	runs              []string
	turnsOn, turnsOff Options
	// last is the name of its last command, and returns is set if it has a return.
	last                       string
	exits, returns, changesDir bool
	// setsByName is set if it can assign a variable whose name it is given, and unmounts if it runs umount.
	setsByName, unmounts bool
	// isLoader is set for a function that sources a file which its caller chooses.
	isLoader bool
	summary  func() *Summary
}

// A call stands for a body's calls of one name, or for one call whose arguments name files of the project.
type call struct {
	name    string
	callees []*Body
	// always is set if no test stands before it.
	always bool
	named  []pattern
	offset int
	// loads is set once the callee is known to source what is named.
	loads bool
}

// Statements counts those that the body itself has.
func (b *Body) Statements() int { return b.statements }

// Returns reports whether the body has a return.
func (b *Body) Returns() bool { return b.returns }

// IsCalled reports whether the project has a call of the function.
func (b *Body) IsCalled() bool { return b.File.index.called[b.Name] }

// Declaration returns a function as the file's Tree has it; nil for one within a substitution.
func (b *Body) Declaration() *syntax.FuncDecl { return b.File.declarations()[b.Offset] }

func (f *File) findDeclarations() map[int]*syntax.FuncDecl {
	found := map[int]*syntax.FuncDecl{}
	syntax.Walk(f.Tree().File, func(node syntax.Node) bool {
		if decl, ok := node.(*syntax.FuncDecl); ok {
			found[int(decl.Body.Pos().Offset())] = decl
		}
		_, isWord := node.(*syntax.Word)
		return !isWord
	})
	return found
}

// FunctionAt returns the function whose body starts at an offset of the parsed text; nil if there is none.
func (f *File) FunctionAt(offset int) *Body {
	if at, found := slices.BinarySearchFunc(f.Functions, offset, func(b *Body, offset int) int { return b.Offset - offset }); found {
		return f.Functions[at]
	}
	return nil
}

// An outliner reads one body.
type outliner struct {
	*Body
	tree   *parse.Tree
	words  *wordReader
	locals map[string]bool
	// called has the place of each name among the calls.
	called map[string]int
	// always holds the commands that no test stands before.
	always map[syntax.Command]bool
	// forks counts the enclosing subshells, whose assignments and exits do not reach the caller.
	forks int
}

func (f *File) outline(tree *parse.Tree) {
	words := newWordReader(f, tree)
	f.Top = f.newBody("", 0, tree, words, tree.File.Stmts)
	if _, args := parse.Shebang(f.Text); len(args) > 0 {
		f.Top.turnsOn |= optionsIn(args, '-')
	}
	slices.SortFunc(f.Functions, func(a, b *Body) int { return a.Offset - b.Offset })
	if len(f.Functions) > 0 {
		f.latest, f.setInFunctions = map[string]*Body{}, map[string]bool{}
	}
	for _, function := range f.Functions {
		f.latest[function.Name] = function
		for _, name := range function.sets {
			f.setInFunctions[name] = true
		}
	}
}

func (f *File) newBody(name string, offset int, tree *parse.Tree, words *wordReader, stmts []*syntax.Stmt) *Body {
	b := &Body{File: f, Name: name, Offset: offset}
	b.summary = sync.OnceValue(b.summarize)
	o := &outliner{Body: b, tree: tree, words: words, locals: map[string]bool{}, called: map[string]int{}, always: map[syntax.Command]bool{}}
	o.markAlways(stmts)
	for _, stmt := range stmts {
		syntax.Walk(stmt, o.visit)
	}
	for _, names := range []*[]string{&b.sets, &b.checks} {
		slices.Sort(*names)
		*names = slices.DeleteFunc(slices.Compact(*names), func(name string) bool { return o.locals[name] })
	}
	return b
}

func (o *outliner) markAlways(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		o.last = ""
		switch cmd := stmt.Cmd.(type) {
		case *syntax.Block:
			o.markAlways(cmd.Stmts)
		case *syntax.BinaryCmd:
			if cmd.Op == syntax.OrStmt {
				o.always[cmd.X.Cmd] = true
			}
		case *syntax.CallExpr:
			o.always[cmd] = true
			o.last, _ = commandOf(cmd)
		}
	}
}

func (o *outliner) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		o.statements++
	case *syntax.FuncDecl:
		if node.Name != nil {
			function := o.File.newBody(node.Name.Value, int(node.Body.Pos().Offset()), o.tree, o.words, []*syntax.Stmt{node.Body})
			o.File.Functions = append(o.File.Functions, function)
			o.statements--
			return false
		}
	case *syntax.Subshell:
		return o.forked(node.Stmts)
	case *syntax.CmdSubst:
		return o.forked(node.Stmts)
	case *syntax.CallExpr:
		o.command(node)
	case *syntax.DeclClause:
		o.declaration(node)
	case *syntax.WordIter:
		o.assigns(node.Name.Value)
	case *syntax.ParamExp:
		o.expansion(node)
	case *syntax.UnaryTest:
		if word, ok := node.X.(*syntax.Word); ok {
			o.tests(node.Op.String(), word)
		}
	}
	return true
}

func (o *outliner) forked(stmts []*syntax.Stmt) bool {
	o.forks++
	for _, stmt := range stmts {
		syntax.Walk(stmt, o.visit)
	}
	o.forks--
	return false
}

func (o *outliner) assigns(name string) {
	if o.forks == 0 && syntax.ValidName(name) {
		o.sets = append(o.sets, name)
	}
}

func (o *outliner) expansion(param *syntax.ParamExp) {
	if param.Param == nil {
		return
	}
	if param.Exp == nil {
		o.File.reads[param.Param.Value]++
		return
	}
	switch param.Exp.Op {
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		o.assigns(param.Param.Value)
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		o.checks = append(o.checks, param.Param.Value)
	default:
	}
}

func (o *outliner) tests(operator string, word *syntax.Word) {
	if param := soleParameter(word); param != nil && wordlist.Has("-z -n", operator) {
		o.checks = append(o.checks, param.Param.Value)
	}
}

func (o *outliner) declaration(clause *syntax.DeclClause) {
	variant := clause.Variant.Value
	local, exported := o.Name != "" && variant != "export" && variant != "readonly", variant == "export"
	for _, arg := range clause.Args {
		switch {
		case arg.Name == nil:
			letters, isOption := strings.CutPrefix(arg.Value.Lit(), "-")
			local = local && (!isOption || !strings.Contains(letters, "g"))
			o.setsByName = o.setsByName || (isOption && strings.Contains(letters, "n"))
			exported = exported || (isOption && strings.Contains(letters, "x"))
		case local && !exported:
			o.locals[arg.Name.Value] = true
		case !arg.Naked:
			o.assigns(arg.Name.Value)
		}
		if arg.Name != nil && exported {
			o.exports = append(o.exports, arg.Name.Value)
		}
	}
}

// commandOf returns the name of a simple command and its arguments, past the words that only bypass functions.
func commandOf(cmd *syntax.CallExpr) (name string, args []*syntax.Word) {
	for args = cmd.Args; len(args) > 0; {
		if name, args = strings.TrimPrefix(args[0].Lit(), `\`), args[1:]; name != "builtin" && name != "command" {
			break
		}
	}
	return name, args
}

func (o *outliner) command(cmd *syntax.CallExpr) {
	for _, assign := range cmd.Assigns {
		if assign.Name != nil && len(cmd.Args) > 0 {
			o.passes, o.checks = append(o.passes, assign.Name.Value), append(o.checks, assign.Name.Value)
		} else if assign.Name != nil {
			o.assigns(assign.Name.Value)
		}
	}
	switch name, args := commandOf(cmd); name {
	case "source", ".":
		if len(args) > 0 {
			o.source(cmd, args[0])
		}
	case "read", "mapfile", "readarray", "getopts", "printf":
		for i, arg := range args {
			if name != "printf" || (i == 1 && args[0].Lit() == "-v") {
				o.assigns(arg.Lit())
				o.setsByName = o.setsByName || (soleParameter(arg) != nil && (name == "printf" || i == len(args)-1))
			}
		}
	case "[", "test":
		for i := 1; i < len(args); i++ {
			o.tests(args[i-1].Lit(), args[i])
		}
	case "set", "trap", "exit", "return", "cd", "pushd":
		if o.forks == 0 {
			o.control(name, args)
		}
	case "rm", "find", "mv", "chmod", "chown", "rsync":
		o.discountReads(args)
		o.call(cmd, name)
	case "eval":
		o.setsByName = o.setsByName || o.forks == 0
	case "umount":
		o.unmounts = true
	case "echo", ":", "true", "false", "shift", "unset", "break", "continue":
	default:
		o.call(cmd, name)
	}
}

// discountReads keeps a bug that has been copied into many scripts from vouching for itself.
func (o *outliner) discountReads(args []*syntax.Word) {
	for _, arg := range args {
		syntax.Walk(arg, func(node syntax.Node) bool {
			if param, ok := node.(*syntax.ParamExp); ok && param.Param != nil && param.Exp == nil {
				o.File.reads[param.Param.Value]--
			}
			_, isCommand := node.(*syntax.Stmt)
			return !isCommand
		})
	}
}

// control notes a builtin that changes the shell itself.
func (o *outliner) control(name string, args []*syntax.Word) {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg.Lit()
	}
	switch name {
	case "set":
		on, off := optionsIn(words, '-'), optionsIn(words, '+')
		// Whoever turns an option off and on again restores what the caller had.
		if o.Name != "" {
			on &^= o.turnsOff
		}
		o.turnsOn, o.turnsOff = o.turnsOn&^off|on, o.turnsOff&^on|off
	case "trap":
		if slices.Contains(words, "ERR") && words[0] != "-" {
			o.turnsOn |= Errexit
		}
	case "exit":
		o.exits = true
	case "return":
		o.returns = true
	default:
		o.changesDir = true
	}
}

func optionsIn(words []string, sign byte) Options {
	var options Options
	for i, word := range words {
		if len(word) < 2 || word[0] != sign || word[1] == '-' {
			continue
		}
		named := ""
		if strings.HasSuffix(word, "o") && i+1 < len(words) {
			named = words[i+1]
		}
		if strings.Contains(word, "e") || named == "errexit" {
			options |= Errexit
		}
		if named == "pipefail" {
			options |= Pipefail
		}
	}
	return options
}

func (o *outliner) call(cmd *syntax.CallExpr, name string) {
	const mostNamed = 5
	c := call{name: name, always: o.always[cmd], offset: int(cmd.Pos().Offset())}
	for i, word := range cmd.Args[:min(len(cmd.Args), mostNamed)] {
		p, names := o.words.namesFile(word, i > 0 && mayLoad(name))
		if !names {
			continue
		}
		if i > 0 {
			c.named = append(c.named, p)
		}
		o.runs = append(o.runs, o.File.find(p)...)
	}
	at, seen := o.called[name]
	switch {
	case name == "":
	case seen && c.named == nil:
		o.calls[at].always = o.calls[at].always || c.always
	default:
		if c.named == nil {
			o.called[name] = len(o.calls)
		}
		o.calls = append(o.calls, c)
	}
}
