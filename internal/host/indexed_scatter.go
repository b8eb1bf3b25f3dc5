package host

import (
	"slices"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Scatter implements primitive.Set. For the last value to win, one core must make all the writes to an element. So the
// list is shared out if its parts aim at different stretches of Out. Otherwise each core reads the whole list, and keeps
// what falls in its part of Out.
func (p Primitives) Scatter(c *device.Call, job primitive.Scatter) int {
	bounds := primitive.IndexBounds(job.Order, job.Out.Len())
	extents := extentsInside(bounds)
	if extents == nil {
		if bad := p.FirstOutside(c, bounds); bad != primitive.AllInside {
			return bad
		}
	}
	n, size := job.Order.Len(), job.Out.Type.Size
	jump := usualJump(job.Order) * size
	whole := move{table: job.Out, list: job.In, order: job.Order, kind: scatterAll}
	if prefetchPays && jump >= missesFirstCache {
		whole.kind = scatterFar
	}
	switch owners := min(parallel.Parts(n, grain), mostOwners); {
	case apart(extents):
		parallel.Each(n, len(extents), func(_, lo, hi int) { whole.part(lo, hi) })
	case owners == 1 || jump < missesOwnCaches || !inRegisters(size):
		whole.part(0, n)
	default:
		parallel.Each(job.Out.Len(), owners, func(_, lo, hi int) {
			m := whole
			m.kind, m.first, m.count = scatterOwned, uint64(lo), uint64(hi-lo)
			m.part(0, n)
		})
	}
	return primitive.AllInside
}

const (
	mostOwners = 8
	// Jumps of so many bytes from one write to the next. Reading the list several times pays only past the second.
	missesFirstCache = 1 << 15
	missesOwnCaches  = 1 << 20
)

// usualJump returns the median distance between neighbouring indices, in a sample.
func usualJump(order primitive.Array) int {
	var jumps [32]uint64
	step := order.Len()/len(jumps) - 1
	if step < 1 {
		return 0
	}
	for sample := range jumps {
		a, b := unsignedAt(order, sample*step), unsignedAt(order, sample*step+1)
		jumps[sample] = max(a, b) - min(a, b)
	}
	slices.Sort(jumps[:])
	return int(jumps[len(jumps)/2])
}
