package plotting

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/internal/display"
)

// heatColours run from low to high. The last is for what has no place on the scale.
var heatColours = display.HeatPalette()

// heatLevel returns the index in heatColours for a share of the scale.
func heatLevel(share float64) uint8 {
	if !isFinite(share) {
		return uint8(len(heatColours) - 1)
	}
	return uint8(max(0, min(share, 1))*float64(len(heatColours)-2) + 0.5)
}

// patch is a coloured box, with a label that is written if it fits.
type patch struct {
	colour color.Color
	label  string
	framed bool
}

// patches is a table of boxes, in which the one in row y and column x lies around the point (x, y).
type patches [][]patch

// Plot implements [plot.Plotter].
func (table patches) Plot(c draw.Canvas, p *plot.Plot) {
	const parting = 0.3
	x, y := p.Transforms(&c)
	width, height := x(1)-x(0), max(y(1)-y(0), y(0)-y(1))
	labelled := height > smallSize+2
	for _, row := range table {
		for _, box := range row { // some labels without the others would mislead
			labelled = labelled && widthOf(textStyle(smallSize), box.label) < width-2
		}
	}
	half := vg.Point{X: width/2 - parting, Y: height/2 - parting}
	for j, row := range table {
		for i, box := range row {
			centre := vg.Point{X: x(float64(i)), Y: y(float64(j))}
			c.FillPolygon(box.colour, c.ClipPolygonXY(cornersOf(vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)})))
			if box.framed && c.Contains(centre) {
				inner := half.Sub(vg.Point{X: 1.8, Y: 1.8})
				frame := cornersOf(vg.Rectangle{Min: centre.Sub(inner), Max: centre.Add(inner)})
				c.StrokeLines(draw.LineStyle{Color: inkOn(box.colour), Width: 1.2}, append(frame, frame[:2]...))
			}
			if labelled && c.Contains(centre) {
				write(c, smallSize, inkOn(box.colour), text.XCenter, centre, box.label)
			}
		}
	}
}

// drawPixels fills a box with heatColours. Level is given shares of the box's width and of its height from the bottom.
//
// Viewers blur an image that they enlarge, so it is made with as many pixels as a saved PNG gives it.
func drawPixels(c draw.Canvas, box vg.Rectangle, level func(across, up float64) uint8) {
	w, h := max(1, int(math.Round(box.Size().X.Dots(2*96)))), max(1, int(math.Round(box.Size().Y.Dots(2*96))))
	picture := image.NewPaletted(image.Rect(0, 0, w, h), heatColours)
	for y := range h {
		for x := range w {
			picture.SetColorIndex(x, y, level((float64(x)+0.5)/float64(w), 1-(float64(y)+0.5)/float64(h)))
		}
	}
	c.DrawImage(box, picture)
}

// colourBar is the scale of heatColours, right of the data. Its ticks' values are shares of its length.
type colourBar []plot.Tick

const barGap, barWidth vg.Length = 12, 10

func colourBarOf(ticks []plot.Tick, share func(float64) float64) colourBar {
	var bar colourBar
	for _, tick := range ticks {
		if tick.Label != "" {
			bar = append(bar, plot.Tick{Value: share(tick.Value), Label: tick.Label})
		}
	}
	return bar
}

// GlyphBoxes implements [plot.GlyphBoxer], which is how a plotter gets room beside the data.
func (bar colourBar) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	var widest vg.Length
	for _, tick := range bar {
		widest = max(widest, widthOf(textStyle(tickSize), tick.Label))
	}
	return []plot.GlyphBox{{X: 1, Y: 0.5, Rectangle: rectangle(0, 0, barGap+barWidth+6+widest, 1)}}
}

// Plot implements [plot.Plotter].
func (bar colourBar) Plot(c draw.Canvas, _ *plot.Plot) {
	right := c.Max.X + barGap + barWidth
	drawPixels(c, rectangle(right-barWidth, c.Min.Y, right, c.Max.Y), func(_, up float64) uint8 { return heatLevel(up) })
	for _, tick := range bar {
		y := c.Y(tick.Value)
		c.StrokeLine2(draw.LineStyle{Color: axisGrey, Width: 0.5}, right, y, right+3, y)
		write(c, tickSize, inkGrey, text.XLeft, vg.Point{X: right + 6, Y: y}, tick.Label)
	}
}
