package host

import (
	"encoding/binary"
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
	least := max(grain, len(out))
	if t.Size == 1 {
		least = max(least, 2*grain) // a byte takes a quarter of the time
	}
	parts, pitch := parallel.Parts(n, least), len(out)+2*cacheLine
	others := elements[int](primitive.Indices(c, (parts-1)*pitch))
	edges := edgeTable(c, job)
	count := bySize(t, nil, countIntegers[uint16], countIntegers[uint32], countIntegers[uint64])
	parallel.Each(n, parts, func(part, lo, hi int) {
		counts, share := out, job
		if part > 0 {
			counts = others[(part-1)*pitch+cacheLine:][:len(out)]
		}
		clear(counts)
		share.In.Memory = job.In.Slice(lo*t.Size, (hi-lo)*t.Size)
		switch {
		case t.Size == 1:
			countBytes(counts, share)
		case t.Class != element.Float:
			count(counts, share, edges)
		case t.Size == 4:
			countByEdges(counts, elements[float32](share.In), job.Edges, edges)
		default:
			countByEdges(counts, elements[float64](share.In), job.Edges, edges)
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
		low, high := binary.LittleEndian.Uint32(in), binary.LittleEndian.Uint32(in[4:])
		tables[0][uint8(low)]++
		tables[1][uint8(low>>8)]++
		tables[2][uint8(low>>16)]++
		tables[3][low>>24]++
		tables[0][uint8(high)]++
		tables[1][uint8(high>>8)]++
		tables[2][uint8(high>>16)]++
		tables[3][high>>24]++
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

func countIntegers[T uint16 | uint32 | uint64](counts []int, job primitive.Histogram, edges []float64) {
	const seldomCarries = 1 << 60
	in, w := elements[T](job.In), job.Whole
	switch {
	case w == nil:
		countAsFloats(counts, in, job, edges)
	case w.Span < seldomCarries:
		var batch [binBatch]uint32
		for len(in) > 0 {
			next := in[:min(len(batch), len(in))]
			sure := binsByFirstPlace(batch[:], next, w)
			countBins(counts, batch[:sure])
			if in = in[sure:]; sure < len(next) {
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

// binsByFirstPlace works with one word of fraction. The other words add at most d to it, so it stops at the first
// element for which that could change the bin, and returns its position. A call in this loop would cost it its registers.
func binsByFirstPlace[T uint16 | uint32 | uint64](found []uint32, in []T, w *primitive.WholeBins) int {
	found = found[:len(in)]
	for i, x := range in {
		d := uint64(x - T(w.First))
		if d > w.Span {
			found[i] = math.MaxUint32
			continue
		}
		high, low := bits.Mul64(d, w.Step[1])
		low, carry := bits.Add64(low, w.Start[1], 0)
		bin, _ := bits.Add64(high, d*w.Step[0]+w.Start[0], carry)
		if low > ^d {
			return i
		}
		found[i] = uint32(bin)
	}
	return len(in)
}

func countAsFloats[T uint16 | uint32 | uint64](counts []int, in []T, job primitive.Histogram, edges []float64) {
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
		countByEdges(counts, floats, job.Edges, edges)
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

// edgeTable returns the lowest value of each bin, if there are edges and they are few enough to be worth listing.
func edgeTable(c *device.Call, job primitive.Histogram) []float64 {
	bins := job.Out.Len()
	if job.Edges == nil || bins > min(job.In.Len()/8, 1<<14) {
		return nil
	}
	edges := elements[float64](primitive.Indices(c, bins))
	edges[0] = job.Edges.First
	for bin := 1; bin < bins; bin++ {
		edges[bin] = max(job.Edges.Edge(uint64(bin)), edges[0])
	}
	return edges
}

// A batch of bins is found before it is counted. In one loop, each count would at times wait for the arithmetic of the
// one before, in case they share a bin, which is up to five times as slow.
const binBatch = 256

// countBins skips those that are out of range.
func countBins(counts []int, bins []uint32) {
	for _, bin := range bins {
		if uint(bin) < uint(len(counts)) {
			counts[bin]++
		}
	}
}

func countByEdges[T float](counts []int, in []T, e *primitive.EdgeBins, edges []float64) {
	var batch [binBatch]uint32
	for bins := uint64(len(counts)); len(in) > 0; {
		next := in[:min(len(batch), len(in))]
		sure := guessWhileSure(batch[:len(next)], next, e, edges, bins)
		countBins(counts, batch[:sure])
		if in = in[sure:]; sure < len(next) {
			counts[binByEdges(e, float64(in[0]), bins)]++
			in = in[1:]
		}
	}
}

// guessWhileSure stops at the first element that is in range and whose guess may be wrong, and returns its position.
func guessWhileSure[T float](found []uint32, in []T, e *primitive.EdgeBins, edges []float64, bins uint64) int {
	scale, offset, first, end, doubt := e.Scale, e.Offset, e.First, e.End, e.Doubt
	found = found[:len(in)]
	if edges != nil {
		for i, value := range in {
			x := float64(value)
			if bin := guessBin(x, scale, offset) >> primitive.GuessPlaces; bin < uint64(len(edges)) && edges[bin] <= x {
				found[i] = uint32(bin)
			} else if found[i] = math.MaxUint32; first <= x && x < end {
				return i
			}
		}
		return len(in)
	}
	for i, value := range in {
		x := float64(value)
		guess := guessBin(x, scale, offset)
		if bin := guess >> primitive.GuessPlaces; bin < bins && guess&guessFraction >= doubt {
			found[i] = uint32(bin)
		} else if found[i] = math.MaxUint32; first <= x && x < end {
			return i
		}
	}
	return len(in)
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
