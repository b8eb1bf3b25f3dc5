package host

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/parallel"
	"github.com/gpunb/gpunb/internal/primitive"
)

// This file must match kernels/generate.cu bit for bit.

const goldenRatio = 0x9e3779b97f4a7c15

// RandomKey turns a seed into the Key of a primitive.Random, so that nearby seeds give unrelated values.
func RandomKey(seed uint64) uint64 { return scramble(seed + goldenRatio) }

// scramble is the output function of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Random implements primitive.Set.
func (Primitives) Random(_ *device.Call, job primitive.Random) {
	t := job.Out.Type
	fill := bySize(t, randomWords[uint8], randomWords[uint16], randomWords[uint32], randomWords[uint64])
	if t.Class == element.Float {
		fill = bySize(t, nil, nil, randomFloats[float32], randomFloats[float64])
	}
	parallel.For(job.Out.Len(), grain, func(lo, hi int) {
		part := job
		part.Out.Memory, part.Key = job.Out.Slice(lo*t.Size, (hi-lo)*t.Size), job.Key+uint64(lo)*goldenRatio
		fill(part)
	})
}

func randomWords[T word](job primitive.Random) {
	out, state, base, span := elements[T](job.Out), job.Key, T(job.Lo), job.Span
	if span == 0 {
		for i := range out {
			out[i] = T(scramble(state) >> (64 - 8*unsafe.Sizeof(base)))
			state += goldenRatio
		}
		return
	}
	// Each value is equally likely: the few draws that would favour some are drawn again.
	favouring := -span % span
	for i := range out {
		drawn := scramble(state)
		value, rest := bits.Mul64(drawn, span)
		for rest < favouring {
			drawn = scramble(drawn + goldenRatio)
			value, rest = bits.Mul64(drawn, span)
		}
		out[i] = base + T(value)
		state += goldenRatio
	}
}

// randomFloats rounds down, which gives each float the stretch up to the next one. Rounding to nearest would favour even ones.
func randomFloats[T float](job primitive.Random) {
	out, state := elements[T](job.Out), job.Key
	const beyondFloat32 = 1<<29 - 1
	if job.Start == 0 && job.Width == 1 {
		for i := range out {
			value := randomShare(state)
			if unsafe.Sizeof(out[0]) == 4 {
				value = math.Float64frombits(math.Float64bits(value) &^ beyondFloat32)
			}
			out[i] = T(value)
			state += goldenRatio
		}
		return
	}
	start, width, scale, last := job.Start, job.Width, job.Scale, job.Last
	// Short loops over a batch let the processor overlap more elements than one long chain of steps would.
	var batch [256]float64
	for len(out) > 0 {
		offsets := batch[:min(len(batch), len(out))]
		for i := range offsets {
			// The conversion rounds the product; without it Go may fuse that with the sum.
			offsets[i] = float64(width * randomShare(state))
			state += goldenRatio
		}
		for i, offset := range offsets {
			offsets[i] = scale * addDown(start, offset)
		}
		for i, value := range offsets {
			if value > last {
				value = last
			}
			value += 0 // turns -0 into +0
			if unsafe.Sizeof(out[0]) == 4 {
				out[i] = T(narrowDown(value))
			} else {
				out[i] = T(value)
			}
		}
		out = out[len(offsets):]
	}
}

// randomShare returns a value in [0, 1).
func randomShare(state uint64) float64 { return float64(int64(scramble(state)>>11)) * 0x1p-53 }

// narrowDown returns the highest float32 that is not above x.
func narrowDown(x float64) float32 {
	nearest := float32(x)
	word := math.Float32bits(nearest)
	// The next float down has a smaller magnitude if positive, and a larger one if negative.
	if lower := word - 1 + word>>31<<1; float64(nearest) > x {
		word = lower
	}
	return math.Float32frombits(word)
}

// addDown returns a + b, rounded toward -Inf. It finds the error of the usual sum by Knuth's two-sum.
func addDown(a, b float64) float64 {
	sum := a + b
	fromB, word := sum-a, math.Float64bits(sum)
	if lower := word - 1 + word>>63<<1; (a-(sum-fromB))+(b-fromB) < 0 {
		word = lower
	}
	return math.Float64frombits(word)
}
