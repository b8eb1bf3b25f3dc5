package gpunb_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

// raceLoop reports how many times as fast a primitive is on cpu as the plain Go loop that does its job.
// For each size, prepare makes the data, with cpu as the default device, and returns the two contenders.
func raceLoop(b *testing.B, name string, prepare func(n int) (primitive, loop func())) {
	defer gpunb.Use(gpunb.Default())
	gpunb.Use(gpunb.CPU())
	for _, power := range []int{16, 18, 20, 24} {
		b.Run(fmt.Sprintf("%s/n=2^%d", name, power), func(b *testing.B) {
			primitive, loop := prepare(1 << power)
			var times [2][]time.Duration
			for b.Loop() {
				for i, run := range []func(){primitive, loop} {
					start := time.Now()
					run()
					times[i] = append(times[i], time.Since(start))
				}
			}
			median := func(i int) float64 { return float64(slices.Sorted(slices.Values(times[i]))[len(times[i])/2]) }
			b.ReportMetric(median(0), "ns/op")
			b.ReportMetric(median(1)/median(0), "x-loop")
		})
	}
}

func BenchmarkNativeGenerators(b *testing.B) {
	raceLoop(b, "Iota", func(n int) (primitive, loop func()) {
		into, out := gpunb.Into(gpunb.Zeros[uint32](n)), make([]uint32, n)
		return func() { gpunb.Iota[uint32](n, into) }, func() {
			for i := range out {
				out[i] = uint32(i)
			}
		}
	})
}
