package plotting

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

// The dimensions that a result has besides its sweep's axes.
const sizeAxis, contenderAxis = "size", "contender"

// dimension is something in which measurements differ, with its values in the order in which they first appear.
type dimension struct {
	name   string
	values []string
}

// of returns m's value, which is empty if its case has no such axis.
func (d dimension) of(m bench.Measurement) string {
	for _, s := range m.Case.Settings {
		if s.Axis == d.name {
			return s.Value
		}
	}
	switch {
	case d.name == contenderAxis:
		return m.Contender
	case d.name == sizeAxis && !m.Case.Unsized:
		return strconv.Itoa(m.Case.N)
	}
	return ""
}

// label writes a value for people.
func (d dimension) label(value string) string {
	if n, err := strconv.Atoi(value); err == nil && (d.name == sizeAxis || n >= 1e4) && d.name != contenderAxis {
		return units.Size(n)
	}
	return brief(value)
}

// describe names m's values in some dimensions, as in "size 1K, block 64".
func describe(m bench.Measurement, dimensions ...dimension) string {
	var parts []string
	for _, d := range dimensions {
		if value := d.of(m); d.name == contenderAxis {
			parts = append(parts, d.label(value))
		} else if value != "" {
			parts = append(parts, brief(d.name)+" "+d.label(value))
		}
	}
	return strings.Join(parts, ", ")
}

// groupBy sorts measurements into those that are alike in some dimensions, in the order in which they first appear.
func groupBy(all []bench.Measurement, dimensions ...dimension) [][]bench.Measurement {
	var groups [][]bench.Measurement
	places := map[string]int{}
	for _, m := range all {
		key := keyOf(m, dimensions)
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], m)
	}
	return groups
}

func keyOf(m bench.Measurement, dimensions []dimension) (key string) {
	for _, d := range dimensions {
		key += strconv.Quote(d.of(m))
	}
	return key
}

// view is the part of a result that a chart shows, and the notes on the rest.
type view struct {
	op      string
	result  *bench.Result
	against []string
	filters []dimension
	rate    Rate

	kept []bench.Measurement
	// clock is the one by which all of kept can be compared.
	clock      bench.Clock
	contenders dimension
	// axes has the size first, if there is one.
	axes      []dimension
	omissions []*omission
	notes     []string
}

// newView applies the options, of which the chart takes so many axes in Against, and perhaps a Rate.
func newView(op string, result *bench.Result, options []Option, mostAxes int, takesRate bool) *view {
	if result == nil {
		refuse(op, "the result is nil; get one from bench.Sweep.Run")
	}
	v := &view{op: op, result: result, kept: slices.Clone(result.Measurements)}
	for i, o := range options {
		if o == nil {
			refuse(op, "option %d is nil; leave it out", i+1)
		}
		o.apply(v)
	}
	if v.rate != 0 && !takesRate {
		refuse(op, "this chart shows no rate; pass Elements, Bytes or Flops to Throughput or HeatMap")
	}
	v.findAxes()
	v.checkAgainst(mostAxes)
	for _, keep := range v.filters {
		has := v.dimension(keep.name)
		for _, value := range keep.values {
			if !slices.Contains(has.values, value) {
				v.note("No measurement has %s %s.", brief(keep.name), keep.label(value))
			}
		}
		v.kept = slices.DeleteFunc(v.kept, func(m bench.Measurement) bool { return !slices.Contains(keep.values, keep.of(m)) })
	}
	v.findAxes()
	v.clock = (&bench.Result{Measurements: v.kept}).Clock()
	for _, m := range v.kept {
		if m.Err != nil {
			v.omit(m, "it failed")
		} else if m.Skipped != "" {
			v.omit(m, "it was skipped ("+brief(m.Skipped)+")")
		}
	}
	if result.Interrupted {
		v.note("The sweep was interrupted, so its last cases are missing.")
	}
	return v
}

func (v *view) findAxes() {
	withValues := func(name string) dimension {
		d := dimension{name: name}
		for _, group := range groupBy(v.kept, d) {
			d.values = append(d.values, d.of(group[0]))
		}
		return d
	}
	var names []string
	if slices.ContainsFunc(v.result.Measurements, func(m bench.Measurement) bool { return !m.Case.Unsized }) {
		names = []string{sizeAxis}
	}
	for _, m := range v.result.Measurements {
		for _, s := range m.Case.Settings {
			if !slices.Contains(names, s.Axis) {
				names = append(names, s.Axis)
			}
		}
	}
	v.contenders, v.axes = withValues(contenderAxis), nil
	for _, name := range names {
		v.axes = append(v.axes, withValues(name))
	}
}

func (v *view) checkAgainst(mostAxes int) {
	switch {
	case len(v.against) > 0 && mostAxes == 0:
		refuse(v.op, "this chart has no axis to choose; leave out Against")
	case len(v.against) > mostAxes:
		refuse(v.op, "Against names %d axes, and this chart takes at most %d; fix the others with Where", len(v.against), mostAxes)
	case len(v.against) == 2 && v.against[0] == v.against[1]:
		refuse(v.op, "Against names %q twice; name two different axes", v.against[0])
	case mostAxes == 1 && slices.Contains(v.against, contenderAxis):
		refuse(v.op, "only HeatMap has an axis of contenders; for a bar each, keep one case with Where")
	}
	for _, name := range v.against {
		v.dimension(name)
	}
}

// dimension finds one by name. A result with no measurements, as after an early interrupt, has any that is asked for.
func (v *view) dimension(name string) dimension {
	var names []string
	for _, d := range append(slices.Clone(v.axes), v.contenders) {
		if names = append(names, d.name); d.name == name {
			return d
		}
	}
	if len(v.result.Measurements) > 0 {
		refuse(v.op, "the result has no axis %q; use one of %q", name, names)
	}
	return dimension{name: name}
}

// varying returns the axes that have several values, but for the given ones.
func (v *view) varying(but ...dimension) []dimension {
	return slices.DeleteFunc(slices.Clone(v.axes), func(d dimension) bool {
		return len(d.values) < 2 || slices.ContainsFunc(but, func(other dimension) bool { return other.name == d.name })
	})
}

// across returns the axis that runs across the chart.
func (v *view) across() dimension {
	if len(v.against) > 0 {
		return v.dimension(v.against[0])
	}
	return slices.Concat(v.varying(), v.axes, []dimension{{name: sizeAxis}})[0]
}

// title adds to the result's title what all measurements have in common, but for the axes that the chart shows.
func (v *view) title(shown ...dimension) string {
	const longestLabel = 30 // a merged result's is longer, and goes in a note
	parts, label := []string{oneLine(v.result.Title)}, oneLine(v.result.Label)
	if len(label) <= longestLabel {
		parts = append(parts, label)
	} else {
		v.note("From %s.", display.Clip(label, 400))
	}
	for _, d := range v.axes {
		if len(d.values) == 1 && !slices.ContainsFunc(shown, func(other dimension) bool { return other.name == d.name }) {
			parts = append(parts, describe(v.kept[0], d))
		}
	}
	return joined(parts...)
}

// joined puts a dot between the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
