package interp

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// zshParameter expands what has zsh's flags, modifiers or arrays, and reports whether it knows them all.
func (in *interp) zshParameter(param *syntax.ParamExp, mode quoting) (value.Value, bool) {
	flags := ""
	if param.Flags != nil {
		flags = param.Flags.Value
	}
	isMarked := param.Split != syntax.OptUnset || param.GlobSubst != syntax.OptUnset || param.RcExpand != syntax.OptUnset
	hasOwnSyntax := flags != "" || len(param.Modifiers) > 0 || isMarked
	if (!hasOwnSyntax && in.dialect != parse.Zsh) || param.Param == nil || param.Index != nil || param.Names != 0 || param.IsSet {
		return nil, false
	}
	isArray := in.lookup(param.Param.Value).attrs&(array|associative) == array && listSubscript(param) == ""
	// A script's values are mostly unknown, and its hazards would be guesses.
	if in.config.AnyCaller || (!hasOwnSyntax && !isArray) || strings.Trim(flags, "@fzQoOu") != "" {
		return nil, false
	}
	if len(param.Modifiers) > 0 && (isArray || slices.ContainsFunc(param.Modifiers, isUnknownModifier)) {
		return nil, false
	}
	var v value.Value
	switch {
	case listSubscript(param) != "":
		v = in.listParameter(param, listSubscript(param), mode)
	case isArray && (mode == unquoted || strings.Contains(flags, "@")):
		v = in.listParameter(param, "@", mode)
	case isArray:
		v = in.listParameter(param, "*", mode)
	default:
		v = in.operateOnce(param, in.parameterValue(param), mode)
	}
	for _, modifier := range param.Modifiers {
		v = in.modified(v, modifier.Value)
	}
	if strings.Contains(flags, "f") && mode != unsplit {
		v = v.Map(lineByLine)
	}
	return v, true
}

// withTildeExpanded follows ${~name}, by which zsh expands a ~ that the value starts with.
func (in *interp) withTildeExpanded(v value.Value, param *syntax.ParamExp, mode quoting) value.Value {
	if param.GlobSubst != syntax.OptOn || (mode != unquoted && mode != unsplit) {
		return v
	}
	return v.Map(func(word value.Word) value.Word {
		if !strings.HasPrefix(word.Prefix(), "~/") {
			return word
		}
		word.Trail = nil // the quotes on its way have done no harm
		return value.Concat(in.homeOf("")[0], word.Drop(1))
	})
}

func isUnknownModifier(modifier *syntax.Lit) bool {
	return !wordlist.Has("h t r a A P", modifier.Value)
}

// modified applies one of the modifiers that take a path apart.
func (in *interp) modified(v value.Value, modifier string) value.Value {
	return v.Map(func(word value.Word) value.Word {
		switch text, known := word.Known(); {
		case modifier == "h":
			return word.Dir()
		case modifier == "t":
			return word.Base()
		case modifier != "r": // the whole path of the same file
			return in.anchor(value.Field{Word: word})[0].Word
		case known:
			word.Parts = value.Text(strings.TrimSuffix(text, path.Ext(text))).Parts
			return word
		default:
			return derived(word)
		}
	})
}

// lineByLine makes a field of each line of a word.
func lineByLine(word value.Word) value.Word { return word.Replace("\n", elementEdge) }

// staysWhole reports whether zsh neither splits an unquoted expansion nor takes it for a pattern.
func (in *interp) staysWhole(param *syntax.ParamExp) bool {
	splits := param.Split == syntax.OptOn || (param.Flags != nil && strings.Contains(param.Flags.Value, "z"))
	return in.dialect.KeepsWordsWhole() && (in.config.AnyCaller || (!splits && param.GlobSubst != syntax.OptOn))
}

// zshPrint runs print, and reports whether it knows the options. Other shells have no such builtin, so it is meant for zsh there too.
func (in *interp) zshPrint(args []value.Field) (outcome, bool) {
	var options strings.Builder
	for len(args) > 0 && strings.HasPrefix(args[0].Prefix(), "-") {
		option := args[0].String()
		if args = args[1:]; option == "-" || option == "--" {
			break
		}
		options.WriteString(option[1:])
	}
	letters := options.String()
	isPrompt := in.dialect == parse.Zsh && strings.Contains(letters, "P") && len(args) > 0
	if !isPrompt && (in.config.AnyCaller || strings.Trim(letters, "rRnlNcoOiPD") != "") {
		return outcome{}, false
	}
	if isPrompt {
		text := value.Join(args)
		in.notePrompt(value.Value{text.Word}, text.Span)
	}
	in.noteText(args)
	if !strings.Contains(letters, "l") {
		in.echo(args)
		return in.succeeds(), true
	}
	for i := range args {
		in.echo(args[i : i+1])
	}
	return in.succeeds(), true
}
