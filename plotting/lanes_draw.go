package plotting

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/internal/timeline"
)

const (
	laneLabelRoom vg.Length = 110
	headingHeight vg.Length = 17
	trackGap      vg.Length = 3
)

// kindColours has a colour for each kind, and last a grey for any other.
var kindColours = [...]color.RGBA{
	timeline.Compute: seriesColours[0], timeline.Transfer: seriesColours[4], timeline.Conversion: seriesColours[2], {170, 170, 170, 255},
}

func colourIndex(kind timeline.Kind) int { return min(int(kind), len(kindColours)-1) }

// lanePicture draws a timeline. Its y axis counts points at the chart's own size.
type lanePicture struct {
	lanes []*lane
	// tops is how far down each lane starts, under the heading if it has one.
	tops                []vg.Length
	trackHeight, height vg.Length
	key                 key
	keyDepth            vg.Length
}

func newLanePicture(lanes []*lane) *lanePicture {
	picture := &lanePicture{lanes: lanes, trackHeight: 20}
	if len(lanes) > 12 {
		picture.trackHeight = 13
	}
	var used [len(kindColours)]bool
	failed := false
	for i, l := range lanes {
		if picture.hasHeading(i) {
			picture.height += headingHeight
		}
		picture.tops = append(picture.tops, picture.height)
		picture.height += vg.Length(l.tracks) * picture.trackHeight
		for _, b := range l.bars {
			used[colourIndex(b.kind)], failed = true, failed || b.failed
		}
	}
	picture.height = max(picture.height+trackGap, picture.trackHeight)
	for kind, colour := range kindColours {
		label := timeline.Kind(kind).String()
		if kind == len(kindColours)-1 {
			label = "other"
		}
		if used[kind] {
			picture.key = append(picture.key, keyEntry{label, solid(colour)})
		}
	}
	if failed {
		picture.key = append(picture.key, keyEntry{"failed", func(c draw.Canvas, box vg.Rectangle) {
			drawCross(c, box.Min.Add(box.Max).Scale(0.5))
		}})
	}
	return picture
}

func (lp *lanePicture) hasHeading(i int) bool {
	return i == 0 && !slices.Equal(lp.lanes[0].devices, []device{{}}) || i > 0 && lp.lanes[i].device != lp.lanes[i-1].device
}

// labels returns a tick with each lane's name.
func (lp *lanePicture) labels() plot.ConstantTicks {
	var ticks plot.ConstantTicks
	for i, l := range lp.lanes {
		middle := lp.height - lp.tops[i] - vg.Length(l.tracks)*lp.trackHeight/2
		ticks = append(ticks, plot.Tick{Value: float64(middle), Label: fit(textStyle(tickSize), l.name, laneLabelRoom)})
	}
	return ticks
}

// Plot implements [plot.Plotter].
func (lp *lanePicture) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	down := func(depth vg.Length) vg.Length { return y(float64(lp.height - depth)) }
	tracks := func(top vg.Length, count int) vg.Rectangle {
		return rectangle(c.Min.X, down(top+vg.Length(count)*lp.trackHeight-trackGap/2), c.Max.X, down(top+trackGap/2))
	}
	for i, l := range lp.lanes {
		top := lp.tops[i]
		band := tracks(top, l.tracks)
		fillBox(c, band, color.Gray{Y: 241})
		for _, tick := range p.X.Tick.Marker.Ticks(p.X.Min, p.X.Max) {
			c.StrokeLine2(draw.LineStyle{Color: color.Gray{Y: 215}, Width: 0.5}, x(tick.Value), band.Min.Y, x(tick.Value), band.Max.Y)
		}
		for track := range l.tracks {
			row := tracks(top, 1)
			drawTrack(draw.Canvas{Canvas: c.Canvas, Rectangle: row}, l.visible(track, &p.X), len(l.bars) > maxBars)
			top += lp.trackHeight
		}
		if lp.hasHeading(i) {
			heading := lp.heading(i, c.Size().X)
			write(c, smallSize, quietGrey, text.XLeft, vg.Point{X: c.Min.X, Y: down(lp.tops[i] - 6)}, heading)
		}
	}
	lp.key.draw(c, vg.Point{X: c.Min.X, Y: c.Min.Y - lp.keyDepth}, innerWidth-laneLabelRoom)
}

// heading returns the line over the group that starts with lane i. Its warning of the simulator is never cut.
func (lp *lanePicture) heading(i int, room vg.Length) string {
	end := i + 1
	for end < len(lp.lanes) && !lp.hasHeading(end) {
		end++
	}
	style, warning := textStyle(smallSize), ""
	heading, simulated := headingOf(lp.lanes[i:end])
	if lp.lanes[i].device.simulated || simulated && !slices.ContainsFunc(lp.lanes, func(l *lane) bool { return l.device.simulated }) {
		warning = " · the simulator's time says nothing of a GPU's"
	}
	return fit(style, heading, room-widthOf(style, warning)) + warning
}

// visible returns the part of a track's bars that lies on the axis, with their times as shares of its length.
func (l *lane) visible(track int, axis *plot.Axis) []bar {
	var bars []bar
	for _, b := range l.bars {
		if b.track == track && b.end >= axis.Min && b.start <= axis.Max {
			b.start, b.end = axis.Norm(max(b.start, axis.Min)), axis.Norm(min(b.end, axis.Max))
			b.elsewhere = b.device != l.device && b.kind != timeline.Transfer // a transfer is on two devices at once
			bars = append(bars, b)
		}
	}
	return bars
}

