package plotting

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// legendRoom is the width that a label in the legend may take.
const legendRoom = innerWidth * 0.84

// moveLegendBelow puts the plot's legend under the x axis, and returns the height that it takes there.
func moveLegendBelow(p *plot.Plot) vg.Length {
	const gap = 4
	p.Legend.Left, p.Legend.Top, p.Legend.Padding, p.Legend.ThumbnailWidth = true, false, 3, 26
	height := p.Legend.Rectangle(draw.Canvas{}).Size().Y + gap
	p.Legend.YOffs = -(makeRoomBelow(p, height) + height)
	return height
}

// makeRoomBelow leaves the given height free under the x axis's label, and returns how far under the data that room starts.
//
// gonum/plot has no place for a legend but within the axes. So the label's padding grows, and the label is raised by as
// much. This holds at any size at which the plot is saved.
func makeRoomBelow(p *plot.Plot, height vg.Length) (depth vg.Length) {
	label := p.X.Label.TextStyle.Height("0")
	depth = p.X.Tick.Length + p.X.Tick.Label.Height("0") + label + p.X.Label.Padding
	p.X.Label.Padding += height
	p.X.Label.TextStyle.YAlign += text.YAlignment(height / label)
	return depth
}

// key is a legend of filled areas. Its entries flow across the chart, where gonum's legend gives each a line.
type key []keyEntry

type keyEntry struct {
	label  string
	swatch func(c draw.Canvas, box vg.Rectangle)
}

const keyLine, swatchSide vg.Length = 15, 10

func solid(colour color.Color) func(draw.Canvas, vg.Rectangle) {
	return func(c draw.Canvas, box vg.Rectangle) { fillBox(c, box, colour) }
}

// flow returns where each entry's line starts, right and down from the key's top left corner, and the key's height.
func (k key) flow(width vg.Length) (places []vg.Point, height vg.Length) {
	const between = 18
	var at vg.Point
	for _, entry := range k {
		room := swatchSide + widthOf(textStyle(tickSize), entry.label) + between
		if at.X > 0 && at.X+room-between > width {
			at = vg.Point{Y: at.Y + keyLine}
		}
		places, height = append(places, at), at.Y+keyLine
		at.X += room
	}
	return places, height
}

// makeRoom leaves room for the key under the plot's x axis, and returns how far under the data it starts.
func (k key) makeRoom(p *plot.Plot, width vg.Length) vg.Length {
	const gap = 6
	_, height := k.flow(width)
	return makeRoomBelow(p, gap+height) + gap
}

func (k key) draw(c draw.Canvas, topLeft vg.Point, width vg.Length) {
	places, _ := k.flow(width)
	for i, entry := range k {
		left, middle := topLeft.X+places[i].X, topLeft.Y-places[i].Y-keyLine/2
		entry.swatch(c, rectangle(left, middle-swatchSide/2, left+swatchSide, middle+swatchSide/2))
		write(c, tickSize, inkGrey, text.XLeft, vg.Point{X: left + swatchSide + 4, Y: middle}, entry.label)
	}
}
