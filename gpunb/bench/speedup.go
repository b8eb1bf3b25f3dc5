package bench

// SpeedUp is how many times as fast one measurement is as another.
type SpeedUp struct {
	// Ratio is the other's median over this one's, and Low to High is its interval.
	Ratio, Low, High float64
	// Significant reports that the difference is more than noise explains.
	Significant bool
	// Clock is the one that they were compared by.
	Clock Clock
}

// SpeedUp compares m with another measurement: by [DeviceClock] if both are ranked by it, and otherwise by [WallClock].
// It returns the zero SpeedUp unless both are [Measurement.Timed], with times above 0.
func (m Measurement) SpeedUp(over Measurement) SpeedUp {
	clock := WallClock
	if m.Clock == DeviceClock && over.Clock == DeviceClock {
		clock = DeviceClock
	}
	mine, theirs := m.By(clock), over.By(clock)
	if !(mine.Low > 0 && theirs.Low > 0) {
		return SpeedUp{}
	}
	s := SpeedUp{Ratio: theirs.Median / mine.Median, Low: theirs.Low / mine.High, High: theirs.High / mine.Low, Clock: clock}
	s.Significant = s.Low > 1 || s.High < 1
	return s
}
