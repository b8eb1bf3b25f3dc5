package host

import (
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
	if t := job.Out.Type; t.Class == element.Float {
		bySize(t, nil, nil, randomFloats[float32], randomFloats[float64])(job)
	} else {
		bySize(t, randomWords[uint8], randomWords[uint16], randomWords[uint32], randomWords[uint64])(job)
	}
}

func randomWords[T word](job primitive.Random) {
	out, base, unused := elements[T](job.Out), T(job.Lo), 64-8*job.Out.Type.Size
	span := uint64(T(job.Hi) - base)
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

func randomFloats[T float](job primitive.Random) {
	out := elements[T](job.Out)
	low, high, last := fromBits[T](job.Lo), fromBits[T](job.Hi), fromBits[T](job.Last)
	precision := bySize(job.Out.Type, 0, 0, 24, 53)
	unit := 1 / T(uint64(1)<<precision)
	parallel.For(len(out), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			share := T(int64(scramble(job.Key+uint64(i)*goldenRatio)>>(64-precision))) * unit
			// The conversions round each product; without them Go may fuse one with the sum.
			switch value := T(low*(1-share)) + T(high*share); { //nolint:unconvert // see above
			case value < low:
				out[i] = low
			case value > last:
				out[i] = last
			default:
				out[i] = value
			}
		}
	})
}

func fromBits[T float](word uint64) T { return *(*T)(unsafe.Pointer(&word)) }
