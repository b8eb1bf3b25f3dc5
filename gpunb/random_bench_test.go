package gpunb_test

import (
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

// The loops draw from math/rand/v2's PCG, as a program without gpunb would.
func BenchmarkNativeRandom(b *testing.B) {
	r := seeded(1)
	raceFill(b, "Random/uint32", func(n int, into gpunb.Option) { gpunb.Random[uint32](n, 1, into) }, func(out []uint32) {
		for i := range out {
			out[i] = r.Uint32()
		}
	})
	raceFill(b, "Random/float32", func(n int, into gpunb.Option) { gpunb.Random[float32](n, 1, into) }, func(out []float32) {
		for i := range out {
			out[i] = r.Float32()
		}
	})
	raceFill(b, "RandomIn/int", func(n int, into gpunb.Option) { gpunb.RandomIn(n, 1, 1, 7, into) }, func(out []int) {
		for i := range out {
			out[i] = 1 + r.IntN(6)
		}
	})
	raceFill(b, "RandomIn/float32", func(n int, into gpunb.Option) { gpunb.RandomIn[float32](n, 1, -0.7, 3, into) }, func(out []float32) {
		for i := range out {
			out[i] = -0.7 + 3.7*r.Float32()
		}
	})
	raceFill(b, "RandomIn/float64", func(n int, into gpunb.Option) { gpunb.RandomIn(n, 1, -0.7, 3, into) }, func(out []float64) {
		for i := range out {
			out[i] = -0.7 + 3.7*r.Float64()
		}
	})
	raceFill(b, "RandMD5", func(n int, into gpunb.Option) { gpunb.RandMD5(n, 1, into) }, func(out []uint32) { plainMD5(out, 1) })
	raceIota[uint8](b, "Iota/uint8")
	raceIota[int](b, "Iota/int")
	raceIota[float32](b, "Iota/float32")
}

func raceIota[T gpunb.Number](b *testing.B, name string) {
	raceFill(b, name, func(n int, into gpunb.Option) { gpunb.Iota[T](n, into) }, func(out []T) {
		for i := range out {
			out[i] = T(i)
		}
	})
}

func raceFill[T any](b *testing.B, name string, fill func(n int, into gpunb.Option), plain func(out []T)) {
	raceLoop(b, name, func(n int) (primitive, loop func()) {
		into, out := gpunb.Into(gpunb.Zeros[T](n)), make([]T, n)
		return func() { fill(n, into) }, func() { plain(out) }
	})
}
