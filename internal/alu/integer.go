package alu

import (
	"math"
	"math/bits"
)

func (f *form) integer(t scalar) []Step {
	if t.bits < 16 {
		return nil
	}
	r := t.reader()
	switch f.opcode {
	case "add", "sub":
		return f.addOrSubtract(t)
	case "addc", "subc":
		return f.withCarry(t, nil, f.take("cc"))
	case "mul", "mad", "madc":
		return f.multiply(t)
	case "mul24", "mad24":
		return f.multiply24(t)
	case "div", "rem":
		return f.laneStep(2, divide(t, f.opcode == "rem"))
	case "min", "max":
		return f.step(2, extreme(r, -bit(f.opcode == "max")))
	case "sad":
		return f.laneStep(3, func(a, b, c uint64) uint64 {
			a, b = r.rank(a), r.rank(b)
			return c + max(a, b) - min(a, b)
		})
	case "neg", "abs":
		if t.kind != signed {
			return nil
		}
		always := f.opcode == "neg"
		return f.laneStep(1, func(a, _, _ uint64) uint64 {
			if always || a&r.bias != 0 {
				return -a
			}
			return a
		})
	case "shr":
		return f.step(2, shiftRight(t))
	}
	return f.integerField(t)
}

func addLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = a[i] + b[i]
	}
}

func subtractLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = a[i] - b[i]
	}
}

func multiplyLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = a[i] * b[i]
	}
}

func multiplyAddLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = a[i]*b[i] + c[i]
	}
}

func saturate32(x int64) uint64 { return uint64(max(math.MinInt32, min(x, math.MaxInt32))) }

func addSaturated(a, b, _ uint64) uint64 { return saturate32(int64(int32(a)) + int64(int32(b))) }

func subtractSaturated(a, b, _ uint64) uint64 { return saturate32(int64(int32(a)) - int64(int32(b))) }

func (f *form) addOrSubtract(t scalar) []Step {
	op, saturated := addLanes, addSaturated
	if f.opcode == "sub" {
		op, saturated = subtractLanes, subtractSaturated
	}
	switch {
	case f.take("cc"):
		return f.withCarry(t, nil, true)
	case t == s32 && f.take("sat"):
		return f.laneStep(2, saturated)
	}
	return f.step(2, op)
}

// withCarry lowers an addition that reads or writes the carry flag. Its first term is a product, if there is one.
// A subtraction adds the complement as the card does, so after it the flag is set if nothing was borrowed.
func (f *form) withCarry(t scalar, product Op, writes bool) []Step {
	var steps []Step
	x, y, in := Slot(1), Slot(2), Unused
	if product != nil {
		steps, x, y = []Step{{product, Temp1, 1, 2, Unused}}, Temp1, 3
	}
	if t.bits < 32 || !f.has(1, int(y)) {
		return nil
	}
	complement := -bit(f.opcode == "sub" || f.opcode == "subc")
	reads := f.opcode == "addc" || f.opcode == "subc" || f.opcode == "madc"
	if reads {
		in = Carry
	}
	add := func(a, b, c uint64) (sum, carry uint64) {
		if !reads {
			c = complement
		}
		sum, carry = bits.Add64(a&t.mask(), (b^complement)&t.mask(), c&1)
		return sum, carry | sum>>t.bits
	}
	steps = append(steps, Step{eachLane(func(a, b, c uint64) uint64 { sum, _ := add(a, b, c); return sum }), Temp0, x, y, in})
	if writes {
		steps = append(steps, Step{eachLane(func(a, b, c uint64) uint64 { _, carry := add(a, b, c); return carry }), Carry, x, y, in})
	}
	return append(steps, Step{copyLanes, 0, Temp0, Unused, Unused})
}

// The parts of a product.
const (
	lowPart = iota
	highPart
	widePart
)

func (f *form) multiply(t scalar) []Step {
	part := f.takeOne("lo", "hi", "wide")
	var product Op
	switch {
	case part == lowPart:
		product = multiplyLanes
	case part == highPart:
		product = highProduct(t)
	case part == widePart && t.bits < 64:
		product = wideProduct(t.reader())
	default:
		return nil
	}
	switch {
	case f.opcode == "mul":
		return f.step(2, product)
	case part != widePart && f.take("cc"):
		return f.withCarry(t, product, true)
	case f.opcode == "madc" && part == widePart:
		return nil
	case f.opcode == "madc":
		return f.withCarry(t, product, false)
	case part == lowPart:
		return f.step(3, multiplyAddLanes)
	}
	return f.addToProduct(product, t == s32 && part == highPart)
}

func (f *form) addToProduct(product Op, maySaturate bool) []Step {
	if !f.has(1, 3) {
		return nil
	}
	add := addLanes
	if maySaturate && f.take("sat") {
		add = eachLane(addSaturated)
	}
	return []Step{{product, Temp0, 1, 2, Unused}, {add, 0, Temp0, 3, Unused}}
}

//go:noinline
func wideProduct(r reader) Op {
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			d[i] = r.extend(a[i]) * r.extend(b[i])
		}
	}
}

func highProduct(t scalar) Op {
	r := t.reader()
	if t.bits < 64 {
		return func(d, a, b, c *Lanes, lo, hi int) {
			checkOnce(d, a, b, c, lo, hi)
			for i := lo; i < hi; i++ {
				d[i] = r.extend(a[i]) * r.extend(b[i]) >> (t.bits & 63)
			}
		}
	}
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			x, y := a[i], b[i]
			high, _ := bits.Mul64(x, y)
			d[i] = high - y&-((x&r.bias)>>63) - x&-((y&r.bias)>>63)
		}
	}
}

func (f *form) multiply24(t scalar) []Step {
	part := f.takeOne("lo", "hi")
	if t.bits != 32 || part < 0 {
		return nil
	}
	r := scalar{kind: t.kind, bits: 24}.reader()
	product := eachLane(func(a, b, _ uint64) uint64 { return r.extend(a) * r.extend(b) >> (16 * uint(part)) })
	if f.opcode == "mul24" {
		return f.step(2, product)
	}
	return f.addToProduct(product, t == s32 && part == highPart)
}

// divide gives all ones for a divisor of 0, as the card does.
//
//go:noinline
func divide(t scalar, remainder bool) laneFunc {
	r := t.reader()
	return func(a, b, _ uint64) uint64 {
		a, b = r.extend(a), r.extend(b)
		var quotient uint64
		switch {
		case b == 0:
			return ^uint64(0)
		case (a|b)>>32 == 0:
			quotient = uint64(uint32(a) / uint32(b))
		case t.kind == signed:
			quotient = uint64(int64(a) / int64(b))
		default:
			quotient = a / b
		}
		if remainder {
			return a - quotient*b
		}
		return quotient
	}
}

// extreme is min, or max if flip is all ones.
//
//go:noinline
func extreme(r reader, flip uint64) Op {
	r.bias ^= flip
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			d[i] = min(r.rank(a[i]), r.rank(b[i])) ^ r.bias
		}
	}
}
