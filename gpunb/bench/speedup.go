package bench

// SpeedUp is how many times as fast one measurement is as another.
type SpeedUp struct {
	// Ratio is the other's median over this one's. Low and High are the ratios of the far ends of their intervals.
	Ratio, Low, High float64
	// Significant reports that the difference is more than noise explains: the two intervals are at least 2% apart,
	// or 25% if either has under 6 samples or they did not take turns, being from different cases or sweeps.
	// On [DeviceClock] they must also be a tenth of the LaunchCost apart.
	Significant bool
	// Clock is the one that they were compared by.
	Clock Clock
}

// SpeedUp compares m with another measurement: by [DeviceClock] if both are ranked by it, and otherwise by [WallClock].
// It returns the zero SpeedUp unless both are [Measurement.Timed], with times above 0.
func (m Measurement) SpeedUp(over Measurement) SpeedUp {
	if m.Clock == DeviceClock && over.Clock == DeviceClock {
		return m.speedUpBy(DeviceClock, over)
	}
	return m.speedUpBy(WallClock, over)
}

func (m Measurement) speedUpBy(clock Clock, over Measurement) SpeedUp {
	mine, theirs := m.By(clock), over.By(clock)
	if !(mine.Low > 0 && theirs.Low > 0) {
		return SpeedUp{}
	}
	// No number of samples removes the luck of where each contender's arrays and code lie in memory.
	factor, gap := 1.02, 0.0
	few := min(max(m.Runs, len(mine.Samples)), max(over.Runs, len(theirs.Samples))) < fewestForInterval
	if few || !m.Date.Equal(over.Date) { // an interval knows nothing of the machine's speed at another time
		factor = 1.25
	}
	if clock == DeviceClock {
		gap = max(m.LaunchCost, over.LaunchCost).Seconds() / 10
	}
	faster := func(a, b Times) bool { return b.Low > max(a.High*factor, a.High+gap) }
	return SpeedUp{
		Ratio: theirs.Median / mine.Median, Low: theirs.Low / mine.High, High: theirs.High / mine.Low,
		Significant: faster(mine, theirs) || faster(theirs, mine), Clock: clock,
	}
}
