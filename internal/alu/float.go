package alu

func (f *form) float(t scalar) []Step {
	switch f.opcode {
	case "testp":
		return f.testClass(t)
	case "copysign":
		if t.isHalf() {
			return nil
		}
		return f.laneStep(2, func(a, b, _ uint64) uint64 { return a&t.signBit() | t.magnitude(b) })
	case "abs", "neg":
		return f.laneStep(1, t.eachHalf(f.changeSign(f.takeFlushing(t))))
	case "min", "max":
		return f.laneStep(2, t.eachHalf(f.floatExtreme(f.takeFlushing(t))))
	}
	f.flops = 1 << bit(t.pair)
	if f.take("approx") {
		return f.approximate(t)
	}
	if f.opcode == "div" && t == f32 && f.take("full") {
		return f.step(2, whereModerate(2, divide32, f.takeFlushing(t).divide))
	}
	return f.arithmetic(t)
}

// takeFlushing takes .ftz if the type can have it, and returns a rounder to nearest for one number of that type.
func (f *form) takeFlushing(t scalar) rounder {
	t = t.single()
	return rounder{scalar: t, ftz: (t == f32 || t == f16) && f.take("ftz")}
}

func (f *form) arithmetic(t scalar) []Step {
	r, mode := f.takeFlushing(t), f.takeRounding()
	r.mode = max(mode, toNearest)
	var lane laneFunc
	sources, needsMode, takesHalves := 2, true, true
	switch f.opcode {
	case "add":
		lane, needsMode = r.add, false
	case "sub":
		lane, needsMode = r.subtract, false
	case "mul":
		lane, needsMode = r.multiply, false
	case "fma", "mad":
		lane, sources = r.fma, 3
		f.flops *= 2
	case "div":
		lane, takesHalves = r.divide, false
	case "rcp":
		lane, sources, takesHalves = r.reciprocal, 1, false
	case "sqrt":
		lane, sources, takesHalves = r.squareRoot, 1, false
	}
	if lane == nil || needsMode && mode == unstated || t.isHalf() && (!takesHalves || f.opcode == "mad" || r.mode != toNearest) {
		return nil
	}
	switch loop := nearestLoop(f.opcode, t); {
	case takesHalves && (t == f32 || r.scalar == f16) && f.take("sat"):
		lane = then(lane, r.clampToUnit)
	case t.isHalf() && f.opcode == "fma" && f.take("relu"):
		lane = then(lane, r.rectify)
	case r.mode == toNearest && loop != nil && r.ftz:
		return f.step(sources, whereModerate(sources, loop, lane))
	case r.mode == toNearest && loop != nil:
		return f.step(sources, loop)
	}
	return f.laneStep(sources, t.eachHalf(lane))
}

//go:noinline
func then(lane laneFunc, after func(uint64) uint64) laneFunc {
	return func(a, b, c uint64) uint64 { return after(lane(a, b, c)) }
}

//go:noinline
func (f *form) changeSign(r rounder) laneFunc {
	cleared, flipped := r.signBit(), uint64(0)
	if f.opcode == "neg" {
		cleared, flipped = flipped, cleared
	}
	return func(a, _, _ uint64) uint64 {
		if r.isNaN(a) {
			return r.invalid(a, 0, 0)
		}
		if r.ftz {
			a = r.flush(a)
		}
		return a&^cleared ^ flipped
	}
}

// floatExtreme is min or max, which put -0 below +0 and prefer a number to NaN.
func (f *form) floatExtreme(r rounder) laneFunc {
	largest, keepsNaN := f.opcode == "max", r.bits < 64 && f.take("NaN")
	sign, mask, infinity := r.signBit(), r.mask(), r.infinity()
	return func(a, b, _ uint64) uint64 {
		if r.ftz {
			a, b = r.flush(a), r.flush(b)
		}
		a, b = a&mask, b&mask
		switch aIsNaN, bIsNaN := a&^sign > infinity, b&^sign > infinity; {
		case aIsNaN && bIsNaN, keepsNaN && (aIsNaN || bIsNaN):
			return r.invalid(b, a, 0)
		case aIsNaN:
			return b
		case bIsNaN:
			return a
		}
		// The order of the bits is that of the numbers, reversed if either is negative.
		if (a < b) != ((a|b)&sign != 0) != largest {
			return a
		}
		return b
	}
}
