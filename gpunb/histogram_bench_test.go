package gpunb_test

import (
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func BenchmarkNativeHistogram(b *testing.B) {
	raceLoop(b, "bytes", func(n int) (primitive, loop func()) {
		a, into, counts := gpunb.Random[uint8](n, 1), gpunb.Into(gpunb.Zeros[int](256)), new([256]int)
		xs := a.Download()
		return func() { gpunb.Histogram(a, 256, 0, 256, into) }, func() {
			clear(counts[:])
			for _, x := range xs {
				counts[x]++
			}
		}
	})
	raceHistogram(b, "int32", 100, 0, 1000, func(n int) *gpunb.Array[int32] { return gpunb.RandomIn[int32](n, 1, 0, 1000) })
	raceHistogram(b, "int32,equal", 100, 0, 1000, func(n int) *gpunb.Array[int32] { return gpunb.Full[int32](n, 7) })
	raceHistogram(b, "int,wide", 100, 0, 1e15, func(n int) *gpunb.Array[int] { return gpunb.RandomIn(n, 1, 0, int(1e15)) })
	raceHistogram(b, "int,manyBins", 1<<21, 0, 1e9, func(n int) *gpunb.Array[int] { return gpunb.RandomIn(n, 1, 0, int(1e9)) })
	raceHistogram(b, "float32", 100, 0, 1, func(n int) *gpunb.Array[float32] { return gpunb.Random[float32](n, 1) })
	raceHistogram(b, "float64", 100, 0, 1, func(n int) *gpunb.Array[float64] { return gpunb.Random[float64](n, 1) })
	raceHistogram(b, "float32,onEdges", 256, 0, 256, func(n int) *gpunb.Array[float32] {
		return gpunb.Convert[float32](gpunb.Random[uint8](n, 1))
	})
}

func raceHistogram[T int32 | int | float32 | float64](b *testing.B, name string, bins int, lo, hi T, data func(n int) *gpunb.Array[T]) {
	raceLoop(b, name, func(n int) (primitive, loop func()) {
		a, into, counts := data(n), gpunb.Into(gpunb.Zeros[int](bins)), make([]int, bins)
		xs := a.Download()
		return func() { gpunb.Histogram(a, bins, lo, hi, into) }, func() {
			clear(counts)
			for _, x := range xs {
				if lo <= x && x < hi {
					counts[min(int((x-lo)*T(bins)/(hi-lo)), bins-1)]++
				}
			}
		}
	})
}
