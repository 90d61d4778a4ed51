package foreign

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// keywordCommand is for fish and csh, whose blocks run from a keyword to `end`.
func (t *translator) keywordCommand(c *command) string {
	keyword, rest := c.words[0].text(), c.words[1:]
	if commands, isGroup := c.words[0].inner(); isGroup && t.language == Csh && c.words[0].pieces[0].text == "(" {
		return "( " + t.list(commands) + "\n)"
	}
	switch keyword {
	case "and":
		c.joiner = "&&"
		return t.nested(rest)
	case "or":
		c.joiner = "||"
		return t.nested(rest)
	case "not", "!":
		return "{ " + t.list([]command{{words: rest}}) + "\n" + undecided + "; }"
	case "if", "while":
		return t.conditional(keyword, rest)
	case "switch":
		return t.open("if "+undecided+"; then ", "fi") + t.evaluate(rest)
	case "else", "case", "default:":
		if len(t.closers) == 0 || t.closers[len(t.closers)-1] != "fi" {
			return ":"
		}
		c.joiner = ""
		return "elif " + undecided + "; then " + t.branch(keyword, rest)
	case "for", "foreach":
		return t.loop(rest)
	case "function":
		if len(rest) > 0 && isName(strings.ReplaceAll(rest[0].text(), "-", "_")) {
			return t.open("function "+rest[0].text()+" { :", "}")
		}
		return t.open("if "+undecided+"; then :", "fi")
	case "begin":
		return t.open("{ ", "}") + t.nested(rest)
	case "end", "endif", "endsw":
		if len(t.closers) == 0 {
			return ":"
		}
		closer := t.closers[len(t.closers)-1]
		c.joiner, t.closers = "", t.closers[:len(t.closers)-1]
		return closer
	default:
		return t.unixCommand(c.words)
	}
}

// branch returns what runs on the line of an else or a case.
func (t *translator) branch(keyword string, words []word) string {
	switch {
	case keyword != "else" || len(words) == 0:
		return t.evaluate(words)
	case words[0].text() != "if":
		return t.nested(words)
	case t.language == Fish:
		return t.nested(words[1:])
	default:
		return t.cshCondition(words[1:])
	}
}

// cshCondition runs the commands of an expression, which stand in backquotes or between braces.
func (t *translator) cshCondition(words []word) string {
	steps := []string{":"}
	for ; len(words) > 0; words = words[1:] {
		if words[0].start() == "{" {
			end := slices.IndexFunc(append(slices.Clip(words), literal("}")), func(w word) bool { return w.start() == "}" })
			steps, words = append(steps, t.list([]command{{words: words[1:end]}})), words[end-1:]
			continue
		}
		for _, p := range words[0].pieces {
			if p.kind == group && p.text != "(" {
				steps = append(steps, t.evaluate([]word{{pieces: []piece{p}}}))
				continue
			}
			for _, c := range p.inner {
				operands := slices.Clone(c.words)
				for _, r := range c.redirects { // here > and < compare
					operands = append(operands, r.target)
				}
				steps = append(steps, t.cshCondition(operands))
			}
		}
	}
	return "{ " + strings.Join(steps, "\n") + "\n}"
}

// nested returns the command that follows a keyword on its line. It may open a block, but cannot end one.
func (t *translator) nested(words []word) string {
	if len(words) > 0 && wordlist.Has("end endif endsw else case default:", words[0].text()) {
		return ":"
	}
	return t.command(&command{words: words})
}

func (t *translator) open(opener, closer string) string {
	t.closers = append(t.closers, closer)
	return opener
}

// conditional opens a block, in which the condition is the first command.
func (t *translator) conditional(keyword string, words []word) string {
	opener, closer := "if "+undecided+"; then ", "fi"
	if keyword == "while" {
		opener, closer = "while "+undecided+"; do ", "done"
	}
	if t.language == Fish {
		return t.open(opener, closer) + t.nested(words)
	}
	// In csh the condition is an expression, and `if` can take one command in place of a block.
	if len(words) > 1 && keyword == "if" && words[len(words)-1].text() != "then" {
		end := 1 + max(0, slices.IndexFunc(words, func(w word) bool { return w.start() == "}" }))
		return "{ " + t.cshCondition(words[:end]) + "\n" + maybe(t.list([]command{{words: words[end:]}})) + "\n}"
	}
	return t.open(opener, closer) + t.cshCondition(words)
}

// loop opens `for name in a b`, or csh's `foreach name (a b)`.
func (t *translator) loop(words []word) string {
	if len(words) < 2 || !isName(words[0].text()) {
		return t.open("if "+undecided+"; then ", "fi") + t.evaluate(words)
	}
	items := words[2:]
	if t.language == Csh {
		items = words[1].items()
	}
	return t.open("for "+words[0].text()+" in "+t.words(items)+"; do :", "done")
}

