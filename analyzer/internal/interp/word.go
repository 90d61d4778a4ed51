package interp

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/escape"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// quoting is the context that a word is expanded in.
type quoting uint8

const (
	unquoted       quoting = iota // split and globbed
	unsplit                       // unquoted, but kept whole, as in an assignment
	doubleQuoted                  // between double quotes
	inHereDocument                // as doubleQuoted, but a quote is an ordinary character
	verbatim                      // a here-document with a quoted delimiter
)

// scalar expands a word to one string.
func (in *interp) scalar(word *syntax.Word) value.Value {
	if word == nil {
		return emptyValue
	}
	if text, ok := in.plainText(word); ok {
		in.spend(1)
		return value.Of(text)
	}
	return in.parts(word.Parts, unsplit).Map(value.Word.Plain)
}

// pattern expands a word to a pattern, and reports whether all of it is known.
func (in *interp) pattern(word *syntax.Word) (string, bool) {
	if word == nil {
		return "", true
	}
	v := in.parts(word.Parts, unquoted)
	var pattern strings.Builder
	for _, part := range v[0].Parts {
		switch {
		case len(v) > 1 || part.Kind != value.Literal:
			return "", false
		case part.Flags&value.Globbable != 0:
			pattern.WriteString(part.Text)
		default:
			pattern.WriteString(glob.Quote(part.Text))
		}
	}
	return pattern.String(), len(v) == 1
}

func (in *interp) parts(parts []syntax.WordPart, mode quoting) value.Value {
	in.enter()
	defer in.leave()
	var result value.Value
	// Runs of parts with one alternative are joined at once, which keeps a long word linear.
	run := make([]value.Word, 0, 8)
	flush := func() {
		if len(run) == 1 {
			result = result.Then(value.Value{run[0]})
		} else if len(run) > 1 {
			result = result.Then(value.Value{value.Concat(run...)})
		}
		run = run[:0]
	}
	for i, part := range parts {
		next := in.part(part, mode, i == 0, i == len(parts)-1)
		in.spendOn(next)
		if len(parts) == 1 {
			return next
		}
		if len(next) == 1 && next[0].When == nil {
			run = append(run, next[0])
			continue
		}
		flush()
		result = result.Then(next)
		in.spendOn(result)
	}
	flush()
	if result == nil {
		return emptyValue
	}
	in.spendOn(result)
	return result
}

func (in *interp) part(part syntax.WordPart, mode quoting, first, last bool) value.Value {
	switch part := part.(type) {
	case *syntax.Lit:
		return in.literal(part.Value, mode, first, last)
	case *syntax.SglQuoted:
		text := part.Value
		if (mode == doubleQuoted || mode == inHereDocument) && !part.Dollar {
			// Within double quotes, single ones are ordinary characters and protect nothing.
			in.expandAgain(value.Field{Word: value.Text(text), Span: in.span(part)}, "an expansion")
			text = "'" + text + "'"
		} else if part.Dollar {
			text, _, _ = strings.Cut(escape.Decode(text), "\x00")
		}
		return in.noteQuotedTilde(value.Value{in.decode(text, 0)}, part, first)
	case *syntax.DblQuoted:
		return in.noteQuotedTilde(in.doubleQuoted(part), part, first)
	case *syntax.ParamExp:
		return in.exposed(in.withTildeExpanded(in.parameter(part, mode), part, mode), part, mode)
	case *syntax.CmdSubst:
		return in.exposed(in.substitute(part), part, mode)
	case *syntax.ArithmExp:
		return in.arithmeticValue(part)
	case *syntax.ProcSubst:
		return in.substituteProcess(part)
	case *syntax.ExtGlob:
		return value.Value{in.extendedGlob(part)}
	default:
		return value.Value{in.unknown(part, 0).Word()}
	}
}

// extendedGlob allows for the expansions in a group, which the parser leaves as text. Within !(…) they can only leave more out.
func (in *interp) extendedGlob(group *syntax.ExtGlob) value.Word {
	inner := group.Pattern.Value
	in.expandAgain(value.Field{Word: value.Text(inner), Span: in.span(group)}, "a pattern")
	if group.Op != syntax.GlobExcept && strings.ContainsAny(inner, "$`") {
		return in.unknown(group, 0).Word()
	}
	return value.Pattern(group.Op.String() + inner + ")")
}

func (in *interp) unknown(node syntax.Node, shape value.Shape) *value.Unknown {
	return &value.Unknown{Name: in.spelling(node), Span: in.span(node), Shape: shape}
}

