package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Convert returns a's elements as type U, in a's shape: Convert[uint8] of 2.9 -1 300 NaN gives 2 0 255 0.
// Every device gives the same values.
//
//   - An integer becomes another integer as in Go, by wrapping around.
//   - Any number becomes a float by rounding once, to the nearest. What is too large for float32 becomes an infinity.
//   - A float becomes an integer by dropping its fraction. What is out of range becomes U's lowest or highest value,
//     and NaN becomes 0.
//
// It takes [Into] and [On]. If U and T have one size, Into(Reinterpret[U](a)) converts in place.
func Convert[U, T Number](a *Array[T], options ...Option) *Array[U] {
	return wrap[U](convert((*U)(nil), a, options))
}

func convert(to typeTag, input operand, options []Option) *view {
	p := newPlan("Convert", intoOption|onOption, options)
	a, elem := p.input("a", input), elementOf(p.op, to)
	if p.into != nil && p.into.elem == elem && elem.Size != a.elem.Size && p.into.overlaps(a) {
		refuse(p.op, "the array of Into overlaps a, and %v cannot become %v in place, since their sizes differ; use another array", a.elem, elem)
	}
	p.output(elem, a.length, mayReplaceInput)
	sameBits := elem.Size == a.elem.Size && (elem.Class == element.Float) == (a.elem.Class == element.Float)
	return p.produce(elem, a.shape, func(c *device.Call, out *view) {
		if !sameBits {
			p.device.primitives.Convert(c, primitive.Convert{Out: out.array(), In: a.array()})
		} else if !out.overlaps(a) {
			c.Copy(out.memory(), a.memory())
		}
	})
}