func (t *translator) unixCommand(words []word) string {
	name, args := words[0].text(), words[1:]
	switch {
	case name == "set" && t.language == Fish:
		return t.fishSet(args)
	case wordlist.Has("set setenv @", name) && t.language == Csh && len(args) > 0:
		variable, assigned := splitAssignment(args)
		if len(assigned) == 1 && assigned[0].pieces[0].text == "(" {
			assigned = assigned[0].items()
		}
		return t.assign(variable, assigned)
	case t.language == Fish && name == "psub":
		return `{ psub=$(mktemp); cat > "$psub"; echo "$psub"; }`
	case t.language == Fish && name == "eval":
		return `fish -c "$(echo ` + t.words(args) + `)"`
	case t.language == Fish && wordlist.Has("source .", name):
		return "fish " + t.words(args)
	case t.language == Fish && wordlist.Has("string math count contains path functions abbr bind complete status set_color argparse", name):
		return t.opaque(args)
	case strings.Contains(words[0].start(), "=") && t.language == Fish:
		return "env " + t.words(words)
	default:
		return t.words(words)
	}
}

// fishSet reads `set -x name a b`.
func (t *translator) fishSet(args []word) string {
	var options string
	for len(args) > 0 && strings.HasPrefix(args[0].start(), "-") {
		option := args[0].start()
		if long, isLong := strings.CutPrefix(option, "--"); isLong {
			option = strings.Replace(long, "export", "x", 1)
			option = option[:min(1, len(option))]
		}
		options, args = options+option, args[1:]
	}
	switch {
	case strings.ContainsAny(options, "qen"): // it tests, erases or lists names
		return "{ " + t.evaluate(args) + "; " + undecided + "; }"
	case len(args) == 0:
		return "set"
	case strings.Contains(options, "S") && isName(args[0].text()):
		return "echo " + t.variable(args[0].text())
	case strings.ContainsAny(options, "ap") && isName(args[0].text()):
		return args[0].text() + "+=(" + t.words(args[1:]) + ")"
	case strings.Contains(options, "x") && len(args) == 2 && isName(args[0].text()) && !args[1].isPattern():
		return "export " + t.assign(args[0].text(), args[1:])
	default:
		return t.assign(args[0].text(), args[1:])
	}
}

// splitAssignment reads `name = a`, `name=a` and `name a`.
func splitAssignment(words []word) (name string, assigned []word) {
	name, _, isJoined := strings.Cut(words[0].start(), "=")
	assigned = slices.Clone(words)
	switch {
	case isJoined:
		assigned[0] = words[0].drop(len(name) + 1)
	case len(words) > 1 && strings.HasPrefix(words[1].start(), "="):
		assigned = assigned[1:]
		assigned[0] = assigned[0].drop(1)
	default:
		assigned = assigned[1:]
	}
	return name, slices.DeleteFunc(assigned, func(w word) bool { return len(w.pieces) == 0 })
}

// bracedCommand is for nu, elvish and xonsh, in which a line is a command only if it starts like one.
func (t *translator) bracedCommand(words []word) string {
	const keywords = "if elif else for while loop try catch except finally match def fn do each peach use import from class with " +
		"return pass del assert raise lambda global module export alias"
	// These are nu's own, and have nothing to do with the programs or the verbs of those names.
	const filters = "where select get drop reject first last take skip sort-by group-by uniq sort split rename format insert update " +
		"upsert merge move wrap compact zip join find str into from to lines length parse math path date tee watch table hide all any"
	name, args := words[0].text(), words[1:]
	switch {
	case wordlist.Has("let mut const var set", name) && len(args) > 0:
		variable, assigned := splitAssignment(args)
		if t.language == Nu && isName(variable) && len(assigned) > 1 && !assigned[0].isExpression() { // a command's output
			return variable + `="$( ` + t.list([]command{{words: assigned}}) + "\n)\""
		}
		return t.assign(variable, assigned)
	case t.language == Xonsh && (name == "" || strings.Contains(name, "=") || (len(args) > 0 && strings.HasSuffix(args[0].start(), "="))):
		return t.substitutionsIn(words)
	case wordlist.Has(keywords, strings.TrimSuffix(name, ":")) && t.language == Xonsh:
		return t.substitutionsIn(words)
	case wordlist.Has(keywords, name):
		return t.evaluate(args)
	case words[0].isExpression() || wordlist.Has("print put", name):
		return "echo " + t.words(words)
	case t.language == Nu && wordlist.Has(filters, name):
		return t.opaque(args)
	case t.language == Nu && name == "open":
		return "cat " + t.words(operandsOf(args))
	case t.language == Nu && name == "save" && len(operandsOf(args)) > 0:
		if slices.ContainsFunc(args, func(w word) bool { return wordlist.Has("-a --append", w.text()) }) {
			return "cat >> " + t.word(operandsOf(args)[0])
		}
		return "cat > " + t.word(operandsOf(args)[0])
	case name != "":
		return t.words(append([]word{literal(strings.TrimPrefix(strings.TrimPrefix(name, "^"), "e:"))}, args...))
	default:
		return t.words(words)
	}
}

// substitutionsIn runs the commands in $(…) and !(…), within a statement of Python.
func (t *translator) substitutionsIn(words []word) string {
	steps := []string{":"}
	for _, w := range words {
		for i, p := range w.pieces {
			if p.text == "$(" || (p.kind == group && i > 0 && strings.HasSuffix(w.pieces[i-1].text, "!")) {
				steps = append(steps, `: "$( `+t.list(p.inner)+"\n)\"")
				continue
			}
			for _, c := range p.inner {
				steps = append(steps, t.substitutionsIn(c.words))
			}
		}
	}
	return "{ " + strings.Join(steps, "\n") + "\n}"
}

func operandsOf(args []word) []word {
	return slices.DeleteFunc(slices.Clone(args), func(w word) bool { return strings.HasPrefix(w.start(), "-") })
}
