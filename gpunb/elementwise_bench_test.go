package gpunb_test

import (
	"fmt"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func BenchmarkNativeArithmetic(b *testing.B) {
	raceArithmetic[uint8](b)
	raceArithmetic[int32](b)
	raceArithmetic[int64](b)
	raceArithmetic[float32](b)
	raceArithmetic[float64](b)
}

func raceArithmetic[T gpunb.Number](b *testing.B) {
	race := func(name string, call func(a, b *gpunb.Array[T], options ...gpunb.Option) *gpunb.Array[T], plain func(out, xs, ys []T)) {
		raceLoop(b, fmt.Sprintf("%s/%T", name, T(0)), func(n int) (primitive, loop func()) {
			left, right := gpunb.Random[T](n, 1), gpunb.RandomIn[T](n, 2, 1, 100)
			xs, ys, out, into := left.Download(), right.Download(), make([]T, n), gpunb.Into(gpunb.Zeros[T](n))
			return func() { call(left, right, into) }, func() { plain(out, xs, ys) }
		})
	}
	race("VecAdd", gpunb.VecAdd, func(out, xs, ys []T) {
		for i := range out {
			out[i] = xs[i] + ys[i]
		}
	})
	race("VecSub", gpunb.VecSub, func(out, xs, ys []T) {
		for i := range out {
			out[i] = xs[i] - ys[i]
		}
	})
	race("VecMul", gpunb.VecMul, func(out, xs, ys []T) {
		for i := range out {
			out[i] = xs[i] * ys[i]
		}
	})
	race("VecDiv", gpunb.VecDiv, func(out, xs, ys []T) {
		for i := range out {
			out[i] = xs[i] / ys[i]
		}
	})
}

func BenchmarkNativeConvert(b *testing.B) {
	raceConvert[float32, uint8](b)
	raceConvert[float32, int16](b)
	raceConvert[float32, int32](b)
	raceConvert[float32, int](b)
	raceConvert[float32, float64](b)
	raceConvert[float64, int32](b)
	raceConvert[float64, float32](b)
	raceConvert[int32, uint8](b)
	raceConvert[uint8, int32](b)
	raceConvert[int, int32](b)
	raceConvert[int32, int](b)
	raceConvert[uint8, float32](b)
	raceConvert[int32, float32](b)
	raceConvert[int, float64](b)
}

// The loop is Go's own conversion, which does not saturate.
func raceConvert[U, T gpunb.Number](b *testing.B) {
	raceLoop(b, fmt.Sprintf("%T-to-%T", T(0), U(0)), func(n int) (primitive, loop func()) {
		a := gpunb.RandomIn[T](n, 1, 0, 100)
		xs, out, into := a.Download(), make([]U, n), gpunb.Into(gpunb.Zeros[U](n))
		return func() { gpunb.Convert[U](a, into) }, func() {
			for i, x := range xs {
				out[i] = U(x)
			}
		}
	})
}

func BenchmarkNativeIndexed(b *testing.B) {
	raceIndexed[float32, int32](b)
	raceIndexed[float32, int](b)
	raceIndexed[float64, int](b)
	raceIndexed[[3]float32, int32](b)
}

func raceIndexed[T any, I gpunb.Integer](b *testing.B) {
	for _, pattern := range []string{"random", "ordered"} {
		prepare := func(n int) (from, to *gpunb.Array[T], index *gpunb.Array[I]) {
			if index = gpunb.Iota[I](n); pattern == "random" {
				gpunb.RandomIn(n, 1, 0, I(n), gpunb.Into(index))
			}
			return gpunb.Upload(anyBits[T](seeded(1), n)), gpunb.Zeros[T](n), index
		}
		name := fmt.Sprintf("%T-by-%T/%s", *new(T), I(0), pattern)
		raceLoop(b, "Gather/"+name, func(n int) (primitive, loop func()) {
			from, to, index := prepare(n)
			xs, out, order, into := from.Download(), to.Download(), index.Download(), gpunb.Into(to)
			return func() { gpunb.Gather(from, index, into) }, func() {
				for i, j := range order {
					out[i] = xs[j]
				}
			}
		})
		raceLoop(b, "Scatter/"+name, func(n int) (primitive, loop func()) {
			from, to, index := prepare(n)
			xs, out, order := from.Download(), to.Download(), index.Download()
			return func() { gpunb.Scatter(to, index, from) }, func() {
				for i, j := range order {
					out[j] = xs[i]
				}
			}
		})
	}
}
