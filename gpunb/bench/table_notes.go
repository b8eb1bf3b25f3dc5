package bench

import (
	"slices"
	"strings"
	"time"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

// legend says what the first table's figures are.
func (g *grid) legend() string {
	var lines []string
	if g.has(Measurement.Timed) {
		line := "Median wall-clock time of Run, with its copies and host work, without compiling."
		if g.clock == DeviceClock {
			line = "Median time of Run on the device's clock, without copies and compiling."
			if g.has(func(m Measurement) bool { return m.LaunchCost > 0 }) {
				line = "Median time of Run on the GPU's clock, less that of an empty kernel, without copies and compiling."
			}
		}
		if g.has(func(m Measurement) bool { return len(m.By(g.clock).Samples) > 0 }) {
			line += " ± is its 95% interval."
		}
		if g.has(func(m Measurement) bool { return m.Timed() && m.Work.Elements > 0 }) {
			line += " /s counts elements."
		}
		if g.FlushL2 {
			line += " The cache was flushed."
		}
		if !g.Date.IsZero() && !g.Merged {
			line += " Measured " + dateText(g.Date) + "."
		}
		lines = append(lines, line)
	}
	if len(g.columns) > 1 && g.has(func(m Measurement) bool { return m.Timed() && m.Contender == g.baseline() }) {
		lines = append(lines, "× is the speed-up over "+g.baseline()+", after a ~ if noise could explain it.")
		if g.Merged {
			lines[len(lines)-1] += " Between sweeps, that is any gap of under 25%."
		}
	}
	if g.has(func(m Measurement) bool { return m.Simulated() && m.Err == nil }) {
		lines = append(lines, "Simulated kernels are counted, not timed. "+
			"Sectors are the 32-byte pieces of global memory that were touched; fewer is better.")
	}
	if len(g.columns) > 1 && g.has(func(m Measurement) bool { return m.Simulated() && m.Sectors() > 0 && m.Contender == g.baseline() }) {
		lines[len(lines)-1] += " % compares with " + g.baseline() + "."
	}
	if g.Merged {
		lines = append(lines, "From "+g.Label+".")
	}
	return strings.Join(lines, "\n")
}

func (r *Result) peaksNote() string {
	var peaks []string
	for _, d := range r.Devices {
		if d.Peak != (Peak{}) {
			peaks = append(peaks, rateText(d.Peak.Bandwidth, "B/s")+" and "+rateText(d.Peak.Flops, "FLOP/s")+" on "+d.Name)
		}
	}
	if peaks == nil {
		return "Rates by the same clock."
	}
	return "Rates by the same clock. The measured peak is " + strings.Join(peaks, "; ") + "." + onlyIf(r.has(r.passesPeak),
		"\nThe peak is that of a large copy. Data that stay in a cache can pass it, and so can a job that only reads.")
}

func (r *Result) passesPeak(m Measurement) bool {
	peak := r.deviceNamed(m.On).Peak.Bandwidth
	return peak > 0 && m.Work.per(m.By(r.Clock()).Median).Bytes > peak
}

// remarks gives each contender's compile time, and the first of its warnings, skips and failures.
func (g *grid) remarks() []display.Block {
	var compiled, notes []string
	var failures []display.Block
	for _, c := range g.columns {
		var compile time.Duration
		for _, m := range c {
			// What a contender on cpu compiled is for a GPU, which its Setup may have used to make the input.
			if m.Timed() && m.On != "cpu" {
				compile += m.Compile
			}
		}
		if compile >= time.Millisecond {
			compiled = append(compiled, units.Duration(compile)+onlyIf(len(g.columns) > 1, " for "+c.name()))
		}
		if note := c.warning(); note != "" {
			notes = append(notes, note)
		}
		if m, where, ok := c.first(func(m Measurement) bool { return m.Skipped != "" }); ok {
			notes = append(notes, c.name()+" skipped "+where+": "+m.Skipped)
		}
		if m, where, ok := c.first(func(m Measurement) bool { return m.Err != nil }); ok {
			failures = append(failures, display.Card(display.Bad, c.name()+" failed", where, display.Code(m.Err.Error())))
		}
	}
	if compiled != nil {
		notes = slices.Insert(notes, 0, "Compiling took "+strings.Join(compiled, ", ")+".")
	}
	return append([]display.Block{display.Note(strings.Join(notes, "\n"))}, failures...)
}

func (c column) warning() string {
	doubted := slices.DeleteFunc(slices.Clone(c), func(m Measurement) bool { return m.Err != nil || len(m.Warnings) == 0 })
	if len(doubted) == 0 {
		return ""
	}
	note := "* " + c.name() + " at " + doubted[0].Case.String() + ": " + strings.Join(doubted[0].Warnings, "; ") + "."
	if len(doubted) > 1 {
		note += " See Measurement.Warnings for " + units.Plural(len(doubted)-1, "more case") + "."
	}
	return note
}

// first returns the first measurement with a property, and where that and any others are.
func (c column) first(property func(Measurement) bool) (m Measurement, where string, ok bool) {
	found := slices.DeleteFunc(slices.Clone(c), func(m Measurement) bool { return !property(m) })
	if len(found) == 0 {
		return m, "", false
	}
	where = "at " + found[0].Case.String()
	if len(found) > 1 {
		where += " and " + units.Plural(len(found)-1, "other")
	}
	return found[0], where, true
}
