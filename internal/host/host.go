// Package host runs the primitives in parallel Go, on memory in this process.
package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Primitives implements primitive.Set.
type Primitives struct{}

var _ primitive.Set = Primitives{}

// grain is the fewest elements that are worth waking another core for.
const grain = 1 << 15

type (
	word interface {
		uint8 | uint16 | uint32 | uint64
	}
	float  interface{ float32 | float64 }
	number interface {
		word | float | int8 | int16 | int32 | int64
	}
)

func elements[T any](a primitive.Array) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(a.Host))), a.Size/max(1, int(unsafe.Sizeof(zero))))
}

// bySize picks one of a generic function's instances, by the size of its element.
func bySize[F any](t *element.Type, one, two, four, eight F) F {
	switch t.Size {
	case 1:
		return one
	case 2:
		return two
	case 4:
		return four
	default:
		return eight
	}
}

// Add implements primitive.Set.
func (Primitives) Add(_ *device.Call, job primitive.Add) {
	if t := job.Out.Type; t.Class == element.Float {
		bySize(t, nil, nil, add[float32], add[float64])(job)
	} else {
		bySize(t, add[uint8], add[uint16], add[uint32], add[uint64])(job)
	}
}

func add[T number](job primitive.Add) {
	parallel.For(job.Out.Len(), grain, func(lo, hi int) {
		out, a, b := elements[T](job.Out)[lo:hi], elements[T](job.A)[lo:hi], elements[T](job.B)[lo:hi]
		for i := range out {
			out[i] = a[i] + b[i]
		}
	})
}

// Iota implements primitive.Set.
func (Primitives) Iota(_ *device.Call, out primitive.Array) {
	if t := out.Type; t.Class == element.Float {
		bySize(t, nil, nil, countUp[float32], countUp[float64])(out)
	} else {
		bySize(t, countUp[uint8], countUp[uint16], countUp[uint32], countUp[uint64])(out)
	}
}

func countUp[T number](a primitive.Array) {
	out := elements[T](a)
	parallel.For(len(out), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			out[i] = T(i)
		}
	})
}

// Gather implements primitive.Set.
func (Primitives) Gather(_ *device.Call, job primitive.Gather) {
	order, size := elements[int](job.Order), job.Out.Type.Size
	parallel.For(len(order), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(job.Out.Host[i*size:][:size], job.In.Host[order[i]*size:])
		}
	})
}
