// Package secret works out what a command would show of the secrets in a file or in the environment.
//
// It is the only place that holds their text. A [Line] can be searched, cut and rewritten as a filter
// would do it, and keeps track of which of its bytes are secret, but nothing gives those back.
// So no value of the interpreter, and no message, can hold one.
package secret

import (
	"regexp"
	"strings"
)

// A Line is one line of text, without its end.
type Line struct {
	// held is a pointer so that not even printing a Line shows its text.
	held *marked
	from *origin
}

// marked is text with a mark for each byte.
type marked struct{ text, marks string }

// The marks.
const (
	plainByte  = "-"
	secretByte = "#"
)

// An origin is the line of a file that a Line was made from.
type origin struct {
	source string
	// shortest is the length of its shortest secret.
	shortest int
}

// Literal returns a line that holds no secret.
func Literal(text string) Line {
	return Line{held: &marked{text, strings.Repeat(plainByte, len(text))}}
}

func newLine(source, text, marks string) Line {
	line := Line{held: &marked{text, marks}}
	for run := range strings.SplitSeq(marks, plainByte) {
		if run != "" && (line.from == nil || len(run) < line.from.shortest) {
			line.from = &origin{source, len(run)}
		}
	}
	return line
}

// excerpt is how many bytes may be shown, as when a key is told by its start, without giving the secret away.
func (o *origin) excerpt() int {
	const tooShort, least, most = 6, 4, 8
	if o.shortest <= tooShort {
		return 0
	}
	return min(most, max(least, o.shortest/3))
}

// Len returns the number of bytes.
func (l Line) Len() int { return len(l.held.text) }

// Is reports whether the line is just some text.
func (l Line) Is(text string) bool { return l.held.text == text }

// Plain returns the text of a line that is made of literals alone. For any other it is empty.
func (l Line) Plain() string {
	if l.from != nil || strings.Contains(l.held.marks, secretByte) {
		return ""
	}
	return l.held.text
}

// Matches reports whether a pattern is found in the line.
func (l Line) Matches(pattern *regexp.Regexp) bool { return pattern.MatchString(l.held.text) }

// Slice returns the bytes between two offsets, as far as there are any.
func (l Line) Slice(start, end int) Line {
	end = max(0, min(end, l.Len()))
	start = max(0, min(start, end))
	return Line{&marked{l.held.text[start:end], l.held.marks[start:end]}, l.from}
}

// Found returns the parts that a pattern matches.
func (l Line) Found(pattern *regexp.Regexp) []Line {
	var found []Line
	for _, at := range pattern.FindAllStringIndex(l.held.text, -1) {
		if at[0] < at[1] {
			found = append(found, l.Slice(at[0], at[1]))
		}
	}
	return found
}

// Split returns the parts between the matches of a pattern.
func (l Line) Split(separator *regexp.Regexp) []Line {
	var fields []Line
	start := 0
	for _, at := range separator.FindAllStringIndex(l.held.text, -1) {
		if at[0] < at[1] {
			fields, start = append(fields, l.Slice(start, at[0])), at[1]
		}
	}
	return append(fields, l.Slice(start, l.Len()))
}

// Join returns parts of one line, and literals, with a separator between them.
func Join(parts []Line, separator string) Line {
	var text, marks strings.Builder
	var from *origin
	for i, part := range parts {
		if i > 0 {
			text.WriteString(separator)
			marks.WriteString(strings.Repeat(plainByte, len(separator)))
		}
		text.WriteString(part.held.text)
		marks.WriteString(part.held.marks)
		if from == nil {
			from = part.from
		}
	}
	return Line{&marked{text.String(), marks.String()}, from}
}

// A Piece is a part of what replaces a match: Text, or if that is empty, what a Group has matched. Group 0 is the whole match.
type Piece struct {
	Text  string
	Group int
}

// maxGrowth bounds what replacing can add to a line.
const maxGrowth = 1 << 14

// Replace replaces the first match of a pattern, or all. Where the line would grow too long, it stays as it is.
func (l Line) Replace(pattern *regexp.Regexp, with []Piece, all bool) Line {
	most := 1
	if all {
		most = -1
	}
	var parts []Line
	done, added := 0, 0
	for _, at := range pattern.FindAllStringSubmatchIndex(l.held.text, most) {
		parts, done = append(parts, l.Slice(done, at[0])), at[1]
		for _, piece := range with {
			part := Literal(piece.Text)
			if piece.Text == "" && 2*piece.Group < len(at) {
				part = l.Slice(at[2*piece.Group], at[2*piece.Group+1])
			}
			if parts, added = append(parts, part), added+1+part.Len(); added+l.Len() > maxGrowth+done {
				return l
			}
		}
	}
	return Join(append(parts, l.Slice(done, l.Len())), "")
}
