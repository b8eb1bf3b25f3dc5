package primitive

import (
	"math"
	"math/bits"

	"github.com/gpunb/gpunb/internal/element"
)

// WholeBins puts an integer x in bin floor((x-lo) * bins / (hi-lo)), exactly and with no division.
//
// With d = x - First, that is the whole part of Start + d*Step. Both are rounded up, and have so many binary places that
// the sum is too high by less than 1/(hi-lo). That is the least by which a true quotient can fall short of the next bin.
type WholeBins struct {
	// The values that count are First to First+Span, in the element's own wrapping arithmetic.
	First, Span uint64
	// Start and Step have a whole part, and then Places words of fraction, the highest first.
	Start, Step [1 + mostPlaces]uint64
	// Places is 1 if hi-lo is at most 2^32, and otherwise mostPlaces.
	Places int
}

// mostPlaces is enough words of fraction for any WholeBins.
const mostPlaces = 3

// NewWholeBins returns the rule for elements of type t, or nil if none lies in [lo, hi).
func NewWholeBins(t *element.Type, bins int, lo, hi Whole) *WholeBins {
	one := Unsigned(1)
	first, last := Whole{}, Unsigned(math.MaxUint64>>(64-8*t.Size))
	if t.Class == element.Signed {
		last = Unsigned(last.low >> 1)
		first = Signed(^int64(last.low))
	}
	if first.less(lo) {
		first = lo
	}
	if !last.less(hi) {
		last = hi.minus(one)
	}
	if last.less(first) {
		return nil
	}
	width := hi.minus(lo)
	w := &WholeBins{First: first.low, Span: last.minus(first).low, Places: 1}
	if Unsigned(1 << 32).less(width) {
		w.Places = mostPlaces
	}
	divideUp(w.Start[:1+w.Places], first.minus(lo).times(uint64(bins)), width)
	divideUp(w.Step[:1+w.Places], Unsigned(uint64(bins)), width)
	return w
}

// Bin returns the bin of First+d, where d is at most Span. It must match kernels/bins.cuh.
func (w *WholeBins) Bin(d uint64) uint64 {
	carried := multiplyAdd(d, w.Step[3], w.Start[3], 0)
	carried = multiplyAdd(d, w.Step[2], w.Start[2], carried)
	return d*w.Step[0] + w.Start[0] + multiplyAdd(d, w.Step[1], w.Start[1], carried)
}

// multiplyAdd returns the high word of a*b + c + d.
func multiplyAdd(a, b, c, d uint64) uint64 {
	high, low := bits.Mul64(a, b)
	low, carry := bits.Add64(low, c, 0)
	high, _ = bits.Add64(high, 0, carry)
	_, carry = bits.Add64(low, d, 0)
	high, _ = bits.Add64(high, 0, carry)
	return high
}

// divideUp sets quotient to a/b, rounded up: a word for the whole part, and then the fraction.
func divideUp(quotient []uint64, a, b Whole) {
	rest := Unsigned(a.high)
	for i := range quotient {
		for range 64 {
			rest = Whole{rest.high<<1 | rest.low>>63, rest.low<<1 | a.low>>63}
			a.low <<= 1
			quotient[i] <<= 1
			if !rest.less(b) {
				rest = rest.minus(b)
				quotient[i]++
			}
		}
	}
	for i, carry := len(quotient)-1, rest != (Whole{}); carry; i-- {
		quotient[i]++
		carry = quotient[i] == 0
	}
}

// Whole is a signed integer of 128 bits. Bounds need more than 64, since the end of uint64's range is 2^64.
type Whole struct{ high, low uint64 }

// Signed returns x as a Whole.
func Signed(x int64) Whole { return Whole{uint64(x >> 63), uint64(x)} }

// Unsigned returns x as a Whole.
func Unsigned(x uint64) Whole { return Whole{0, x} }

// WholeOf returns x as a Whole, if it is a whole number from -2^64 to 2^64.
func WholeOf(x float64) (w Whole, ok bool) {
	size := math.Abs(x)
	switch {
	case size == 0x1p64:
		w = Whole{high: 1}
	case size < 0x1p64 && size == math.Floor(size):
		w = Unsigned(uint64(size))
	default:
		return w, false
	}
	if x < 0 {
		w = Whole{}.minus(w)
	}
	return w, true
}

func (a Whole) minus(b Whole) Whole {
	low, borrow := bits.Sub64(a.low, b.low, 0)
	return Whole{a.high - b.high - borrow, low}
}

func (a Whole) less(b Whole) bool { return int64(a.minus(b).high) < 0 }

func (a Whole) times(b uint64) Whole {
	high, low := bits.Mul64(a.low, b)
	return Whole{high + a.high*b, low}
}
