package parse

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// ByteOrderMark is what some editors put at the start of a UTF-8 file.
const ByteOrderMark = "\uFEFF"

// ordinary replaces a byte that the parser would refuse or take for a space,
// and that bash takes as part of a word.
const ordinary = '\x1a'

// A change replaces the text from start to end.
type change struct {
	start, end int
	text       string
}

func insertion(at int, text string) change { return change{at, at, text} }

// An anchor says that offset at in a changed text is offset from in the original.
type anchor struct{ at, from int }

// anchors map a changed text to its original. They are in order.
type anchors []anchor

func (a anchors) after(offset int) int {
	return sort.Search(len(a), func(i int) bool { return a[i].at > offset })
}

// original maps an offset. Text that is longer than what it replaced maps to the end of that.
func (a anchors) original(offset int) int {
	next := a.after(offset)
	if next > 0 {
		offset += a[next-1].from - a[next-1].at
	}
	if next < len(a) {
		offset = min(offset, a[next].from)
	}
	return offset
}

// apply makes changes, which are in order and do not overlap, to the text that the anchors describe.
func (a anchors) apply(text string, changes []change) (string, anchors) {
	first := a.after(changes[0].start)
	var changed strings.Builder
	changed.Grow(len(text) + len(changes[0].text) + 2*len(changes))
	var tail anchors
	next, copied := first, 0
	keepUpTo := func(offset int) {
		for ; next < len(a) && a[next].at <= offset; next++ {
			tail = append(tail, anchor{changed.Len() + a[next].at - copied, a[next].from})
		}
		changed.WriteString(text[copied:offset])
	}
	for _, c := range changes {
		keepUpTo(c.start)
		tail = append(tail, anchor{changed.Len(), a.original(c.start)})
		changed.WriteString(c.text)
		tail = append(tail, anchor{changed.Len(), a.original(c.end)})
		next, copied = a.after(c.end), c.end
	}
	keepUpTo(len(text))
	return changed.String(), append(a[:first], tail...)
}

// normalize returns source with the line ends and bytes that the parser needs.
func normalize(source string, reading Reading) (string, anchors) {
	if !strings.Contains(source, "\r") && !strings.HasPrefix(source, ByteOrderMark) && utf8.ValidString(source) {
		return source, nil
	}
	var dropped anchors
	text := make([]byte, 0, len(source))
	crOnly := HasOnlyCarriageReturns(source)
	for i := 0; i < len(source); {
		char, size := utf8.DecodeRuneInString(source[i:])
		invisible := (i == 0 && char == '\uFEFF') || strings.HasPrefix(source[i:], "\r\n")
		switch {
		case invisible && reading == AsMeant:
			dropped = append(dropped, anchor{at: len(text), from: i + size})
		case char == '\r' && reading == AsMeant && crOnly:
			text = append(text, '\n')
		case char == '\r' || (char == utf8.RuneError && size == 1):
			text = append(text, ordinary)
		default:
			text = append(text, source[i:i+size]...)
		}
		i += size
	}
	return string(text), dropped
}

// Restore puts the carriage returns back in text that was read AsBash.
func Restore(text string) string { return strings.ReplaceAll(text, string(ordinary), "\r") }

// HasOnlyCarriageReturns reports whether source ends its lines as classic Mac OS did.
func HasOnlyCarriageReturns(source string) bool {
	return strings.Contains(source, "\r") && !strings.Contains(strings.TrimSuffix(source, "\n"), "\n")
}
