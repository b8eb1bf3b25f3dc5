// Package plotting draws charts for notebooks with gonum/plot.
//
// [Times], [Throughput], [SpeedUp], [Breakdown], [HeatMap], [Roofline] and [Counts] chart a benchmark. [Line], [Histogram]
// and [Image] chart an array, [Timeline] what ran where and when, and [Layouts] a struct in memory. [Wrap] takes a plot
// of your own. Pass a chart to gpunb.Show, or write it to a file with [Chart.Save].
package plotting

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/fault"
)

const (
	chartWidth, chartHeight vg.Length = 540, 310
	margin                  vg.Length = 12
	innerWidth                        = chartWidth - 2*margin
	// largestSVG is the size above which a plot is sent as pixels, so that many points do not swell the notebook.
	largestSVG = 512 << 10
)

// Chart is a plot that gpunb.Show can display. The functions of this package make one.
type Chart struct {
	plot *plot.Plot
	// height includes the legend and the margins. Every chart is chartWidth wide.
	height vg.Length
	// indent is left free on the left, so that charts with short labels line up.
	indent vg.Length
	// inset is left free on both sides, so that an image keeps its proportions.
	inset vg.Length
	// isBars says that the x axis alone tells what is charted.
	isBars bool
	// below are further panels, each under the last.
	below []*Chart
	// series is the picture in words, and notes say what was left out of it.
	series, notes []string
}

// Wrap makes a chart of any plot. The plot is drawn when the chart is shown, so later changes to it count.
// Wrap panics with a *gpunb.Error if p is nil.
func Wrap(p *plot.Plot) *Chart {
	if p == nil {
		refuse("Wrap", "the plot is nil; make one with plot.New")
	}
	return &Chart{plot: p, height: chartHeight}
}

// Plot returns the chart's own plot, to change it before it is shown or saved. If the chart has several panels, that is the
// top one, which has the title; [Chart.Plots] returns them all.
func (c *Chart) Plot() *plot.Plot { return c.valid("Plot").plot }

// Plots returns the plot of each of the chart's panels, from the top down. A [HeatMap] has a panel for each map, and what
// the simulator counts has panels of its own.
func (c *Chart) Plots() []*plot.Plot {
	plots := []*plot.Plot{c.valid("Plots").plot}
	for _, panel := range c.below {
		plots = append(plots, panel.plot)
	}
	return plots
}

func refuse(op, format string, args ...any) {
	panic(fault.In(op, fault.New(fault.ErrArgument, format, args...)))
}

func (c *Chart) valid(op string) *Chart {
	if c == nil || c.plot == nil {
		refuse(op, "the chart has no plot; make a chart with plotting.Wrap or plotting.Times")
	}
	return c
}

// String returns the chart's title and, unless it came from [Wrap], a summary of its data and its notes.
func (c *Chart) String() string {
	if c == nil || c.plot == nil {
		return "Chart: no plot"
	}
	lines := append([]string{c.description()}, c.series...)
	return strings.Join(append(lines, c.notes...), "\n")
}

// Display draws the chart on its own background, white by default, so that it reads in any theme.
// If gonum/plot cannot draw it, as with a zero on a logarithmic axis, the reason is shown in its place.
func (c *Chart) Display() (html, text string) {
	mimeType, data, err := c.valid("Display").render()
	if err != nil {
		failure := display.Card(display.Bad, "The chart cannot be drawn", c.plot.Title.Text, display.Code(err.Error()))
		return failure.HTML, failure.Text
	}
	picture := display.Picture(mimeType, data, c.description(), int(chartWidth.Dots(96)))
	return picture + display.Note(strings.Join(c.notes, "\n")).HTML, c.String()
}

func (c *Chart) description() string {
	return "Chart: " + cmp.Or(c.plot.Title.Text, "untitled") + c.subject()
}

// subject says in brackets what the axes are, if their labels tell.
func (c *Chart) subject() string {
	switch x, y := c.plot.X.Label.Text, c.plot.Y.Label.Text; {
	case x != "" && y != "":
		return " (" + y + " against " + x + ")"
	case x != "" && c.isBars:
		return " (" + x + ")"
	}
	return ""
}

// fullHeight includes the panels below.
func (c *Chart) fullHeight() vg.Length {
	height := c.height
	for _, panel := range c.below {
		height += panel.height - margin
	}
	return height
}

// alignLeft indents panels so that their data start under each other.
func alignLeft(panels []*Chart) {
	left := func(c *Chart) vg.Length { return dataArea(c.plot).Min.X }
	furthest := left(slices.MaxFunc(panels, func(a, b *Chart) int { return cmp.Compare(left(a), left(b)) }))
	for _, panel := range panels {
		panel.indent = furthest - left(panel)
	}
}

// dataArea returns the part of innerWidth by chartHeight that the plot leaves for its data.
func dataArea(p *plot.Plot) vg.Rectangle {
	return p.DataCanvas(draw.Canvas{Rectangle: rectangle(0, 0, innerWidth, chartHeight)}).Rectangle
}

// render draws the chart for a notebook, where its notes are text under the picture.
func (c *Chart) render() (mimeType string, data []byte, err error) {
	if data, err = encodeSVG(c.fullHeight(), c.draw); err != nil || len(data) <= largestSVG {
		return "image/svg+xml", data, err
	}
	data, err = encodePNG(c.fullHeight(), c.draw)
	return "image/png", data, err
}

// draw fills the canvas with the background, and puts the plot at its top.
func (c *Chart) draw(canvas draw.Canvas) {
	if c.plot.BackgroundColor != nil {
		canvas.SetColor(c.plot.BackgroundColor)
		canvas.Fill(canvas.Path())
	}
	for _, panel := range append([]*Chart{c}, c.below...) {
		canvas.Min.Y = canvas.Max.Y - panel.height
		panel.plot.Draw(draw.Crop(canvas, margin+panel.inset+panel.indent, -margin-panel.inset, margin, -margin))
		canvas.Max.Y = canvas.Min.Y + margin
	}
}

func (c *Chart) setTitle(title string) {
	c.plot.Title.Text = fit(c.plot.Title.TextStyle, title, innerWidth)
}
