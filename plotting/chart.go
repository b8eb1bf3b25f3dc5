// Package plotting draws charts for notebooks with gonum/plot.
//
// [Times] charts a benchmark, and [Wrap] takes a plot of your own. Pass either to gpunb.Show.
package plotting

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/fault"
)

const (
	chartWidth, chartHeight vg.Length = 540, 310
	margin                  vg.Length = 12
	// largestSVG is the size above which a plot is sent as pixels, so that many points do not swell the notebook.
	largestSVG = 512 << 10
)

// Chart is a plot that gpunb.Show can display. [Wrap] and [Times] make one.
type Chart struct {
	plot *plot.Plot
	// legendHeight is the room that the legend takes under the plot.
	legendHeight vg.Length
	// series has a line of text for each curve, and notes say what was left out.
	series, notes []string
}

// Wrap makes a chart of any plot. The plot is drawn when the chart is shown, so later changes to it count.
// Wrap panics with a *gpunb.Error if p is nil.
func Wrap(p *plot.Plot) *Chart {
	if p == nil {
		panic(fault.In("Wrap", fault.New(fault.ErrArgument, "the plot is nil; make one with plot.New")))
	}
	return &Chart{plot: p}
}

// Plot returns the chart's own plot, to change it before it is shown or to save it.
func (c *Chart) Plot() *plot.Plot { return c.valid("Plot").plot }

func (c *Chart) valid(op string) *Chart {
	if c == nil || c.plot == nil {
		panic(fault.In(op, fault.New(fault.ErrArgument, "the chart has no plot; make a chart with plotting.Wrap or plotting.Times")))
	}
	return c
}

// String returns the chart's title and, for a benchmark, its points and notes.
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
	text := "Chart: " + cmp.Or(c.plot.Title.Text, "untitled")
	if x, y := c.plot.X.Label.Text, c.plot.Y.Label.Text; x != "" && y != "" {
		text += " (" + y + " against " + x + ")"
	}
	return text
}

func (c *Chart) render() (mimeType string, data []byte, err error) {
	defer func() {
		// gonum/plot panics on data that it cannot place.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	var encoded bytes.Buffer
	vectors := vgsvg.New(chartWidth, chartHeight+c.legendHeight)
	c.draw(draw.New(vectors))
	if _, err := vectors.WriteTo(&encoded); err != nil || encoded.Len() <= largestSVG {
		return "image/svg+xml", portableSVG(encoded.String()), err
	}
	encoded.Reset()
	pixels := vgimg.NewWith(vgimg.UseWH(chartWidth, chartHeight+c.legendHeight), vgimg.UseDPI(2*96))
	c.draw(draw.New(pixels))
	_, err = vgimg.PngCanvas{Canvas: pixels}.WriteTo(&encoded)
	return "image/png", encoded.Bytes(), err
}

func (c *Chart) draw(canvas draw.Canvas) {
	if c.plot.BackgroundColor != nil {
		canvas.SetColor(c.plot.BackgroundColor)
		canvas.Fill(canvas.Path())
	}
	c.plot.Draw(draw.Crop(canvas, margin, -margin, margin, -margin))
}

// portableSVG names stand-ins with the same metrics for gonum's fonts, which few browsers have,
// and drops the characters that XML forbids, since one of them in a label would blank the image.
func portableSVG(svg string) []byte {
	svg = strings.NewReplacer(
		`style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`style="font-family:Liberation Serif;`, `style="font-family:Liberation Serif,Times New Roman,serif;`,
		`style="font-family:Liberation Mono;`, `style="font-family:Liberation Mono,Courier New,monospace;`,
	).Replace(svg)
	return bytes.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF {
			return -1
		}
		return r
	}, []byte(svg))
}
