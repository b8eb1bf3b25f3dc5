package gpunb

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Operator combines two elements.
type Operator int

// The operators. Their identities are 0, 1, and the type's highest and lowest value (infinities, for floats).
// Integers wrap around. Min and Max act as Go's built-ins do: a NaN gives NaN, and -0 is below +0.
const (
	Add Operator = Operator(primitive.Sum)
	Mul Operator = Operator(primitive.Product)
	Min Operator = Operator(primitive.Minimum)
	Max Operator = Operator(primitive.Maximum)
)

// String returns the operator's name.
func (op Operator) String() string {
	if op < Add || op > Max {
		return fmt.Sprintf("Operator(%d)", int(op))
	}
	return [...]string{Add: "Add", Mul: "Mul", Min: "Min", Max: "Max"}[op]
}

// Scan returns, for each i, a[0] to a[i] combined by op: with [Add], 3 1 4 1 gives 3 4 8 9.
// It takes [Exclusive], [Backward], [Into], which may be a, and [On].
//
// Floats combine in a fixed order, so one device gives the same bits on every run. That order is a tree that
// starts from the identity. Its sums are more accurate than a plain loop's, and may differ from those of another device
// in the last bits. If a part of the array overflows by itself, the result is Inf or NaN where a loop's may not be.
func Scan[T Number](a *Array[T], op Operator, options ...Option) *Array[T] {
	return wrap[T](scan(a, op, options))
}

func scan(input operand, op Operator, options []Option) *view {
	p := newPlan("Scan", exclusiveOption|backwardOption|intoOption|onOption, options)
	a := p.input("a", input)
	if op < Add || op > Max {
		refuse(p.op, "%v is no operator; use Add, Mul, Min or Max", op)
	}
	p.output(a.elem, a.length, mayReplaceInput)
	return p.produce(a.elem, []int{a.length}, func(c *device.Call, out *view) {
		p.device.primitives.Scan(c, primitive.Scan{
			Out: out.array(), In: a.array(),
			Operator: primitive.Operator(op), Exclusive: p.has(exclusiveOption), Backward: p.has(backwardOption),
		})
	})
}
