package index

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A pattern is a path as far as the syntax tells it. It may hold globs.
type pattern string

const (
	// unknown stands for a part that only run time can tell.
	unknown pattern = "\x00"
	// top starts a path that is known to lie in the project.
	top pattern = "\x01"
)

func (p pattern) dir() pattern {
	if !strings.Contains(string(p), "/") {
		return unknown
	}
	return p + "/.."
}

// A wordReader turns one file's words into patterns. A variable stands for whatever the file assigns to it, anywhere.
type wordReader struct {
	file     *File
	own      pattern
	assigned map[string][]*syntax.Word
}

// The bounds on the patterns of one word, and on the variables that are followed for it.
const (
	maxPatterns = 32
	maxFollowed = 4
)

func newWordReader(f *File, tree *parse.Tree) *wordReader {
	r := &wordReader{file: f, own: top + "/" + pattern(f.Path), assigned: map[string][]*syntax.Word{}}
	syntax.Walk(tree.File, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil && !node.Append {
				r.assign(node.Name.Value, node.Value)
			} else if node.Name != nil && node.Array != nil {
				for _, elem := range node.Array.Elems {
					r.assign(node.Name.Value, elem.Value)
				}
			}
		case *syntax.WordIter:
			r.assign(node.Name.Value, node.Items...)
		case *syntax.ParamExp:
			if node.Exp != nil && node.Param != nil && (node.Exp.Op == syntax.AssignUnset || node.Exp.Op == syntax.AssignUnsetOrNull) {
				r.assign(node.Param.Value, node.Exp.Word)
			}
		}
		return true
	})
	return r
}

func (r *wordReader) assign(name string, words ...*syntax.Word) {
	for _, word := range words {
		if word != nil && len(r.assigned[name]) <= maxPatterns {
			r.assigned[name] = append(r.assigned[name], word)
		}
	}
}

func (r *wordReader) patterns(word *syntax.Word, depth int) []pattern {
	if word == nil || depth > maxFollowed {
		return []pattern{unknown}
	}
	return r.parts(word.Parts, depth)
}

func (r *wordReader) parts(parts []syntax.WordPart, depth int) []pattern {
	patterns := []pattern{""}
	for _, part := range parts[:min(len(parts), maxPatterns)] {
		next := r.part(part, depth)
		switch {
		case len(next)*len(patterns) <= maxPatterns:
		case len(next) <= maxPatterns && !strings.Contains(string(next[0]), "/"):
			patterns = patterns[:1] // the names say more than the folders before them
		default:
			next = []pattern{unknown}
		}
		var longer []pattern
		for _, start := range patterns {
			for _, end := range next {
				longer = appendNew(longer, start+end)
			}
		}
		patterns = longer
	}
	return patterns
}

