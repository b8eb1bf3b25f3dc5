package bench_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
)

func ExampleSweep() {
	library := func(c bench.Case) bench.Trial {
		input, keys := gpunb.Random[uint32](c.N, 1).Download(), gpunb.Zeros[uint32](c.N)
		return bench.Trial{
			Reset: func() { keys.CopyFrom(input) },
			Run:   func() { gpunb.Sort(keys) },
			Check: func() error { return gpunb.Compare(keys, slices.Sorted(slices.Values(input))).Err() },
		}
	}
	plainGo := func(c bench.Case) bench.Trial {
		input, keys := gpunb.Random[uint32](c.N, 1).Download(), make([]uint32, c.N)
		return bench.Trial{Reset: func() { copy(keys, input) }, Run: func() { slices.Sort(keys) }}
	}
	result := bench.Sweep{
		Title:      "Sorting uint32",
		Sizes:      []int{1000, 10_000},
		Contenders: []bench.Contender{{Name: "slices.Sort", Setup: plainGo}, {Name: "gpunb.Sort", Setup: library}},
		Budget:     20 * time.Millisecond,
	}.Run()

	// gpunb.Show(result) draws the table of times.
	for _, m := range result.Measurements {
		fmt.Println(m.Case.N, m.Contender, m.Checked, m.Err)
	}
	// Output:
	// 1000 slices.Sort false <nil>
	// 1000 gpunb.Sort true <nil>
	// 10000 slices.Sort false <nil>
	// 10000 gpunb.Sort true <nil>
}

func ExampleInPlace() {
	sorting := bench.InPlace[uint32]{
		Input: func(c bench.Case) []uint32 { return bench.Uniform[uint32](c.N, 1) },
		Want:  slices.Sort[[]uint32],
	}
	result := bench.Sweep{
		Sizes: []int{1000},
		Contenders: []bench.Contender{
			sorting.Array("gpunb.Sort", func(keys *gpunb.Array[uint32]) { gpunb.Sort(keys) }),
			sorting.Slice("slices.Reverse", slices.Reverse),
		},
		Budget: 20 * time.Millisecond,
	}.Run()
	for _, m := range result.Measurements {
		fmt.Println(m.Contender, "is right:", m.Checked)
	}
	// Output:
	// gpunb.Sort is right: true
	// slices.Reverse is right: false
}

func ExampleOver() {
	histogram := func(c bench.Case) bench.Trial {
		bins := bench.Value[int](c, "bins")
		if bins > c.N {
			return bench.Trial{Skip: "there are more bins than values"}
		}
		values := gpunb.Random[float32](c.N, 1)
		return bench.Trial{Run: func() { gpunb.Histogram(values, bins, 0, 1).Free() }, Work: bench.Work{Elements: c.N}}
	}
	result := bench.Sweep{
		Sizes:      []int{100, 1000},
		Axes:       []bench.Axis{bench.Over("bins", 16, 256)},
		Contenders: []bench.Contender{{Name: "Histogram", Setup: histogram}},
		Budget:     20 * time.Millisecond,
	}.Run()
	for _, m := range result.Measurements {
		fmt.Printf("%v: %q\n", m.Case, m.Skipped)
	}
	// Output:
	// size 100, bins 16: ""
	// size 100, bins 256: "there are more bins than values"
	// size 1,000, bins 16: ""
	// size 1,000, bins 256: ""
}

func ExampleMeasurement_SpeedUp() {
	before := bench.Measurement{Runs: 30, WallTimes: bench.Times{Median: 6e-3, Low: 5.8e-3, High: 6.3e-3}}
	after := bench.Measurement{Runs: 30, WallTimes: bench.Times{Median: 2e-3, Low: 1.8e-3, High: 2.1e-3}}
	s := after.SpeedUp(before)
	fmt.Printf("%.1f (%.1f to %.1f) by the %s clock, significant: %v\n", s.Ratio, s.Low, s.High, s.Clock, s.Significant)
	// Output: 3.0 (2.8 to 3.5) by the wall clock, significant: true
}

func ExamplePeakOf() {
	peak := bench.PeakOf(gpunb.Default())
	fmt.Printf("Memory limits a kernel that does under %.1f operations for each byte.\n", peak.Flops/peak.Bandwidth)
}
