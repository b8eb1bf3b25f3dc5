package alu

import "math"

func (f *form) convert(to, from scalar) []Step {
	f.literals[0] = to.literal()
	switch {
	case to.isInteger() && from.isInteger():
		return f.step(1, f.integerToInteger(to, from))
	case from.pair, to == bf16 && from.bits == 8, from == bf16 && to.bits == 8:
		return nil
	case to.isInteger() && from.kind == floating:
		return f.laneStep(1, f.floatToInteger(to, from))
	case to.kind != floating:
		return nil
	case to.pair && from == f32:
		if one := f.floatToFloat(to.single(), from, true); one != nil {
			return f.laneStep(2, func(a, b, _ uint64) uint64 { return one(a, 0, 0)<<16 | one(b, 0, 0) })
		}
	case to.pair:
		return nil
	case from.isInteger():
		return f.step(1, f.integerToFloat(to, from))
	case len(f.rest) == 0 && to == from && !to.isHalf():
		return f.step(1, copyLanes)
	case len(f.rest) == 0 && to == f64 && from == f32:
		return f.step(1, widen32)
	case len(f.rest) == 1 && to == f32 && from == f64 && f.take("rn"):
		return f.step(1, narrow64)
	case len(f.rest) == 0 && to == f32 && from == bf16:
		return f.laneStep(1, func(a, _, _ uint64) uint64 { return a << 16 })
	case from.kind == floating:
		return f.laneStep(1, f.floatToFloat(to, from, false))
	}
	return nil
}

func (f *form) integerToInteger(to, from scalar) Op {
	in, out := from.reader(), to.reader()
	lowest, highest := uint64(max(int64(in.lowest()), int64(out.lowest()))), min(in.highest(), out.highest())
	if (lowest != in.lowest() || highest != in.highest()) && f.take("sat") {
		lowest, highest := in.rank(lowest), in.rank(highest)
		return eachLane(func(a, _, _ uint64) uint64 { return max(lowest, min(in.rank(a), highest)) - in.bias })
	}
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			d[i] = out.extend(in.extend(a[i]))
		}
	}
}

// takeConversionFlags takes .ftz and .sat where a conversion can have them.
func (f *form) takeConversionFlags(to, from scalar) (ftz, saturate bool) {
	return (to == f32 || from == f32) && f.take("ftz"), to != bf16 && from != bf16 && f.take("sat")
}

func (f *form) integerToFloat(to, from scalar) Op {
	in, r := from.reader(), rounder{scalar: to, mode: f.takeRounding()}
	_, saturate := f.takeConversionFlags(to, from) // No integer is subnormal.
	switch {
	case r.mode == unstated:
		return nil
	case to == f32 && from.bits <= 32 && r.mode == toNearest && !saturate:
		return func(d, a, b, c *Lanes, lo, hi int) {
			checkOnce(d, a, b, c, lo, hi)
			for i := lo; i < hi; i++ {
				d[i] = uint64(math.Float32bits(float32(int64(in.extend(a[i])))))
			}
		}
	}
	lane := func(a, _, _ uint64) uint64 {
		if a&in.bias != 0 {
			return r.round(unrounded{negative: true, significand: -in.extend(a)})
		}
		return r.round(unrounded{significand: a & in.mask})
	}
	if saturate {
		lane = then(lane, to.clampToUnit)
	}
	return eachLane(lane)
}

func (f *form) takeIntegerRounding() func(float64) float64 {
	return [...]func(float64) float64{nil, math.RoundToEven, math.Trunc, math.Floor, math.Ceil}[1+f.takeOne("rni", "rzi", "rmi", "rpi")]
}

func (f *form) floatToInteger(to, from scalar) laneFunc {
	whole := f.takeIntegerRounding()
	if whole == nil {
		return nil
	}
	in, out := rounder{scalar: from}, to.reader()
	in.ftz, _ = f.takeConversionFlags(to, from) // It saturates whether asked to or not.
	var ofNaN uint64
	if from == f64 || to.bits == 64 {
		ofNaN = out.extend(to.signBit())
	}
	lowest, highest := float64(int64(out.lowest())), float64(out.highest())
	return func(a, _, _ uint64) uint64 {
		switch x := whole(in.read(a)); {
		case x != x:
			return ofNaN
		case x <= lowest:
			return out.lowest()
		case x >= highest:
			return out.highest()
		case x < 0:
			return uint64(int64(x))
		default:
			return uint64(x)
		}
	}
}

func (f *form) floatToFloat(to, from scalar, paired bool) laneFunc {
	mode := f.takeRounding()
	narrows := to.bits < from.bits
	if narrows != (mode != unstated) || to.bits == from.bits && to != from {
		return nil
	}
	in, out := rounder{scalar: from}, rounder{scalar: to, mode: max(mode, toNearest)}
	var after func(uint64) uint64
	switch packs := to.isHalf() && from == f32 && mode <= toZero; {
	case packs && f.take("relu"):
		after = to.rectify
	case paired && !packs:
		return nil
	case !paired:
		ftz, saturate := f.takeConversionFlags(to, from)
		// The card does not flush on the way to f16.
		in.ftz, out.ftz = ftz && from == f32 && to != f16, ftz && to == f32
		if saturate {
			after = to.clampToUnit
		}
	}
	var whole func(float64) float64
	if to == from {
		whole = f.takeIntegerRounding()
	}
	lane := func(a, _, _ uint64) uint64 {
		x := in.read(a)
		switch {
		case x != x && in.ftz:
			return convertNaN(to, from, nan32)
		case x != x:
			return convertNaN(to, from, a)
		case whole != nil:
			x = whole(x)
		}
		if to == f64 {
			return math.Float64bits(x)
		}
		return out.from(x)
	}
	if after != nil {
		return then(lane, after)
	}
	return lane
}

// convertNaN keeps the sign and the top of the payload on the way to or from double precision.
func convertNaN(to, from scalar, x uint64) uint64 {
	if to != f64 && from != f64 {
		return to.nan()
	}
	payload := x << (64 - from.fraction) >> (64 - to.fraction)
	return to.signBit()&-bit(x&from.signBit() != 0) | to.infinity() | 1<<(to.fraction-1) | payload
}
