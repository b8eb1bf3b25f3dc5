package alu

import (
	"math"
	"math/bits"
)

// The methods here round once, in any mode and format. They work on integers, so the host's rounding plays no part.

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// isOrdinary reports whether x is finite and not zero.
func isOrdinary(x float64) bool { return x != 0 && isFinite(x) }

// invalid is the NaN that comes of the given sources. Double precision hands on the first that is one.
func (r rounder) invalid(first, second, third uint64) uint64 {
	if r.bits == 64 {
		for _, x := range [...]uint64{first, second, third} {
			if r.isNaN(x) {
				return x | quiet64
			}
		}
	}
	return r.nan()
}

// special is the result x of an operation on a and b that needs no rounding.
func (r rounder) special(x float64, a, b uint64) uint64 {
	if x != x {
		return r.invalid(a, b, 0)
	}
	return r.from(x)
}

func (r rounder) add(a, b, _ uint64) uint64 { return r.fma(a, r.one(), b) }

func (r rounder) subtract(a, b, _ uint64) uint64 {
	if !r.isNaN(b) {
		b ^= r.signBit()
	}
	return r.fma(a, r.one(), b)
}

func (r rounder) multiply(a, b, _ uint64) uint64 {
	// A zero of the product's sign changes nothing in any mode.
	return r.fma(a, b, (a^b)&r.signBit())
}

func (r rounder) fma(a, b, c uint64) uint64 {
	x, y, z := r.read(a), r.read(b), r.read(c)
	switch {
	case isOrdinary(x) && isOrdinary(y) && isFinite(z):
		return r.round(fused(split(x), split(y), split(z), r.mode))
	case isFinite(x) && isFinite(y):
		x, y = math.Copysign(0, x), math.Copysign(0, y) // Only z or the signs matter, and the product must not overflow.
	}
	product := float64(x * y)
	sum := product + z
	switch {
	case sum != sum:
		return r.invalid(b, c, a)
	case sum == 0 && r.mode == downward:
		return r.signBit() & -bit(math.Signbit(product) || math.Signbit(z))
	}
	return r.from(sum)
}

// wide is a number of 128 bits.
type wide struct{ high, low uint64 }

// shiftRight sets the lowest bit if any that falls off is set.
func (w wide) shiftRight(n uint) wide {
	if n >= 64 {
		w, n = wide{0, w.high | bit(w.low != 0)}, min(n-64, 64)
	}
	return wide{w.high >> n, w.high<<(64-n) | w.low>>n | bit(w.low<<(64-n) != 0)}
}

// fused returns x × y + z, where only z may be zero.
func fused(x, y, z unrounded, mode rounding) unrounded {
	// Both terms get their leading bit near bit 125, which leaves room for a carry above and for lost bits below.
	var sum wide
	sum.high, sum.low = bits.Mul64(x.significand<<10, y.significand<<10)
	negative, exponent := x.negative != y.negative, x.exponent+y.exponent-20
	if z.significand != 0 {
		term := wide{high: z.significand << 9}
		if gap := z.exponent - 73 - exponent; gap > 0 {
			sum, exponent = sum.shiftRight(uint(gap)), exponent+gap
		} else {
			term = term.shiftRight(uint(-gap))
		}
		var carry uint64
		if z.negative == negative {
			sum.low, carry = bits.Add64(sum.low, term.low, 0)
			sum.high += term.high + carry
		} else {
			if sum.high < term.high || sum.high == term.high && sum.low < term.low {
				sum, term, negative = term, sum, z.negative
			}
			sum.low, carry = bits.Sub64(sum.low, term.low, 0)
			sum.high -= term.high + carry
		}
	}
	if sum == (wide{}) {
		return unrounded{negative: mode == downward}
	}
	excess := bits.Len64(sum.high)
	return unrounded{negative, sum.shiftRight(uint(excess)).low, exponent + excess}
}

func (r rounder) divide(a, b, _ uint64) uint64 {
	x, y := r.read(a), r.read(b)
	if !isOrdinary(x) || !isOrdinary(y) {
		return r.special(x/y, a, b)
	}
	n, d := split(x), split(y)
	quotient, rest := bits.Div64(n.significand, 0, d.significand<<2)
	return r.round(unrounded{n.negative != d.negative, quotient | bit(rest != 0), n.exponent - d.exponent - 62})
}

func (r rounder) reciprocal(a, _, _ uint64) uint64 { return r.divide(r.one(), a, 0) }

func (r rounder) squareRoot(a, _, _ uint64) uint64 {
	x := r.read(a)
	if x < 0 || !isOrdinary(x) {
		return r.special(math.Sqrt(x), a, 0)
	}
	// The host's root is the nearest, and its square tells on which side the true one lies.
	n := split(x)
	odd := n.exponent & 1
	scaled := float64(n.significand << odd)
	nearest := math.Sqrt(scaled)
	excess := math.FMA(nearest, nearest, -scaled)
	root := split(nearest)
	return r.round(unrounded{false, root.significand<<3 + bit(excess < 0) - bit(excess > 0), root.exponent - 3 + (n.exponent-odd)/2})
}
