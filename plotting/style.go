package plotting

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// seriesColours are from Okabe and Ito's palette for colour-blind readers, without its yellow, which is faint on white.
var seriesColours = [...]color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

// There is one more marker than there are colours, so that the first 56 series all differ.
var seriesMarkers = [...]marker{
	{corners: 24}, {corners: 4, turn: 0.125}, {corners: 3}, {corners: 4},
	{corners: 24, hollow: true}, {corners: 3, turn: 0.5}, {corners: 4, turn: 0.125, hollow: true}, {corners: 3, hollow: true},
}

// marker is a regular polygon. gonum/plot has only three solid glyphs, and its outlined ones vanish on a line.
type marker struct {
	corners int
	turn    float64 // of the first corner from the top, as a share of the circle
	hollow  bool
}

// DrawGlyph implements [draw.GlyphDrawer].
func (m marker) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, centre vg.Point) {
	fill := func(colour color.Color, radius vg.Length) {
		outline := make([]vg.Point, m.corners)
		for i := range outline {
			sin, cos := math.Sincos(2 * math.Pi * (m.turn + float64(i)/float64(m.corners)))
			outline[i] = centre.Add(vg.Point{X: vg.Length(sin), Y: vg.Length(cos)}.Scale(radius))
		}
		c.FillPolygon(colour, outline)
	}
	// The fewer its corners, the larger a polygon must be to look as heavy.
	radius := style.Radius * vg.Length(1+4/float64(m.corners*m.corners))
	fill(style.Color, radius)
	if m.hollow {
		fill(color.White, radius*0.55)
	}
}

func newStyledPlot(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, yLabel
	p.Title.Padding = 8
	setText(&p.Title.TextStyle, 13)
	setText(&p.Legend.TextStyle, 10)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		setText(&axis.Label.TextStyle, 10)
		setText(&axis.Tick.Label, 9.5)
		axis.Padding, axis.Label.Padding, axis.Tick.Length = 0, 4, 4
		axis.Color, axis.Tick.Color = color.Gray{Y: 140}, color.Gray{Y: 140}
	}
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 220}, color.Gray{Y: 232}
	grid.Horizontal.Width, grid.Vertical.Width = 0.5, 0.5
	p.Add(grid)
	return p
}

func setText(style *text.Style, size vg.Length) {
	style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	style.Color = color.Gray{Y: 40}
	style.Handler = text.Plain{Fonts: font.DefaultCache} // whatever the default is, a name is not LaTeX
}

// addSeries draws points as a line with markers, in the colour and shape of the index'th series.
func addSeries(p *plot.Plot, index int, label string, points plotter.XYs) {
	colour := seriesColours[index%len(seriesColours)]
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 1.6}}
	markers := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{
		Color: colour, Radius: 3.2, Shape: seriesMarkers[index%len(seriesMarkers)],
	}}
	p.Add(line, markers)
	p.Legend.Add(label, line, markers)
}

// moveLegendBelow puts the legend under the x axis, and returns the height that it takes there.
//
// gonum/plot draws a legend within the axes. So the axis's label is raised by the legend's height, which
// makes room, and the legend is shifted into that room. This holds at any size at which the plot is saved.
func moveLegendBelow(p *plot.Plot) vg.Length {
	const gap = 4
	p.Legend.Left, p.Legend.Top, p.Legend.Padding, p.Legend.ThumbnailWidth = true, false, 3, 26
	height := p.Legend.Rectangle(draw.Canvas{}).Size().Y + gap
	ticks := p.X.Tick.Length + p.X.Tick.Label.Height("0")
	label := p.X.Label.TextStyle.Height("0") + p.X.Label.Padding
	p.Legend.YOffs = -(ticks + label + height)
	p.X.Label.Padding += height
	p.X.Label.TextStyle.YAlign += text.YAlignment(height / p.X.Label.TextStyle.Height("0"))
	return height
}
