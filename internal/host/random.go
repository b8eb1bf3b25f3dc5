package host

import (
	"math"
	"math/bits"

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
	if t := job.Out.Type; t.Class == element.Float {
		bySize(t, nil, nil, randomFloats[float32], randomFloats[float64])(job)
	} else {
		bySize(t, randomWords[uint8], randomWords[uint16], randomWords[uint32], randomWords[uint64])(job)
	}
}

func randomWords[T word](job primitive.Random) {
	out, base, span, unused := elements[T](job.Out), T(job.Lo), job.Span, 64-8*job.Out.Type.Size
	parallel.For(len(out), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if drawn := scramble(job.Key + uint64(i)*goldenRatio); span == 0 {
				out[i] = T(drawn >> unused)
			} else {
				out[i] = base + T(below(span, drawn))
			}
		}
	})
}

// below returns a value under span, each equally likely: the few draws that would favour some are drawn again.
func below(span, drawn uint64) uint64 {
	for drawn*span < span && drawn*span < -span%span {
		drawn = scramble(drawn + goldenRatio)
	}
	value, _ := bits.Mul64(drawn, span)
	return value
}

// randomFloats rounds down, which gives each float the stretch up to the next one. Rounding to nearest would favour even ones.
func randomFloats[T float](job primitive.Random) {
	out := elements[T](job.Out)
	parallel.For(len(out), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			share := float64(int64(scramble(job.Key+uint64(i)*goldenRatio)>>11)) * 0x1p-53
			// The conversion rounds the product; without it Go may fuse that with the sum.
			offset := float64(job.Width * share)
			value := min(job.Scale*addDown(job.Start, offset), job.Last)
			switch {
			case value == 0: // and never -0
				out[i] = 0
			case job.Out.Type.Size == 4:
				out[i] = T(narrowDown(value))
			default:
				out[i] = T(value)
			}
		}
	})
}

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
	fromB := sum - a
	if (a-(sum-fromB))+(b-fromB) < 0 {
		return math.Nextafter(sum, math.Inf(-1))
	}
	return sum
}
