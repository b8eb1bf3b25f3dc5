package gpunb

import (
	"slices"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// VecAdd returns a[i] + b[i] for each i, in a's shape. Integers wrap around. The lengths must be equal, and so must the
// shapes if both have several dimensions. It takes [Into], which may be a or b, and [On].
func VecAdd[T Number](a, b *Array[T], options ...Option) *Array[T] {
	return wrap[T](vecAdd(a, b, options))
}

func vecAdd(left, right operand, options []Option) *view {
	p := newPlan("VecAdd", intoOption|onOption, options)
	a, b := p.input("a", left), p.input("b", right)
	p.sameLength()
	if len(a.shape) > 1 && len(b.shape) > 1 && !slices.Equal(a.shape, b.shape) {
		refuse(p.op, "a has shape %v, but b has shape %v; Reshape one if you mean to add them in storage order", a.shape, b.shape)
	}
	p.output(a.elem, a.length, mayReplaceInput)
	return p.produce(a.elem, a.shape, func(c *device.Call, out *view) {
		p.device.primitives.Add(c, primitive.Add{Out: out.array(), A: a.array(), B: b.array()})
	})
}