func drawTrack(row draw.Canvas, bars []bar, crowded bool) {
	var failures []vg.Length
	for _, b := range bars {
		// Crosses that would cover each other are drawn once.
		if at := row.X(b.end); b.failed && !slices.ContainsFunc(failures, func(x vg.Length) bool { return max(x-at, at-x) < 8 }) {
			failures = append(failures, at)
		}
	}
	if crowded && len(bars) > maxBars/3 {
		var short []bar
		bars, short = splitByLength(bars)
		drawLoad(row, short)
	}
	// A bar that is widened to be seen pushes the next ones along, but only so far.
	const parting, fewBars = 0.6, 20
	hairline, right := vg.Length(0.75), row.Min.X-parting
	if len(bars) <= fewBars {
		hairline = 2
	}
	for _, b := range bars {
		left := min(max(row.X(b.start), right+parting), row.X(b.start)+3*hairline)
		right = max(row.X(b.end)-parting, left+hairline)
		drawBar(row, left, right, b)
	}
	for _, at := range failures {
		drawCross(row, vg.Point{X: at, Y: row.Center().Y})
	}
}

// splitByLength picks the bars that are worth drawing alone in a crowd. They do not overlap, so there are at most 100.
func splitByLength(bars []bar) (long, short []bar) {
	for _, b := range bars {
		if b.end-b.start >= 0.01 && (long == nil || long[len(long)-1].end <= b.start) {
			long = append(long, b)
		} else {
			short = append(short, b)
		}
	}
	return long, short
}

func drawBar(row draw.Canvas, left, right vg.Length, b bar) {
	const inset = 2.5
	colour := kindColours[colourIndex(b.kind)]
	fillBox(row, rectangle(left, row.Min.Y, right, row.Max.Y), colour)
	room := right - left - 2*inset
	if b.failed {
		room -= crossRadius
	}
	if room < smallSize/2 {
		return
	}
	if b.elsewhere && b.device != (device{}) {
		b.name += " (" + b.device.String() + ")"
	}
	// A name that is a little too long is set smaller and closer to the edge. A few letters of one would tell nothing.
	const tinySize, tinyInset = 7, 1
	name, at := oneLine(b.name), vg.Point{X: left + inset, Y: row.Center().Y}
	if short, ok := shortNames[name]; ok && widthOf(textStyle(smallSize), name) > room {
		name = short
	}
	switch label := fit(textStyle(smallSize), name, room); {
	case label == name || len([]rune(label)) > 4:
		write(row, smallSize, inkOn(colour), text.XLeft, at, label)
	case widthOf(textStyle(tinySize), name) <= room+2*(inset-tinyInset):
		write(row, tinySize, inkOn(colour), text.XCenter, at.Add(vg.Point{X: room / 2}), name)
	}
}

// shortNames keep the two directions of a copy apart on narrow bars, which have one colour.
var shortNames = map[string]string{"upload": "up", "download": "down"}

// drawLoad cuts the row into slices, and stacks in each the share of its time that each kind of work took.
func drawLoad(row draw.Canvas, bars []bar) {
	const sliceCount, levels = 160, 8
	var busy [sliceCount][len(kindColours)]float64
	for _, b := range bars {
		start, end := b.start*sliceCount, b.end*sliceCount
		for i := min(int(start), sliceCount-1); i < sliceCount && (float64(i) < end || i <= int(start)); i++ {
			const trace = 1e-12 // so that work of no length is seen
			busy[i][colourIndex(b.kind)] += max(trace, min(end, float64(i+1))-max(start, float64(i)))
		}
	}
	var heights [sliceCount][len(kindColours)]vg.Length
	for i, shares := range busy {
		var total vg.Length
		for kind, share := range shares {
			if share > 0 {
				heights[i][kind] = vg.Length(max(1, math.Round(share*levels)))
				total += heights[i][kind]
			}
		}
		for kind := range shares {
			heights[i][kind] *= row.Size().Y / max(total, levels)
		}
	}
	// One shape for each colour keeps the file small, and leaves no seams between slices.
	var shapes [len(kindColours)]vg.Path
	for first, next := 0, 1; first < sliceCount; first, next = next, next+1 {
		for next < sliceCount && heights[next] == heights[first] {
			next++
		}
		left, right, bottom := row.X(float64(first)/sliceCount), row.X(float64(next)/sliceCount), row.Min.Y
		for kind, height := range heights[first] {
			if height > 0 {
				shapes[kind] = append(shapes[kind], rectangle(left, bottom, right, bottom+height).Path()...)
				bottom += height
			}
		}
	}
	for kind, shape := range shapes {
		if shape != nil {
			row.SetColor(kindColours[kind])
			row.Fill(shape)
		}
	}
}

const crossRadius vg.Length = 5.5

// drawCross marks a failure by shape as well as by colour.
func drawCross(c draw.Canvas, centre vg.Point) {
	marker{corners: 24}.DrawGlyph(&c, draw.GlyphStyle{Color: color.White, Radius: crossRadius + 0.8}, centre)
	marker{corners: 24}.DrawGlyph(&c, draw.GlyphStyle{Color: color.RGBA{170, 40, 0, 255}, Radius: crossRadius}, centre)
	const arm = crossRadius * 0.45
	for _, rise := range []vg.Length{arm, -arm} {
		c.StrokeLine2(draw.LineStyle{Color: color.White, Width: 1.4}, centre.X-arm, centre.Y-rise, centre.X+arm, centre.Y+rise)
	}
}
