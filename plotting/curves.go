package plotting

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/gpunb/bench"
)

// maxCurves is how many lines a chart takes before its legend outgrows it.
const maxCurves = 24

// curve is the readings of a contender along one axis.
type curve struct {
	name, device string
	readings     []reading
	points       plotter.XYs
	line         draw.LineStyle
	glyph        draw.GlyphStyle
	index        int // of its colour
}

func numberIn(text string) (x float64, ok bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && (x == 0 || isDrawable(math.Abs(x)))
}

// number returns m's place on the axis, or 0 if it has none.
func (d dimension) number(m bench.Measurement) float64 {
	x, _ := numberIn(d.of(m))
	return x
}

// curvesOf joins the readings of each contender along x, apart for each value of any other axis. A curve looks the same
// in every chart of the view, whatever else that chart leaves out.
func (v *view) curvesOf(q measure, readings []reading, x dimension) []*curve {
	rest := v.varying(x)
	all := append([]dimension{v.contenders}, rest...)
	byKey := map[string][]reading{}
	for _, r := range readings {
		byKey[keyOf(r.m, all)] = append(byKey[keyOf(r.m, all)], r)
	}
	var variants []string
	for _, group := range groupBy(v.kept, rest...) {
		variants = append(variants, keyOf(group[0], rest))
	}
	var curves []*curve
	index := -1
	for contender, own := range groupBy(v.kept, v.contenders) {
		for _, group := range groupBy(own, rest...) {
			index++
			m := group[0]
			c := &curve{readings: byKey[keyOf(m, all)], index: index}
			if c.readings == nil {
				continue
			}
			slices.SortStableFunc(c.readings, func(a, b reading) int { return cmp.Compare(x.number(a.m), x.number(b.m)) })
			dashes := 0
			if len(v.contenders.values) > 1 && len(variants) <= len(seriesDashes) {
				c.index, dashes = contender, slices.Index(variants, keyOf(m, rest))
			}
			if q.kind == count && len(variants) == 1 { // counts often tie, and one line must show through another
				dashes = c.index % len(seriesDashes)
			}
			c.glyph, c.line = glyphOf(c.index), draw.LineStyle{Color: colourOf(c.index), Width: 1.6, Dashes: seriesDashes[dashes]}
			style := textStyle(legendSize)
			device := fit(style, unlessIn(m.Contender, q.deviceOf(c.readings...)), legendRoom*0.4)
			variant := fit(style, describe(m, rest...), legendRoom*0.35)
			c.name, c.device = joined(fit(style, m.Contender, legendRoom-widthOf(style, joined("x", variant, device))), variant), device
			curves = append(curves, c)
		}
	}
	if len(curves) > maxCurves {
		v.note("Only %d of the %d lines are drawn. Choose among them with Where.", maxCurves, len(curves))
	}
	return curves[:min(len(curves), maxCurves)]
}

// linePanel draws readings against the numbers on the view's axis.
func (v *view) linePanel(q measure, readings []reading, withLegend bool) *Chart {
	x := v.across()
	readings = slices.DeleteFunc(readings, func(r reading) bool {
		at, ok := numberIn(x.of(r.m))
		if !ok {
			v.omit(r.m, "it has no "+brief(x.name))
		} else if ok = at > 0 || x.name != sizeAxis; !ok {
			v.omit(r.m, "logarithmic axes need a size above zero")
		}
		return !ok
	})
	p := newGridPlot(brief(x.name), q.label)
	panel := &Chart{plot: p, height: chartHeight}
	curves, levels := v.curvesOf(q, readings, x), q.levelsFor(readings)
	zero := setValueAxis(&p.Y, q, curves, levels)
	marks := map[float64]string{}
	for _, c := range curves {
		var words []string
		for _, r := range c.readings {
			at := x.number(r.m)
			c.points = append(c.points, plotter.XY{X: at, Y: max(r.value, zero)})
			marks[at] = x.label(x.of(r.m))
			words = append(words, q.text(r)+" at "+marks[at])
		}
		panel.series = append(panel.series, "  "+joined(c.name, c.device)+": "+strings.Join(words, ", "))
		p.Add(c.band())
	}
	places := slices.Sorted(maps.Keys(marks))
	setMarkedAxis(&p.X, marks, x.name == sizeAxis || len(places) > 0 && places[0] > 0 && places[len(places)-1] >= 8*places[0])
	for i, l := range levels {
		p.Add(layer(func(c draw.Canvas, p *plot.Plot) {
			if y := c.Y(p.Y.Norm(l.value)); c.ContainsY(y) {
				c.StrokeLine2(levelStyle(i), c.Min.X, y, c.Max.X, y)
			}
		}))
	}
	legend := legendOf(p, curves)
	for i, c := range curves {
		if q.kind == ratio { // where a hollow marker means something else
			c.glyph.Shape = solidMarkers[c.index%len(solidMarkers)]
		}
		if thumbnails := c.addTo(p, curves[i+1:]); withLegend {
			p.Legend.Add(legend[i], thumbnails...)
		}
	}
	for i, l := range levels {
		p.Legend.Add(fit(p.Legend.TextStyle, l.label, legendRoom), &plotter.Line{LineStyle: levelStyle(i)})
		panel.series = append(panel.series, "  "+l.label)
	}
	if q.kind == ratio {
		v.markSpeedUps(p, curves)
	}
	v.noteIntervals("Bands", q, readings)
	panel.height += moveLegendBelow(p)
	return panel
}

