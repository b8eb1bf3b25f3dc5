package plotting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/internal/units"
)

// omission is the cases in which a contender is not drawn for one reason.
type omission struct {
	contender, why string
	cases          []bench.Measurement
}

func (v *view) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(v.notes, note) {
		v.notes = append(v.notes, note)
	}
}

func (v *view) omit(m bench.Measurement, why string) {
	at := slices.IndexFunc(v.omissions, func(o *omission) bool { return o.contender == m.Contender && o.why == why })
	if at < 0 {
		at, v.omissions = len(v.omissions), append(v.omissions, &omission{contender: m.Contender, why: why})
	}
	v.omissions[at].cases = append(v.omissions[at].cases, m)
}

// where lists the first few cases of an omission, by one axis alone if that tells them from the contender's others.
func (v *view) where(o *omission) string {
	const most = 4
	own := slices.DeleteFunc(slices.Clone(v.kept), func(m bench.Measurement) bool { return m.Contender != o.contender })
	axes := v.varying()
	if len(axes) == 0 || len(own) == len(o.cases) && len(own) > 1 {
		return ""
	}
	for _, d := range axes {
		left := map[string]bool{}
		for _, m := range o.cases {
			left[d.of(m)] = true
		}
		alike := slices.DeleteFunc(slices.Clone(own), func(m bench.Measurement) bool { return !left[d.of(m)] })
		if len(alike) == len(o.cases) {
			axes = []dimension{d}
			break
		}
	}
	groups := groupBy(o.cases, axes...)
	var places []string
	for i, group := range groups[:min(len(groups), most)] {
		if len(axes) == 1 && i > 0 {
			places = append(places, axes[0].label(axes[0].of(group[0])))
		} else {
			places = append(places, describe(group[0], axes...))
		}
	}
	text := " at " + strings.Join(places, " or ")
	if len(groups) > most {
		text += ", or in " + units.Plural(len(groups)-most, "more case")
	}
	return text
}

// finish stacks the panels into one chart, under the title and over the notes.
func (v *view) finish(title string, panels []*Chart) *Chart {
	const most = 6
	chart := panels[0]
	before := dataArea(chart.plot).Size().Y
	chart.setTitle(title)
	chart.height += before - dataArea(chart.plot).Size().Y
	alignLeft(panels)
	for _, panel := range panels[1:] {
		chart.below = append(chart.below, panel)
		chart.series = slices.Concat(chart.series, []string{"Next panel" + panel.subject()}, panel.series)
	}
	for _, o := range v.omissions[:min(len(v.omissions), most)] {
		chart.notes = append(chart.notes, fmt.Sprintf("%s is not drawn%s: %s.", inSentence(o.contender), v.where(o), o.why))
	}
	if len(v.omissions) > most {
		chart.notes = append(chart.notes, "More is left out; the result's table has it all.")
	}
	chart.notes = append(chart.notes, v.notes...)
	return chart
}
