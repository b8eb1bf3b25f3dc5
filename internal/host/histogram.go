package host

import (
	"encoding/binary"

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
