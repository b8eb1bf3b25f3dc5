package plotting

import (
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/gpunb/gpunb/internal/units"
)

// maxLabels is how many labels an axis takes without crowding.
const maxLabels = 10

// setSizeAxis makes a logarithmic axis with ticks at the sizes that were measured.
func setSizeAxis(axis *plot.Axis, sizes []float64) {
	sizes = slices.Compact(slices.Sorted(slices.Values(sizes)))
	setLogRange(axis, sizes, 1, 1000, 0.03)
	var ticks plot.ConstantTicks
	var previous, previousRoom float64
	for _, size := range sizes {
		// A label is given room by its length, as a share of the axis; one that would touch the last is dropped.
		const charactersAcross = 75
		label, position := units.Size(int(size)), axis.Norm(size)
		room := float64(len(label)+2) / charactersAcross / 2
		if previousRoom > 0 && position-previous < previousRoom+room {
			label = ""
		} else {
			previous, previousRoom = position, room
		}
		ticks = append(ticks, plot.Tick{Value: size, Label: label})
	}
	axis.Tick.Marker = ticks
}

// setTimeAxis makes a logarithmic axis of seconds.
func setTimeAxis(axis *plot.Axis, seconds []float64) {
	setLogRange(axis, seconds, 1e-6, 1, 0.06)
	axis.Tick.Marker = plot.TickerFunc(timeTicks)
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

// timeTicks labels the powers of ten, and their doubles and fivefolds if the range is narrow.
func timeTicks(low, high float64) []plot.Tick {
	decades := math.Log10(high / low)
	every := int(math.Ceil(decades / maxLabels))
	var ticks []plot.Tick
	for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
		for _, multiple := range []float64{1, 2, 5} {
			tick := plot.Tick{Value: multiple * math.Pow10(exponent)}
			if tick.Value < low || tick.Value > high || exponent < -9 {
				continue
			}
			if decades < 2.5 || multiple == 1 && exponent%every == 0 {
				tick.Label = describeSeconds(tick.Value)
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}
