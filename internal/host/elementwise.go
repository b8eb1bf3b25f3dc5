package host

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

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
