package plotting

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// extent is the range of some finite numbers.
type extent struct{ low, high float64 }

var noExtent = extent{math.Inf(1), math.Inf(-1)}

func (e extent) isEmpty() bool         { return e.low > e.high }
func (e extent) with(x float64) extent { return e.join(extent{x, x}) }
func (e extent) join(other extent) extent {
	return extent{min(e.low, other.low), max(e.high, other.high)}
}

// share returns how far along the extent x lies, from 0 to 1.
func (e extent) share(x float64) float64 { return wideScale{}.Normalize(e.low, e.high, x) }

// at is the inverse of share.
func (e extent) at(share float64) float64 { return e.low*(1-share) + e.high*share }

// padded returns an extent that has room for ticks, with a share of its length to spare at each end.
func (e extent) padded(spare float64) extent {
	if e.isEmpty() {
		return extent{0, 1}
	}
	const finest, smallest = 1e-13, 1e-300 // beyond these a float64 cannot tell ticks apart
	size := max(-e.low, e.high)
	pad := (e.high/2 - e.low/2) * (2 * spare)
	switch {
	case e.low == e.high && size == 0:
		pad = 1
	case e.low == e.high:
		pad = max(size/10, smallest)
	case e.high-e.low < max(size*finest, smallest):
		pad = max(size*finest, smallest)
	}
	return extent{max(e.low-pad, -math.MaxFloat64), min(e.high+pad, math.MaxFloat64)}
}

func isFinite(x float64) bool { return x-x == 0 }

// wideScale is a linear scale that does not overflow between the ends of float64.
type wideScale struct{}

// Normalize implements [plot.Normalizer].
func (wideScale) Normalize(low, high, x float64) float64 { return (x/2 - low/2) / (high/2 - low/2) }

// setLinearAxis gives the axis a range and round ticks, which are whole numbers if whole is set.
func setLinearAxis(axis *plot.Axis, e extent, whole bool) {
	axis.Scale, axis.Min, axis.Max = wideScale{}, e.low, e.high
	axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick { return evenTicks(low, high, 7, whole) })
}

// roundStep returns the smallest 1, 2 or 5 times a power of ten that covers the range in the given number of steps.
func roundStep(low, high float64, steps int) float64 {
	least := high/float64(steps) - low/float64(steps)
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= least*(1-slack) {
			return multiple * power
		}
	}
	return 10 * power
}

// slack allows for rounding, so that a tick at either end of an axis is kept.
const slack = 1e-9

// evenTicks marks at most the given number of round steps, and fewer if their labels are long.
func evenTicks(low, high float64, steps int, whole bool) []plot.Tick {
	step := roundStep(low, high, steps)
	if whole {
		step = max(step, 1)
	}
	var ticks []plot.Tick
	for i := range steps + 1 {
		value := (math.Ceil(low/step-slack) + float64(i)) * step
		if value-high > slack*step {
			break
		}
		label := tickLabel(value, step, max(-low, high))
		if len(label) > 10 && steps > 5 {
			return evenTicks(low, high, 5, whole)
		}
		ticks = append(ticks, plot.Tick{Value: max(low, min(value, high)), Label: label})
	}
	return ticks
}

// tickLabel writes a multiple of step, in the form that suits an axis whose largest number is size.
func tickLabel(value, step, size float64) string {
	if value == 0 {
		return "0"
	}
	exponent := func(x float64) int { return int(math.Floor(math.Log10(math.Abs(x)) + slack)) }
	if size >= 1e15 || size < 1e-3 {
		return shortExponent(strconv.FormatFloat(value, 'e', max(0, exponent(value)-exponent(step)), 64))
	}
	if thousands := min(exponent(size)/3, 4); size >= 1e4 && 3*thousands-exponent(step) <= 2 {
		if thousands = exponent(value) / 3; thousands == 0 {
			return strconv.FormatFloat(value, 'f', 0, 64)
		}
		return strconv.FormatFloat(value/math.Pow10(3*thousands), 'g', 6, 64) + "KMGTP"[thousands-1:thousands]
	}
	return strconv.FormatFloat(value, 'f', max(0, -exponent(step)), 64)
}

// shortExponent turns "1e+06" into "1e6".
func shortExponent(number string) string {
	return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(number)
}

// describeNumber writes a whole number in full, and any other to four digits.
func describeNumber(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return shortExponent(strconv.FormatFloat(x, 'g', 4, 64))
}
