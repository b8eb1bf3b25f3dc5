package plotting

import (
	"cmp"
	"fmt"
	"strings"

	"gonum.org/v1/plot"

	"github.com/gpunb/gpunb/internal/timeline"
	"github.com/gpunb/gpunb/internal/units"
)

// Span is one piece of work on a timeline. It is the same type as task.Span.
type Span = timeline.Span

// Timeline charts what ran where and when. Each lane is a row, with "cpu 2" before "cpu 10", under the name of the device on
// which it computes. Bars are coloured by kind, named where there is room, and crossed if they failed. Time counts from the
// earliest start.
//
// A span too short to see is drawn as a hairline, which may push its neighbours a little. Spans that overlap in a lane are
// set one under another. A lane with hundreds of spans shows its long ones, and between them how busy it was. A note says
// so, and tells of spans that end before they start and of lanes beyond the 64 that are drawn.
//
// A lane is known only by its spans, so one that did nothing has no row.
//
// To zoom, set the plot's X.Min and X.Max, in seconds. Timeline neither changes spans nor keeps them.
func Timeline(spans []Span) *Chart {
	p := newBarePlot("Timeline", "time since the first start", "")
	lanes, notes := lanesOf(spans)
	picture := newLanePicture(lanes)
	chart := &Chart{plot: p, notes: notes}
	const usualLabelRoom = 55
	chart.indent = usualLabelRoom
	var end float64
	for _, l := range lanes {
		end = max(end, l.end)
		chart.indent = max(0, min(chart.indent, usualLabelRoom-textStyle(tickSize).Width(brief(l.name))))
		chart.series = append(chart.series, l.String())
	}
	if end == 0 {
		end = 1e-6
	}
	p.X.Min, p.X.Max, p.X.Tick.Marker = 0, max(end, 5e-9), plot.TickerFunc(evenTimeTicks)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0, float64(picture.height), picture.labels()
	p.Y.Width, p.Y.Tick.Length, p.Y.Padding = 0, 0, 4
	p.Add(picture)

	picture.keyDepth = picture.key.makeRoom(p, innerWidth-laneLabelRoom)
	around := chartHeight - dataArea(p).Size().Y
	chart.height = around + picture.height + 2*margin
	return chart
}

// String counts the lane's spans by kind.
func (l *lane) String() string {
	var counts [256]int
	failed := 0
	for _, b := range l.bars {
		counts[b.kind]++
		if b.failed {
			failed++
		}
	}
	var parts []string
	for kind, count := range counts {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%s %s", timeline.Kind(kind), units.Count(count)))
		}
	}
	if failed > 0 {
		parts = append(parts, "failed "+units.Count(failed))
	}
	name := cmp.Or(joined(brief(l.name), l.device.String()), "unnamed")
	return fmt.Sprintf("  %s: %s; ends at %s", name, strings.Join(parts, ", "), describeSeconds(l.end))
}
