package bench_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
)

func ExampleUniform() {
	fmt.Println(bench.Uniform[int8](6, 1))
	fmt.Println(gpunb.Random[int8](6, 1).Download())
	// Output:
	// [-36 94 -15 11 -57 56]
	// [-36 94 -15 11 -57 56]
}

func ExampleNormal() {
	fmt.Printf("%.2f\n", bench.Normal[float32](6, 1))
	fmt.Println(bench.Normal[int8](6, 1))
	// Output:
	// [-1.25 0.85 -2.83 0.14 -0.32 1.77]
	// [-21 13 -46 2 -6 28]
}

func ExampleZipf() {
	fmt.Println(bench.Zipf[int32](16, 1))
	// Output:
	// [3 2 7 0 14 1 13 14 1 0 1 7 10 0 14 0]
}

func ExampleFewDistinct() {
	keys := bench.FewDistinct[uint64](1000, 1)
	slices.Sort(keys)
	fmt.Println(len(slices.Compact(keys)))
	// Output: 16
}

func ExampleSorted() {
	fmt.Println(bench.Sorted[int8](6, 1))
	fmt.Println(bench.Reversed[int8](6, 1))
	fmt.Println(bench.NearlySorted[int8](6, 1))
	// Output:
	// [-92 -70 -3 1 75 94]
	// [94 75 1 -3 -70 -92]
	// [-3 -70 -92 1 75 94]
}

func ExampleInput() {
	sorting := bench.InPlace[uint32]{
		Input: func(c bench.Case) []uint32 { return bench.Input[uint32](bench.Value[string](c, "input"), c.N, 1) },
		Want:  slices.Sort[[]uint32],
	}
	result := bench.Sweep{
		Sizes:      []int{100},
		Axes:       []bench.Axis{bench.Over("input", "uniform", "reversed")}, // or bench.Distributions()...
		Contenders: []bench.Contender{sorting.Array("gpunb.Sort", func(a *gpunb.Array[uint32]) { gpunb.Sort(a) })},
		Budget:     time.Millisecond,
	}.Run()
	for _, m := range result.Measurements {
		fmt.Println(m.Case, m.Checked)
	}
	// Output:
	// size 100, input uniform true
	// size 100, input reversed true
}
