package extract

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/varname"
)

// A prelude is the lines that set the variables which some code uses.
type prelude struct {
	runner
	lines    strings.Builder
	own      usage
	declared map[string]bool
	standIns map[piece]string
	// outsiders counts the variables with outside text. Each is an argument, which the analyzer does not trust.
	outsiders int
}

func newPrelude(r runner, code string) *prelude {
	p := &prelude{runner: r, own: usageOf(code), declared: map[string]bool{}, standIns: map[piece]string{}}
	if len(r.arguments) > 0 {
		p.lines.WriteString("set --")
		for _, argument := range r.arguments {
			p.lines.WriteString(" " + quote.Shell(argument))
		}
		p.lines.WriteString("\n")
	}
	p.declareUsed(code)
	return p
}

func (p *prelude) declareUsed(code string) {
	used := usageOf(code)
	for _, name := range used.read {
		p.declare(name)
	}
	if used.sources { // the other file may read any of them
		for _, name := range p.env.names() {
			p.declare(name)
		}
	}
}

func (p *prelude) finish() string {
	if !p.dir.isBlank() {
		dir := p.word(p.dir)
		if rest, inHome := strings.CutPrefix(dir, "'~"); inHome {
			dir = `"$HOME"'` + rest
		}
		p.lines.WriteString("cd " + dir + " || exit\n")
	}
	return p.lines.String()
}

func (p *prelude) declare(name string) {
	if p.declared[name] || !syntax.ValidName(name) {
		return
	}
	p.declared[name] = true
	v, isSet := p.env.lookup(name)
	if !isSet && p.builtIn != nil {
		v = p.builtIn(name)
		isSet = v != nil
	}
	switch {
	case p.setsAny && v.isBlank() && !p.own.assigned[name] && name != strings.ToLower(name):
		p.assume(name, given)
	case len(v) == 1 && (v[0].kind == given || v[0].kind == optional):
		p.assume(name, v[0].kind)
	case isSet:
		p.lines.WriteString("export " + name + "=" + p.word(v) + "\n")
	}
}

func (p *prelude) assume(name string, kind pieceKind) {
	if kind == optional {
		// It is set, so that set -u is no guard.
		fmt.Fprintf(&p.lines, "[ -n \"${%s-}\" ] || export %[1]s=\n", name)
	} else {
		fmt.Fprintf(&p.lines, ": \"${%s:?}\"\n", name)
	}
}

// word returns a value as one word of shell, and declares what that needs.
func (p *prelude) word(v value) string {
	var word strings.Builder
	for _, part := range v {
		switch {
		case word.Len()+p.lines.Len() > maxCode: // the file is refused
		case part.kind == literal:
			word.WriteString(quote.Shell(part.text))
		case part.isOutside():
			p.outsiders++
			fmt.Fprintf(&word, `"${%d:?}"`, p.outsiders)
		default:
			word.WriteString(`"${` + p.standIn(part) + `}"`)
		}
	}
	return word.String()
}

// standIn returns the variable for a piece that is not known. Findings show it, so it is named after the piece.
func (p *prelude) standIn(unknown piece) string {
	if unknown.kind == inherited {
		p.declare(unknown.text)
		return unknown.text
	}
	if name, ok := p.standIns[unknown]; ok {
		return name
	}
	const longest = 60
	words := strings.FieldsFunc(unknown.text[:min(len(unknown.text), longest)], func(r rune) bool {
		return r > 'z' || !varname.IsByte(byte(r))
	})
	name := strings.Join(words, "_")
	if !syntax.ValidName(name) {
		name = "value" + name
	}
	for base, n := name, len(p.standIns); p.declared[name] || p.own.assigned[name]; n++ {
		name = fmt.Sprint(base, "_", n)
	}
	p.declared[name], p.standIns[unknown] = true, name
	p.assume(name, unknown.kind)
	return name
}

// A usage is what some code does with variables, by the look of it. The code need not be valid.
type usage struct {
	read     []string
	assigned map[string]bool
	// sources is set if it reads in another file.
	sources bool
}

func usageOf(code string) usage {
	u := usage{assigned: map[string]bool{}}
	previous := ""
	for at := 0; at < len(code); at++ {
		name := varname.Leading(code[at:], "")
		before, after := code[:at], code[at+len(name):]
		switch {
		case name == "source", strings.HasPrefix(after, ". ") && name == "" && (at == 0 || strings.IndexByte(" \t\n;&(", code[at-1]) >= 0):
			u.sources = true
		case name == "":
		case strings.HasSuffix(before, "$") || strings.HasSuffix(before, "${"):
			u.read = append(u.read, name)
		case strings.HasPrefix(after, "=") || previous == "for":
			u.assigned[name] = true
		}
		if name != "" {
			previous, at = name, at+len(name)-1
		}
	}
	return u
}
