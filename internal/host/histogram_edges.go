package host

import (
	"math"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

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
