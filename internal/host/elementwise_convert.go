package host

import (
	"math"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// A conversion turns n elements at in into elements of type to at out.
type conversion func(out, in unsafe.Pointer, n int, to *element.Type)

// Convert implements primitive.Set. Values pass through a 64-bit type that holds them exactly.
func (Primitives) Convert(_ *device.Call, job primitive.Convert) {
	to, from := job.Out.Type, job.In.Type
	widen, narrow := widening(from), narrowing(to, from)
	parallel.For(job.Out.Len(), grain, func(lo, hi int) {
		var wide [1024]uint64
		for ; lo < hi; lo += len(wide) {
			n := min(len(wide), hi-lo)
			widen(unsafe.Pointer(&wide), unsafe.Pointer(&job.In.Host[lo*from.Size]), n, nil)
			narrow(unsafe.Pointer(&job.Out.Host[lo*to.Size]), unsafe.Pointer(&wide), n, to)
		}
	})
}

func widening(from *element.Type) conversion {
	switch from.Class {
	case element.Float:
		return bySize(from, nil, nil, cast[float64, float32], cast[uint64, uint64])
	case element.Signed:
		return bySize(from, cast[uint64, int8], cast[uint64, int16], cast[uint64, int32], cast[uint64, uint64])
	default:
		return bySize(from, cast[uint64, uint8], cast[uint64, uint16], cast[uint64, uint32], cast[uint64, uint64])
	}
}

func narrowing(to, from *element.Type) conversion {
	switch {
	case to.Class != element.Float && from.Class != element.Float:
		return bySize(to, cast[uint8, uint64], cast[uint16, uint64], cast[uint32, uint64], cast[uint64, uint64])
	case to.Class != element.Float:
		return bySize(to, saturate[uint8], saturate[uint16], saturate[uint32], saturate[uint64])
	case from.Class == element.Float:
		return bySize(to, nil, nil, cast[float32, float64], cast[uint64, uint64])
	case from.Class == element.Unsigned && from.Size == 8:
		return bySize(to, nil, nil, cast[float32, uint64], cast[float64, uint64])
	default:
		return bySize(to, nil, nil, cast[float32, int64], cast[float64, int64])
	}
}

func cast[To, From number](out, in unsafe.Pointer, n int, _ *element.Type) {
	results := unsafe.Slice((*To)(out), n)
	for i, x := range unsafe.Slice((*From)(in), n) {
		results[i] = To(x)
	}
}

func saturate[To word](out, in unsafe.Pointer, n int, to *element.Type) {
	lowest, highest := int64(0), uint64(math.MaxUint64)>>(64-8*to.Size)
	if to.Class == element.Signed {
		highest >>= 1
		lowest = ^int64(highest)
	}
	low, high := float64(lowest), float64(highest)
	results := unsafe.Slice((*To)(out), n)
	for i, x := range unsafe.Slice((*float64)(in), n) {
		switch {
		case x <= low:
			results[i] = To(lowest)
		case x >= high:
			results[i] = To(highest)
		case x < 1<<63:
			results[i] = To(int64(x))
		case x > 0:
			results[i] = To(uint64(x))
		default:
			results[i] = 0
		}
	}
}
