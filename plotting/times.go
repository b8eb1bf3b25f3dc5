package plotting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot/plotter"

	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/units"
)

// Times charts each contender's time against the size, on logarithmic axes, with its device in the legend.
// It leaves out measurements that failed or that have no place on such axes, and says so in a note.
// Times panics with a *gpunb.Error if result is nil.
func Times(result *bench.Result) *Chart {
	if result == nil {
		panic(fault.In("Times", fault.New(fault.ErrArgument, "the result is nil; get one from bench.Sweep.Run")))
	}
	p := newStyledPlot(result.Title, "size", "median time")
	chart := &Chart{plot: p}
	var sizes, seconds []float64
	for i, c := range curvesOf(result) {
		chart.notes = append(chart.notes, c.notes()...)
		if len(c.points) == 0 {
			continue
		}
		for _, point := range c.points {
			sizes, seconds = append(sizes, point.X), append(seconds, point.Y)
		}
		addSeries(p, i, c.label(), c.points)
		chart.series = append(chart.series, c.String())
	}
	if chart.series == nil {
		chart.notes = append(chart.notes, "There are no timings to draw.")
	}
	setSizeAxis(&p.X, sizes)
	setTimeAxis(&p.Y, seconds)
	chart.height = chartHeight + moveLegendBelow(p)
	return chart
}

// curve is the measurements of one contender, sorted into those that can be drawn and those that cannot.
type curve struct {
	name                string
	devices             []string
	points              plotter.XYs // size and seconds
	failed, notPositive []string    // sizes
}

func curvesOf(result *bench.Result) []*curve {
	var curves []*curve
	byName := map[string]*curve{}
	for _, m := range result.Measurements {
		c := byName[m.Contender]
		if c == nil {
			c = &curve{name: m.Contender}
			byName[m.Contender], curves = c, append(curves, c)
		}
		c.add(m)
	}
	for _, c := range curves {
		slices.SortStableFunc(c.points, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
	}
	return curves
}

func (c *curve) add(m bench.Measurement) {
	switch {
	case m.Err != nil:
		c.failed = append(c.failed, units.Size(m.Case.N))
	case m.Case.N <= 0 || m.Time <= 0:
		c.notPositive = append(c.notPositive, units.Size(m.Case.N))
	default:
		c.points = append(c.points, plotter.XY{X: float64(m.Case.N), Y: m.Time.Seconds()})
		if m.On != "" && !slices.Contains(c.devices, m.On) {
			c.devices = append(c.devices, m.On)
		}
	}
}

func (c *curve) label() string {
	style := textStyle(legendSize)
	label := fit(style, c.name, innerWidth*0.5)
	if c.devices != nil {
		label += " · " + fit(style, strings.Join(c.devices, ", "), innerWidth*0.33)
	}
	return label
}

// String lists the curve's points.
func (c *curve) String() string {
	var points []string
	for _, point := range c.points {
		points = append(points, describeSeconds(point.Y)+" at "+units.Size(int(point.X)))
	}
	return "  " + c.label() + ": " + strings.Join(points, ", ")
}

func (c *curve) notes() []string {
	var notes []string
	leftOut := func(sizes []string, why string) {
		if sizes != nil {
			notes = append(notes, fmt.Sprintf("%s is not drawn at size %s: %s.", brief(c.name), strings.Join(sizes, " or "), why))
		}
	}
	leftOut(c.failed, "it failed")
	leftOut(c.notPositive, "logarithmic axes need a size and a time above zero")
	return notes
}

func describeSeconds(seconds float64) string {
	const longest = 9e18 // nanoseconds, just under what a Duration holds
	return units.Duration(time.Duration(min(seconds*1e9+0.5, longest)))
}
