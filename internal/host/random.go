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

// GoldenRatio is the step from one element's state to the next.
const GoldenRatio = 0x9e3779b97f4a7c15

// RandomKey turns a seed into the Key of a primitive.Random, so that nearby seeds give unrelated values.
func RandomKey(seed uint64) uint64 { return Scramble(seed + GoldenRatio) }

// Scramble is the output function of SplitMix64.
func Scramble(x uint64) uint64 {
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
		part.Out.Memory, part.Key = job.Out.Slice(lo*t.Size, (hi-lo)*t.Size), job.Key+uint64(lo)*GoldenRatio
		fill(part)
	})
}

func randomWords[T word](job primitive.Random) {
	out, state, base, span := elements[T](job.Out), job.Key, T(job.Lo), job.Span
	if span == 0 {
		for i := range out {
			out[i] = T(Scramble(state) >> (64 - 8*unsafe.Sizeof(base)))
			state += GoldenRatio
		}
		return
	}
	// Each value is equally likely: the few draws that would favour some are drawn again.
	favouring := -span % span
	for i := range out {
		drawn := Scramble(state)
		value, rest := bits.Mul64(drawn, span)
		for rest < favouring {
			drawn = Scramble(drawn + GoldenRatio)
			value, rest = bits.Mul64(drawn, span)
		}
		out[i] = base + T(value)
		state += GoldenRatio
	}
}

// randomFloats rounds down, which gives each float the stretch up to the next one. Rounding to nearest would favour even ones.
func randomFloats[T float](job primitive.Random) {
	out, state := elements[T](job.Out), job.Key
	const beyondFloat32, leastNormalFloat32 = 1<<29 - 1, (1023 - 126) << 52 // as the bits of a float64
	if job.Start == 0 && job.Width == 1 {
		for i := range out {
			value := randomShare(state)
			if unsafe.Sizeof(out[0]) == 4 {
				value = math.Float64frombits(math.Float64bits(value) &^ beyondFloat32)
			}
			out[i] = T(value)
			state += GoldenRatio
		}
		return
	}
	start, width, scale, last := job.Start+0, job.Width, job.Scale, job.Last // the sum turns -0 into +0
	// Short loops over a batch let the processor overlap more elements than one long chain of steps would.
	var batch [256]float64
	for len(out) > 0 {
		values := batch[:min(len(batch), len(out))]
		for i := range values {
			// The conversion rounds the product; without it Go may fuse that with the sum.
			values[i] = float64(width * randomShare(state))
			state += GoldenRatio
		}
		for i, offset := range values {
			values[i] = scale * addDown(start, offset)
		}
		for i, value := range values {
			switch word := math.Float64bits(value); {
			case value > last:
				out[i] = roundDown[T](last)
			case unsafe.Sizeof(out[0]) == 8:
				out[i] = T(value)
			case word<<1 >= leastNormalFloat32<<1: // cutting bits off rounds toward 0, so a negative value first moves away from it
				out[i] = T(math.Float64frombits((word + uint64(int64(word)>>63)&beyondFloat32) &^ beyondFloat32))
			default:
				out[i] = roundDown[T](value)
			}
		}
		out = out[len(values):]
	}
}

// randomShare returns a value in [0, 1).
func randomShare(state uint64) float64 { return float64(int64(Scramble(state)>>11)) * 0x1p-53 }

// roundDown returns the highest T that is not above x.
func roundDown[T float](x float64) T {
	nearest := T(x)
	if float64(nearest) <= x {
		return nearest
	}
	// It is a float32. The next one down has a smaller magnitude if positive, and a larger one if negative.
	word := math.Float32bits(float32(x))
	return T(math.Float32frombits(word - 1 + word>>31<<1))
}

// addDown returns a + b, rounded toward -Inf. Neither may be -0. Taking the larger back out of the usual sum is exact,
// so if that sum is too high, at least one of the two differences is negative. Otherwise neither is.
func addDown(a, b float64) float64 {
	sum := a + b
	word, tooHigh := math.Float64bits(sum), math.Float64bits(b-(sum-a))|math.Float64bits(a-(sum-b))
	return math.Float64frombits(word - uint64(int64(tooHigh)>>63&(int64(word)>>63|1)))
}
