package alu

import (
	"math"
	"math/bits"
)

const notFound = 1<<32 - 1

func lowBits(n uint64) uint64 { return 1<<n - 1 }

// integerField lowers the instructions on bit fields whose result depends on the type's sign.
func (f *form) integerField(t scalar) []Step {
	switch {
	case f.opcode == "bfind" && t.bits >= 32:
		return f.laneStep(1, findLeading(t, f.take("shiftamt")))
	case f.opcode == "bfe" && t.bits >= 32:
		return f.laneStep(3, extractField(t))
	case f.opcode == "szext" && t.bits == 32:
		if counted := f.takeCountMask(); counted != 0 {
			return f.laneStep(2, func(a, n, _ uint64) uint64 { return extendFrom(t, a, min(n&counted, 32)) })
		}
	}
	return nil
}

// extendFrom widens the low n bits of x, by their sign if t has one.
func extendFrom(t scalar, x, n uint64) uint64 {
	if n == 0 {
		return 0
	}
	t.bits = uint8(n)
	return t.reader().extend(x)
}

func findLeading(t scalar, asShift bool) laneFunc {
	r := t.reader()
	return func(a, _, _ uint64) uint64 {
		if a&r.bias != 0 {
			a = ^a
		}
		length := uint64(bits.Len64(a & r.mask))
		switch {
		case length == 0:
			return notFound
		case asShift:
			return uint64(t.bits) - length
		}
		return length - 1
	}
}

// fieldCountMask gives the bits that count of a field's position and length. The card heeds all 32 in a 64-bit field.
func fieldCountMask(t scalar) uint64 {
	if t.bits == 64 {
		return 1<<32 - 1
	}
	return 0xff
}

func extractField(t scalar) laneFunc {
	r, counted := t.reader(), fieldCountMask(t)
	return func(a, position, length uint64) uint64 {
		position, length = position&counted, length&counted
		if t.kind == signed {
			a = uint64(int64(r.extend(a)) >> position)
		} else {
			a = a & r.mask >> position
		}
		return extendFrom(t, a, min(length, 64))
	}
}

func (f *form) insertField(t scalar) []Step {
	if !f.has(1, 4) {
		return nil
	}
	counted := fieldCountMask(t)
	insert := func(field, into, place uint64) uint64 {
		position, length := place&counted, place>>32&counted
		mask := lowBits(length) << position
		return into&^mask | field<<position&mask
	}
	return []Step{{join(32), Temp0, 3, 4, Unused}, {eachLane(insert), 0, 1, 2, Temp0}}
}

func (f *form) fieldMask() []Step {
	counted := f.takeCountMask()
	if counted == 0 {
		return nil
	}
	return f.laneStep(2, func(position, length, _ uint64) uint64 { return lowBits(length&counted) << (position & counted) })
}

// findNthSet counts set bits of mask from base, upwards or, for a negative offset, downwards.
func findNthSet(mask, base, offset uint64) uint64 {
	position, left, direction := uint32(base), int64(int32(offset)), uint32(1)
	if left == math.MinInt32 {
		return 0 // as the card gives
	}
	if left < 0 {
		left, direction = -left, ^uint32(0)
	}
	for ; position < 32; position += direction {
		set := int64(mask >> position & 1)
		if set == 1 && left <= 1 {
			return uint64(position)
		}
		if left == 0 {
			break
		}
		left -= set
	}
	return notFound
}
