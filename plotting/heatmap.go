package plotting

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpunb/gpunb/gpunb/bench"
)

const maxMaps, maxMapSide = 6, 32

// HeatMap charts the median time over two axes in colours, or the throughput if it is given [Elements], [Bytes] or [Flops].
// The axes are the first two with several values, and the contenders if there are not two; [Against] chooses others.
// What else varies gets a map each, on one logarithmic scale, up to 6.
//
// The best case of a map is framed, with any whose interval overlaps its own: at each size, if the size is one of its
// axes. A grey box has no value.
// HeatMap takes [Where], and treats the simulator and panics as [Times] does.
func HeatMap(result *bench.Result, options ...Option) *Chart {
	v := newView("HeatMap", result, options, 2, true)
	var chosen []dimension
	for _, name := range v.against {
		chosen = append(chosen, v.dimension(name))
	}
	candidates := slices.Concat(chosen, v.varying(), []dimension{v.across(), v.contenders}, v.axes, []dimension{{name: sizeAxis}})
	x := candidates[0]
	y := candidates[slices.IndexFunc(candidates, func(d dimension) bool { return d.name != x.name })]
	rest := v.varying(x, y)
	if x.name != contenderAxis && y.name != contenderAxis {
		rest = append([]dimension{v.contenders}, rest...)
	}
	first := v.timeMeasure()
	if v.rate != 0 {
		first = v.rateMeasure(v.rate)
	}
	var panels []*Chart
	for _, q := range append([]measure{first}, v.inPlaceOfTimes()...) {
		panels = append(panels, v.maps(q, x, y, rest)...)
	}
	switch {
	case panels == nil:
		panels = v.noTimings(first.label)
	case x.name == sizeAxis || y.name == sizeAxis:
		v.note("A frame marks the best at each size, and any that tie with it.")
	default:
		v.note("A frame marks the best, and any that tie with it.")
	}
	return v.finish(v.title(x, y), panels)
}

// ordered returns a dimension's values by size if they are all numbers, and else as they came.
func (v *view) ordered(d dimension) []string {
	values := slices.Clone(d.values)
	if d.name != contenderAxis && !slices.ContainsFunc(values, func(value string) bool { _, ok := numberIn(value); return !ok }) {
		slices.SortStableFunc(values, func(a, b string) int {
			x, _ := numberIn(a)
			y, _ := numberIn(b)
			return cmp.Compare(x, y)
		})
	}
	if len(values) > maxMapSide {
		v.note("Only %d of the %d values of %s are drawn. Choose among them with Where.", maxMapSide, len(values), brief(d.name))
	}
	return values[:min(len(values), maxMapSide)]
}

// heatScale is a logarithmic scale of colours. A zero takes the lowest, which it then has to itself.
type heatScale struct {
	extent
	hasZero bool
}

func heatScaleOf(readings []reading) heatScale {
	s := heatScale{extent: noExtent}
	for _, r := range readings {
		if s.hasZero = s.hasZero || r.value == 0; r.value > 0 {
			s.extent = s.with(r.value)
		}
	}
	if s.isEmpty() {
		s.extent = extent{1, 1}
	}
	const narrowest = 1.2 // so that noise does not get every colour
	spare := max(1, math.Sqrt(narrowest*s.low/s.high))
	if s.low, s.high = s.low/spare, s.high*spare; s.hasZero {
		s.low /= 10
	}
	return s
}

func (s heatScale) share(x float64) float64 { return max(0, math.Log(x/s.low)/math.Log(s.high/s.low)) }

func (s heatScale) bar(q measure) colourBar {
	ticks := logTicks(q.describe, 0)(s.low, s.high)
	if s.hasZero {
		ticks = append(logTicks(q.describe, 5*s.low)(s.low, s.high), plot.Tick{Label: "0"})
	} else if s.high < 6*s.low {
		ticks = evenTicks(s.low, s.high, 5, false)
		for i := range ticks {
			ticks[i].Label = q.describe(ticks[i].Value)
		}
	}
	return colourBarOf(ticks, s.share)
}

