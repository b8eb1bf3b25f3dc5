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

func wrap[T any](v *view) *Array[T] {
	if v.typed == nil {
		v.typed = &Array[T]{v}
	}
	return v.typed.(*Array[T])
}

func (a *Array[T]) untyped(op string) *view { return a.named(op, "the array") }

func (a *Array[T]) named(op, name string) *view {
	if a == nil || a.view == nil {
		refuseNilArray(op, name)
	}
	return a.view
}

// Len returns the number of elements.
func (a *Array[T]) Len() int { return a.untyped("Len").length }

// Shape returns the extent of each dimension, the outermost first. It is [Len] alone unless a was reshaped.
func (a *Array[T]) Shape() []int { return append([]int(nil), a.untyped("Shape").shape...) }

// Device returns the device that holds a.
func (a *Array[T]) Device() *Device { return a.untyped("Device").device() }

// Download returns the elements in a new slice. It takes [On], and waits for that stream.
func (a *Array[T]) Download(options ...Option) []T {
	v := a.untyped("Download")
	xs := make([]T, v.length)
	v.copyTo("Download", bytesOf(xs), options)
	return xs
}

// CopyTo copies the elements to xs, which must have a's length. It takes [On]: on a stream, a copy to a
// [Pinned] slice runs in the background. Any other slice is filled when CopyTo returns.
func (a *Array[T]) CopyTo(xs []T, options ...Option) {
	a.untyped("CopyTo").copyTo("CopyTo", bytesOf(xs), options)
}

// CopyFrom sets the elements from xs, which must have a's length. It takes [On]: on a stream, a copy from a
// [Pinned] slice runs in the background. Any other slice may be changed as soon as CopyFrom returns.
func (a *Array[T]) CopyFrom(xs []T, options ...Option) {
	a.untyped("CopyFrom").copyFrom(bytesOf(xs), options)
}

// Clone returns a copy of a on the same device. It takes [Into] and [On].
func (a *Array[T]) Clone(options ...Option) *Array[T] {
	return wrap[T](a.untyped("Clone").clone(options))
}

// Free gives the memory back to the pool, once the work already queued on it is done. That ends the whole array,
// with all its views, whichever of them Free is called on. Freeing again, or freeing nil, does nothing.
func (a *Array[T]) Free() {
	if a != nil && a.view != nil {
		a.view.storage.buffer.Free()
	}
}

// Slice returns a one-dimensional view of elements lo to hi-1, which shares a's memory.
func (a *Array[T]) Slice(lo, hi int) *Array[T] { return wrap[T](a.untyped("Slice").slice(lo, hi)) }

// Reshape returns a view of a with the given extents, in row-major order. They must multiply to Len.
// The shape decides how [Show] draws an array; scans, splits and sorts see one sequence.
func (a *Array[T]) Reshape(dims ...int) *Array[T] {
	return wrap[T](a.untyped("Reshape").reshape(dims))
}

// Reinterpret returns a view of a's bytes as elements of type U. It keeps the shape if U has T's size.
func Reinterpret[U, T any](a *Array[T]) *Array[U] {
	return wrap[U](a.untyped("Reinterpret").reinterpret((*U)(nil)))
}
