package extract

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/varname"
)

// A piece is part of a value that a runner works out before the shell starts.
type piece struct {
	kind pieceKind
	// text is a literal's own. For the other kinds it is what the file calls the value.
	text string
}

type pieceKind uint8

const (
	literal pieceKind = iota
	// inherited is the value of a variable of the environment.
	inherited
	// given is not known, but never empty.
	given
	// optional is not known, and may be empty.
	optional
	// outsideLine is one line of text that outsiders choose, and outsideText any number of them.
	outsideLine
	outsideText
)

func (p piece) isOutside() bool { return p.kind == outsideLine || p.kind == outsideText }

// A value is its pieces, one after the other.
type value []piece

func valueOf(kind pieceKind, text string) value { return value{{kind, text}} }

// outside returns the piece that gives outsiders the most room, if there is one.
func (v value) outside() (found piece, ok bool) {
	for _, p := range v {
		if p.isOutside() && p.kind > found.kind {
			found, ok = p, true
		}
	}
	return found, ok
}

func (v value) isBlank() bool {
	return !slices.ContainsFunc(v, func(p piece) bool { return p != piece{literal, ""} })
}

func (v value) mayBeEmpty() bool {
	return !slices.ContainsFunc(v, func(p piece) bool { return p.kind != optional && p != piece{literal, ""} })
}

// A hole is a range of text that a runner replaces, such as ${{ inputs.dir }}.
type hole struct {
	start, end int
	value      value
}

// A holeReader is given the text from a mark on, and returns the length of the hole that starts there, or noHole or unclosed.
type holeReader func(rest string) (int, value)

const (
	noHole = 0
	// unclosed ends the search, which would otherwise go over the rest of the text once for each mark.
	unclosed = -1
)

func holesIn(text, mark string, read holeReader) []hole {
	var holes []hole
	for at := 0; ; {
		next := strings.Index(text[at:], mark)
		if next < 0 {
			return holes
		}
		at += next
		switch length, v := read(text[at:]); length {
		case unclosed:
			return holes
		case noHole:
			at++
		default:
			holes = append(holes, hole{at, at + length, v})
			at += length
		}
	}
}

// enclosed returns what stands between the two marks that a text starts with, and the length with them. Strings can hold the closing one.
func enclosed(text, opening, closing, quotes string) (string, int) {
	var quote byte
	for i := len(opening); i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\':
			i++
		case quote != 0 && text[i] == quote:
			quote = 0
		case quote != 0:
		case strings.IndexByte(quotes, text[i]) >= 0:
			quote = text[i]
		case strings.HasPrefix(text[i:], closing):
			return strings.TrimSpace(text[len(opening):i]), i + len(closing)
		}
	}
	return "", unclosed
}

// filled returns the value of a text with its holes filled in.
func filled(text string, holes []hole) value {
	// Values are made of other values, so they could double at each step.
	const mostPieces = 256
	var v value
	at := 0
	for _, h := range append(holes, hole{start: len(text), end: len(text)}) {
		if h.start > at {
			v = append(v, piece{literal, text[at:h.start]})
		}
		v, at = append(v, h.value...), h.end
		if len(v) > mostPieces {
			p, isOutside := v.outside()
			if !isOutside {
				p = piece{given, "value"}
			}
			v = value{p}
		}
	}
	return v
}

// variableAt returns the name in the $NAME or ${NAME} that a text starts with, and the length of that.
func variableAt(text string) (string, int) {
	inside, isBraced := strings.CutPrefix(text[1:], "{")
	switch name := varname.Leading(inside, ""); {
	case name == "" || name[0] <= '9':
		return "", noHole
	case !isBraced:
		return name, len("$") + len(name)
	case strings.HasPrefix(inside[len(name):], "}"):
		return name, len("${}") + len(name)
	default:
		return "", noHole
	}
}

// macroAt returns the name in the $(NAME) that a text starts with, and the length of that.
func macroAt(text string) (string, int) {
	inside, opens := strings.CutPrefix(text, "$(")
	if name := varname.Leading(inside, ".-"); opens && name != "" && strings.HasPrefix(inside[len(name):], ")") {
		return name, len("$()") + len(name)
	}
	return "", noHole
}
