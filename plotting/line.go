package plotting

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/internal/units"
)

const (
	// lineColumns is about how many pixels wide the data's area is in a notebook.
	lineColumns = 640
	// mostMarkers is the longest array whose elements each get a marker.
	mostMarkers = 64
)

// Line charts the elements of arrays against their index. Each is a *gpunb.Array or a slice of numbers or bools, which
// gpunb.Label may name. One with several dimensions is read as one sequence.
//
// An array of more than 640 elements is cut into that many columns. A line joins their means, within a band from each
// column's least element to its greatest, so no spike is lost. To see more detail, chart a slice of the array.
// NaN and infinities are left out, marked in red at the top, and counted in a note.
//
// Line reads each array once, with 2 MiB of host memory, and does not keep it. It panics with a *gpunb.Error if a value
// is not such an array, or has been freed.
func Line(arrays ...any) *Chart { return lineChart(numbersOf("Line", arrays...), lineColumns) }

func lineChart(arrays []numbers, columns int) *Chart {
	chart := newArrayChart(arrays, "index", "value")
	p, values, longest, whole := chart.plot, noExtent, 1, true
	for i, n := range arrays {
		t := traceOf(n, columns)
		total := totalOf(t.columns)
		values, longest, whole = values.join(total.extent), max(longest, n.Len()), whole && n.isWhole()
		thumbnails := t.addTo(p, i)
		if len(arrays) > 1 {
			p.Legend.Add(fit(p.Legend.TextStyle, n.caption(), legendRoom), thumbnails...)
		}
		chart.series = append(chart.series, n.summary(total))
		chart.notes = append(chart.notes, n.notes(total, "Left out, and marked in red at the top")...)
	}
	if longest > columns {
		chart.notes = append(chart.notes, fmt.Sprintf("The line joins means of up to %s; the band reaches the least and the greatest of each.",
			units.Plural((longest+columns-1)/columns, "element")))
	}
	setLinearAxis(&p.X, extent{0, float64(longest - 1)}.padded(0.015), true)
	setLinearAxis(&p.Y, values.padded(0.05), whole)
	chart.height += moveLegendBelow(p)
	return chart
}

// trace is an array cut into even columns.
type trace struct {
	length  int
	columns []tally
}

// start returns the index of a column's first element.
func (t trace) start(column int) int { return column * t.length / len(t.columns) }

func (t trace) middle(column int) float64 { return float64(t.start(column)+t.start(column+1)-1) / 2 }

func traceOf(n numbers, columns int) trace {
	t := trace{n.Len(), slices.Repeat([]tally{noTally}, min(n.Len(), columns))}
	column := 0
	n.each(func(first int, xs []float64) {
		for len(xs) > 0 {
			count := min(len(xs), t.start(column+1)-first)
			t.columns[column].add(xs[:count])
			if first, xs = first+count, xs[count:]; first == t.start(column+1) {
				column++
			}
		}
	})
	return t
}

// addTo draws the trace in the style of a series, and returns its picture for the legend.
func (t trace) addTo(p *plot.Plot, series int) []plot.Thumbnailer {
	style, markers := dashedLine(series, 1.4), &plotter.Scatter{GlyphStyle: glyphOf(series)}
	thumbnails := []plot.Thumbnailer{&plotter.Line{LineStyle: style}}
	if t.length <= mostMarkers {
		thumbnails = append(thumbnails, markers)
	} else {
		markers.Radius = 1.5
	}
	var means, lows, highs plotter.XYs
	endStretch := func() {
		if t.length > len(t.columns) && means != nil {
			slices.Reverse(lows)
			outline := slices.Concat(highs, lows, highs[:1])
			edge := draw.LineStyle{Color: veil(colourOf(series), 0.7), Width: 0.6}
			p.Add(area(outline, veil(colourOf(series), 0.2)), &plotter.Line{XYs: outline, LineStyle: edge})
		}
		if len(means) == 1 || t.length <= mostMarkers { // a point between two gaps makes no line
			markers.XYs = append(markers.XYs, means...)
		}
		if len(means) > 1 {
			p.Add(&plotter.Line{XYs: means, LineStyle: style})
		}
		means, lows, highs = nil, nil, nil
	}
	var odd []float64
	for i, column := range t.columns {
		x := t.middle(i)
		if column.nan+column.infinite > 0 {
			odd = append(odd, x)
		}
		if column.finite == 0 {
			endStretch()
			continue
		}
		means = append(means, plotter.XY{X: x, Y: column.mean()})
		lows, highs = append(lows, plotter.XY{X: x, Y: column.low}), append(highs, plotter.XY{X: x, Y: column.high})
	}
	endStretch()
	p.Add(layer(markers.Plot), oddMarks(odd))
	return thumbnails
}

// oddMarks draws a short stroke at the top of the data's area for each x.
func oddMarks(xs []float64) layer {
	return func(c draw.Canvas, p *plot.Plot) {
		var marks vg.Path
		for _, x := range xs {
			if at := c.X(p.X.Norm(x)); c.ContainsX(at) {
				marks = append(marks, rectangle(at-0.75, c.Max.Y-6, at+0.75, c.Max.Y).Path()...)
			}
		}
		if marks != nil {
			c.SetColor(heatColours[heatLevel(math.NaN())])
			c.Fill(marks)
		}
	}
}
