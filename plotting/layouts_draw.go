package plotting

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/gpunb/task"
)

const (
	sideHeading, sideCaption vg.Length = 44, 26
	sectorPitch, sectorGap   vg.Length = 21, 4
)

// fieldColour goes through the palette without its black, then through a paler copy, and repeats.
func fieldColour(field int) color.RGBA {
	order := [...]int{0, 4, 2, 3, 5, 1}
	return tint(seriesColours[order[field%len(order)]], 0.6*float64(field/len(order)%2))
}

// layoutPicture draws two sides, each a stack of sectors.
type layoutPicture struct {
	names []string
	sides [2]memory
	key   key
}

func newLayoutPicture(l task.Layout, sides [2]memory) *layoutPicture {
	picture := &layoutPicture{sides: sides}
	const maxEntries = 12 // the colours repeat after this
	style := textStyle(tickSize)
	for i, f := range l.Fields {
		picture.names = append(picture.names, brief(f.Name))
		if i < maxEntries {
			picture.key = append(picture.key, keyEntry{oneLine(fit(style, f.Name, 110) + " " + fit(style, f.Type, 90)), solid(fieldColour(i))})
		}
	}
	if more := len(l.Fields) - maxEntries; more > 0 {
		picture.key = append(picture.key, keyEntry{fmt.Sprintf("and %d more, in the same colours", more), solid(color.White)})
	}
	if slices.ContainsFunc(sides[0].cells, func(c cell) bool { return c.field == padding }) {
		picture.key = append(picture.key, keyEntry{"padding", func(c draw.Canvas, box vg.Rectangle) { hatch(c, box); frame(c, box) }})
	}
	return picture
}

func (lp *layoutPicture) rows() int {
	return min(maxSectors, max(lp.sides[0].sectors, lp.sides[1].sectors))
}

func (lp *layoutPicture) height() vg.Length {
	_, keyHeight := lp.key.flow(innerWidth)
	return sideHeading + vg.Length(lp.rows())*sectorPitch + sideCaption + keyHeight
}

// Plot implements [plot.Plotter].
func (lp *layoutPicture) Plot(c draw.Canvas, _ *plot.Plot) {
	const between = 20
	write(c, tickSize, quietGrey, text.XCenter, vg.Point{X: c.Center().X, Y: c.Max.Y}, "Each row is one sector of 32 bytes.")
	_, keyHeight := lp.key.flow(c.Size().X)
	lp.key.draw(c, vg.Point{X: c.Min.X, Y: c.Min.Y + keyHeight}, c.Size().X)
	labelRoom := [2]vg.Length{}
	for i, side := range lp.sides {
		for row := range lp.rows() {
			labelRoom[i] = min(50, max(labelRoom[i], widthOf(textStyle(smallSize), brief(side.labels[row]))+5))
		}
	}
	width := (c.Size().X - labelRoom[0] - labelRoom[1] - between - 4) / 2
	left := c.Min.X
	for i, side := range lp.sides {
		left += labelRoom[i]
		lp.drawSide(draw.Canvas{Canvas: c.Canvas, Rectangle: rectangle(left, c.Min.Y+keyHeight, left+width, c.Max.Y)}, side, labelRoom[i])
		left += width + between
	}
}

func (lp *layoutPicture) drawSide(c draw.Canvas, side memory, labelRoom vg.Length) {
	pitch := (c.Size().Y - sideHeading - sideCaption) / vg.Length(lp.rows())
	box := func(row, from, to int) vg.Rectangle {
		top := c.Max.Y - sideHeading - vg.Length(row)*pitch
		return rectangle(c.X(float64(from)/sectorSize), top-pitch+sectorGap, c.X(float64(to)/sectorSize), top)
	}
	write(c, 11, inkGrey, text.XCenter, vg.Point{X: c.Center().X, Y: c.Max.Y - 20}, side.title)
	for offset := 0; offset <= sectorSize; offset += 8 {
		at := box(0, offset, offset).Max
		write(c, smallSize, quietGrey, text.XCenter, at.Add(vg.Point{Y: 8}), strconv.Itoa(offset))
		c.StrokeLine2(draw.LineStyle{Color: axisGrey, Width: 0.5}, at.X, at.Y, at.X, at.Y+3)
	}
	rows := min(side.sectors, maxSectors)
	for _, cell := range side.cells {
		for row := cell.address / sectorSize; row < min(rows, sectorsFor(cell.address+cell.size)); row++ {
			from := cell.address - row*sectorSize
			lp.drawCell(c, box(row, max(from, 0), min(from+cell.size, sectorSize)), cell)
		}
	}
	for row := range rows {
		sector := box(row, 0, sectorSize)
		frame(c, sector)
		at := vg.Point{X: c.Min.X - 4, Y: (sector.Min.Y + sector.Max.Y) / 2}
		write(c, smallSize, quietGrey, text.XRight, at, fit(textStyle(smallSize), side.labels[row], labelRoom-4))
	}
	caption := side.caption(fit(textStyle(tickSize), lp.names[0], 70))
	write(c, tickSize, inkGrey, text.XCenter, vg.Point{X: c.Center().X, Y: c.Min.Y + sideCaption - 7}, caption)
}

// drawCell labels a cell with its field and a lowered index, or with the index alone if there is no room.
func (lp *layoutPicture) drawCell(c draw.Canvas, box vg.Rectangle, cell cell) {
	if cell.field == padding {
		hatch(c, box)
		return
	}
	const parting, indexSize = 0.4, 7
	colour := fieldColour(cell.field)
	box.Min.X, box.Max.X = box.Min.X+parting, box.Max.X-parting
	fillBox(c, box, colour)
	name, index := lp.names[cell.field], strconv.Itoa(cell.element)
	nameWidth, indexWidth := widthOf(textStyle(smallSize), name), widthOf(textStyle(indexSize), index)
	at := box.Min.Add(box.Max).Scale(0.5)
	switch {
	case name != "" && nameWidth+indexWidth+2 <= box.Size().X:
		at.X += (nameWidth - indexWidth) / 2
		write(c, smallSize, inkOn(colour), text.XRight, at, name)
		write(c, indexSize, inkOn(colour), text.XLeft, at.Add(vg.Point{X: 0.5, Y: -2.5}), index)
	case indexWidth <= box.Size().X:
		write(c, indexSize, inkOn(colour), text.XCenter, at, index)
	}
}

func frame(c draw.Canvas, box vg.Rectangle) {
	c.SetLineStyle(draw.LineStyle{Color: quietGrey, Width: 0.6})
	c.Stroke(box.Path())
}

// hatch fills a box with diagonal lines.
func hatch(c draw.Canvas, box vg.Rectangle) {
	const spacing = 4
	var lines vg.Path
	size := box.Size()
	for foot := spacing/2 - size.Y; foot < size.X; foot += spacing {
		from, to := max(0, -foot), min(size.Y, size.X-foot)
		lines.Move(box.Min.Add(vg.Point{X: foot + from, Y: from}))
		lines.Line(box.Min.Add(vg.Point{X: foot + to, Y: to}))
	}
	c.SetLineStyle(draw.LineStyle{Color: axisGrey, Width: 0.5})
	c.Stroke(lines)
}
