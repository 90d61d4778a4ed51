package extract

import (
	"maps"
	"slices"
	"strings"
)

// A runner is the way in which a tool starts the shell for one piece of code.
//
// The analyzer knows only shell, so a runner is spelled as lines before the code. A value that is not
// known stands in a variable, which those lines require or allow to be empty. For the step
//
//	run: rm -rf ${{ matrix.dir }}/${{ inputs.name }} "$OUT"
//
// with OUT under env, the snippet is
//
//	#!/bin/bash -e
//	export OUT='build'
//	: "${matrix_dir:?}"
//	[ -n "${inputs_name-}" ] || export inputs_name=
//	rm -rf ${matrix_dir}/${inputs_name} "$OUT"
type runner struct {
	// start is the shebang, and the lines that set the shell's options.
	start string
	env   environment
	// builtIn returns the value of a variable that the tool itself sets, or nil. It may be nil.
	builtIn func(name string) value
	// setsAny says that something unseen, such as a file of variables, may set those that nothing else does.
	setsAny bool
	// dir is where the code starts; nil for the project's folder.
	dir       value
	arguments []string

	lenient, disposable bool
}

// A scope is the variables that one part of a file declares.
type scope map[string]value

// An environment is scopes, of which the later ones win.
type environment []scope

func (e environment) with(scopes ...scope) environment { return append(slices.Clip(e), scopes...) }

func (e environment) lookup(name string) (value, bool) {
	for _, s := range slices.Backward(e) {
		if v, ok := s[name]; ok {
			return v, true
		}
	}
	return nil, false
}

func (e environment) names() []string {
	var names []string
	for _, s := range e {
		names = slices.AppendSeq(names, maps.Keys(s))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// projectFolder is the value of a variable that names the folder in which code starts.
func projectFolder() value { return valueOf(inherited, "PWD") }

// givenIf returns the value of a variable that is known only to be set, or nil.
func givenIf(isSet bool, name string) value {
	if isSet {
		return valueOf(given, name)
	}
	return nil
}

func hasAnyPrefix(text, prefixes string) bool {
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// run adds the snippet for some code, unless it is blank or another job has run it in the same way.
func (c *collection) run(r runner, code *Snippet, holes []hole) {
	if strings.TrimSpace(code.Text) == "" || c.isFull() {
		return
	}
	s := r.snippet(code, holes)
	start, end, isPlaced := s.Locate(0, len(s.Text))
	key := sameRun{s.Text, start, end, len(s.Injections)}
	if !isPlaced || c.seen[key] {
		c.repeated += len(s.Text)
		return
	}
	c.seen[key] = true
	c.add(s)
}

type sameRun struct {
	text                   string
	start, end, injections int
}

func (r runner) snippet(code *Snippet, holes []hole) Snippet {
	p := newPrelude(r, masked(code.Text, holes))
	// Each value that is not known is first a plain name, to learn how it is quoted.
	var offsets []int
	draft := pasted(code, holes, func(_ hole, unknown piece, offset int) string {
		offsets = append(offsets, offset)
		return p.standIn(unknown)
	})
	p.declareUsed(draft.Text)
	s := Snippet{Escape: code.Escape, Lenient: r.lenient, Disposable: r.disposable}
	body := draft
	if len(offsets) > 0 {
		quoted := quotingsOf(draft.Text)
		body = pasted(code, holes, func(h hole, unknown piece, _ int) string {
			as := quoted[offsets[0]]
			offsets = offsets[1:]
			if unknown.kind == outsideText || (unknown.kind == outsideLine && as != inert) {
				s.addInjection(code, h, unknown)
			}
			return expansion(p.standIn(unknown), as)
		})
	}
	s.add(r.start + p.finish())
	s.addPart(body, 0, len(body.Text))
	return s
}

func expansion(name string, as quoting) string {
	switch as {
	case expanded:
		return "${" + name + "}"
	case singleQuoted:
		return `'"${` + name + `}"'`
	default:
		return name
	}
}

// masked returns a text of the same length, in which the holes are plain words but not names.
func masked(text string, holes []hole) string {
	mask := []byte(text)
	for _, h := range holes {
		copy(mask[h.start:], strings.Repeat(".", h.end-h.start))
	}
	return string(mask)
}

// pasted returns code with its holes filled in. spell is given each piece that is not known, with its offset in the result.
func pasted(code *Snippet, holes []hole, spell func(h hole, unknown piece, offset int) string) *Snippet {
	s, at := &Snippet{}, 0
	for _, h := range holes {
		s.addPart(code, at, h.start)
		for _, p := range h.value {
			switch {
			case len(s.Text) > maxCode: // the file is refused
			case p.kind == literal:
				s.addFor(p.text, code.placeOf(h))
			default:
				s.addFor(spell(h, p, len(s.Text)), code.placeOf(h))
			}
		}
		at = h.end
	}
	s.addPart(code, at, len(code.Text))
	return s
}

func (s *Snippet) placeOf(h hole) place {
	return place{s.places[h.start].start, s.places[h.end-1].end}
}

func (s *Snippet) addInjection(code *Snippet, h hole, source piece) {
	at := code.placeOf(h)
	if last := len(s.Injections) - 1; at != nowhere && (last < 0 || s.Injections[last].Start != int(at.start)) {
		s.Injections = append(s.Injections, Injection{Start: int(at.start), End: int(at.end), Source: source.text})
	}
}
