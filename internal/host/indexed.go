package host

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Gather implements primitive.Set.
func (Primitives) Gather(_ *device.Call, job primitive.Gather) {
	order, size := elements[int](job.Order), job.Out.Type.Size
	parallel.For(len(order), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(job.Out.Host[i*size:][:size], job.In.Host[order[i]*size:])
		}
	})
}
