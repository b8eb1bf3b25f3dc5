package plotting

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
)

// maxLabels is how many labels an axis takes without crowding.
const maxLabels = 10

var noTicks = plot.ConstantTicks{}

// setMarkedAxis makes an axis with ticks at the values that were measured, which marks has the labels of.
func setMarkedAxis(axis *plot.Axis, marks map[float64]string, logarithmic bool) {
	values := slices.Sorted(maps.Keys(marks))
	switch {
	case len(values) == 0 || len(values) == 1 && logarithmic:
		setLogRange(axis, values, 1, 1000, 0)
	case logarithmic:
		low, high := values[0], values[len(values)-1]
		spare := max(math.Pow(high/low, 0.03), 1+slack)
		axis.Scale, axis.Min, axis.Max = plot.LogScale{}, low/spare, high*spare
	default:
		setLinearAxis(axis, extent{values[0], values[len(values)-1]}.padded(0.03), false)
	}
	var ticks plot.ConstantTicks
	var previous, previousRoom float64
	for _, value := range values {
		// A label is given room by its length, as a share of the axis; one that would touch the last is dropped.
		const charactersAcross = 75
		label, position := marks[value], axis.Norm(value)
		room := float64(len(label)+2) / charactersAcross / 2
		if previousRoom > 0 && position-previous < previousRoom+room {
			label = ""
		} else {
			previous, previousRoom = position, room
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: label})
	}
	axis.Tick.Marker = ticks
}

// setTimeAxis makes a logarithmic axis of seconds.
func setTimeAxis(axis *plot.Axis, seconds []float64) {
	setLogRange(axis, seconds, 1e-6, 1, 0.06)
	axis.Tick.Marker = logTicks(describeSeconds, 1e-9)
}

// setLogRange fits the axis around positive values, with a share of their span to spare at each end.
// With no values it runs from low to high.
func setLogRange(axis *plot.Axis, values []float64, low, high, spare float64) {
	if len(values) > 0 {
		low, high = slices.Min(values), slices.Max(values)
	}
	const narrowest = 5 // so that the range holds two of the ticks 1, 2, 5, 10
	factor := max(math.Pow(high/low, spare), math.Sqrt(narrowest*low/high))
	axis.Scale, axis.Min, axis.Max = plot.LogScale{}, low/factor, high*factor
}

// setLogAxis makes a logarithmic axis around positive values, whose ticks describe writes.
func setLogAxis(axis *plot.Axis, values []float64, describe func(float64) string) {
	setLogRange(axis, values, 1, 1000, 0.06)
	axis.Tick.Marker = logTicks(describe, 0)
}

// logTicks labels the powers of ten, and their doubles and fivefolds if the range is narrow. None is under least.
func logTicks(describe func(float64) string, least float64) plot.TickerFunc {
	return func(low, high float64) []plot.Tick {
		decades := math.Log10(high) - math.Log10(low)
		every := int(math.Ceil(decades / maxLabels))
		var ticks []plot.Tick
		for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
			for _, multiple := range []float64{1, 2, 5} {
				tick := plot.Tick{Value: multiple * math.Pow10(exponent)}
				if tick.Value < max(low, least) || tick.Value > high {
					continue
				}
				if decades < 2.5 || multiple == 1 && exponent%every == 0 {
					tick.Label = describe(tick.Value)
				}
				ticks = append(ticks, tick)
			}
		}
		return ticks
	}
}

// describeCount writes a number to three digits, with a letter for its thousands: "1.5M".
func describeCount(x float64) string {
	letters := []string{"", "K", "M", "G", "T", "P"}
	for len(letters) > 1 && math.Round(math.Abs(x)) >= 1000 {
		x, letters = x/1000, letters[1:]
	}
	return shortExponent(strconv.FormatFloat(x, 'g', 3, 64)) + letters[0]
}

// evenTimeTicks marks a linear axis of seconds in round steps, all in the unit that suits its far end.
func evenTimeTicks(low, high float64) []plot.Tick {
	const steps = 7 // at most
	step := roundStep(low, high, steps)
	scale := min(3, max(0, int(math.Floor(math.Log10(max(-low, high))/3))+3))
	unit, symbol := math.Pow10(3*scale-9), [...]string{"ns", "µs", "ms", "s"}[scale]
	decimals := max(0, int(math.Ceil(-math.Log10(step/unit)-slack)))
	var ticks []plot.Tick
	for i := range steps + 1 {
		value := (math.Ceil(low/step-slack) + float64(i)) * step
		label := strconv.FormatFloat(value/unit, 'f', decimals, 64) + " " + symbol
		if value == 0 {
			label = "0"
		}
		if value <= high+slack*step {
			ticks = append(ticks, plot.Tick{Value: min(value, high), Label: label})
		}
	}
	return ticks
}
