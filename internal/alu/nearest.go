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
	case "rcp":
		single = reciprocal32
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

func add32(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(asFloat32(a[i]) + asFloat32(b[i]))
	}
}

func subtract32(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(asFloat32(a[i]) - asFloat32(b[i]))
	}
}

func multiply32(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(asFloat32(a[i]) * asFloat32(b[i]))
	}
}

func divide32(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(asFloat32(a[i]) / asFloat32(b[i]))
	}
}

func squareRoot32(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(float32(math.Sqrt(float64(asFloat32(a[i])))))
	}
}

func reciprocal32(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = bitsOf32(1 / asFloat32(a[i]))
	}
}

// fma32 works in double precision, where the product is exact, so it does not matter whether Go fuses it. Rounding
// the sum twice errs only if the first rounding lands on a tie, which has 28 zeros at its end. Such a sum moves one
// step towards the true one.
func fma32(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		product, term := float64(asFloat32(a[i]))*float64(asFloat32(b[i])), float64(asFloat32(c[i]))
		sum := product + term
		if x := math.Float64bits(sum); x<<36 == 0 {
			added := sum - product
			if lost := (product - (sum - added)) + (term - added); lost < 0 || lost > 0 {
				sum = math.Float64frombits(x + 1 - (x^math.Float64bits(lost))>>63<<1)
			}
		}
		d[i] = bitsOf32(float32(sum))
	}
}

// whereModerate runs loop if all sources are moderate, and lane otherwise. That makes .ftz cheap for most numbers.
//
//go:noinline
func whereModerate(sources int, loop Op, lane laneFunc) Op {
	return func(d, a, b, c *Lanes, lo, hi int) {
		if moderate(a, lo, hi) && (sources < 2 || moderate(b, lo, hi)) && (sources < 3 || moderate(c, lo, hi)) {
			loop(d, a, b, c, lo, hi)
		} else {
			finish(lane, d, a, b, c, lo, hi)
		}
	}
}

// moderate reports whether each float is zero or from 2^-40 to 2^40 in size. No operation makes a subnormal of those.
func moderate(a *Lanes, lo, hi int) bool {
	for _, x := range a[lo:hi] {
		if size := uint32(x) << 1; size-(127-40)<<24 > 80<<24 && size != 0 {
			return false
		}
	}
	return true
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
	checkOnce(d, a, b, c, lo, hi)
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
	checkOnce(d, a, b, c, lo, hi)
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
	checkOnce(d, a, b, c, lo, hi)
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
	checkOnce(d, a, b, c, lo, hi)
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
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		x := math.Sqrt(math.Float64frombits(a[i]))
		if x != x {
			finish(rounder{scalar: f64}.squareRoot, d, a, b, c, i, hi)
			return
		}
		d[i] = math.Float64bits(x)
	}
}

func widen32(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		if x := asFloat32(a[i]); x == x {
			d[i] = math.Float64bits(float64(x))
		} else {
			d[i] = convertNaN(f64, f32, a[i])
		}
	}
}

func narrow64(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		if x := math.Float64frombits(a[i]); x == x {
			d[i] = uint64(math.Float32bits(float32(x)))
		} else {
			d[i] = convertNaN(f32, f64, a[i])
		}
	}
}

func fma64(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		x := math.FMA(math.Float64frombits(a[i]), math.Float64frombits(b[i]), math.Float64frombits(c[i]))
		if x != x {
			finish(rounder{scalar: f64}.fma, d, a, b, c, i, hi)
			return
		}
		d[i] = math.Float64bits(x)
	}
}
