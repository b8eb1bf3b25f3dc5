package plotting

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/gpunb/bench"
)

const (
	maxRows                           = 48
	rowHeight, rowLabelRoom vg.Length = 18, 220
	// longWhisker is how far beyond the longest bar the axis follows a whisker. One that goes on ends in an arrow.
	longWhisker = 1.5
)

// barRow is a horizontal bar, with its name on the left and its value in words on the right.
type barRow struct {
	// heading, if not empty, starts a group.
	heading, name, value string
	parts                []barPart
	low, high            float64 // of its whisker
	hollow               bool
}

type barPart struct {
	length float64
	colour color.RGBA
	name   string // written on it if there is room
}

func (r barRow) length() (total float64) {
	for _, part := range r.parts {
		total += part.length
	}
	return total
}

// groupRows makes a row for each reading, under a heading for each case. Fill is given the readings of a case, and their rows.
func (v *view) groupRows(q measure, readings []reading, fill func(group []reading, rows []barRow)) (all []barRow) {
	byCase := map[string][]reading{}
	for _, r := range readings {
		byCase[keyOf(r.m, v.axes)] = append(byCase[keyOf(r.m, v.axes)], r)
	}
	// A lone contender's rows are told apart by their cases, and need no groups.
	lone := len(byCase) > 1 && !slices.ContainsFunc(readings, func(r reading) bool { return r.m.Contender != readings[0].m.Contender })
	oneDevice := !slices.ContainsFunc(readings, func(r reading) bool { return q.deviceOf(r) != q.deviceOf(readings[0]) })
	for _, alike := range groupBy(v.kept, v.across()) {
		for _, cases := range groupBy(alike, v.axes...) {
			group := byCase[keyOf(cases[0], v.axes)]
			if group == nil {
				continue
			}
			rows := make([]barRow, len(group))
			for i, r := range group {
				name, device := r.m.Contender, q.deviceOf(r)
				if lone {
					name = describe(r.m, v.varying()...)
				}
				if oneDevice {
					device = ""
				}
				rows[i].name = rowName(name, device)
			}
			heading := describe(cases[0], v.axes...)
			if lone {
				fixed := slices.DeleteFunc(slices.Clone(v.axes), func(d dimension) bool { return len(d.values) > 1 })
				heading = joined(brief(group[0].m.Contender), describe(cases[0], fixed...))
			}
			if oneDevice {
				heading = joined(heading, q.deviceOf(group[0]))
			}
			if !lone || all == nil {
				rows[0].heading = heading
			}
			fill(group, rows)
			all = append(all, rows...)
		}
	}
	return all
}

// rowName fits a name and its device beside a row.
func rowName(name, device string) string {
	style := textStyle(tickSize)
	device = fit(style, unlessIn(name, device), rowLabelRoom*0.65)
	return joined(fit(style, name, rowLabelRoom-widthOf(style, device)), device)
}

// barPanel draws a bar for each reading.
func (v *view) barPanel(q measure, readings []reading) *Chart {
	rows := v.groupRows(q, readings, func(group []reading, rows []barRow) {
		for i, r := range group {
			rows[i].parts = []barPart{{length: r.value, colour: tint(v.colourOf(r.m), 0.25)}} // pale enough for a whisker to show
			rows[i].value, rows[i].low, rows[i].high, rows[i].hollow = q.text(r), r.low, r.high, r.doubtful
			if r.high > 1.25*r.value { // or the value, at the whisker's end, would read as that end's
				rows[i].value += ", up to " + q.describe(r.high)
			}
		}
	})
	v.noteIntervals("Whiskers", q, readings)
	return v.rowPanel(q, rows, q.levelsFor(readings), nil)
}

func (v *view) colourOf(m bench.Measurement) color.RGBA {
	return colourOf(max(0, slices.Index(v.contenders.values, v.contenders.of(m))))
}

// rowPicture draws bars. Its y axis counts points at the chart's own size.
type rowPicture struct {
	rows []barRow
	// middles is the height of each row's middle.
	middles  []float64
	levels   []level
	key      key
	keyDepth vg.Length
}

