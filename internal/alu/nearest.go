package alu

import "math"

// The loops here are the usual float instructions: rounded to nearest, as the host's own arithmetic is.

func nearestLoop(opcode string, t scalar) Op {
	var single, double Op
	switch opcode {
	case "add":
		single, double = add32, add64
	case "sub":
		single, double = subtract32, subtract64
	case "mul":
		single, double = multiply32, multiply64
	case "fma", "mad":
		single, double = fma32, fma64
	case "div":
		single, double = divide32, divide64
	case "sqrt":
		single, double = squareRoot32, squareRoot64
	}
	switch t {
	case f32:
		return single
	case f64:
		return double
	}
	return nil
}

func add32(d, a, b, _ *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(asFloat32(a[i]) + asFloat32(b[i]))
	}
}

func subtract32(d, a, b, _ *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(asFloat32(a[i]) - asFloat32(b[i]))
	}
}

func multiply32(d, a, b, _ *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(asFloat32(a[i]) * asFloat32(b[i]))
	}
}

func divide32(d, a, b, _ *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(asFloat32(a[i]) / asFloat32(b[i]))
	}
}

func squareRoot32(d, a, _, _ *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(float32(math.Sqrt(float64(asFloat32(a[i])))))
	}
}

// fma32 works in double precision, where the product is exact, so it does not matter whether Go fuses it. Rounding
// the sum twice errs only if the first rounding lands halfway between two floats, or among the subnormals.
func fma32(d, a, b, c *Lanes, lo, hi int) {
	const smallestNormal = (1023 - 126) << 53 // without the sign
	for i := lo; i < hi; i++ {
		sum := float64(asFloat32(a[i]))*float64(asFloat32(b[i])) + float64(asFloat32(c[i]))
		if x := math.Float64bits(sum); x<<35 == 1<<63 || x<<1-1 < smallestNormal {
			finish(rounder{scalar: f32}.fma, d, a, b, c, i, hi)
			return
		}
		d[i] = bitsOf32(float32(sum))
	}
}

// finish does the lanes from the first that a loop cannot do. Since the loop ends there, it keeps its registers.
//
//go:noinline
func finish(lane laneFunc, d, a, b, c *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		d[i] = lane(a[i], b[i], c[i])
	}
}

// Hosts differ in which NaN they make, so the loops for double precision leave those to the rounder.

func add64(d, a, b, c *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		x := math.Float64frombits(a[i]) + math.Float64frombits(b[i])
		if x != x {
			finish(rounder{scalar: f64}.add, d, a, b, c, i, hi)
			return
		}
		d[i] = math.Float64bits(x)
	}
}

func subtract64(d, a, b, c *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		x := math.Float64frombits(a[i]) - math.Float64frombits(b[i])
		if x != x {
			finish(rounder{scalar: f64}.subtract, d, a, b, c, i, hi)
			return
		}
		d[i] = math.Float64bits(x)
	}
}

func multiply64(d, a, b, c *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		x := math.Float64frombits(a[i]) * math.Float64frombits(b[i])
		if x != x {
			finish(rounder{scalar: f64}.multiply, d, a, b, c, i, hi)
			return
		}
		d[i] = math.Float64bits(x)
	}
}

func divide64(d, a, b, c *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		x := math.Float64frombits(a[i]) / math.Float64frombits(b[i])
		if x != x {
			finish(rounder{scalar: f64}.divide, d, a, b, c, i, hi)
			return
		}
		d[i] = math.Float64bits(x)
	}
}

func squareRoot64(d, a, b, c *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		x := math.Sqrt(math.Float64frombits(a[i]))
		if x != x {
			finish(rounder{scalar: f64}.squareRoot, d, a, b, c, i, hi)
			return
		}
		d[i] = math.Float64bits(x)
	}
}

func fma64(d, a, b, c *Lanes, lo, hi int) {
	for i := lo; i < hi; i++ {
		x := math.FMA(math.Float64frombits(a[i]), math.Float64frombits(b[i]), math.Float64frombits(c[i]))
		if x != x {
			finish(rounder{scalar: f64}.fma, d, a, b, c, i, hi)
			return
		}
		d[i] = math.Float64bits(x)
	}
}
