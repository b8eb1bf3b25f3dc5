package plotting

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/internal/units"
)

// Histogram charts how the elements of arrays are distributed, in bins that they share. It takes what [Line] takes.
//
// There are up to 100 even bins from the least element to the greatest, and a bin of integers spans a whole number of
// them. A bin that is not empty is always seen. If one holds most of the elements and dwarfs another, the counts go on a
// logarithmic axis. NaN and infinities are left out, and counted in a note. For bins of your own, use gpunb.Histogram.
//
// Histogram reads each array twice, with 2 MiB of host memory, and does not keep it. It panics as Line does.
func Histogram(arrays ...any) *Chart {
	all := numbersOf("Histogram", arrays...)
	chart := newArrayChart(all, "value", "elements")
	p, values, most, whole := chart.plot, noExtent, 0, true
	totals := make([]tally, len(all))
	for i, n := range all {
		totals[i] = noTally
		n.each(func(_ int, xs []float64) { totals[i].add(xs) })
		values, most, whole = values.join(totals[i].extent), max(most, totals[i].finite), whole && n.isWhole()
		chart.notes = append(chart.notes, n.notes(totals[i], "Left out")...)
	}
	b := binsFor(values, most, whole)
	tallest, skewed := 1, false
	for i, n := range all {
		counts, summary := b.count(n), n.summary(totals[i])
		top := slices.Max(counts)
		tallest = max(tallest, top)
		skewed = skewed || 2*top > totals[i].finite && slices.ContainsFunc(counts, func(c int) bool { return c > 0 && c < top/200 })
		picture := binPicture{b, counts, i, len(all) == 1}
		p.Add(picture)
		if len(all) > 1 {
			p.Legend.Add(fit(p.Legend.TextStyle, n.caption(), legendRoom), &plotter.Line{LineStyle: dashedLine(i, 1.4)})
		}
		if top > 0 {
			middle := b.at((float64(slices.Index(counts, top)) + 0.5) / float64(b.n))
			summary += fmt.Sprintf("; the fullest bin has %s, around %s", units.Count(top), describeNumber(middle))
		}
		chart.series = append(chart.series, summary)
	}
	across := b.padded(0.015)
	if b.n == 1 {
		across = b.padded(2) // or the bar would fill the chart
	}
	setLinearAxis(&p.X, across, whole)
	setLinearAxis(&p.Y, extent{0, 1.05 * float64(tallest)}, true)
	if skewed {
		setLogAxis(&p.Y, []float64{1, float64(tallest)}, describeCount)
		chart.notes = append(chart.notes, "One bin dwarfs others, so the counts are on a logarithmic axis.")
	}
	chart.height += moveLegendBelow(p)
	return chart
}

// bins cuts an extent into n even parts.
type bins struct {
	extent
	n int
}

func binsFor(values extent, elements int, whole bool) bins {
	const mostBins = 100
	wanted := min(max(int(2*math.Cbrt(float64(elements))), 8), mostBins)
	if values.isEmpty() || !whole || max(-values.low, values.high) > 1<<50 {
		if values.low == values.high {
			wanted = 9 // odd, so that the value is in the middle of a bin
		}
		return bins{values.padded(0), wanted}
	}
	// A last bin that spans fewer integers than the others would look like a dip, so the count that fits best is taken.
	span := int(values.high-values.low) + 1
	n, width := span, 1
	if span > max(wanted, 32) {
		shortest := math.Inf(1)
		for count := wanted; count >= wanted/2; count-- {
			w := (span + count - 1) / count
			used := (span + w - 1) / w
			if short := max(float64(used*w-span)/float64(w), 0.01); short < shortest {
				n, width, shortest = used, w, short
			}
		}
	}
	return bins{extent{values.low - 0.5, values.low - 0.5 + float64(n*width)}, n}
}

func (b bins) count(n numbers) []int {
	counts := make([]int, b.n)
	start, scale := b.low/2, float64(b.n)/(b.high/2-b.low/2) // halves, whose differences cannot overflow
	n.each(func(_ int, xs []float64) {
		for _, x := range xs {
			if isFinite(x) {
				counts[max(0, min(int((x/2-start)*scale), len(counts)-1))]++
			}
		}
	})
	return counts
}

// binPicture draws a lone histogram as bars, and each of several as an outline.
type binPicture struct {
	bins   bins
	counts []int
	series int
	alone  bool
}

// Plot implements [plot.Plotter].
func (bp binPicture) Plot(c draw.Canvas, p *plot.Plot) {
	const hairline, parting = 1, 0.3
	x, y := p.Transforms(&c)
	edge := func(bin int) float64 { return bp.bins.at(float64(bin) / float64(bp.bins.n)) }
	outline := place(c, p, plotter.XY{X: edge(0), Y: p.Y.Min})
	for bin, count := range bp.counts {
		box := rectangle(x(edge(bin)), c.Min.Y, x(edge(bin+1)), c.Min.Y)
		if count > 0 {
			box.Max.Y = max(y(float64(count)), c.Min.Y+hairline)
		}
		if !bp.alone {
			outline = append(outline, cornersOf(box)[1:3]...)
		} else if count > 0 {
			box.Min.X, box.Max.X = box.Min.X+parting, box.Max.X-parting
			c.FillPolygon(colourOf(bp.series), c.ClipPolygonXY(cornersOf(box)))
		}
	}
	if !bp.alone {
		outline = append(outline, place(c, p, plotter.XY{X: edge(bp.bins.n), Y: p.Y.Min})...)
		c.FillPolygon(veil(colourOf(bp.series), 0.2), c.ClipPolygonXY(outline))
		c.StrokeLines(dashedLine(bp.series, 1.4), c.ClipLinesXY(outline)...)
	}
}
