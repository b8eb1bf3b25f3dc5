package gpunb

// Array is a sequence of T in a device's memory. T is any type without pointers, structs included.
//
// Its memory goes back to the device's pool when the array and its views are unreachable, or at once with
// [Array.Free]. In a notebook each cell is a process of its own, so an array lasts for one cell,
// unless it is kept with [Keep].
type Array[T any] struct {
	view *view
}

// Number is an element type that takes arithmetic and can be a sort key.
type Number interface {
	Integer | ~float32 | ~float64
}

// Flag is an element type that marks elements. A flag is set if it is true or not zero.
type Flag interface {
	Integer | ~bool
}

// Integer is an element type that can be an index.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Every cell compiles all of these methods, twice for each element type. So each only passes a to untyped code,
// which is kept from being inlined.

//go:noinline
func wrap[T any](v *view) *Array[T] {
	if a, ok := v.typed.(*Array[T]); ok {
		return a
	}
	a := &Array[T]{v}
	v.typed = a
	return a
}

func (a *Array[T]) viewOrNil() *view {
	if a == nil {
		return nil
	}
	return a.view
}

// Len returns the number of elements.
func (a *Array[T]) Len() int { return untyped("Len", a).length }

// Shape returns the extent of each dimension, the outermost first. It is [Len] alone unless a was reshaped.
func (a *Array[T]) Shape() []int { return append([]int(nil), untyped("Shape", a).shape...) }

// Device returns the device that holds a.
func (a *Array[T]) Device() *Device { return untyped("Device", a).device() }

// Download returns the elements in a new slice. It takes [On], and waits for that stream.
func (a *Array[T]) Download(options ...Option) []T {
	v := untyped("Download", a)
	xs := make([]T, v.length)
	v.copyTo("Download", bytesOf(xs), options)
	return xs
}

// CopyTo copies the elements to xs, which must have a's length. It takes [On]: on a stream, a copy to a
// [Pinned] slice runs in the background. Any other slice is filled when CopyTo returns.
func (a *Array[T]) CopyTo(xs []T, options ...Option) {
	untyped("CopyTo", a).copyTo("CopyTo", bytesOf(xs), options)
}

// CopyFrom sets the elements from xs, which must have a's length. It takes [On]: on a stream, a copy from a
// [Pinned] slice runs in the background. Any other slice may be changed as soon as CopyFrom returns.
func (a *Array[T]) CopyFrom(xs []T, options ...Option) {
	untyped("CopyFrom", a).copyFrom(bytesOf(xs), options)
}

// Clone returns a copy of a on the same device. It takes [Into] and [On].
func (a *Array[T]) Clone(options ...Option) *Array[T] {
	return wrap[T](untyped("Clone", a).clone(options))
}

// Free gives the memory back to the pool, once the work already queued on it is done. That ends the whole array,
// with all its views, whichever of them Free is called on. Freeing again, or freeing nil, does nothing.
func (a *Array[T]) Free() {
	if a != nil && a.view != nil {
		a.view.storage.buffer.Free()
	}
}

// Slice returns a one-dimensional view of elements lo to hi-1, which shares a's memory.
func (a *Array[T]) Slice(lo, hi int) *Array[T] { return wrap[T](untyped("Slice", a).slice(lo, hi)) }

// Reshape returns a view of a with the given extents, in row-major order. They must multiply to Len.
// The shape decides how [Show] draws an array; scans, splits and sorts see one sequence.
func (a *Array[T]) Reshape(dims ...int) *Array[T] {
	return wrap[T](untyped("Reshape", a).reshape(dims))
}

// Reinterpret returns a view of a's bytes as elements of type U. It keeps the shape if U has T's size.
func Reinterpret[U, T any](a *Array[T]) *Array[U] {
	return wrap[U](untyped("Reinterpret", a).reinterpret((*U)(nil)))
}
