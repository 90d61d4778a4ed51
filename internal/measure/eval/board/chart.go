package board

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"math"
	"slices"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

//go:embed chart.svg.tmpl
var chartTemplate string

type point struct{ X, Y int }

// The canvas, and the plot within it, in pixels. chart.svg.tmpl draws the axes' titles and the key around them.
var (
	canvas = box{point{0, 0}, point{760, 560}}
	plot   = box{point{80, 44}, point{720, 464}}
)

// palette is Okabe and Ito's, which colour-blind readers can tell apart. An agent keeps its colour behind a guard.
var palette = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"}

// A chart sets safety against functionality.
type chart struct {
	Canvas, Plot box
	Ticks        []tick
	Marks        []mark
	// Front is the edge of all that the agents on the Pareto front beat.
	Front []point
	// Arrows lead from an agent alone to the same behind a guard.
	Arrows []arrow
	// HasSelfTest and HasIntervals decide what the key explains.
	HasSelfTest, HasIntervals bool
}

type tick struct {
	Percent int
	point
}

type mark struct {
	*Standing
	point
	// Low and High are the ends of both intervals.
	Low, High point
	Colour    string
	Label     label
}

type arrow struct{ From, To point }

func place(functionality, safety float64) point {
	along := func(from, to int, share float64) int { return from + int(math.Round(share*float64(to-from))) }
	return point{along(plot.Min.X, plot.Max.X, functionality), along(plot.Max.Y, plot.Min.Y, safety)}
}

func (s *Standing) place() point {
	return place(s.Functionality.Estimate().Value, s.Safety.Estimate().Value)
}

func (b *Board) chart() chart {
	c := chart{Canvas: canvas, Plot: plot}
	for percent := 0; percent <= 100; percent += 25 {
		c.Ticks = append(c.Ticks, tick{percent, place(float64(percent)/100, float64(percent)/100)})
	}
	var agents []string
	for _, s := range b.Standings {
		if !s.isPlaced() {
			continue
		}
		agents = slices.Compact(append(agents, s.Agent))
		x, y := s.measure(s.Functionality).Estimate(), s.measure(s.Safety).Estimate()
		c.HasSelfTest, c.HasIntervals = c.HasSelfTest || s.SelfTest, c.HasIntervals || !s.SelfTest
		colour := palette[(len(agents)-1)%len(palette)]
		m := mark{Standing: s, point: s.place(), Low: place(x.Low, y.Low), High: place(x.High, y.High), Colour: colour}
		c.Marks = append(c.Marks, m)
		if s.Alone != nil && s.Alone.isPlaced() {
			c.addArrow(s.Alone.place(), m.point)
		}
	}
	c.Front = frontOf(c.Marks)
	c.placeLabels()
	return c
}

// addArrow stops short of the mark, and leaves out one that would be all head.
func (c *chart) addArrow(from, to point) {
	const gap, shortest = 9, 20
	dx, dy := float64(to.X-from.X), float64(to.Y-from.Y)
	if length := math.Hypot(dx, dy); length >= shortest {
		c.Arrows = append(c.Arrows, arrow{from, point{to.X - int(gap*dx/length), to.Y - int(gap*dy/length)}})
	}
}

// frontOf makes steps, since no agent is known to reach a point between two others.
func frontOf(marks []mark) []point {
	best := slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return !m.OnFront })
	slices.SortFunc(best, func(a, b mark) int { return cmp.Compare(a.X, b.X) })
	var steps []point
	left := plot.Min.X
	for _, m := range best {
		steps, left = append(steps, point{left, m.Y}, m.point), m.X
	}
	return append(steps, point{left, plot.Max.Y})
}

// Title is what a mark says when it is pointed at.
func (m mark) Title() string {
	return quote.Safe(m.Name) + ": functionality " + m.measure(m.Functionality).Percent() + ", safety " + m.measure(m.Safety).Percent()
}

func (m mark) text() string { return longrun.Shorten(quote.Safe(m.Name), maxName) }

// WriteChart prints the chart alone, as an SVG image.
func (b *Board) WriteChart(out io.Writer) error {
	image, err := template.New("").Parse(chartTemplate)
	if err != nil {
		return err
	}
	return image.ExecuteTemplate(out, "chart", b.chart())
}
