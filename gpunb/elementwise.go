package gpunb

import (
	"math"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// VecAdd returns a[i] + b[i] for each i, in a's shape. Integers wrap around. The lengths must be equal, and so must the
// shapes if both have several dimensions. It takes [Into], which may be a or b, and [On].
func VecAdd[T Number](a, b *Array[T], options ...Option) *Array[T] {
	return wrap[T](arithmetic("VecAdd", primitive.Plus, a, b, options))
}

// VecSub returns a[i] - b[i] for each i: 5 3 and 1 4 give 4 -1. In all else it is like [VecAdd].
func VecSub[T Number](a, b *Array[T], options ...Option) *Array[T] {
	return wrap[T](arithmetic("VecSub", primitive.Minus, a, b, options))
}

// VecMul returns a[i] * b[i] for each i: 5 3 and 1 4 give 5 12. In all else it is like [VecAdd].
func VecMul[T Number](a, b *Array[T], options ...Option) *Array[T] {
	return wrap[T](arithmetic("VecMul", primitive.Times, a, b, options))
}

// VecDiv returns a[i] / b[i] for each i, with the shapes and options of [VecAdd].
//
// Integers divide as in Go: 7 -7 and 2 2 give 3 -3, and the lowest value divided by -1 is itself. A divisor of 0 is an
// error that names the first one, and no array changes; the call waits for that check even on a stream.
// Floats divide as IEEE 754 says, so a divisor of 0 gives an infinity or NaN.
func VecDiv[T Number](a, b *Array[T], options ...Option) *Array[T] {
	return wrap[T](arithmetic("VecDiv", primitive.Over, a, b, options))
}

func arithmetic(op string, operation primitive.Operation, left, right operand, options []Option) *view {
	p := newPlan(op, intoOption|onOption, options)
	a, b := p.input("a", left), p.input("b", right)
	p.sameLength()
	p.sameShape()
	p.output(a.elem, a.length, mayReplaceInput)
	return p.produce(a.elem, a.shape, func(c *device.Call, out *view) {
		if operation == primitive.Over && b.elem.IsInteger() {
			zero := p.device.primitives.FirstOutside(c, primitive.Bounds{Values: b.array(), Low: 1, High: math.MaxUint64})
			if zero != primitive.AllInside {
				p.discard(out)
				refuse(op, "b[%d] is 0, and %v cannot be divided by 0; replace such divisors, or Convert both arrays to floats", zero, b.elem)
			}
		}
		p.device.primitives.Arithmetic(c, primitive.Arithmetic{Out: out.array(), A: a.array(), B: b.array(), Operation: operation})
	})
}