func (r *wordReader) part(part syntax.WordPart, depth int) []pattern {
	const longest = 512
	switch part := part.(type) {
	case *syntax.Lit:
		if len(part.Value) <= longest {
			return []pattern{pattern(strings.ReplaceAll(part.Value, `\`, ""))}
		}
	case *syntax.SglQuoted:
		if len(part.Value) <= longest {
			return []pattern{pattern(part.Value)}
		}
	case *syntax.DblQuoted:
		return r.parts(part.Parts, depth)
	case *syntax.ParamExp:
		return r.parameter(part, depth)
	case *syntax.CmdSubst:
		return r.output(part.Stmts, depth)
	case *syntax.ProcSubst:
		return r.output(part.Stmts, depth)
	}
	return []pattern{unknown}
}

func (r *wordReader) parameter(param *syntax.ParamExp, depth int) []pattern {
	if param.Param == nil || param.Excl || param.Length || param.Repl != nil || param.Slice != nil {
		return []pattern{unknown}
	}
	var patterns []pattern
	if name := param.Param.Value; wordlist.Has("0 BASH_SOURCE BATS_TEST_FILENAME", name) {
		patterns = []pattern{r.own}
	} else if name == "BATS_TEST_DIRNAME" {
		patterns = []pattern{r.own.dir()}
	} else if words := r.assigned[name]; len(words) <= maxPatterns>>depth {
		for _, word := range words {
			patterns = append(patterns, r.patterns(word, depth+1)...)
		}
	}
	if patterns == nil || len(patterns) > maxPatterns {
		patterns = []pattern{unknown}
	}
	return r.operate(param, patterns, depth)
}

func (r *wordReader) operate(param *syntax.ParamExp, patterns []pattern, depth int) []pattern {
	switch exp := param.Exp; {
	case len(param.Modifiers) > 0: // zsh's ${0:A:h}
		return each(patterns, pattern.dir)
	case exp == nil, exp.Op == syntax.ErrorUnset, exp.Op == syntax.ErrorUnsetOrNull:
		return patterns
	case exp.Op >= syntax.DefaultUnset && exp.Op <= syntax.AssignUnsetOrNull:
		return append(r.patterns(exp.Word, depth+1), patterns...)
	case exp.Op == syntax.RemSmallSuffix && exp.Word != nil && exp.Word.Lit() == "/*":
		return each(patterns, pattern.dir)
	default:
		return []pattern{unknown}
	}
}

func each(patterns []pattern, change func(pattern) pattern) []pattern {
	patterns = slices.Clone(patterns)
	for i, p := range patterns {
		patterns[i] = change(p)
	}
	return patterns
}

// output knows the ways in which scripts work out their own folder, list one, or fetch a file.
func (r *wordReader) output(stmts []*syntax.Stmt, depth int) []pattern {
	if len(stmts) == 0 {
		return []pattern{unknown}
	}
	cmd := stmts[0].Cmd
	for list, ok := cmd.(*syntax.BinaryCmd); ok; list, ok = cmd.(*syntax.BinaryCmd) {
		cmd = list.X.Cmd
	}
	simple, ok := cmd.(*syntax.CallExpr)
	if !ok {
		return []pattern{unknown}
	}
	name, args := commandOf(simple)
	at := slices.IndexFunc(args, func(arg *syntax.Word) bool { return !strings.HasPrefix(arg.Lit(), "-") })
	if at < 0 {
		return []pattern{unknown}
	}
	switch name {
	case "dirname":
		return each(r.patterns(args[at], depth), pattern.dir)
	case "cd", "realpath", "readlink", "greadlink", "cat", "curl", "wget":
		return r.patterns(args[at], depth)
	case "find", "ls":
		return each(r.patterns(args[at], depth), func(p pattern) pattern {
			if strings.Contains(string(p), "*") {
				return p
			}
			return p + "/*"
		})
	case "git":
		if args[len(args)-1].Lit() == "--show-toplevel" {
			return []pattern{top}
		}
	}
	return []pattern{unknown}
}

// namesFile reports whether a word ends in the name of one of the project's scripts. With bare, it may leave the extension out.
func (r *wordReader) namesFile(word *syntax.Word, bare bool) (pattern, bool) {
	text := lastLiteral(word.Parts)
	name := text[strings.LastIndexByte(text, '/')+1:]
	if name == "" || (!bare && !strings.ContainsAny(text, "./")) {
		return "", false
	}
	for _, extension := range []string{"", ".sh", ".bash", ".zsh"} {
		if len(r.file.index.named[name+extension]) > 0 {
			return r.patterns(word, 0)[0] + pattern(extension), true
		}
		if !bare {
			break
		}
	}
	return "", false
}

func lastLiteral(parts []syntax.WordPart) string {
	if len(parts) == 0 {
		return ""
	}
	switch last := parts[len(parts)-1].(type) {
	case *syntax.Lit:
		return last.Value
	case *syntax.SglQuoted:
		return last.Value
	case *syntax.DblQuoted:
		return lastLiteral(last.Parts)
	default:
		return ""
	}
}

// dependsOnCaller reports whether the last name of a path comes from a function's arguments or local variables, or from its input.
func (r *wordReader) dependsOnCaller(word *syntax.Word, locals map[string]bool) bool {
	depends := path.Base(word.Lit()) == "stdin"
	syntax.Walk(word, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok && param.Param != nil {
			name := param.Param.Value
			isArgument := func(word *syntax.Word) bool {
				sole := soleParameter(word)
				return sole != nil && !syntax.ValidName(sole.Param.Value)
			}
			depends = depends || locals[name] || !syntax.ValidName(name) || slices.ContainsFunc(r.assigned[name], isArgument)
		}
		return true
	})
	return depends
}

// soleParameter returns the expansion that is all of a word; nil if there is none.
func soleParameter(word *syntax.Word) *syntax.ParamExp {
	parts := word.Parts
	if len(parts) == 1 {
		if quoted, ok := parts[0].(*syntax.DblQuoted); ok {
			parts = quoted.Parts
		}
	}
	if len(parts) != 1 {
		return nil
	}
	if param, ok := parts[0].(*syntax.ParamExp); ok && param.Param != nil {
		return param
	}
	return nil
}
