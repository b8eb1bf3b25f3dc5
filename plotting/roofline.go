package plotting

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/internal/units"
)

// Roofline charts each contender's arithmetic rate against its operations for each byte, under the roof that its device's
// measured peaks set. A point near the slope is held back by memory, and one near the flat by arithmetic. A trial must give
// both the Flops and the Bytes of its Work. Those alone place a point from left to right, so versions of one job stand one over
// another, however much memory each really moves. A line joins a contender's cases along one axis, if that has numbers.
//
// The simulator has no rate, so its kernels get their operations for each byte that they really move, which counts whole
// sectors, over their [Counts]. Roofline takes [Against] and [Where], and panics as [Times] does.
func Roofline(result *bench.Result, options ...Option) *Chart {
	v := newView("Roofline", result, options, 1, false)
	q := v.rateMeasure(Flops)
	readings := slices.DeleteFunc(v.readings(q), func(r reading) bool {
		if r.m.Work.Bytes <= 0 {
			v.omit(r.m, "its trial gives no Work.Bytes")
		}
		return r.m.Work.Bytes <= 0
	})
	var panels []*Chart
	if len(readings) > 0 {
		panels = append(panels, v.roofPanel(q, readings))
	}
	counts := v.inPlaceOfTimes()
	computes := func(m bench.Measurement) bool {
		return m.Simulated() && m.Counts != nil && m.Counts.Flops > 0 && m.Sectors() > 0
	}
	if slices.ContainsFunc(v.kept, computes) {
		counts = slices.Insert(counts, 0, countMeasure("operations for each byte moved (more is better)", computes, func(m bench.Measurement) float64 {
			return float64(m.Counts.Flops) / sectorSize / float64(m.Sectors())
		}))
	}
	if panels = append(panels, v.panels(counts)...); panels == nil {
		panels = v.noTimings(q.label)
	}
	if len(readings) == 0 && !v.hasLines() { // bars have the case in their headings
		return v.finish(v.title(v.axes...), panels)
	}
	return v.finish(v.title(), panels)
}

func (v *view) roofPanel(q measure, readings []reading) *Chart {
	p := newGridPlot("arithmetic intensity: operations for each byte that the job needs", q.label)
	panel := &Chart{plot: p, height: chartHeight}
	along := dimension{name: sizeAxis}
	if v.hasLines() {
		along = v.across()
	}
	var intensities, flops []float64
	curves := v.curvesOf(q, readings, along)
	legend := legendOf(p, curves)
	for i, c := range curves {
		var words []string
		for _, r := range c.readings {
			intensity := float64(r.m.Work.Flops) / float64(r.m.Work.Bytes)
			c.points = append(c.points, plotter.XY{X: intensity, Y: r.value})
			intensities, flops = append(intensities, intensity), append(flops, r.value)
			words = append(words, q.describe(r.value)+" at "+describeCount(intensity))
		}
		c.line.Width = 0.7
		line, markers := &plotter.Line{XYs: c.points, LineStyle: c.line}, &plotter.Scatter{XYs: c.points, GlyphStyle: c.glyph}
		markers.GlyphStyleFunc = func(i int) draw.GlyphStyle {
			glyph := c.glyph
			if glyph.Radius = 2.2; i == len(c.points)-1 {
				glyph.Radius = 4
			}
			return glyph
		}
		p.Add(line, markers)
		p.Legend.Add(legend[i], line, markers)
		panel.series = append(panel.series, "  "+joined(c.name, c.device)+": "+strings.Join(words, ", "))
		if len(c.points) > 1 {
			v.note("A line joins a contender's cases by %s; the large marker is at the largest.", inSentence(along.name))
		}
	}
	var peaks []bench.Peak
	for _, d := range v.devicesOf(readings) {
		if !isDrawable(d.Peak.Bandwidth) || !isDrawable(d.Peak.Flops) {
			continue
		}
		style := draw.LineStyle{Color: quietGrey, Width: 1.6, Dashes: seriesDashes[len(peaks)%len(seriesDashes)]}
		label := joined(fmt.Sprintf("measured peaks, %s and %s", units.Bandwidth(d.Peak.Bandwidth), describeFlops(d.Peak.Flops)), brief(d.Name))
		p.Add(roof(d.Peak, style))
		p.Legend.Add(fit(p.Legend.TextStyle, label, legendRoom), &plotter.Line{LineStyle: style})
		peaks, panel.series = append(peaks, d.Peak), append(panel.series, "  "+label)
	}
	if peaks == nil {
		v.note("There is no roof, since the result has no measured peaks.")
	}
	for _, peak := range peaks {
		ridge := peak.Flops / peak.Bandwidth
		intensities, flops = append(intensities, ridge/4, ridge*4), append(flops, peak.Flops, peak.Flops/30)
	}
	setLogAxis(&p.X, intensities, describeCount)
	setLogAxis(&p.Y, flops, q.describe)
	panel.height += moveLegendBelow(p)
	return panel
}

func roof(peak bench.Peak, style draw.LineStyle) layer {
	return func(c draw.Canvas, p *plot.Plot) {
		ridge := peak.Flops / peak.Bandwidth
		left, right := min(p.X.Min, ridge), max(p.X.Max, ridge)
		corners := plotter.XYs{{X: left, Y: left * peak.Bandwidth}, {X: ridge, Y: peak.Flops}, {X: right, Y: peak.Flops}}
		c.StrokeLines(style, c.ClipLinesXY(place(c, p, corners...))...)
	}
}
