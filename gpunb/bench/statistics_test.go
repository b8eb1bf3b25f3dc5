package bench

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func seriesOf(n int, at func(i int) float64) []float64 {
	samples := make([]float64, n)
	for i := range samples {
		samples[i] = at(i)
	}
	return samples
}

func TestIntervalsOfFewSamples(t *testing.T) {
	samples := []float64{9, 1, 4, 2}
	if got := summarize(samples); got.Median != 3 || got.Low != 1 || got.High != 9 || !slices.Equal(got.Samples, []float64{9, 1, 4, 2}) {
		t.Errorf("got %+v", got)
	}
	// Under 3 of 12 fair coins fall on a given side 1.9 times in 100.
	if got := summarize(seriesOf(12, func(i int) float64 { return float64(12 - i) })); got.Low != 3 || got.High != 10 {
		t.Errorf("got %+v", got)
	}
}

func TestIntervalsHoldWhenNeighboursAreAlike(t *testing.T) {
	const series = 200
	random := rand.New(rand.NewPCG(3, 4))
	var held, heldIfIndependent int
	for range series {
		x := 0.0
		samples := seriesOf(600, func(int) float64 { x = 0.9*x + random.NormFloat64(); return 100 + x })
		if got := summarize(samples); got.Low <= 100 && 100 <= got.High {
			held++
		}
		if got := medianOf(samples); got.Low <= 100 && 100 <= got.High {
			heldIfIndependent++
		}
	}
	if held < series*9/10 || heldIfIndependent > series*6/10 {
		t.Errorf("of %d intervals %d hold the median, and %d of those for independent samples", series, held, heldIfIndependent)
	}
}

func TestWarningsOfNoise(t *testing.T) {
	for want, at := range map[string]func(int) float64{
		"":                           func(i int) float64 { return 100 + float64(i%3) },
		"the interval is wide, ±33%": func(i int) float64 { return 100 + 100*float64(i%2) },
		"the time rose by 8% during the sampling":                   func(i int) float64 { return 100 + 4*float64(i/20) },
		"the time fell by 8% during the sampling":                   func(i int) float64 { return 100 - 4*float64(i/20) },
		"the machine seems busy, since pauses took 50% of the time": func(i int) float64 { return 100 + 1000*float64(i%10/9) },
	} {
		if got := strings.Join(summarize(seriesOf(60, at)).noise(defaultPrecision), "; "); got != want {
			t.Errorf("got warnings %q, want %q", got, want)
		}
	}
}

func TestSignificanceNeedsAMargin(t *testing.T) {
	taking := func(runs int, low, high float64) Measurement {
		return Measurement{Runs: runs, WallTimes: Times{Median: (low + high) / 2, Low: low, High: high}}
	}
	base := taking(30, 99, 101)
	for name, c := range map[string]struct {
		rival       Measurement
		significant bool
	}{
		"overlapping":           {taking(30, 100, 140), false},
		"1% apart":              {taking(30, 102, 103), false},
		"3% apart":              {taking(30, 104, 105), true},
		"20% apart in 3 runs":   {taking(3, 121, 122), false},
		"30% apart in 3 runs":   {taking(3, 131, 132), true},
		"without any time":      {Measurement{}, false},
		"simulated and far off": {Measurement{On: simulator, Time: 1}, false},
	} {
		if base.SpeedUp(c.rival).Significant != c.significant || c.rival.SpeedUp(base).Significant != c.significant {
			t.Errorf("%s: got %+v", name, base.SpeedUp(c.rival))
		}
	}
	if got, want := taking(30, 1, 3).SpeedUp(taking(30, 6, 10)), (SpeedUp{4, 2, 10, true, WallClock}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
