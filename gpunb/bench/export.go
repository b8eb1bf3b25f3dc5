package bench

import (
	"slices"
	"strings"
)

// statusOf says in a word whether m's times can be used.
func statusOf(m Measurement) string {
	switch {
	case m.Err != nil:
		return "failed"
	case m.Skipped != "":
		return "skipped"
	case m.Simulated():
		return "simulated"
	case !m.Checked:
		return "unchecked"
	}
	return "checked"
}

// remarkOn gives the reason why m has no times, or those to doubt them.
func remarkOn(m Measurement) string {
	switch {
	case m.Err != nil:
		return m.Err.Error()
	case m.Skipped != "":
		return m.Skipped
	}
	return strings.Join(m.Warnings, "; ")
}

func axisNamesOf(r *Result) (names []string) {
	for _, m := range r.Measurements {
		for _, s := range m.Case.Settings {
			if !slices.Contains(names, s.Axis) {
				names = append(names, s.Axis)
			}
		}
	}
	return names
}

// settingOn has an empty Value if c lacks the axis.
func settingOn(c Case, axis string) Setting {
	if at := slices.IndexFunc(c.Settings, func(s Setting) bool { return s.Axis == axis }); at >= 0 {
		return c.Settings[at]
	}
	return Setting{Axis: axis}
}
