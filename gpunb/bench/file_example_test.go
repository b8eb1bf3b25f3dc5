package bench_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gpunb/gpunb/gpunb/bench"
)

func sortingSweep(label string) bench.Sweep {
	sorting := bench.InPlace[int]{Input: func(c bench.Case) []int { return bench.Uniform[int](c.N, 1) }}
	return bench.Sweep{
		Label: label, Sizes: []int{100}, Budget: time.Millisecond,
		Contenders: []bench.Contender{sorting.Slice("sort", slices.Sort[[]int])},
	}
}

func ExampleResult_Save() {
	path := filepath.Join(os.TempDir(), fmt.Sprintf("sorting-%d.json", os.Getpid()))
	if err := sortingSweep("before").Run().Save(path); err != nil {
		log.Fatal(err)
	}
	result, err := bench.Load(path)
	os.Remove(path)
	fmt.Println(result.Label, result.Measurements[0].Case, err)
	// Output: before size 100 <nil>
}

func ExampleMerge() {
	both := bench.Merge(sortingSweep("before").Run(), sortingSweep("after").Run())
	for _, m := range both.Measurements {
		fmt.Println(m.Contender)
	}
	// Output:
	// sort (before)
	// sort (after)
}
