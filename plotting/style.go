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

var (
	inkGrey   = color.Gray{Y: 40}
	quietGrey = color.Gray{Y: 95} // for text of second rank
	axisGrey  = color.Gray{Y: 140}
)

// tint mixes a colour with white, of which it takes the given share.
func tint(colour color.RGBA, share float64) color.RGBA {
	mix := func(channel uint8) uint8 { return channel + uint8(share*float64(255-channel)) }
	return color.RGBA{mix(colour.R), mix(colour.G), mix(colour.B), 255}
}

// inkOn returns black or white, whichever is easier to read on the colour.
func inkOn(colour color.Color) color.Color {
	if color.GrayModel.Convert(colour).(color.Gray).Y < 100 {
		return color.White
	}
	return color.Black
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

// newBarePlot returns a plot in the house style, without a grid.
func newBarePlot(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Padding = 8
	setText(&p.Title.TextStyle, 13)
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = fit(p.Title.TextStyle, title, innerWidth), xLabel, yLabel
	setText(&p.Legend.TextStyle, legendSize)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		setText(&axis.Label.TextStyle, 10)
		axis.Label.TextStyle.Handler = axisLabeller{text.Plain{Fonts: font.DefaultCache}}
		setText(&axis.Tick.Label, tickSize)
		axis.Padding, axis.Label.Padding, axis.Tick.Length = 0, 4, 4
		axis.Color, axis.Tick.Color = axisGrey, axisGrey
	}
	return p
}

func newGridPlot(xLabel, yLabel string) *plot.Plot {
	p := newBarePlot("", xLabel, yLabel)
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 220}, color.Gray{Y: 232}
	grid.Horizontal.Width, grid.Vertical.Width = 0.5, 0.5
	p.Add(grid)
	return p
}

func rectangle(left, bottom, right, top vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}
}

func fillBox(c draw.Canvas, box vg.Rectangle, colour color.Color) {
	c.SetColor(colour)
	c.Fill(box.Path())
}

// solidMarkers serve where a hollow one has a meaning.
var solidMarkers = [...]marker{{corners: 24}, {corners: 4, turn: 0.125}, {corners: 3}, {corners: 4}, {corners: 3, turn: 0.5}, {corners: 5}}

func hollowed(glyph draw.GlyphStyle) draw.GlyphStyle {
	shape := glyph.Shape.(marker)
	shape.hollow = true
	glyph.Shape = shape
	return glyph
}

// seriesDashes tell apart lines that have no markers.
var seriesDashes = [...][]vg.Length{nil, {6, 2.5}, {1.5, 2}, {8, 2, 1.5, 2}, {3, 3}}

func colourOf(series int) color.RGBA { return seriesColours[series%len(seriesColours)] }

func dashedLine(series int, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: colourOf(series), Width: width, Dashes: seriesDashes[series%len(seriesDashes)]}
}

func glyphOf(series int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colourOf(series), Radius: 3.2, Shape: seriesMarkers[series%len(seriesMarkers)]}
}

// veil returns a colour through which what lies under it shows.
func veil(colour color.RGBA, opacity float64) color.Color {
	return color.NRGBA{colour.R, colour.G, colour.B, uint8(255 * opacity)}
}

// layer is a drawing in the data's area. It does not change the axes.
type layer func(c draw.Canvas, p *plot.Plot)

// Plot implements [plot.Plotter].
func (l layer) Plot(c draw.Canvas, p *plot.Plot) { l(c, p) }

// place returns where the points lie on the canvas.
func place(c draw.Canvas, p *plot.Plot, points ...plotter.XY) []vg.Point {
	x, y := p.Transforms(&c)
	placed := make([]vg.Point, len(points))
	for i, point := range points {
		placed[i] = vg.Point{X: x(point.X), Y: y(point.Y)}
	}
	return placed
}

// area fills a polygon, as far as it lies within the axes.
func area(outline plotter.XYs, colour color.Color) layer {
	return func(c draw.Canvas, p *plot.Plot) { c.FillPolygon(colour, c.ClipPolygonXY(place(c, p, outline...))) }
}

// cornersOf goes round a box clockwise, from its bottom left.
func cornersOf(box vg.Rectangle) []vg.Point {
	return []vg.Point{box.Min, {X: box.Min.X, Y: box.Max.Y}, box.Max, {X: box.Max.X, Y: box.Min.Y}}
}
