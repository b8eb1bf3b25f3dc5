package gpunb_test

import (
	"fmt"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func BenchmarkNativeScans(b *testing.B) {
	raceScans[uint32](b)
	raceScans[float32](b)
}

// raceScan gives both contenders the same elements, and an output that is made beforehand.
func raceScan[T gpunb.Number](
	b *testing.B, name string, prepare func(a *gpunb.Array[T], into gpunb.Option, xs, out []T) (primitive, loop func()),
) {
	raceLoop(b, fmt.Sprintf("%s/%T", name, T(0)), func(n int) (primitive, loop func()) {
		a := gpunb.Random[T](n, 1)
		return prepare(a, gpunb.Into(gpunb.Zeros[T](n)), a.Download(), make([]T, n))
	})
}

func raceScans[T gpunb.Number](b *testing.B) {
	type array = *gpunb.Array[T]
	raceScan(b, "Reduce", func(a array, _ gpunb.Option, xs, out []T) (primitive, loop func()) {
		return func() { gpunb.Reduce(a, gpunb.Add) }, func() {
			var sum T
			for _, x := range xs {
				sum += x
			}
			out[0] = sum
		}
	})
	raceScan(b, "Scan", func(a array, into gpunb.Option, xs, out []T) (primitive, loop func()) {
		return func() { gpunb.Scan(a, gpunb.Add, into) }, func() { runningSums(out, xs) }
	})
	raceScan(b, "ScanMaxBackward", func(a array, into gpunb.Option, xs, out []T) (primitive, loop func()) {
		return func() { gpunb.Scan(a, gpunb.Max, gpunb.Backward, gpunb.Exclusive, into) }, func() {
			var most T
			for i := len(xs) - 1; i >= 0; i-- {
				out[i], most = most, max(most, xs[i])
			}
		}
	})
	for _, length := range []int{3, 30, 4000} {
		raceScan(b, fmt.Sprint("MultiScan", length), func(a array, into gpunb.Option, xs, out []T) (primitive, loop func()) {
			rows := gpunb.Rows{Count: len(xs) / length, Len: length}
			return func() { gpunb.MultiScan(a, rows, gpunb.Add, into) }, func() {
				for lo := 0; lo+length <= len(xs); lo += length {
					runningSums(out[lo:], xs[lo:lo+length])
				}
			}
		})
		raceScan(b, fmt.Sprint("SegmentedScan", length), func(a array, into gpunb.Option, xs, out []T) (primitive, loop func()) {
			flags, _ := headsEvery[bool](seeded(1), len(xs), length)
			heads := gpunb.Upload(flags)
			return func() { gpunb.SegmentedScan(a, heads, gpunb.Add, into) }, func() {
				var sum T
				for i, x := range xs {
					if flags[i] {
						sum = 0
					}
					sum += x
					out[i] = sum
				}
			}
		})
	}
}

// Inlined in the loop over rows, this would keep its sum in memory, and be too easy to beat.
//
//go:noinline
func runningSums[T gpunb.Number](out, xs []T) {
	var sum T
	for i, x := range xs {
		sum += x
		out[i] = sum
	}
}
