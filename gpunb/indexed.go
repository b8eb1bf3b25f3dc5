package gpunb

import (
	"reflect"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Gather returns a[index[i]] for each i, in index's shape: a b c d with index 3 0 0 gives d a a.
// An index counts elements in storage order, whatever a's shape.
//
// An index that is negative, or not below a's length, is an error that names the first one, and no array changes; the
// call waits for that check even on a stream. It takes [Into], which must not overlap the inputs, and [On].
func Gather[T any, I Integer](a *Array[T], index *Array[I], options ...Option) *Array[T] {
	return wrap[T](gather(a, index, options))
}

func gather(input, positions operand, options []Option) *view {
	p := newPlan("Gather", intoOption|onOption, options)
	a, index := p.input("a", input), p.input("index", positions)
	p.output(a.elem, index.length, apartFromInputs)
	return p.produce(a.elem, index.shape, func(c *device.Call, out *view) {
		set, job := p.device.primitives, primitive.Gather{Out: out.array(), In: a.array(), Order: index.array()}
		bad := 0 // an empty array has no valid index
		switch {
		case a.length == 0:
		case p.into == nil: // nobody will see a result that was begun
			bad = set.GatherChecking(c, job)
		default:
			if bad = set.FirstOutside(c, primitive.IndexBounds(job.Order, a.length)); bad == primitive.AllInside {
				set.Gather(c, job)
			}
		}
		if bad != primitive.AllInside {
			p.discard(out)
			refuseIndex(c, index, bad, "a", a.length)
		}
	})
}

// Scatter sets dst[index[i]] = values[i] for each i: a b c d with index 3 0 and values x y becomes y b c x.
// Where an index repeats, the last of its values wins, as in a loop, on every device. Repeats cost a GPU more time.
// An index counts elements in storage order, whatever dst's shape.
//
// An index that is negative, or not below dst's length, is an error that names the first one, and no array changes; the
// call waits for that check even on a stream. Index and values must have one length, and neither may overlap dst.
// It takes [On].
func Scatter[T any, I Integer](dst *Array[T], index *Array[I], values *Array[T], options ...Option) {
	scatter(dst, index, values, options)
}

func scatter(target, positions, input operand, options []Option) {
	p := newPlan("Scatter", onOption, options)
	index, values := p.input("index", positions), p.input("values", input)
	p.sameLength()
	dst := p.input("dst", target)
	for _, in := range p.arrays[:2] {
		if dst.overlaps(in.view) {
			refuse(p.op, "dst overlaps %s, and this call cannot work in place; Clone %[1]s first", in.name)
		}
	}
	p.run(func(c *device.Call) {
		if index.length == 0 {
			return
		}
		dst.noteChange(p.op)
		bad := 0 // an empty array has no valid index
		if dst.length > 0 {
			bad = p.device.primitives.Scatter(c, primitive.Scatter{Out: dst.array(), In: values.array(), Order: index.array()})
		}
		if bad != primitive.AllInside {
			refuseIndex(c, index, bad, "dst", dst.length)
		}
	})
}

// refuseIndex reports that the element of index at a position lies outside the named array.
func refuseIndex(c *device.Call, index *view, position int, name string, length int) {
	size := index.elem.Size
	value := reflect.New(element.Go(index.elem))
	c.Fetch(unsafe.Slice((*byte)(value.UnsafePointer()), size), index.memory().Slice(position*size, size))
	refuse(c.Op, "index[%d] is %d, but %s has length %d; every index must be at least 0 and below that length",
		position, value.Elem().Interface(), name, length)
}
