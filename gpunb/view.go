package gpunb

import (
	"reflect"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/primitive"
)

// view is an Array without its type parameter. All real work is done on views, because
// generic code is compiled again in every notebook cell.
type view struct {
	storage *storage
	elem    *element.Type
	offset  int // in bytes
	length  int
	shape   []int
	typed   operand // the *Array that users know this view by
}

// storage is the memory that an array shares with its views.
type storage struct {
	buffer *pool.Buffer
	device *Device
	global *cellGlobal
	// borrowed marks memory that is not the pool's, which another storage may cover too.
	borrowed bool
	// kept identifies the memory of a kept array, which has keptBytes. It is 0 for any other.
	kept      uint64
	keptBytes int
}

// operand is an *Array of any element type.
type operand interface {
	viewOrNil() *view
}

//go:noinline
func untyped(op string, a operand) *view { return named(op, "the array", a) }

func named(op, name string, a operand) *view {
	v := a.viewOrNil()
	if v == nil {
		refuseNilArray(op, name)
	}
	return v
}

func newView(c *device.Call, d *Device, elem *element.Type, shape []int) *view {
	length := 1
	for _, extent := range shape {
		length *= extent
	}
	s := &storage{buffer: c.Alloc(length * elem.Size), device: d, global: currentCellGlobal()}
	return &view{storage: s, elem: elem, length: length, shape: shape}
}

// typeTag is a nil *T, which names T to code that is not generic. It is cheaper for a cell to compile than a reflect.Type.
type typeTag any

func elementOf(op string, t typeTag) *element.Type {
	elem, err := element.Of(reflect.TypeOf(t).Elem())
	check(op, err)
	return elem
}

func bytesOf[T any](xs []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(xs))), len(xs)*int(unsafe.Sizeof(xs[0])))
}

func (v *view) device() *Device { return v.storage.device }

func (v *view) memory() driver.Memory {
	return v.storage.buffer.Memory.Slice(v.offset, v.length*v.elem.Size)
}

// overlaps reports whether v and other share a byte. A freed array shares none with the one that took its place.
func (v *view) overlaps(other *view) bool {
	related := v.storage == other.storage || v.storage.borrowed || other.storage.borrowed
	return related && v.memory().Overlaps(other.memory())
}

func (v *view) array() primitive.Array { return primitive.Array{Memory: v.memory(), Type: v.elem} }

func (v *view) hold(c *device.Call, name string) {
	if !c.Hold(v.storage.buffer) {
		refuseFreed(c.Op, name)
	}
}

func refuseFreed(op, name string) {
	check(op, fault.New(ErrFreed, "%s was freed, by Free on it or on a view of the same memory; call Free after its last use", name))
}

// read downloads the elements that fill dst, from element first on.
func (v *view) read(op string, dst []byte, first int) {
	v.device().core.Do(op, nil, func(c *device.Call) {
		v.hold(c, "the array")
		c.Download(dst, v.memory().Slice(first*v.elem.Size, len(dst)))
	})
}

// derive returns another view of the same storage, starting skip bytes into v.
func (v *view) derive(op string, elem *element.Type, skip, length int, shape []int) *view {
	if !v.storage.buffer.Hold() {
		refuseFreed(op, "the array")
	}
	v.storage.buffer.Release(nil)
	return &view{storage: v.storage, elem: elem, offset: v.offset + skip, length: length, shape: shape}
}

func (v *view) slice(lo, hi int) *view {
	if lo < 0 || hi < lo || hi > v.length {
		refuse("Slice", "[%d:%d] is out of range for length %d", lo, hi, v.length)
	}
	return v.derive("Slice", v.elem, lo*v.elem.Size, hi-lo, []int{hi - lo})
}

func (v *view) reshape(dims []int) *view {
	length := 1.0 // a float cannot wrap around, and is exact up to any length that an array can have
	for _, extent := range dims {
		if extent < 0 {
			refuse("Reshape", "shape %v has a negative extent", dims)
		}
		length *= float64(extent)
	}
	if len(dims) == 0 || length != float64(v.length) {
		refuse("Reshape", "shape %v does not fit length %d; the extents must multiply to it", dims, v.length)
	}
	return v.derive("Reshape", v.elem, 0, v.length, append([]int(nil), dims...))
}

func (v *view) reinterpret(t typeTag) *view {
	const op = "Reinterpret"
	elem, size := elementOf(op, t), v.memory().Size
	if size%elem.Size != 0 {
		refuse(op, "%d %v take %d bytes, which is no whole number of %v (%d bytes each)", v.length, v.elem, size, elem, elem.Size)
	}
	if align := element.Go(elem).Align(); v.offset%align != 0 {
		refuse(op, "the view starts at byte %d, and %v must start at a multiple of %d; Clone it first", v.offset, elem, align)
	}
	shape := v.shape
	if elem.Size != v.elem.Size {
		shape = []int{size / elem.Size}
	}
	return v.derive(op, elem, 0, size/elem.Size, shape)
}

// hostCopy plans a copy between v and a slice of the given length.
func (v *view) hostCopy(op string, length int, options []Option) *plan {
	p := newPlan(op, onOption, options)
	p.add("the array", v)
	if length != v.length {
		refuse(op, "the slice has length %d, but the array has length %d; they must be equal", length, v.length)
	}
	return p
}

func (v *view) copyFrom(src []byte, options []Option) {
	v.hostCopy("CopyFrom", len(src)/v.elem.Size, options).run(func(c *device.Call) {
		v.noteChange(c.Op)
		c.Upload(v.memory(), src)
	})
}

func (v *view) copyTo(op string, dst []byte, options []Option) {
	v.hostCopy(op, len(dst)/v.elem.Size, options).run(func(c *device.Call) { c.Download(dst, v.memory()) })
}

func (v *view) clone(options []Option) *view {
	p := newPlan("Clone", intoOption|onOption, options)
	p.add("the array", v)
	p.output(v.elem, v.length, apartFromInputs)
	return p.produce(v.elem, v.shape, func(c *device.Call, out *view) { c.Copy(out.memory(), v.memory()) })
}
