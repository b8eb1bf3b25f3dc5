package gpunb_test

import (
	"cmp"
	"fmt"
	"os/exec"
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
			primitive() // a first run pays for the pages of its output
			loop()
			var times [2][]time.Duration
			for b.Loop() {
				for i, run := range []func(){primitive, loop} {
					start := time.Now()
					run()
					times[i] = append(times[i], time.Since(start))
				}
			}
			ours, theirs := float64(median(times[0])), float64(median(times[1]))
			b.ReportMetric(ours, "ns/op")
			b.ReportMetric(theirs/ours, "x-loop")
		})
	}
}

// skipWithoutPython looks for module and does not import it, so that one that is there but broken fails the benchmark.
func skipWithoutPython(b *testing.B, module string) {
	b.Helper()
	find := fmt.Sprintf("import importlib.util, sys; sys.exit(not importlib.util.find_spec(%q))", module)
	if err := exec.CommandContext(b.Context(), "python3", "-c", find).Run(); err != nil {
		b.Skipf("this needs a python3 that has %s: %v", module, err)
	}
}

func median[T cmp.Ordered](xs []T) T { return slices.Sorted(slices.Values(xs))[len(xs)/2] }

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
