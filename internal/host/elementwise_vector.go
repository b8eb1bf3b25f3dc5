package host

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// A loop over single floats is held back by the processor's float units however it is unrolled, so those take vectors.

const (
	groupLen = 8
	// vectorBatch bounds a call of assembly, which cannot be preempted.
	vectorBatch = 1 << 12
	vectorGrain = 4 * grain
)

// A groupLoop does groups of elements from lo on, and returns how many. It may stop early.
type groupLoop func(lo, groups int) int

// eachElement spreads n elements over the cores. They go to vectors, if it is not nil, and what that leaves to singles.
func eachElement(n int, vectors groupLoop, singles func(lo, hi int)) {
	if vectors == nil {
		parallel.For(n, grain, singles)
		return
	}
	parallel.For(n, vectorGrain, func(lo, hi int) {
		for end := lo; end < hi; lo = end {
			if end = min(lo+vectorBatch, hi); end-lo >= groupLen {
				lo += groupLen * vectors(lo, (end-lo)/groupLen)
			}
			if lo < end {
				singles(lo, end)
			}
		}
	})
}

func addressOf(a *primitive.Array, i int) unsafe.Pointer {
	return unsafe.Pointer(&a.Host[i*a.Type.Size])
}

func arithmeticVectors(job *primitive.Arithmetic) groupLoop {
	if !hasAVX2 || job.Out.Type.Class != element.Float {
		return nil
	}
	return func(lo, groups int) int {
		calculateGroups(addressOf(&job.Out, lo), addressOf(&job.A, lo), addressOf(&job.B, lo), groups, job.Out.Type.Size, job.Operation)
		return groups
	}
}

// conversionVectors serves the conversions that can pass through int32.
func conversionVectors(job *primitive.Convert) groupLoop {
	to, from := job.Out.Type, job.In.Type
	switch signed := from.Class == element.Signed; {
	case !hasAVX2 || (to.Class == element.Float) == (from.Class == element.Float):
		return nil
	case from.Class == element.Float:
		var offset, span uint32 = 0, 1<<min(8*to.Size, 31) - 1
		if to.Class == element.Signed {
			offset = span/2 + 1
		}
		return func(lo, groups int) int {
			return truncateGroups(addressOf(&job.Out, lo), addressOf(&job.In, lo), groups, to.Size, from.Size, offset, span)
		}
	case to.Size == 4 && (from.Size < 4 || from.Size == 4 && signed):
		return func(lo, groups int) int {
			floatGroups(addressOf(&job.Out, lo), addressOf(&job.In, lo), groups, from.Size, signed)
			return groups
		}
	}
	return nil
}
