package host

import (
	"math/bits"

	"github.com/gpunb/gpunb/internal/primitive"
)

func countIntegers[T uint16 | uint32 | uint64](counts []int, job primitive.Histogram, edges []float64) {
	const seldomCarries, cachedBins = 1 << 60, 1 << 17
	in, w := elements[T](job.In), job.Whole
	switch {
	case w == nil:
		countAsFloats(counts, in, job, edges)
	case w.Span < seldomCarries:
		count := countWhileSure[T]
		if len(counts) > cachedBins {
			count = countBatchesWhileSure[T]
		}
		for len(in) > 0 {
			if in = in[count(counts, in, w):]; len(in) > 0 {
				counts[w.Bin(uint64(in[0]-T(w.First)))]++
				in = in[1:]
			}
		}
	default:
		for _, x := range in {
			if d := uint64(x - T(w.First)); d <= w.Span {
				counts[w.Bin(d)]++
			}
		}
	}
}

// binByFirstPlace works with one word of fraction. The other words add at most d to it, which seldom could change the bin.
func binByFirstPlace(d uint64, w *primitive.WholeBins) (bin uint64, sure bool) {
	high, low := bits.Mul64(d, w.Step[1])
	low, carry := bits.Add64(low, w.Start[1], 0)
	bin, _ = bits.Add64(high, d*w.Step[0]+w.Start[0], carry)
	return bin, low <= ^d
}

// countWhileSure returns the position of the first element in doubt. A call in this loop would cost it its registers.
func countWhileSure[T uint16 | uint32 | uint64](counts []int, in []T, w *primitive.WholeBins) int {
	for i, x := range in {
		if d := uint64(x - T(w.First)); d <= w.Span {
			bin, sure := binByFirstPlace(d, w)
			if !sure {
				return i
			}
			counts[bin]++
		}
	}
	return len(in)
}

// countBatchesWhileSure is countWhileSure for counts that miss the cache. It takes more steps, but the misses overlap.
func countBatchesWhileSure[T uint16 | uint32 | uint64](counts []int, in []T, w *primitive.WholeBins) int {
	var batch [binBatch]uint32
	found := batch[:0]
	for i, x := range in {
		if d := uint64(x - T(w.First)); d <= w.Span {
			bin, sure := binByFirstPlace(d, w)
			if !sure {
				countBins(counts, found)
				return i
			}
			if found = append(found, uint32(bin)); len(found) == len(batch) {
				countBins(counts, found)
				found = found[:0]
			}
		}
	}
	countBins(counts, found)
	return len(in)
}