// maps draws the measure over x and y, once for each value of the rest.
func (v *view) maps(q measure, x, y dimension, rest []dimension) (panels []*Chart) {
	readings := v.readings(q)
	scale := heatScaleOf(readings)
	for _, group := range groupBy(v.kept, rest...) {
		own := slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return keyOf(r.m, rest) != keyOf(group[0], rest) })
		if len(own) == 0 {
			continue
		}
		if len(panels) == maxMaps {
			v.note("Only %d maps are drawn. Choose among them with Where.", maxMaps)
			break
		}
		columns, rows := v.ordered(x), v.ordered(y)
		table := make(patches, len(rows))
		for j := range table {
			table[j] = slices.Repeat([]patch{{colour: color.Gray{Y: 232}}}, len(columns))
		}
		at := func(m bench.Measurement) *patch {
			if i, j := slices.Index(columns, x.of(m)), slices.Index(rows, y.of(m)); i >= 0 && j >= 0 {
				return &table[j][i]
			}
			return &patch{}
		}
		for _, m := range group {
			if m.Err != nil {
				at(m).label = "failed"
			}
		}
		for _, r := range own {
			*at(r.m) = patch{heatColours[heatLevel(scale.share(r.value))], q.text(r), isBest(q, r, own)}
		}
		heading := joined(q.label, describe(group[0], rest...), q.deviceOf(own...))
		panels = append(panels, mapPanel(heading, table, labelsAlong(x, columns, nil, q), labelsAlong(y, rows, own, q), scale.bar(q)))
	}
	return panels
}

// isBest reports whether r beats some of the readings of its size, and none beats it, by so much that their intervals are apart.
func isBest(q measure, r reading, all []reading) bool {
	beatsSome := false
	for _, other := range all {
		if other.m.Case.N != r.m.Case.N || other.low <= r.high && r.low <= other.high {
			continue
		}
		if (other.value > r.value) == (q.kind == rate) {
			return false
		}
		beatsSome = true
	}
	return beatsSome
}

// labelsAlong returns the dimension with labels for its values. A contender's has its device, if the readings differ in that.
func labelsAlong(d dimension, values []string, readings []reading, q measure) dimension {
	labelled := dimension{name: d.name}
	for _, value := range values {
		device := q.deviceOf(slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return d.of(r.m) != value })...)
		if d.name != contenderAxis || device == q.deviceOf(readings...) {
			device = ""
		}
		labelled.values = append(labelled.values, rowName(d.label(value), device))
	}
	return labelled
}

func mapPanel(heading string, table patches, x, y dimension, bar colourBar) *Chart {
	columns, rows := x.values, y.values
	p := newBarePlot("", brief(x.name), brief(y.name))
	if y.name == contenderAxis {
		p.Y.Label.Text = ""
	}
	panel := &Chart{plot: p, series: []string{"  " + heading}}
	p.Add(table, bar, subheading(heading))
	var down, across plot.ConstantTicks
	for j, value := range rows {
		down = append(down, plot.Tick{Value: float64(j), Label: value})
		var words []string
		for i, box := range table[j] {
			if box.label != "" {
				words = append(words, box.label+" at "+columns[i])
			}
		}
		if words != nil {
			panel.series = append(panel.series, "    "+value+": "+strings.Join(words, ", "))
		}
	}
	p.X.Min, p.X.Max, p.X.Tick.Marker = -0.5, float64(len(columns))-0.5, noTicks
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = -0.5, float64(len(rows))-0.5, down
	p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}

	// Where columns are narrow, only some are labelled.
	const narrowestLabel = 32
	width := dataArea(p).Size().X / vg.Length(len(columns))
	every := int(math.Ceil(float64(narrowestLabel / width)))
	for i, value := range columns {
		if across = append(across, plot.Tick{Value: float64(i)}); i%every == 0 {
			across[i].Label = fit(p.X.Tick.Label, value, width*vg.Length(every)-2)
		}
	}
	p.X.Tick.Marker = across
	height := max(110, min(26*vg.Length(len(rows)), 420))
	panel.height = chartHeight - dataArea(p).Size().Y + height + 2*margin
	return panel
}

// subheading is a line of text over the data.
type subheading string

// GlyphBoxes implements [plot.GlyphBoxer], to keep room for the line.
func (subheading) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	return []plot.GlyphBox{{X: 0.5, Y: 1, Rectangle: rectangle(0, 0, 1, headingHeight)}}
}

// Plot implements [plot.Plotter].
func (s subheading) Plot(c draw.Canvas, _ *plot.Plot) {
	line := fit(textStyle(tickSize), string(s), c.Size().X+barGap+barWidth+30)
	write(c, tickSize, inkGrey, text.XLeft, vg.Point{X: c.Min.X, Y: c.Max.Y + headingHeight/2 + 1}, line)
}
