package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Split returns the elements of a whose flag is set, followed by the others, and the number of set flags.
// Both parts keep their order: a b c d with flags 0 7 0 1 gives b d a c and 2.
//
// It takes [Into], which must not overlap the inputs, and [On]. Since it returns a count, it waits even on a stream.
func Split[T any, F Flag](a *Array[T], flags *Array[F], options ...Option) (out *Array[T], numSet int) {
	v, numSet := split(a, flags, options)
	return wrap[T](v), numSet
}

func split(input, marks operand, options []Option) (result *view, numSet int) {
	p := newPlan("Split", intoOption|onOption, options)
	a, flags := p.input("a", input), p.input("flags", marks)
	p.sameLength()
	p.output(a.elem, a.length, apartFromInputs)
	result = p.produce(a.elem, []int{a.length}, func(c *device.Call, out *view) {
		numSet = p.device.primitives.Split(c, primitive.Split{Out: out.array(), In: a.array(), Flags: flags.array()})
	})
	return result, numSet
}
