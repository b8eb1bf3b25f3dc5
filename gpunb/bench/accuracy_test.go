package bench

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

const spinSource = `__global__ void spin(long long nanoseconds) {
	unsigned long long start, now;
	asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
	do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (now - start < nanoseconds);
}`

func printVerdict(b *testing.B, passed bool, format string, args ...any) {
	verdict := "ok  "
	if !passed {
		verdict = "MISS"
		b.Fail()
	}
	fmt.Printf(verdict+" "+format+"\n", args...)
}

// BenchmarkAccuracy prints how well a sweep times kernels that spin for a known time. Run it with -benchtime 1x.
func BenchmarkAccuracy(b *testing.B) {
	if !gpunb.Default().IsGPU() { // which fails if GPUNB_DEVICE names a GPU that is missing
		b.Skip("this needs a GPU")
	}
	spin := gpunb.MustCompile(spinSource).Kernel("spin")
	for _, c := range []struct {
		takes   time.Duration
		allowed float64
	}{{time.Millisecond, 0.02}, {10 * time.Microsecond, 0.1}, {2 * time.Microsecond, math.Inf(1)}} {
		for _, how := range []string{"plain", "Reset", "FlushL2"} {
			trial := Trial{Run: func() { spin.Launch(gpunb.Threads(1, 1), c.takes) }}
			if how == "Reset" {
				trial.Reset = idle
			}
			m := Sweep{Sizes: []int{1}, Contenders: []Contender{contenderOf("spin", trial)}, FlushL2: how == "FlushL2", Budget: time.Second / 2}.
				Run().Measurements[0]
			off := m.By(m.Clock).Median/c.takes.Seconds() - 1
			printVerdict(b, m.Err == nil && math.Abs(off) <= c.allowed, "%v, %s: %v (%+.1f%%, limit %.0f%%), wall %v, launch %v, %d batches of %d %q %v",
				c.takes, how, m.Device, 100*off, 100*c.allowed, m.Time, m.LaunchCost, m.Runs, m.Batch, m.Warnings, m.Err)
		}
	}
	fmt.Printf("%v peaks at %+v; its rated bandwidth is %g\n", gpunb.Default(), PeakOf(gpunb.Default()), gpunb.Default().Properties().Bandwidth)
}

// BenchmarkSelfRace prints how often a contender is called different from itself. Run it with -benchtime 1x.
func BenchmarkSelfRace(b *testing.B) {
	add := Contender{"VecAdd", func(c Case) Trial {
		x, y, sum := gpunb.Random[float32](c.N, 1), gpunb.Random[float32](c.N, 2), gpunb.Zeros[float32](c.N)
		return Trial{Run: func() { gpunb.VecAdd(x, y, gpunb.Into(sum)) }}
	}}
	sorting := InPlace[uint32]{Input: func(c Case) []uint32 { return gpunb.Random[uint32](c.N, 1).Download() }}
	for _, c := range []struct {
		Contender
		n int
	}{
		{add, 1 << 10}, {add, 1 << 22},
		{sorting.Array("gpunb.Sort", func(a *gpunb.Array[uint32]) { gpunb.Sort(a) }), 1 << 16},
		{sorting.Slice("slices.Sort", slices.Sort), 1 << 12},
	} {
		const races, allowed = 20, 2
		different, ratios := 0, []float64{}
		for range races {
			result := Sweep{Sizes: []int{c.n}, Contenders: []Contender{c.Contender, {"twin", c.Setup}}, Budget: 200 * time.Millisecond}.Run()
			s := result.Measurements[1].SpeedUp(result.Measurements[0])
			if s.Ratio == 0 {
				b.Fatalf("there is no speed-up in\n%v", result)
			}
			if ratios = append(ratios, s.Ratio); s.Significant {
				different++
			}
		}
		printVerdict(b, different <= allowed, "%s of %d: different from itself in %d of %d races (limit %d), at ratios from %.3f to %.3f",
			c.Name, c.n, different, races, allowed, slices.Min(ratios), slices.Max(ratios))
	}
}