// rowPanel lays out rows along a linear axis of the measure, over a key to which the levels are added.
func (v *view) rowPanel(q measure, rows []barRow, levels []level, k key) *Chart {
	if len(rows) > maxRows {
		v.note("Only %d of the %d bars are drawn. Choose among them with Where.", maxRows, len(rows))
		rows = rows[:maxRows]
	}
	p := newBarePlot("", q.label, "")
	panel, picture := &Chart{plot: p, isBars: true}, &rowPicture{rows: rows, levels: levels, key: k}
	var height vg.Length
	var longest, furthest float64
	var names plot.ConstantTicks
	picture.middles = make([]float64, len(rows))
	for i, r := range slices.Backward(rows) {
		picture.middles[i] = float64(height + rowHeight/2 + 2)
		names = append(names, plot.Tick{Value: picture.middles[i], Label: r.name})
		if height += rowHeight; r.heading != "" {
			height += headingHeight
		}
		longest, furthest = max(longest, r.length()), max(furthest, r.high)
	}
	longest = max(longest, min(furthest, longWhisker*longest))
	for _, r := range rows {
		if r.heading != "" {
			panel.series = append(panel.series, "  "+r.heading)
		}
		panel.series = append(panel.series, "    "+r.name+": "+r.value+r.details())
	}
	for i, l := range levels {
		longest = max(longest, l.value)
		picture.key = append(picture.key, keyEntry{fit(textStyle(tickSize), l.label, innerWidth/2), func(c draw.Canvas, box vg.Rectangle) {
			middle := (box.Min.X + box.Max.X) / 2
			c.StrokeLine2(levelStyle(i), middle, box.Min.Y-2, middle, box.Max.Y+2)
		}})
		panel.series = append(panel.series, "  "+l.label)
	}
	if longest == 0 {
		longest = 1
	}
	setRangeFromZero(&p.X, 1.02*longest, q)
	height += 2
	slices.Reverse(names)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker, p.Y.Width, p.Y.Tick.Length, p.Y.Padding = 0, float64(height), names, 0, 0, 4
	p.Add(picture)

	picture.keyDepth = picture.key.makeRoom(p, picture.keyRoom())
	panel.height = chartHeight - dataArea(p).Size().Y + height + 2*margin
	return panel
}

func (rp *rowPicture) keyRoom() vg.Length {
	room := innerWidth
	for _, r := range rp.rows {
		room = min(room, innerWidth-widthOf(textStyle(tickSize), r.name))
	}
	return room - 8
}

// GlyphBoxes implements [plot.GlyphBoxer], to keep room for the values beyond the bars' ends.
func (rp *rowPicture) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	var widest vg.Length
	for _, r := range rp.rows {
		widest = max(widest, widthOf(textStyle(smallSize), r.value))
	}
	return []plot.GlyphBox{{X: 1, Y: 0.5, Rectangle: rectangle(0, 0, widest+4, 1)}}
}

// Plot implements [plot.Plotter].
func (rp *rowPicture) Plot(c draw.Canvas, p *plot.Plot) {
	const half, hairline = rowHeight/2 - 2, 1
	x := func(value float64) vg.Length { return c.X(max(0, min(p.X.Norm(value), 1))) }
	for i, r := range rp.rows {
		y := c.Y(p.Y.Norm(rp.middles[i]))
		if r.heading != "" {
			heading := fit(textStyle(smallSize), r.heading, c.Size().X+30)
			write(c, smallSize, quietGrey, text.XLeft, vg.Point{X: c.Min.X, Y: y + rowHeight/2 + 5}, heading)
		}
		var done float64
		for _, part := range r.parts {
			if box := rectangle(x(done), y-half, x(done+part.length), y+half); part.length > 0 {
				box.Max.X = max(box.Max.X, box.Min.X+hairline)
				part.draw(c, box, r.hollow)
			}
			done += part.length
		}
		if low, high := x(r.low), x(r.high); high-low > hairline {
			whisker := draw.LineStyle{Color: inkGrey, Width: 0.8}
			c.StrokeLine2(whisker, low, y, high, y)
			c.StrokeLine2(whisker, low, y-3, low, y+3)
			back := high
			if r.high > p.X.Max {
				back -= 4
			}
			c.StrokeLines(whisker, []vg.Point{{X: back, Y: y - 3}, {X: high, Y: y}, {X: back, Y: y + 3}})
		}
		// A level is drawn row by row, so that it crosses no heading, and a value steps over it.
		left, width := x(max(done, r.high))+4, widthOf(textStyle(smallSize), r.value)
		for j, l := range rp.levels {
			at := x(l.value)
			c.StrokeLine2(levelStyle(j), at, y-rowHeight/2, at, y+rowHeight/2)
			if at > left-4 && at < left+width+2 {
				left = at + 4
			}
		}
		write(c, smallSize, inkGrey, text.XLeft, vg.Point{X: left, Y: y}, r.value)
	}
	rp.key.draw(c, vg.Point{X: c.Min.X, Y: c.Min.Y - rp.keyDepth}, rp.keyRoom())
}

func (part barPart) draw(c draw.Canvas, box vg.Rectangle, hollow bool) {
	fillBox(c, box, part.colour)
	if hollow && box.Size().X > 2 {
		fillBox(c, rectangle(box.Min.X+1, box.Min.Y+1, box.Max.X-1, box.Max.Y-1), color.White)
	}
	if widthOf(textStyle(smallSize), part.name) < box.Size().X-6 {
		write(c, smallSize, inkOn(part.colour), text.XLeft, vg.Point{X: box.Min.X + 3, Y: (box.Min.Y + box.Max.Y) / 2}, part.name)
	}
}

// details lists the parts that have names.
func (r barRow) details() (words string) {
	for _, part := range r.parts {
		if part.name != "" && part.length > 0 {
			words += ", " + part.name
		}
	}
	return words
}