func (in *interp) doubleQuoted(quoted *syntax.DblQuoted) value.Value {
	inner := in.parts(quoted.Parts, doubleQuoted)
	if len(quoted.Parts) == 1 {
		if param, ok := quoted.Parts[0].(*syntax.ParamExp); ok && expandsToFields(param) {
			return inner
		}
	}
	for i, word := range inner {
		if len(word.Parts) == 0 {
			inner = append(value.Value(nil), inner...)
			inner[i].Parts = []value.Part{{}} // an empty part keeps the field
		}
	}
	return inner
}

func (in *interp) noteQuotedTilde(v value.Value, quoted syntax.Node, first bool) value.Value {
	if !first || len(v[0].Parts) == 0 || !strings.HasPrefix(v[0].Parts[0].Text, "~/") {
		return v
	}
	if source := in.text.tree.Source(quoted); len(source) < 2 || source[1] != '~' {
		return v
	}
	return v.Map(func(word value.Word) value.Word { return word.Via(effect.QuotedTilde, "~", in.span(quoted)) })
}

// exposed marks the result of an unquoted expansion for splitting and globbing.
func (in *interp) exposed(v value.Value, node syntax.Node, mode quoting) value.Value {
	if mode != unquoted {
		return v
	}
	if param, isParam := node.(*syntax.ParamExp); isParam && in.staysWhole(param) {
		return v
	}
	return v.Map(func(word value.Word) value.Word {
		parts := make([]value.Part, 0, len(word.Parts))
		splits := false
		for _, part := range word.Parts {
			if part.Flags&value.Protected == 0 {
				if part.Text == "" {
					continue
				}
				part.Flags |= value.Splittable | value.Globbable
			}
			splits = splits || part.Kind == value.Hole || strings.Contains(part.Text, " ")
			parts = append(parts, part)
		}
		word.Parts = parts
		if splits {
			word = word.Via(effect.Unquoted, in.spelling(node), in.span(node))
		}
		return word
	})
}

func (in *interp) literal(text string, mode quoting, first, last bool) value.Value {
	switch mode {
	case verbatim:
		return value.Value{in.decode(text, 0)}
	case doubleQuoted:
		return value.Value{in.decode(escape.Unquote(text, "$`\"\\"), 0)}
	case inHereDocument:
		return value.Value{in.decode(escape.Unquote(text, "$`\\"), 0)}
	default:
	}
	if before, user, after, ok := tildePrefix(text); ok && first && (last || after != "") {
		return value.Of(before).Then(in.homeOf(user)).Then(in.literal(after, mode, false, last))
	}
	if text == "" {
		return emptyValue // as in {,x}; it makes no field
	}
	if !strings.Contains(text, `\`) {
		return value.Value{in.decode(text, value.Globbable)}
	}
	var word value.Word
	for {
		plain, rest, escaped := strings.Cut(text, `\`)
		if plain != "" {
			word.Parts = append(word.Parts, in.decode(plain, value.Globbable).Parts...)
		}
		if !escaped || rest == "" {
			return value.Value{word}
		}
		if rest[0] != '\n' {
			word.Parts = append(word.Parts, value.Part{Text: rest[:1]})
		}
		text = rest[1:]
	}
}

// tildePrefix finds a ~ or ~user at the start of a word, or after NAME=.
func tildePrefix(text string) (before, user, after string, ok bool) {
	at := strings.IndexByte(text, '~')
	if at < 0 || (at > 0 && (text[at-1] != '=' || !syntax.ValidName(text[:at-1]))) {
		return "", "", "", false
	}
	user = text[at+1:]
	if end := strings.IndexAny(user, "/:"); end >= 0 {
		user, after = user[:end], user[end:]
	}
	plain := user == "" || user == "+" || user == "-" || syntax.ValidName(strings.NewReplacer("-", "_", ".", "_").Replace(user))
	return text[:at], user, after, plain
}

func (in *interp) homeOf(user string) value.Value {
	switch user {
	case "":
		return in.get("HOME").Map(func(home value.Word) value.Word { return home.WithFlags(value.NonEmpty) })
	case "+":
		return in.workingDir()
	case "-":
		return in.get("OLDPWD")
	case "root":
		return value.Of("/root")
	case in.config.Env["USER"]:
		return value.Of(in.config.Layout.Home)
	default:
		return value.Of("/home/" + user)
	}
}
