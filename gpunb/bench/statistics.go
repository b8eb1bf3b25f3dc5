package bench

import (
	"fmt"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/gpunb/gpunb/internal/units"
)

const (
	// fewestForInterval is the fewest samples whose range holds the median 95 times in 100.
	fewestForInterval = 6
	// stretches is the number of parts of a series that are taken to be independent of each other.
	stretches = 12
)

// summarize keeps samples, which must not be empty.
//
// Neighbouring samples are alike, since a machine changes its speed for many of them at a time, and an interval that took
// them as independent would be too narrow. So it is widened to the interval of the medians of consecutive stretches.
func summarize(samples []float64) Times {
	t := medianOf(samples)
	if n := len(samples); n > stretches {
		medians := make([]float64, stretches)
		for i := range medians {
			medians[i] = medianOf(samples[i*n/stretches : (i+1)*n/stretches]).Median
		}
		coarse := medianOf(medians)
		t.Low, t.High = min(t.Low, coarse.Low), max(t.High, coarse.High)
	}
	t.Samples = samples
	return t
}

// medianOf takes the samples as independent. With too few for an interval, it gives their range.
func medianOf(samples []float64) Times {
	sorted := benchmath.NewSample(slices.Clone(samples), &benchmath.DefaultThresholds)
	s := benchmath.AssumeNothing.Summary(sorted, 0.95)
	return Times{Median: s.Center, Low: max(s.Lo, sorted.Values[0]), High: min(s.Hi, sorted.Values[len(samples)-1])}
}

// spread is how far the interval reaches from the median on its longer side, as a share of the median.
func (t Times) spread() float64 {
	if t.Median <= 0 {
		return 0
	}
	return max(t.High-t.Median, t.Median-t.Low) / t.Median
}

// reach describes the interval. A time cannot fall by 100%, so one that wide is given by its top.
func (t Times) reach() string {
	if t.spread() >= 0.995 {
		return "up to " + secondsText(t.High)
	}
	return "±" + percent(t.spread())
}

// noise gives the reasons to doubt t.
func (t Times) noise(precision float64) []string {
	const tolerated = 0.05
	var warnings []string
	if n := len(t.Samples); n < fewestForInterval {
		return []string{"only " + units.Plural(n, "sample") + " fit in the Budget"}
	}
	if t.spread() > max(tolerated, precision) {
		warnings = append(warnings, "the interval is wide, "+t.reach())
	}
	if third := len(t.Samples) / 3; third >= fewestForInterval {
		first, last := summarize(t.Samples[:third]), summarize(t.Samples[len(t.Samples)-third:])
		switch {
		case first.Median <= 0:
		case last.Low > first.High*(1+tolerated):
			warnings = append(warnings, "the time rose by "+percent(last.Median/first.Median-1)+" during the sampling")
		case last.High < first.Low*(1-tolerated):
			warnings = append(warnings, "the time fell by "+percent(1-last.Median/first.Median)+" during the sampling")
		}
	}
	if share := t.heldUp(); share > 0.2 {
		warnings = append(warnings, "the machine seems busy, since pauses took "+percent(share)+" of the time")
	}
	return warnings
}

// heldUp returns the share of all the time that was lost in samples of over twice the median. One or two are chance.
func (t Times) heldUp() float64 {
	var total, lost float64
	var pauses int
	for _, sample := range t.Samples {
		if total += sample; sample > 2*t.Median {
			lost, pauses = lost+sample-t.Median, pauses+1
		}
	}
	if pauses <= 2 {
		return 0
	}
	return lost / total
}

func percent(share float64) string {
	if share < 0.0095 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
