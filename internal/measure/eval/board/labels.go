package board

import (
	"slices"
	"unicode/utf8"
)

type box struct{ Min, Max point }

func around(p point, width, height int) box {
	return box{point{p.X - width/2, p.Y - height/2}, point{p.X + width/2, p.Y + height/2}}
}

func (b box) overlaps(other box) bool {
	return b.Min.X < other.Max.X && other.Min.X < b.Max.X && b.Min.Y < other.Max.Y && other.Min.Y < b.Max.Y
}

func (b box) holds(inner box) bool {
	return b.Min.X <= inner.Min.X && inner.Max.X <= b.Max.X && b.Min.Y <= inner.Min.Y && inner.Max.Y <= b.Max.Y
}

// A label is a mark's name. A line joins the mark to the label's Anchor.
type label struct {
	Text string
	// Anchor is at the text's left end, or at its right if it Ends there.
	Anchor point
	Ends   bool
	box
}

// The room that things take, in pixels. No font is at hand, so a character's width is an estimate.
const (
	charWidth  = 7
	lineHeight = 18
	markSize   = 20
)

// placeLabels gives each mark the nearest place that is still free.
func (c *chart) placeLabels() {
	var taken []box
	for _, m := range c.Marks {
		taken = append(taken, around(m.point, markSize, markSize))
	}
	for _, a := range c.Arrows {
		const pieces = 40
		for i := range pieces {
			taken = append(taken, around(point{a.From.X + (a.To.X-a.From.X)*i/pieces, a.From.Y + (a.To.Y-a.From.Y)*i/pieces}, 2, 2))
		}
	}
	room := box{point{plot.Min.X, canvas.Min.Y}, point{canvas.Max.X, plot.Max.Y}}
	for i := range c.Marks {
		choices := labelsFor(c.Marks[i].point, c.Marks[i].text())
		free := slices.IndexFunc(choices, func(l label) bool { return room.holds(l.box) && !slices.ContainsFunc(taken, l.overlaps) })
		c.Marks[i].Label = choices[max(free, 0)]
		taken = append(taken, c.Marks[i].Label.box)
	}
}

// labelsFor returns the places above and below a point, to its right and left, the nearest first.
func labelsFor(p point, text string) []label {
	const near, far = 12, 48
	width := charWidth * utf8.RuneCountInString(text)
	var choices []label
	for away := markSize; away < canvas.Max.Y; away += lineHeight {
		for _, offset := range []point{{near, -away}, {near, away}, {far, -away}, {far, away}} {
			aside, y := offset.X, p.Y+offset.Y
			choices = append(choices,
				label{text, point{p.X + aside, y}, false, around(point{p.X + aside + width/2, y}, width, lineHeight)},
				label{text, point{p.X - aside, y}, true, around(point{p.X - aside - width/2, y}, width, lineHeight)})
		}
	}
	return choices
}
