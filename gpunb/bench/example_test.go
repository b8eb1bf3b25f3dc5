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
