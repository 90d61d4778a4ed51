package extract

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/varname"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A template is a text in Go's template language or in Jinja, of which the first branch of each condition is read.
type template struct {
	text  string
	holes []hole
	// blocks has the conditions and loops that are open.
	blocks []templateBlock
}

type templateBlock struct {
	// head is the tag that opens it.
	head string
	// firstSkipped is the index of the hole for its else, or -1 before that.
	firstSkipped int
}

// templateHoles finds the tags. read returns the value of one that prints, given the heads of the blocks around it.
func templateHoles(text string, read func(expression, heads string) value) []hole {
	t := template{text: text}
	for _, tag := range holesIn(text, "{", tagAt) {
		inside := strings.TrimSpace(strings.Trim(text[tag.start+len("{{"):tag.end-len("}}")], "-"))
		isComment := text[tag.start+1] == '#' || strings.HasPrefix(inside, "/*")
		isStatement := text[tag.start+1] == '%' || (strings.HasPrefix(inside, "$") && strings.Contains(inside, "="))
		tag = t.trimmed(tag)
		switch keyword := varname.Leading(inside, ""); {
		case isComment:
		case wordlist.Has("if for range with", keyword) && !strings.HasPrefix(inside, "range(") && len(t.blocks) < maxNesting:
			t.blocks = append(t.blocks, templateBlock{inside, -1})
		case wordlist.Has("else elif", keyword) && len(t.blocks) > 0:
			if open := &t.blocks[len(t.blocks)-1]; open.firstSkipped < 0 {
				open.firstSkipped = len(t.holes)
			}
		case wordlist.Has("end endif endfor endwith", keyword) && len(t.blocks) > 0:
			if first := t.blocks[len(t.blocks)-1].firstSkipped; first >= 0 {
				tag.start, t.holes = t.holes[first].start, t.holes[:first]
			}
			t.blocks = t.blocks[:len(t.blocks)-1]
		case !isStatement:
			tag.value = read(inside, t.heads())
		}
		t.holes = append(t.holes, tag)
	}
	return t.holes
}

func tagAt(text string) (int, value) {
	length := noHole
	switch {
	case strings.HasPrefix(text, "{{/*") || strings.HasPrefix(text, "{{- /*"):
		_, length = enclosed(text, "{{", "}}", "")
	case strings.HasPrefix(text, "{{"):
		_, length = enclosed(text, "{{", "}}", "\"'`")
	case strings.HasPrefix(text, "{%"):
		_, length = enclosed(text, "{%", "%}", `"'`)
	case strings.HasPrefix(text, "{# "):
		_, length = enclosed(text, "{#", "#}", "")
	}
	return length, nil
}

// trimmed widens a tag over the blanks that a minus at either end of it takes away.
func (t *template) trimmed(tag hole) hole {
	const blanks = " \t\r\n"
	before, after := t.text[tag.start+len("{{")] == '-', t.text[tag.end-len("-}}")] == '-'
	if before {
		tag.start = len(strings.TrimRight(t.text[:tag.start], blanks))
	}
	if after {
		tag.end = len(t.text) - len(strings.TrimLeft(t.text[tag.end:], blanks))
	}
	if len(t.holes) > 0 {
		tag.start = max(tag.start, t.holes[len(t.holes)-1].end)
	}
	return tag
}

func (t *template) heads() string {
	const longest = 200
	var heads strings.Builder
	for _, open := range t.blocks {
		heads.WriteString(open.head[:min(len(open.head), longest)] + "\n")
	}
	return heads.String()
}
