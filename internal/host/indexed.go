package host

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// FirstOutside implements primitive.Set.
func (Primitives) FirstOutside(_ *device.Call, job primitive.Bounds) int {
	span := job.Span()
	for i := range job.Values.Len() {
		if unsignedAt(job.Values, i)-job.Low > span {
			return i
		}
	}
	return primitive.AllInside
}

func unsignedAt(a primitive.Array, i int) uint64 {
	switch a.Type.Size {
	case 1:
		return uint64(a.Host[i])
	case 2:
		return uint64(elements[uint16](a)[i])
	case 4:
		return uint64(elements[uint32](a)[i])
	default:
		return elements[uint64](a)[i]
	}
}

// Gather implements primitive.Set.
func (Primitives) Gather(_ *device.Call, job primitive.Gather) {
	size := job.Out.Type.Size
	parallel.For(job.Order.Len(), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(job.Out.Host[i*size:][:size], job.In.Host[int(unsignedAt(job.Order, i))*size:])
		}
	})
}

// GatherChecking implements primitive.Set.
func (p Primitives) GatherChecking(c *device.Call, job primitive.Gather) int {
	bad := p.FirstOutside(c, primitive.IndexBounds(job.Order, job.In.Len()))
	if bad == primitive.AllInside {
		p.Gather(c, job)
	}
	return bad
}

// Scatter implements primitive.Set.
func (p Primitives) Scatter(c *device.Call, job primitive.Scatter) int {
	bad := p.FirstOutside(c, primitive.IndexBounds(job.Order, job.Out.Len()))
	if bad == primitive.AllInside {
		size := job.Out.Type.Size
		for i := range job.Order.Len() {
			copy(job.Out.Host[int(unsignedAt(job.Order, i))*size:][:size], job.In.Host[i*size:])
		}
	}
	return bad
}
