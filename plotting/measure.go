package plotting

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/internal/units"
)

// measure is a quantity that a measurement may have.
type measure struct {
	label    string
	describe func(float64) string
	// has picks the measurements that are meant for the chart. Of those, read may still give a reason to leave one out.
	has  func(m bench.Measurement) bool
	read func(m bench.Measurement) (r reading, whyNot string)
	kind measureKind
	// levels returns the lines to draw beside some readings.
	levels func(readings []reading) []level
}

type measureKind int

const (
	duration measureKind = iota
	rate
	ratio
	// count is from the simulator, and may be zero.
	count
)

// reading is the value of a measure, with its interval.
type reading struct {
	m                bench.Measurement
	value, low, high float64
	// doubtful marks a speed-up that noise may explain.
	doubtful bool
}

// level is a value to compare readings with, such as a peak.
type level struct {
	label string
	value float64
}

// isDrawable reports whether x has a place on a logarithmic axis. No measurement comes near the limits.
func isDrawable(x float64) bool { return x > 1e-30 && x < 1e30 }

const notAboveZero = "its time is not a number above zero"

func exactly(value float64) reading { return reading{value: value, low: value, high: value} }

// readings returns those of the view's measurements that have the measure, and notes why others lack it.
func (v *view) readings(q measure) []reading {
	var readings []reading
	for _, m := range v.kept {
		if m.Err != nil || m.Skipped != "" || !q.has(m) {
			continue
		}
		r, whyNot := q.read(m)
		if whyNot == "" && !isDrawable(r.value) && (q.kind != count || r.value != 0) {
			whyNot = map[bool]string{false: notAboveZero, true: "a count is out of range"}[q.kind == count]
		}
		if whyNot != "" {
			v.omit(m, whyNot)
			continue
		}
		if !(isDrawable(r.low) && r.low <= r.value && r.value <= r.high && isDrawable(r.high)) {
			r.low, r.high = r.value, r.value
		}
		r.m = m
		readings = append(readings, r)
		if len(m.Warnings) > 0 && q.kind != count {
			v.note("Some timings come with warnings. Show the result to read them.")
		}
	}
	return readings
}

func (q measure) levelsFor(readings []reading) []level {
	if q.levels == nil {
		return nil
	}
	return q.levels(readings)
}

