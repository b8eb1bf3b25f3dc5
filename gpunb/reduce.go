package gpunb

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
)

// Reduce returns all elements of a combined by op: with [Add], 3 1 4 1 gives 9. An empty array gives op's identity.
// It takes [On]. Since it returns a value, it waits even on a stream.
//
// Floats combine in a fixed order, as in [Scan], though not in the same one: a sum may differ in its last bits
// from the last element of a scan.
func Reduce[T Number](a *Array[T], op Operator, options ...Option) (result T) {
	reduce(unsafe.Pointer(&result), a, op, options)
	return result
}

func reduce(result unsafe.Pointer, input operand, op Operator, options []Option) {
	p := newPlan("Reduce", onOption, options)
	a, operator := p.input("a", input), op.valid(p.op)
	word := operator.Identity(a.elem)
	p.run(func(c *device.Call) {
		if a.length > 0 {
			word = p.device.primitives.Reduce(c, a.array(), operator)
		} else {
			c.Wait()
		}
	})
	copy(unsafe.Slice((*byte)(result), a.elem.Size), unsafe.Slice((*byte)(unsafe.Pointer(&word)), a.elem.Size))
}
