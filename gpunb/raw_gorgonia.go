//go:build gorgonia

package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/module"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/raw"
	"github.com/gpunb/gpunb/internal/units"
)

// The tag keeps these out of ordinary cells.
func init() {
	raw.Core = func(op string, gpu any) *device.Device { return gpu.(*Device).valid(op).core }
	raw.Run = func(op string, options any, body func(*device.Call)) {
		newPlan(op, onOption, options.([]Option)).run(body)
	}
	raw.Buffer = func(op string, array any) (*pool.Buffer, *device.Device) {
		v := untyped(op, array.(operand))
		v.device().core.Do(op, nil, func(c *device.Call) { v.hold(c, "the array") })
		return v.storage.buffer, v.device().core
	}
	raw.Kernel = func(op string, kernel any) *module.Kernel { return kernel.(*Kernel).valid(op).home.Kernel }
	raw.StreamDevice = func(op string, stream any) *device.Device { return stream.(*Stream).valid(op).device.core }
	raw.BorrowMemory = borrowMemory
	raw.BorrowStream = func(gpu any, handle driver.Stream) any {
		return &Stream{device: gpu.(*Device), queue: &pool.Stream{Handle: handle}}
	}
}

// blankArray is an *Array of any element type that has no view yet.
type blankArray interface {
	tag() typeTag
	adopt(v *view)
}

func (*Array[T]) tag() typeTag { return (*T)(nil) }

func (a *Array[T]) adopt(v *view) { a.view, v.typed = v, a }

// borrowMemory makes the whole allocation the storage, since checks of alignment go by a view's offset.
func borrowMemory(op string, array, gpu any, allocation driver.Memory, offset, length int) {
	blank, d := array.(blankArray), gpu.(*Device)
	elem := elementOf(op, blank.tag())
	checkLength(op, elem, length)
	if room := allocation.Size - offset; length*elem.Size > room {
		refuse(op, "%d %v take %s, but the allocation ends %s after the pointer; the length counts elements, not bytes",
			length, elem, units.Plural(length*elem.Size, "byte"), units.Plural(room, "byte"))
	}
	if align := element.Go(elem).Align(); offset%align != 0 {
		refuse(op, "the pointer is at byte %d of its allocation, and %v must start at a multiple of %d", offset, elem, align)
	}
	s := &storage{buffer: d.core.Pool.Adopt(allocation, func() {}), device: d, global: currentCellGlobal(), borrowed: true}
	blank.adopt(&view{storage: s, elem: elem, offset: offset, length: length, shape: []int{length}})
}
