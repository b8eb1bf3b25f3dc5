package display

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// maxCellWidth bounds the characters that one element takes in a table.
const maxCellWidth = 40

// exact writes v with all the digits that tell it from its neighbours.
func exact(v reflect.Value) string {
	if v.Kind() == reflect.String {
		return Clip(strconv.Quote(v.String()), 10*maxCellWidth)
	}
	return Clip(fmt.Sprint(v), 10*maxCellWidth)
}

// brief writes v to fit a cell, rounding floats to about four digits.
func brief(v reflect.Value) string {
	if v.CanFloat() && !printsItself(v.Type()) {
		return briefFloat(v.Float(), v.Type().Bits())
	}
	return Clip(exact(v), maxCellWidth)
}

func briefFloat(x float64, bits int) string {
	plain, size := strconv.FormatFloat(x, 'f', -1, bits), math.Abs(x)
	switch {
	case len(strings.TrimPrefix(plain, "-")) <= 6 || x == math.Trunc(x) && size < 1e9:
		return plain
	case 1000 <= size && size < 1e7:
		// The decimal shows that the value is not whole.
		return strconv.FormatFloat(x, 'f', 1, bits)
	case 0.01 <= size && size < 1:
		return strconv.FormatFloat(x, 'f', 4, bits)
	case 1 <= size && size < 1000:
		return strconv.FormatFloat(x, 'f', 3-int(math.Log10(size)), bits)
	default:
		return strconv.FormatFloat(x, 'g', 3, bits)
	}
}

// Clip shortens s to at most limit characters, ending it with an ellipsis if it was longer.
func Clip(s string, limit int) string {
	if width(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-1]) + "…"
}

func printsItself(t reflect.Type) bool { return t.Implements(reflect.TypeFor[fmt.Stringer]()) }

// magnitude returns the number by which v is shaded, if it has one.
func magnitude(v reflect.Value) (x float64, ok bool) {
	switch {
	case v.CanFloat():
		return v.Float(), true
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	case v.Kind() == reflect.Bool && v.Bool():
		return 1, true
	default:
		return 0, v.Kind() == reflect.Bool
	}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// scale is the range of the finite numbers in a display. It is empty if low is above high.
type scale struct{ low, high float64 }

func newScale() scale { return scale{math.Inf(1), math.Inf(-1)} }

func (s *scale) include(x float64) {
	if isFinite(x) {
		s.low, s.high = min(s.low, x), max(s.high, x)
	}
}

func scaleOf(rows ...[]reflect.Value) scale {
	s := newScale()
	for _, row := range rows {
		for _, v := range row {
			if x, ok := magnitude(v); ok {
				s.include(x)
			}
		}
	}
	return s
}

// position returns where x lies in the range, from 0 to 1.
func (s scale) position(x float64) float64 {
	spread := s.high/2 - s.low/2 // halved, since the whole may overflow
	if spread <= 0 {
		return 0.5
	}
	return (x/2 - s.low/2) / spread
}

// shade returns the background of v: blue that deepens with size, orange below zero, red if not finite.
func (s scale) shade(v reflect.Value) string {
	const faintest, depth = 0.06, 0.5
	x, ok := magnitude(v)
	switch {
	case !ok || x == 0:
		return Neutral.tint(faintest)
	case !isFinite(x):
		return Bad.tint(depth)
	case s.low >= 0:
		return Neutral.tint(faintest + depth*s.position(x))
	}
	opacity := faintest + depth*(math.Abs(x)/max(-s.low, s.high))
	if x < 0 {
		return Notice.tint(opacity)
	}
	return Neutral.tint(opacity)
}
