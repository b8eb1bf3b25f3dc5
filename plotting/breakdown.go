package plotting

import (
	"image/color"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot"

	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/internal/timeline"
)

// stages are the parts of a run, in the order in which they are stacked. They have the colours of a timeline.
var stages = [...]struct {
	name   string
	colour color.RGBA
}{
	{"compile", seriesColours[3]}, {"copy", kindColours[timeline.Transfer]},
	{"kernel", kindColours[timeline.Compute]}, {"host", color.RGBA{190, 190, 190, 255}},
}

// Breakdown charts where each contender's time goes, as a bar of its copies, its kernels, and the rest, which is the host's:
// launches, allocation and waiting. On cpu, "compute" stands for kernels and includes plain Go.
// It takes [Where], and treats the simulator and panics as [Times] does.
//
// Compiling happens once and dwarfs most runs, so it is stacked on one run in a panel of its own. If the cases differ more
// than twentyfold, each is drawn to its own scale.
func Breakdown(result *bench.Result, options ...Option) *Chart {
	v := newView("Breakdown", result, options, 0, false)
	v.clock = bench.WallClock
	q := v.timeMeasure()
	var panels []*Chart
	if readings := v.readings(q); readings != nil {
		panels = append(panels, v.stagePanel(q, readings))
		if first := v.firstRuns(readings); first != nil {
			once := q
			once.label = "time"
			panels = append(panels, v.rowPanel(once, first, nil, keyOfStages(first)))
		}
	}
	if panels = append(panels, v.panels(v.inPlaceOfTimes())...); panels == nil {
		panels = v.noTimings(q.label)
	}
	return v.finish(v.title(v.axes...), panels)
}

func (v *view) stagePanel(q measure, readings []reading) *Chart {
	var groups [][]barRow // which share their parts with rows
	rows := v.groupRows(q, readings, func(group []reading, rows []barRow) {
		for i, r := range group {
			v.fillStages(&rows[i], r, 0)
		}
		groups = append(groups, rows)
	})
	k := keyOfStages(rows)
	longest := make([]float64, len(groups))
	for i, group := range groups {
		for _, r := range group {
			longest[i] = max(longest[i], r.length())
		}
	}
	if slices.Max(longest) <= 20*slices.Min(longest) {
		return v.rowPanel(q, rows, nil, k)
	}
	for i, group := range groups {
		for _, r := range group {
			for j := range r.parts {
				r.parts[j].length /= longest[i]
			}
		}
	}
	q.label = "median time, as a share of the longest in the same case"
	panel := v.rowPanel(q, rows, nil, k)
	var percents plot.ConstantTicks
	for percent := 0; percent <= 100; percent += 25 {
		percents = append(percents, plot.Tick{Value: float64(percent) / 100, Label: strconv.Itoa(percent) + "%"})
	}
	panel.plot.X.Max, panel.plot.X.Tick.Marker = 1, percents
	return panel
}

// keyOfStages names the stages that some of the rows have.
func keyOfStages(rows []barRow) (k key) {
	for i, stage := range stages {
		var names []string
		for _, r := range rows {
			if name, _, _ := strings.Cut(r.parts[i].name, " "); r.parts[i].length > 0 && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if names != nil {
			slices.Sort(names)
			k = append(k, keyEntry{strings.Join(names, " or "), solid(stage.colour)})
		}
	}
	return k
}

// firstRuns returns a row for each contender that compiled, in the case where that took longest.
func (v *view) firstRuns(readings []reading) (rows []barRow) {
	for _, contender := range v.contenders.values {
		var most reading
		for _, r := range readings {
			if v.contenders.of(r.m) == contender && r.m.Compile > most.m.Compile {
				most = r
			}
		}
		if most.m.Compile > 0 {
			row := barRow{name: fit(textStyle(tickSize), joined(brief(contender), describe(most.m, v.varying()...)), rowLabelRoom)}
			v.fillStages(&row, most, most.m.Compile)
			rows = append(rows, row)
		}
	}
	if rows != nil {
		rows[0].heading = "first use: compiling, and one run"
	}
	return rows
}

func (v *view) fillStages(row *barRow, r reading, compile time.Duration) {
	copies, kernels := max(0, r.m.Transfer.Seconds()), max(0, r.m.Device.Seconds())
	if copies+kernels > 1.05*r.value {
		v.note("Where copies and kernels overlap, a bar is longer than the time at its end.")
	}
	row.value = describeSeconds(compile.Seconds() + r.value)
	for i, seconds := range []float64{compile.Seconds(), copies, kernels, max(0, r.value-copies-kernels)} {
		if seconds < min(1e-9, r.value/1000) { // what rounding leaves
			seconds = 0
		}
		name := stages[i].name
		if name == "kernel" && r.m.On == "cpu" { // whose clock counts plain Go as the device's work
			name = "compute"
		}
		row.parts = append(row.parts, barPart{seconds, stages[i].colour, name + " " + describeSeconds(seconds)})
	}
}
