package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/keep"
)

// Keep copies a, with its shape, to memory on a's device that outlives the cell, and returns that copy.
// Later cells get it with [Kept], and see what was written to the copy, not to a. It lasts until [Forget], the next Keep
// of that name, or the end of the notebook's kernel. Outside a notebook it lasts until the program ends.
//
// Keep waits for the work queued on the device. If it fails or is cut short, the name has its old value.
// Arrays that are attached to a replaced value go on working, with that value. If a is already the whole array
// that is kept under name, Keep copies nothing and only notes its shape and type.
func Keep[T any](name string, a *Array[T]) *Array[T] { return wrap[T](untyped("Keep", a).keep(name)) }

// Kept returns the array that is kept under name, on the device where it was kept, without a copy.
// All who attach to it see each other's writes. [Array.Free] only detaches the returned array and its views.
//
// T must have the layout of the kept type: the same size, with the same kinds of number at the same offsets,
// whatever the names. Another layout or an unknown name is an error that lists what is kept.
func Kept[T any](name string) *Array[T] { return wrap[T](attach(name, (*T)(nil))) }

// Forget drops the array that is kept under name. Arrays that are attached to it go on working,
// and its memory is freed after the last of them. An unknown name is an error that lists what is kept.
func Forget(name string) { check("Forget", keep.Forget(name)) }

func keptEntry(name string, elem *element.Type) keep.Entry {
	return keep.Entry{Name: name, Type: elem.String(), Layout: keep.Layout(elem)}
}

func (v *view) keep(name string) *view {
	const op = "Keep"
	if name == "" {
		refuse(op, "the name is empty; give one that later cells can pass to Kept")
	}
	entry := keptEntry(name, v.elem)
	entry.Shape, entry.Place = v.shape, keptPlace(v.device())
	if v.storage.keptBytes == v.memory().Size {
		entry.Block = v.storage.kept
	}
	s := &storage{device: v.device(), borrowed: true, keptBytes: v.memory().Size}
	p := newPlan(op, 0, nil)
	p.add("the array", v)
	p.run(func(c *device.Call) {
		var err error
		s.buffer, s.kept, err = keep.Put(c, entry, v.memory())
		c.Check(err)
	})
	if s.kept != entry.Block {
		s.global = currentCellGlobal() // a Keep in a declaration replaces the value in every cell
	}
	return &view{storage: s, elem: v.elem, length: v.length, shape: v.shape}
}

func keptPlace(d *Device) string {
	if d.IsGPU() {
		return d.String()
	}
	return d.Name()
}

func attach(name string, t typeTag) *view {
	const op = "Kept"
	elem := elementOf(op, t)
	s := &storage{borrowed: true}
	buffer, entry, err := keep.Get(keptEntry(name, elem), func(id string) *device.Device {
		if s.device = deviceWithID(id); s.device == nil {
			return nil
		}
		return s.device.core
	})
	if err != nil && s.device != nil {
		// A lost GPU has a better account of itself than the driver's.
		check(op, Try(func() { s.device.core.Do(op, nil, func(c *device.Call) { c.Check(err) }) }))
	}
	check(op, err)
	s.buffer, s.kept, s.keptBytes = buffer, entry.Block, entry.Bytes
	return &view{storage: s, elem: elem, length: entry.Bytes / elem.Size, shape: entry.Shape}
}

// deviceWithID returns nil if this process cannot use that device.
func deviceWithID(id string) *Device {
	switch id {
	case "cpu":
		return CPU()
	case "sim":
		return simDevice()
	}
	for _, d := range GPUs() {
		if keep.DeviceID(d.core) == id {
			return d
		}
	}
	return nil
}
