package host

import (
	"math"
	"math/bits"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Histogram implements primitive.Set. Each core has its own counts, so it takes at least as many elements as there are bins.
func (Primitives) Histogram(c *device.Call, job primitive.Histogram) {
	const cacheLine = 8 // counts
	out, t, n := elements[int](job.Out), job.In.Type, job.In.Len()
	parts, pitch := parallel.Parts(n, max(4*grain, len(out))), len(out)+2*cacheLine
	others := elements[int](primitive.Indices(c, (parts-1)*pitch))
	count := bySize(t, countBytes, countIntegers[uint16], countIntegers[uint32], countIntegers[uint64])
	parallel.Each(n, parts, func(part, lo, hi int) {
		counts, share := out, job
		if part > 0 {
			counts = others[(part-1)*pitch+cacheLine:][:len(out)]
		}
		clear(counts)
		share.In.Memory = job.In.Slice(lo*t.Size, (hi-lo)*t.Size)
		switch {
		case t.Class != element.Float:
			count(counts, share)
		case t.Size == 4:
			countByEdges(counts, elements[float32](share.In), job.Edges)
		default:
			countByEdges(counts, elements[float64](share.In), job.Edges)
		}
	})
	parallel.For(len(out), 4*grain, func(lo, hi int) {
		for part := range parts - 1 {
			sums := out[lo:hi]
			for i, more := range others[part*pitch+cacheLine:][lo:hi] {
				sums[i] += more
			}
		}
	})
}

// countBytes counts each value, and only then finds its bin. With several tables, equal neighbours do not wait for each other.
func countBytes(counts []int, job primitive.Histogram) {
	var tables [4][256 + 8]int
	in := elements[uint8](job.In)
	for ; len(in) >= 8; in = in[8:] {
		tables[0][in[0]]++
		tables[1][in[1]]++
		tables[2][in[2]]++
		tables[3][in[3]]++
		tables[0][in[4]]++
		tables[1][in[5]]++
		tables[2][in[6]]++
		tables[3][in[7]]++
	}
	for _, x := range in {
		tables[0][x]++
	}
	for x := range 256 {
		sum, bin := tables[0][x]+tables[1][x]+tables[2][x]+tables[3][x], noBin
		if w := job.Whole; w == nil {
			value := x
			if job.In.Type.Class == element.Signed {
				value = int(int8(x))
			}
			bin = binByEdges(job.Edges, float64(value), uint64(len(counts)))
		} else if d := uint64(uint8(x) - uint8(w.First)); d <= w.Span {
			bin = w.Bin(d)
		}
		if bin != noBin {
			counts[bin] += sum
		}
	}
}

func countIntegers[T uint16 | uint32 | uint64](counts []int, job primitive.Histogram) {
	in, w := elements[T](job.In), job.Whole
	switch {
	case w == nil:
		countAsFloats(counts, in, job)
	case w.Places == 1:
		first, span, start, step := T(w.First), w.Span, [2]uint64(w.Start[:]), [2]uint64(w.Step[:])
		for _, x := range in {
			if d := uint64(x - first); d <= span {
				high, low := bits.Mul64(d, step[1])
				_, carry := bits.Add64(low, start[1], 0)
				bin, _ := bits.Add64(high, d*step[0]+start[0], carry)
				counts[bin]++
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

func countAsFloats[T uint16 | uint32 | uint64](counts []int, in []T, job primitive.Histogram) {
	var batch [512]float64
	unused := uint(64-8*job.In.Type.Size) % 64
	for len(in) > 0 {
		floats := batch[:min(len(batch), len(in))]
		if job.In.Type.Class == element.Signed {
			for i, x := range in[:len(floats)] {
				floats[i] = float64(int64(x) << unused >> unused)
			}
		} else {
			for i, x := range in[:len(floats)] {
				floats[i] = float64(x)
			}
		}
		countByEdges(counts, floats, job.Edges)
		in = in[len(floats):]
	}
}

const (
	noBin         = uint64(math.MaxUint64)
	guessFraction = 1<<primitive.GuessPlaces - 1
)

// guessBin returns the guess in fixed point. It is past all bins for NaN, and for any x that is well outside them.
func guessBin(x, scale, offset float64) uint64 {
	return math.Float64bits(x*scale+offset) - math.Float64bits(primitive.GuessBase)
}

func countByEdges[T float](counts []int, in []T, e *primitive.EdgeBins) {
	scale, offset, doubt, bins := e.Scale, e.Offset, e.Doubt, uint64(len(counts))
	for _, x := range in {
		guess := guessBin(float64(x), scale, offset)
		if bin := guess >> primitive.GuessPlaces; bin < bins && guess&guessFraction >= doubt {
			counts[bin]++
		} else if bin = binByEdges(e, float64(x), bins); bin != noBin {
			counts[bin]++
		}
	}
}

func binByEdges(e *primitive.EdgeBins, x float64, bins uint64) uint64 {
	if inside := e.First <= x && x < e.End; !inside {
		return noBin
	}
	guess := guessBin(x, e.Scale, e.Offset) >> primitive.GuessPlaces
	if guess < bins && e.Edge(guess) <= x {
		return guess
	}
	return e.Search(x, guess, bins)
}
