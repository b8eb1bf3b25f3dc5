package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Compact returns the elements of a whose flag is set, in their order: a b c d with flags 0 7 0 1 gives b d.
// With [Backward] it gives them in reverse: d b.
//
// It also takes [Into] and [On]. The array of Into must have a's length and must not overlap the inputs. Compact then
// returns a view of its front, and leaves the rest of it unchanged. Without Into, the result keeps at most about twice
// the memory that its elements need. Since its length is a count, Compact waits even on a stream.
func Compact[T any, F Flag](a *Array[T], flags *Array[F], options ...Option) *Array[T] {
	return wrap[T](compact(a, flags, options))
}

func compact(input, marks operand, options []Option) (result *view) {
	p := newPlan("Compact", backwardOption|intoOption|onOption, options)
	a, flags := p.input("a", input), p.input("flags", marks)
	p.sameLength()
	if dst := p.into; dst != nil && dst.elem == a.elem && dst.length != a.length {
		refuse(p.op, "Into has an array of length %d, but it needs the length of a, %d, since every flag may be set", dst.length, a.length)
	}
	p.output(a.elem, a.length, apartFromInputs)
	p.run(func(c *device.Call) {
		out, numKept := p.into, 0
		if out == nil {
			out = newView(c, p.device, a.elem, []int{a.length})
		} else {
			out.noteChange(p.op)
		}
		if a.length > 0 {
			numKept = p.device.primitives.Compact(c, primitive.Compact{
				Out: out.array(), In: a.array(), Flags: flags.array(), Backward: p.has(backwardOption),
			})
		} else {
			c.Wait()
		}
		result = &view{storage: out.storage, elem: out.elem, offset: out.offset, length: numKept, shape: []int{numKept}}
		if p.into == nil && 2*numKept < a.length {
			front := result.memory()
			out.storage.buffer.Free() // the call holds it until the copy is queued
			result = newView(c, p.device, a.elem, result.shape)
			c.Copy(result.memory(), front)
		}
		c.Finish()
	})
	return result
}