// deviceOf names where some readings were taken.
func (q measure) deviceOf(readings ...reading) string {
	if q.kind == count {
		return "simulator"
	}
	var names []string
	for _, r := range readings {
		if name := brief(r.m.On); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// unlessIn returns a device's name, or nothing if bench.Merge has already put it in the contender's.
func unlessIn(contender, device string) string {
	if strings.HasSuffix(contender, " ("+device+")") {
		return ""
	}
	return device
}

func (q measure) text(r reading) string {
	if r.doubtful {
		return q.describe(r.value) + " (within noise)"
	}
	if q.kind == count && r.value == math.Trunc(r.value) && r.value < 1e7 {
		return units.Count(int(r.value))
	}
	return q.describe(r.value)
}

// noteIntervals says what the marks around some readings mean, if there are any.
func (v *view) noteIntervals(marks string, q measure, readings []reading) {
	if !slices.ContainsFunc(readings, func(r reading) bool { return r.low < r.high }) {
		return
	}
	meaning := "the 95% confidence interval of each median"
	if slices.ContainsFunc(readings, func(r reading) bool { return r.m.Runs > 0 && r.m.Runs < 6 }) {
		meaning += ", or the range of fewer than 6 samples"
	}
	if q.kind == ratio {
		meaning = "the ratios that the intervals of both medians allow"
	}
	v.note("%s show %s.", marks, meaning)
}

func (v *view) byClock(label string) string {
	if v.clock == bench.DeviceClock {
		return label + ", by the device's clock"
	}
	return label
}

func (v *view) timeMeasure() measure {
	return measure{
		label: v.byClock("median time"), describe: describeSeconds, kind: duration, has: bench.Measurement.Timed,
		read: func(m bench.Measurement) (reading, string) {
			t := m.By(v.clock)
			return reading{value: t.Median, low: t.Low, high: t.High}, ""
		},
	}
}

// rates describes each Rate. Peak is nil where a device has none.
var rates = [...]struct {
	label, field string
	describe     func(float64) string
	work         func(bench.Work) int
	peak         func(bench.Peak) float64
}{
	Elements: {"elements a second", "Elements", describeCount, func(w bench.Work) int { return w.Elements }, nil},
	Bytes: {"bandwidth", "Bytes", units.Bandwidth,
		func(w bench.Work) int { return w.Bytes }, func(p bench.Peak) float64 { return p.Bandwidth }},
	Flops: {"arithmetic rate", "Flops", describeFlops,
		func(w bench.Work) int { return w.Flops }, func(p bench.Peak) float64 { return p.Flops }},
}

// likelyRate returns the rate that says most of the view's work.
func (v *view) likelyRate() Rate {
	some := func(is func(w bench.Work) bool) bool {
		return slices.ContainsFunc(v.kept, func(m bench.Measurement) bool { return is(m.Work) })
	}
	switch {
	case some(func(w bench.Work) bool { return w.Flops > w.Bytes }):
		return Flops
	case some(func(w bench.Work) bool { return w.Bytes > 0 }):
		return Bytes
	}
	return Elements
}

func (v *view) rateMeasure(which Rate) measure {
	of := rates[which]
	return measure{
		label: v.byClock(of.label), describe: of.describe, kind: rate, has: bench.Measurement.Timed,
		read: func(m bench.Measurement) (reading, string) {
			work, t := float64(of.work(m.Work)), m.By(v.clock)
			if work <= 0 {
				return reading{}, "its trial gives no Work." + of.field
			}
			return reading{value: work / t.Median, low: work / t.High, high: work / t.Low}, ""
		},
		levels: func(readings []reading) (peaks []level) {
			// The peak of a device's memory says nothing of copies to it.
			if readings = slices.DeleteFunc(slices.Clone(readings), mostlyCopies); len(readings) == 0 && of.peak != nil {
				v.note("No peak is drawn, since the time goes to copies between the host and the device.")
			}
			for _, d := range v.devicesOf(readings) {
				if of.peak == nil || !isDrawable(of.peak(d.Peak)) {
					continue
				}
				peak := of.peak(d.Peak)
				peaks = append(peaks, level{joined("measured peak, "+of.describe(peak), brief(d.Name)), peak})
				if which == Bytes && slices.ContainsFunc(readings, func(r reading) bool { return r.m.On == d.Name && r.value > peak }) {
					v.note("The peak is that of a large copy. Data that stay in a cache can pass it, and so can a job that only reads.")
				}
			}
			return peaks
		},
	}
}

func mostlyCopies(r reading) bool { return r.m.Transfer > r.m.Device }

// devicesOf returns the result's devices on which some of the readings were taken.
func (v *view) devicesOf(readings []reading) []bench.Device {
	return slices.DeleteFunc(slices.Clone(v.result.Devices), func(d bench.Device) bool {
		return !slices.ContainsFunc(readings, func(r reading) bool { return r.m.On == d.Name })
	})
}

func describeSeconds(seconds float64) string {
	const longest = 9e18 // nanoseconds, just under what a Duration holds
	return units.Duration(time.Duration(min(seconds*1e9+0.5, longest)))
}

func describeFlops(perSecond float64) string {
	number := describeCount(perSecond)
	digits := strings.TrimRight(number, "KMGTP")
	return digits + " " + strings.Replace(number[len(digits):], "K", "k", 1) + "FLOP/s"
}

func describeRatio(ratio float64) string {
	if ratio >= 1000 && ratio < 1e9 {
		return units.Count(int(math.Round(ratio))) + "×"
	}
	return shortExponent(strconv.FormatFloat(ratio, 'g', 3, 64)) + "×"
}
