package host

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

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
