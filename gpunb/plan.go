package gpunb

import (
	"math"
	"slices"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/pool"
)

// plan gathers and checks a call's options and arrays, all before any work is queued.
type plan struct {
	op              string
	given           optionSet
	lowBit, highBit int
	into            *view

	device   *Device
	stream   *pool.Stream
	placedBy string // what fixed the device, for an error
	arrays   []namedView
}

type namedView struct {
	*view
	name string
}

func newPlan(op string, allowed optionSet, options []Option) *plan {
	p := &plan{op: op}
	for _, option := range options {
		if option == nil {
			refuse(op, "an option is nil; it takes %v", allowed)
		}
		kind := option.apply(p)
		if kind&^allowed != 0 {
			refuse(op, "it has no use for %v; it takes %v", kind&^allowed, allowed)
		}
		if kind&p.given >= bitsOption {
			refuse(op, "%v is given twice", kind)
		}
		p.given |= kind
	}
	return p
}

func (p *plan) has(option optionSet) bool { return p.given&option != 0 }

// input adds an array that the call reads or changes.
func (p *plan) input(name string, a operand) *view { return p.add(name, named(p.op, name, a)) }

func (p *plan) add(name string, v *view) *view {
	if p.device == nil {
		p.device, p.placedBy = v.device(), name+" is on"
	} else if p.device != v.device() {
		refuseDevices(p.op, p.placedBy, p.device, name, v.device())
	}
	p.arrays = append(p.arrays, namedView{v, name})
	return v
}

func refuseDevices(op, placedBy string, first *Device, name string, second *Device) {
	refuse(op, "%s %v, but %s is on %v; move an array with Upload(a.Download(), On(device))", placedBy, first, name, second)
}

// sameLength refuses inputs that differ in length.
func (p *plan) sameLength() {
	first := p.arrays[0]
	for _, other := range p.arrays[1:] {
		if other.length != first.length {
			refuse(p.op, "%s has length %d, but %s has length %d; they must be equal (Slice takes part of an array)",
				first.name, first.length, other.name, other.length)
		}
	}
}

// sameShape refuses an input whose shape is not the first one's, if both have several dimensions.
func (p *plan) sameShape() {
	first := p.arrays[0]
	for _, other := range p.arrays[1:] {
		if len(first.shape) > 1 && len(other.shape) > 1 && !slices.Equal(first.shape, other.shape) {
			refuse(p.op, "%s has shape %v, but %s has shape %v; Reshape one if you mean to pair them in storage order",
				first.name, first.shape, other.name, other.shape)
		}
	}
}

// Whether a result may take the very place of an input.
const (
	mayReplaceInput = true
	apartFromInputs = false
)

// output checks a result's size and any array from Into. It comes after all inputs.
func (p *plan) output(elem *element.Type, length int, mayReplace bool) {
	checkLength(p.op, elem, length)
	dst := p.into
	if dst == nil {
		return
	}
	if dst.elem != elem || dst.length != length {
		refuse(p.op, "Into has an array of %d %v, but the result is %d %v; give it such an array, or leave Into out",
			dst.length, dst.elem, length, elem)
	}
	for _, in := range p.arrays {
		a, b := dst.memory(), in.memory()
		switch same := a.Ptr == b.Ptr && a.Size == b.Size; {
		case !dst.overlaps(in.view) || same && mayReplace:
		case mayReplace:
			refuse(p.op, "the array of Into partly overlaps %s; use %[1]s itself or another array", in.name)
		default:
			refuse(p.op, "the array of Into overlaps %s, and this call cannot work in place; use another array", in.name)
		}
	}
	p.add("the array of Into", dst)
}

func checkLength(op string, elem *element.Type, length int) {
	if length < 0 {
		refuse(op, "the length is %d; it cannot be negative", length)
	}
	if length > math.MaxInt/4/elem.Size {
		refuse(op, "%d elements of %v are more than any device holds", length, elem)
	}
}

// run calls body with every array held.
func (p *plan) run(body func(c *device.Call)) {
	if p.device == nil {
		p.device = Default()
	}
	do := func() {
		p.device.core.Do(p.op, p.stream, func(c *device.Call) {
			for _, a := range p.arrays {
				a.hold(c, a.name)
			}
			body(c)
		})
	}
	if currentCellGlobal() == nil {
		do()
	} else {
		check(p.op, Try(do)) // adds the way out of a failing declaration
	}
}

// produce calls fill on the result, unless that is empty. The result is the array from Into or a new one.
func (p *plan) produce(elem *element.Type, shape []int, fill func(c *device.Call, out *view)) *view {
	out := p.into
	p.run(func(c *device.Call) {
		if out == nil {
			out = newView(c, p.device, elem, shape)
		} else {
			out.noteChange(p.op)
		}
		if out.length > 0 {
			fill(c, out)
		}
	})
	return out
}

// discard frees the result of a call that is about to fail, unless that is the array from Into.
func (p *plan) discard(out *view) {
	if out != p.into {
		out.storage.buffer.Free()
	}
}
