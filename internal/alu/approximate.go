package alu

import "math"

// approximate lowers the .approx forms. The card reads these from tables that are not published, so the results here
// are the nearest to the true ones, after the steps in which the card loses range or accuracy by design.
func (f *form) approximate(t scalar) []Step {
	if t == f64 {
		return f.laneStep(1, f.approximate64())
	}
	r := rounder{scalar: t.single()}
	switch {
	case f.opcode == "ex2" && r.scalar == bf16:
		if r.ftz = f.take("ftz"); !r.ftz {
			return nil
		}
	case t == f32 && f.opcode != "tanh":
		r.ftz = f.take("ftz")
	case f.opcode != "ex2" && f.opcode != "tanh":
		return nil
	}
	var function func(float64) float64
	switch f.opcode {
	case "div":
		return f.step(2, whereModerate(2, divide32, r.divideQuickly))
	case "rcp":
		function = inverse
	case "sqrt":
		function = math.Sqrt
	case "rsqrt":
		function = inverseRoot
	case "sin":
		function = sine
	case "cos":
		function = cosine
	case "lg2":
		function = math.Log2
	case "ex2":
		function = math.Exp2
	case "tanh":
		function = math.Tanh
	default:
		return nil
	}
	return f.laneStep(1, t.eachHalf(func(a, _, _ uint64) uint64 { return r.from(function(r.read(a))) }))
}

func inverse(x float64) float64     { return 1 / x }
func inverseRoot(x float64) float64 { return 1 / math.Sqrt(x) }

func sine(x float64) float64   { return math.Copysign(1, x) * sineOfTurns(turns(x)) }
func cosine(x float64) float64 { return sineOfTurns(fractionOf(turns(x) + 0.25)) }

func fractionOf(x float64) float64 { return x - math.Floor(x) }

// turns is the size of an angle as the card sees it: divided by 2π in single precision, less the whole turns.
func turns(radians float64) float64 {
	const perRadian = float64(float32(1 / (2 * math.Pi)))
	r := rounder{scalar: f32, mode: toZero, ftz: true}
	return fractionOf(r.value(r.from(math.Abs(radians) * perRadian)))
}

// sineOfTurns gives a zero the sign of the half turn that it begins, as the card does.
func sineOfTurns(x float64) float64 {
	sign := 1.0
	if x >= 0.5 {
		sign, x = -1, x-0.5
	}
	return sign * math.Sin(2*math.Pi*min(x, 0.5-x))
}

// divideQuickly multiplies by a reciprocal, which is zero for a divisor above 2^126.
func (r rounder) divideQuickly(a, b, _ uint64) uint64 {
	x, y := r.read(a), r.read(b)
	if math.Abs(y) > 0x1p126 {
		return r.from(x * math.Copysign(0, y))
	}
	return r.from(x / y)
}

func (f *form) approximate64() laneFunc {
	r := rounder{scalar: f64, ftz: f.take("ftz")}
	var function func(float64) float64
	switch {
	case f.opcode == "rsqrt" && !r.ftz:
		return func(a, _, _ uint64) uint64 { return r.special(inverseRoot(r.read(a)), a, 0) }
	case f.opcode == "rsqrt":
		function = inverseRoot
	case f.opcode == "rcp" && r.ftz:
		function = inverse
	default:
		return nil
	}
	// These are the seeds of iterations. They read and write only the upper word.
	const lower = 1<<32 - 1
	return func(a, _, _ uint64) uint64 {
		x := function(r.read(a &^ lower))
		if x != x {
			return nan32 << 32
		}
		return r.from(x) &^ lower
	}
}
