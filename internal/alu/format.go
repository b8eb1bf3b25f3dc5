package alu

import (
	"math"
	"math/bits"
)

// rounding is in the order in which takeRounding lists the modes.
type rounding int

const (
	unstated rounding = iota - 1
	toNearest
	toZero
	downward
	upward
)

func (f *form) takeRounding() rounding { return rounding(f.takeOne("rn", "rz", "rm", "rp")) }

// awayFromZero reports whether a directed mode makes an inexact number of this sign larger in size.
func (mode rounding) awayFromZero(negative bool) bool {
	return mode == downward && negative || mode == upward && !negative
}

const (
	nan32   = 0x7fffffff
	nan64   = 0xfff8 << 48
	quiet64 = 1 << 51
)

func asFloat32(x uint64) float32 { return math.Float32frombits(uint32(x)) }

// bitsOf32 gives the one NaN that the card's single-precision arithmetic makes.
func bitsOf32(x float32) uint64 {
	b := math.Float32bits(x)
	if b<<1 > 0xff<<24 {
		b = nan32
	}
	return uint64(b)
}

func (t scalar) magnitude(x uint64) uint64 { return x & (t.signBit() - 1) }
func (t scalar) infinity() uint64          { return t.signBit() - 1<<(t.fraction&63) }
func (t scalar) one() uint64               { return t.signBit()>>1 - 1<<(t.fraction&63) }
func (t scalar) exponentBias() int         { return int(t.one() >> (t.fraction & 63)) }
func (t scalar) isNaN(x uint64) bool       { return t.magnitude(x) > t.infinity() }

// nan is the result of an invalid operation.
func (t scalar) nan() uint64 {
	if t.bits == 64 {
		return nan64
	}
	return t.signBit() - 1
}

// flush turns a subnormal into a zero of its sign.
func (t scalar) flush(x uint64) uint64 {
	if x&t.infinity() == 0 {
		return x & t.signBit()
	}
	return x
}

// clampToUnit is .sat, which also makes +0 of NaN.
func (t scalar) clampToUnit(x uint64) uint64 {
	if x &= t.mask(); x > t.infinity() {
		return 0
	}
	return min(x, t.one())
}

// rectify is .relu.
func (t scalar) rectify(x uint64) uint64 {
	if x&t.signBit() != 0 && !t.isNaN(x) {
		return 0
	}
	return x
}

// value returns x exactly, but for the payload of a NaN.
func (t scalar) value(x uint64) float64 {
	switch {
	case t.bits == 64:
		return math.Float64frombits(x)
	case t.bits == 32:
		return float64(asFloat32(x))
	case t.fraction == bf16.fraction:
		return float64(asFloat32(x << 16))
	}
	moved := x&0x8000<<48 | x&0x7fff<<42
	if x&0x7c00 == 0x7c00 {
		return math.Float64frombits(moved | 0x7ff<<52)
	}
	return math.Float64frombits(moved) * 0x1p1008
}

// unrounded is significand × 2^exponent. If bits were lost below the significand, its lowest bit is set, and it is
// then at least two bits longer than the format to which it is rounded.
type unrounded struct {
	negative    bool
	significand uint64
	exponent    int
}

// split takes a finite number apart. Unless it is zero, its significand gets exactly 53 bits.
func split(x float64) unrounded {
	b := math.Float64bits(x)
	significand, exponent := b&(1<<52-1), int(b>>52&0x7ff)
	if exponent != 0 {
		return unrounded{b>>63 != 0, significand | 1<<52, exponent - 1075}
	}
	shift := bits.LeadingZeros64(significand) - 11
	return unrounded{b>>63 != 0, significand << shift, -1074 - shift}
}

// rounder makes results of one format.
type rounder struct {
	scalar
	mode rounding
	ftz  bool
}

func (r rounder) round(x unrounded) uint64 {
	sign := r.signBit() & -bit(x.negative)
	if x.significand == 0 {
		return sign
	}
	zeros := bits.LeadingZeros64(x.significand)
	significand := x.significand << zeros
	field := x.exponent - zeros + 63 + r.exponentBias()
	dropped := 63 - int(r.fraction)
	if field < 1 && !r.ftz {
		dropped, field = dropped+1-field, 1
	}
	kept, rest := uint64(0), uint64(1)
	if dropped <= 64 {
		kept, rest = significand>>dropped, significand<<(64-dropped)
	}
	if r.mode == toNearest && rest|kept&1 > 1<<63 || rest != 0 && r.mode.awayFromZero(x.negative) {
		kept++
	}
	// The leading bit of kept, and a carry out of it, add to the exponent's field.
	switch top := field - 1 + int(kept>>r.fraction); {
	case top < 1 && r.ftz:
		return sign
	case top <= 2*r.exponentBias():
		return sign | (uint64(field-1)<<r.fraction + kept)
	case r.mode == toNearest || r.mode.awayFromZero(x.negative):
		return sign | r.infinity()
	}
	return sign | (r.infinity() - 1)
}

// from rounds any float64.
func (r rounder) from(x float64) uint64 {
	switch {
	case x != x:
		return r.nan()
	case math.IsInf(x, 0):
		return r.infinity() | r.signBit()&-bit(x < 0)
	}
	return r.round(split(x))
}

// read is the value of a source.
func (r rounder) read(x uint64) float64 {
	if r.ftz {
		x = r.flush(x)
	}
	return r.value(x)
}

// eachHalf makes lane work on both halves if t is a pair.
//
//go:noinline
func (t scalar) eachHalf(lane laneFunc) laneFunc {
	if !t.pair || lane == nil {
		return lane
	}
	return func(a, b, c uint64) uint64 { return lane(a, b, c)&0xffff | lane(a>>16, b>>16, c>>16)<<16 }
}
