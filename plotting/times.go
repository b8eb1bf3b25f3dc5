package plotting

import (
	"cmp"
	"slices"

	"github.com/gpunb/gpunb/gpunb/bench"
)

// Times charts each contender's median time, with its interval and its device. It takes [Against] and [Where].
//
// Over sizes or other numbers a contender is a line, and has one for each value of any further axis. Over names, or in a
// single case, it is a bar. What failed, was skipped or has no place on the axes is left out, and a note says so.
// Contenders that ran in the simulator are charted as [Counts] does, under any that were timed.
//
// Times panics with a *gpunb.Error if result is nil, or if an option does not suit the chart or names no axis of the result.
func Times(result *bench.Result, options ...Option) *Chart {
	v := newView("Times", result, options, 1, false)
	return v.compare(append([]measure{v.timeMeasure()}, v.inPlaceOfTimes()...))
}

// Throughput charts the Work that each contender does in a second, with a line for the measured peak of each device.
// It is like [Times] in all else.
//
// Pass [Elements], [Bytes] or [Flops] to choose the work. Without one it is Flops if a trial has more of them than bytes,
// else Bytes if a trial gives them, else Elements, which have no peak.
func Throughput(result *bench.Result, options ...Option) *Chart {
	v := newView("Throughput", result, options, 1, true)
	return v.compare(append([]measure{v.rateMeasure(cmp.Or(v.rate, v.likelyRate()))}, v.inPlaceOfTimes()...))
}

// compare draws a panel for each measure that has readings.
func (v *view) compare(measures []measure) *Chart {
	panels := v.panels(measures)
	if panels == nil {
		panels = v.noTimings(measures[0].label)
	}
	if v.hasLines() {
		return v.finish(v.title(v.across()), panels)
	}
	return v.finish(v.title(v.axes...), panels)
}

func (v *view) hasLines() bool {
	x := v.across()
	return len(x.values) > 1 && !slices.ContainsFunc(x.values, func(value string) bool {
		_, ok := numberIn(value)
		return !ok && value != ""
	})
}

func (v *view) panels(measures []measure) (panels []*Chart) {
	for i, q := range measures {
		readings := v.readings(q)
		switch {
		case readings == nil:
		case v.hasLines():
			// Panels of counts have the same lines, so the last has the legend for all.
			legend := q.kind != count || i == len(measures)-1
			panels = append(panels, v.linePanel(q, readings, legend))
			if len(measures) > 1 {
				panels[len(panels)-1].height -= chartHeight / 4
			}
		default:
			panels = append(panels, v.barPanel(q, readings))
		}
	}
	return panels
}

func (v *view) noTimings(label string) []*Chart {
	if slices.ContainsFunc(v.kept, bench.Measurement.Timed) {
		v.note("Nothing is left to draw.")
	} else {
		v.note("There are no timings to draw.")
	}
	return []*Chart{emptyPanel(label)}
}

// emptyPanel is a frame with no scale, since any would be made up.
func emptyPanel(label string) *Chart {
	p := newBarePlot("", label, "")
	p.X.Tick.Marker, p.Y.Tick.Marker = noTicks, noTicks
	return &Chart{plot: p, height: chartHeight / 3}
}
