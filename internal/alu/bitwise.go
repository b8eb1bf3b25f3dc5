package alu

import "math/bits"

func (f *form) bitwise(t scalar) []Step {
	if t.bits == 8 {
		return nil
	}
	switch f.opcode {
	case "and":
		return f.step(2, andLanes)
	case "or":
		return f.step(2, orLanes)
	case "xor":
		return f.step(2, xorLanes)
	case "not":
		return f.step(1, notLanes)
	}
	if t.kind == predicate {
		return nil
	}
	mask := t.mask()
	switch f.opcode {
	case "cnot":
		return f.laneStep(1, func(a, _, _ uint64) uint64 { return bit(a&mask == 0) })
	case "shl":
		return f.step(2, shiftLeft)
	case "shr":
		return f.step(2, shiftRight(t))
	}
	if t.bits < 32 {
		return nil
	}
	switch f.opcode {
	case "popc":
		return f.laneStep(1, func(a, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a & mask)) })
	case "clz":
		return f.laneStep(1, func(a, _, _ uint64) uint64 { return uint64(int(t.bits) - bits.Len64(a&mask)) })
	case "brev":
		return f.laneStep(1, func(a, _, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - t.bits) })
	case "bfi":
		return f.insertField(t)
	}
	if t != b32 {
		return nil
	}
	switch f.opcode {
	case "lop3":
		if f.has(1, 4) {
			return []Step{{join(32), Temp0, 1, 2, Unused}, {eachLane(lookUp), 0, Temp0, 3, 4}}
		}
	case "shf":
		return f.funnelShift()
	case "prmt":
		return f.permute()
	case "fns":
		return f.laneStep(3, findNthSet)
	case "bmsk":
		return f.fieldMask()
	}
	return nil
}

func andLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = a[i] & b[i]
	}
}

func orLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = a[i] | b[i]
	}
}

func xorLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = a[i] ^ b[i]
	}
}

func notLanes(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = ^a[i]
	}
}

func shiftLeft(d, a, b, c *Lanes, lo, hi int) {
	checkOnce(d, a, b, c, lo, hi)
	for i := lo; i < hi; i++ {
		d[i] = a[i] << uint32(b[i])
	}
}

//go:noinline
func shiftRight(t scalar) Op {
	r := t.reader()
	if t.kind == signed {
		return func(d, a, b, c *Lanes, lo, hi int) {
			checkOnce(d, a, b, c, lo, hi)
			for i := lo; i < hi; i++ {
				d[i] = uint64(int64(r.extend(a[i])) >> uint32(b[i]))
			}
		}
	}
	return func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			d[i] = a[i] & r.mask >> uint32(b[i])
		}
	}
}

// lookUp applies a truth table to the two halves of ab, and c.
func lookUp(ab, c, table uint64) (d uint64) {
	for row := range uint64(8) {
		d |= -(table >> row & 1) & (ab ^ (row>>2&1 - 1)) & (ab>>32 ^ (row>>1&1 - 1)) & (c ^ (row&1 - 1))
	}
	return d
}

// takeCountMask takes .wrap or .clamp, and returns the bits of a count that matter: 0 if there is neither.
func (f *form) takeCountMask() uint64 {
	switch f.takeOne("wrap", "clamp") {
	case 0:
		return 31
	case 1:
		return 1<<32 - 1
	}
	return 0
}

func (f *form) funnelShift() []Step {
	direction, counted := f.takeOne("l", "r"), f.takeCountMask()
	if direction < 0 || counted == 0 {
		return nil
	}
	left := direction == 0
	return f.step(3, func(d, a, b, c *Lanes, lo, hi int) {
		checkOnce(d, a, b, c, lo, hi)
		for i := lo; i < hi; i++ {
			n := min(c[i]&counted, 32)
			if left {
				n = 32 - n
			}
			d[i] = (b[i]<<32 | uint64(uint32(a[i]))) >> (n & 63)
		}
	})
}

// permuteModes holds, for each mode of prmt, the four selectors that the low bits of c choose from.
var permuteModes = [...][4]uint16{
	{0x3210, 0x4321, 0x5432, 0x6543},
	{0x5670, 0x6701, 0x7012, 0x0123},
	{0x0000, 0x1111, 0x2222, 0x3333},
	{0x3210, 0x3211, 0x3222, 0x3333},
	{0x0000, 0x1110, 0x2210, 0x3210},
	{0x1010, 0x3232, 0x1010, 0x3232},
}

func (f *form) permute() []Step {
	mode := f.takeOne("f4e", "b4e", "rc8", "ecl", "ecr", "rc16")
	return f.laneStep(3, func(a, b, c uint64) (d uint64) {
		if mode >= 0 {
			c = uint64(permuteModes[mode][c&3])
		}
		both := b<<32 | uint64(uint32(a))
		for i := range 4 {
			chosen := uint8(both >> (c & 7 * 8))
			if c&8 != 0 {
				chosen = uint8(int8(chosen) >> 7)
			}
			d |= uint64(chosen) << (8 * i)
			c >>= 4
		}
		return d
	})
}
