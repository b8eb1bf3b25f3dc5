package plotting

import (
	"slices"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
)

// Counts charts the sectors of global memory that each contender's kernels touch, and under that their bank conflicts, if
// there are any. Atomic requests, divergent branches and instructions get a panel each if one contender has over twice
// as many as another in some case. The simulator counts them all, so on a machine with a GPU, sweep small sizes after
// gpunb.Use(gpunb.CPU()). Counts is like [Times] in all else.
func Counts(result *bench.Result, options ...Option) *Chart {
	v := newView("Counts", result, options, 1, false)
	all := func(bench.Measurement) bool { return true }
	measures := v.countMeasures(all)
	if measures == nil {
		v.note("There are no counts to draw. The simulator counts your own kernels; beside a GPU, call gpunb.Use(gpunb.CPU()) first.")
		return v.finish(v.title(), []*Chart{emptyPanel("sectors of global memory")})
	}
	for _, further := range furtherCounts {
		q := countMeasure(further.label, all, func(m bench.Measurement) float64 { return float64(further.of(m.Counts)) })
		if v.tellsApart(q) {
			measures = append(measures, q)
		}
	}
	return v.compare(measures)
}

var furtherCounts = []struct {
	label string
	of    func(*gpunb.Counts) int
}{
	{"atomic requests to global memory", func(c *gpunb.Counts) int { return c.Atomics.Requests }},
	{"divergent branches", func(c *gpunb.Counts) int { return c.DivergentBranches }},
	{"instructions of warps", func(c *gpunb.Counts) int { return c.Instructions }},
}

// tellsApart reports whether contenders differ more than twofold in some case. A lone contender's cases are compared.
func (v *view) tellsApart(q measure) bool {
	alike := v.axes
	if len(v.contenders.values) == 1 {
		alike = []dimension{{name: sizeAxis}}
	}
	seen := map[string]extent{}
	for _, r := range v.readings(q) {
		key := keyOf(r.m, alike)
		span, ok := seen[key]
		if !ok {
			span = noExtent
		}
		if seen[key] = span.with(r.value); seen[key].high > 2*seen[key].low {
			return true
		}
	}
	return false
}

// countMeasure is something that the simulator counts, in the measurements that has picks.
func countMeasure(label string, has func(bench.Measurement) bool, value func(bench.Measurement) float64) measure {
	return measure{
		label: label, describe: describeCount, kind: count,
		has:  func(m bench.Measurement) bool { return m.Counts != nil && has(m) },
		read: func(m bench.Measurement) (reading, string) { return exactly(value(m)), "" },
	}
}

// countMeasures returns the sectors and, if there are any, the bank conflicts of the measurements that has picks.
func (v *view) countMeasures(has func(bench.Measurement) bool) []measure {
	counted, shared, conflicts := false, false, false
	for _, m := range v.kept {
		switch {
		case m.Err != nil || m.Skipped != "" || !has(m):
		case m.Counts == nil:
			v.omit(m, "the simulator counted no kernel of it")
		default:
			counted, shared, conflicts = true, shared || m.Counts.SharedRequests > 0, conflicts || m.Counts.BankConflicts > 0
		}
	}
	if !counted {
		return nil
	}
	measures := []measure{countMeasure("sectors of global memory", has, func(m bench.Measurement) float64 { return float64(m.Sectors()) })}
	if conflicts {
		return append(measures, countMeasure("bank conflicts", has, func(m bench.Measurement) float64 { return float64(m.Counts.BankConflicts) }))
	}
	if shared {
		v.note("There are no bank conflicts.")
	}
	return measures
}

// inPlaceOfTimes returns what is charted of the contenders that ran in the simulator.
func (v *view) inPlaceOfTimes() []measure {
	if slices.ContainsFunc(v.kept, bench.Measurement.Simulated) {
		v.note("The simulator's time says nothing of a GPU's, so its kernels are compared by counts: fewer sectors and conflicts are better.")
	}
	return v.countMeasures(bench.Measurement.Simulated)
}
