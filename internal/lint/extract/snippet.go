package extract

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Snippet is code that one shell runs, as a script of its own.
type Snippet struct {
	Text string
	// Lenient is set when the code may not be meant for a POSIX shell, so that a syntax error says nothing.
	Lenient bool
	// Disposable is set when it builds an image, in which clearing out system folders is ordinary.
	Disposable bool
	// Injections are the places in the file where text that outsiders choose is pasted into the code.
	Injections []Injection
	// Escape spells new code as the file needs it; nil if the code cannot be changed in place.
	Escape func(string) string

	// places has the range in the file that each byte of Text comes from. It is nil for a file that is all code.
	places []place
	// growing holds Text while it is being added to.
	growing *strings.Builder
}

// An Injection is a range of a file, and the name of what is pasted there.
type Injection struct {
	Start, End int
	Source     string
}

type place struct{ start, end int32 }

var nowhere = place{-1, -1}

// Whole returns the snippet of a file that is all code.
func Whole(text string) Snippet { return Snippet{Text: text, Escape: verbatim} }

func verbatim(text string) string { return text }

// Locate returns the range of the file that a range of Text comes from, and false if it is made up.
func (s *Snippet) Locate(start, end int) (int, int, bool) {
	if s.places == nil {
		return start, end, true
	}
	isPlaced := func(p place) bool { return p != nowhere }
	within := s.places[min(start, len(s.places)):min(max(end, start+1), len(s.places))]
	first := slices.IndexFunc(within, isPlaced)
	if first < 0 {
		return 0, 0, false
	}
	from, to := int(within[first].start), int(within[first].start)
	for _, p := range within[first:min(len(within), max(end-start, first))] {
		to = max(to, int(p.end))
	}
	return from, to, true
}

// add appends code that is made up.
func (s *Snippet) add(code string) { s.addFor(code, nowhere) }

// addFor appends code that stands for a range of the file.
func (s *Snippet) addFor(code string, at place) {
	s.extend(code)
	s.places = append(s.places, slices.Repeat([]place{at}, len(code))...)
}

// addAt appends code as it stands in the file.
func (s *Snippet) addAt(code string, offset int) {
	s.extend(code)
	for i := range len(code) {
		s.places = append(s.places, place{int32(offset + i), int32(offset + i + 1)})
	}
}

func (s *Snippet) addPart(other *Snippet, start, end int) {
	s.extend(other.Text[start:end])
	s.places = append(s.places, other.places[start:end]...)
}

func (s *Snippet) extend(code string) {
	if s.growing == nil {
		s.growing = &strings.Builder{}
	}
	s.growing.WriteString(code)
	s.Text = s.growing.String()
}

// decoded returns the value of a string that starts at some offset of a file. It lines the two
// up byte by byte, past quotes, indentation and, where the string has them, backslash escapes.
func decoded(file string, offset int, value string, hasEscapes bool) *Snippet {
	s := &Snippet{Text: value, places: make([]place, len(value))}
	isBlank := func(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }
	for i := 0; i < len(value); {
		size, width := 1, 1
		switch {
		case offset >= len(file), isBlank(value[i]) && !isBlank(file[offset]) && file[offset] != '\\':
			width = 0 // a blank that the file does not spell
		case hasEscapes && file[offset] == '\\' && offset+1 < len(file) && !isBlank(file[offset+1]):
			width = escapeWidth(file[offset:])
			for i+size < len(value) && !utf8.RuneStart(value[i+size]) {
				size++
			}
		case file[offset] != value[i]:
			offset++
			continue
		}
		for ; size > 0; size, i = size-1, i+1 {
			s.places[i] = place{int32(min(offset, len(file))), int32(min(offset+width, len(file)))}
		}
		offset += width
	}
	return s
}

// escapeWidth returns the length of the escape that a text starts with.
func escapeWidth(text string) int {
	const pair = `\uD83D\uDE00`
	switch {
	case text[1] == 'x':
		return len(`\xFF`)
	case text[1] == 'U':
		return len(`\U0001F600`)
	case text[1] != 'u':
		return len(`\n`)
	case len(text) >= len(pair) && hasAnyPrefix(strings.ToLower(text[2:4]), "d8 d9 da db") && text[6] == '\\':
		return len(pair)
	default:
		return len(`\uFFFF`)
	}
}

func backslashed(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text)
}
