package taskfile

import (
	"slices"
	"sort"
	"strings"
)

// A Place is a range of bytes in a file, as Clean returns it.
type Place struct{ Start, End int32 }

// Range returns the place between two offsets.
func Range(start, end int) Place { return Place{int32(start), int32(end)} }

// A Text knows where each of its bytes comes from. All that a reference expands to has the place of that reference.
type Text struct {
	Bytes  []byte
	Places []Place
}

func (t Text) String() string { return string(t.Bytes) }

// Slice returns a part of the text.
func (t Text) Slice(start, end int) Text {
	return Text{t.Bytes[start:end:end], t.Places[start:end:end]}
}

// Add appends another text.
func (t *Text) Add(other Text) {
	t.Bytes, t.Places = append(t.Bytes, other.Bytes...), append(t.Places, other.Places...)
}

// AddAt appends text as it stands in the file.
func (t *Text) AddAt(text string, offset int) {
	t.Bytes, t.Places = append(t.Bytes, text...), slices.Grow(t.Places, len(text))
	for i := range len(text) {
		t.Places = append(t.Places, Range(offset+i, offset+i+1))
	}
}

// AddFor appends text that stands for a place.
func (t *Text) AddFor(text string, at Place) {
	t.Bytes, t.Places = append(t.Bytes, text...), slices.Grow(t.Places, len(text))
	for range len(text) {
		t.Places = append(t.Places, at)
	}
}

// Without returns the text less each occurrence of a part.
func (t Text) Without(part string) (rest Text) {
	at := 0
	for piece := range strings.SplitSeq(t.String(), part) {
		rest.Add(t.Slice(at, at+len(piece)))
		at += len(piece) + len(part)
	}
	return rest
}

// Span returns the place of a part of the text, which is not empty.
func (t Text) Span(start, end int) Place { return Place{t.Places[start].Start, t.Places[end-1].End} }

// Joined returns texts as the lines of one. None may be empty.
func Joined(lines []Text) (all Text) {
	for i, line := range lines {
		if i > 0 {
			end := all.Places[len(all.Places)-1].End
			all.AddFor("\n", Place{end, end + 1})
		}
		all.Add(line)
	}
	return all
}

// Clean returns a file's text without a byte order mark, and with the line ends of Unix.
func Clean(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
}

// AsSaved returns the function that leads from a place in Clean(text) to the same in text.
func AsSaved(text string) func(Place) Place {
	rest := strings.TrimPrefix(text, "\uFEFF")
	bom := int32(len(text) - len(rest))
	var shortened []int32 // the clean offsets of the line ends that have lost a byte
	for at := int32(0); ; at++ {
		line, after, found := strings.Cut(rest, "\r\n")
		if !found {
			break
		}
		at, rest = at+int32(len(line)), after
		shortened = append(shortened, at)
	}
	saved := func(offset int32) int32 {
		return bom + offset + int32(sort.Search(len(shortened), func(i int) bool { return shortened[i] >= offset }))
	}
	return func(p Place) Place { return Place{saved(p.Start), saved(p.End)} }
}