// legendOf returns a label for each curve. A device that they all share is named once, over the data.
func legendOf(p *plot.Plot, curves []*curve) (labels []string) {
	shared := len(curves) > 1 && curves[0].device != "" && !slices.ContainsFunc(curves, func(c *curve) bool { return c.device != curves[0].device })
	if shared {
		p.Add(subheading(curves[0].device))
	}
	for _, c := range curves {
		if shared {
			labels = append(labels, c.name)
		} else {
			labels = append(labels, joined(c.name, c.device))
		}
	}
	return labels
}

func levelStyle(i int) draw.LineStyle {
	return draw.LineStyle{Color: quietGrey, Width: 1, Dashes: seriesDashes[1+i%(len(seriesDashes)-1)]}
}

// setValueAxis fits the axis around the curves and the levels, and returns the value at which a zero is drawn.
func setValueAxis(axis *plot.Axis, q measure, curves []*curve, levels []level) (zero float64) {
	var values []float64
	hasZero, weakest := false, math.Inf(1)
	for _, c := range curves {
		best := 0.0
		for _, r := range c.readings {
			if best, hasZero = max(best, r.value), hasZero || r.value == 0; r.value > 0 {
				values = append(values, r.low, r.high)
			}
		}
		weakest = min(weakest, best)
	}
	for _, l := range levels {
		values = append(values, l.value)
	}
	switch {
	case values == nil:
		setRangeFromZero(axis, 1, q)
	// A share of the peak reads best on a linear axis, and so do counts that are not far apart.
	case q.kind == rate && slices.Max(values) < 20*weakest, q.kind == count && slices.Max(values) < 40*slices.Min(values):
		setRangeFromZero(axis, 1.06*slices.Max(values), q)
		if hasZero { // whose markers would cover the other axis
			axis.Min = -axis.Max / 20
		}
	case q.kind == duration:
		setTimeAxis(axis, values)
	case hasZero:
		// Zero gets a place of its own, a decade under the first tick.
		first := math.Pow10(int(math.Floor(math.Log10(slices.Min(values)))))
		zero = first / 10
		setLogAxis(axis, append(values, zero), q.describe)
		axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
			return append(logTicks(q.describe, first)(low, high), plot.Tick{Value: zero, Label: "0"})
		})
	default:
		setLogAxis(axis, values, q.describe)
	}
	return zero
}

// setRangeFromZero makes a linear axis in the measure's unit.
func setRangeFromZero(axis *plot.Axis, high float64, q measure) {
	axis.Min, axis.Max = 0, high
	axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		ticks := evenTicks(low, high, 6, q.kind == count && high > 3)
		for i, tick := range ticks {
			if tick.Value != 0 {
				ticks[i].Label = q.describe(tick.Value)
			}
		}
		return ticks
	})
	if q.kind == duration {
		axis.Max, axis.Tick.Marker = max(high, 5e-9), plot.TickerFunc(evenTimeTicks)
	}
}

// band shades the curve's intervals. A lone point has a stroke in its place.
func (c *curve) band() layer {
	var lows, highs plotter.XYs
	for i, r := range c.readings {
		x := c.points[i].X
		lows, highs = append(lows, plotter.XY{X: x, Y: r.low}), append(highs, plotter.XY{X: x, Y: r.high})
	}
	switch {
	case slices.Equal(lows, highs):
		return func(draw.Canvas, *plot.Plot) {}
	case len(lows) == 1:
		return (&plotter.Line{XYs: append(lows, highs...), LineStyle: draw.LineStyle{Color: veil(colourOf(c.index), 0.3), Width: 5}}).Plot
	}
	slices.Reverse(lows)
	return area(append(highs, lows...), veil(colourOf(c.index), 0.2))
}

// addTo draws the curve as a line with markers, and returns its picture for the legend.
// A marker that those of later curves will cover is made larger, to show around them.
func (c *curve) addTo(p *plot.Plot, later []*curve) []plot.Thumbnailer {
	line, markers := &plotter.Line{XYs: c.points, LineStyle: c.line}, &plotter.Scatter{XYs: c.points, GlyphStyle: c.glyph}
	markers.GlyphStyleFunc = func(i int) draw.GlyphStyle {
		const growth, largest = 1.8, 7
		glyph := c.glyph
		for _, other := range later {
			if slices.Contains(other.points, c.points[i]) {
				glyph.Radius = min(glyph.Radius+growth, largest)
			}
		}
		if c.readings[i].doubtful {
			return hollowed(glyph)
		}
		return glyph
	}
	p.Add(layer(line.Plot), layer(markers.Plot))
	return []plot.Thumbnailer{line, markers}
}
