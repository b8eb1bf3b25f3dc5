package gpunb_test

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

const firstSortChild = "GPUNB_TEST_FIRST_SORT"

var firstSorts = map[string]func() (sort func()){
	"uint32":  sortOf[uint32],
	"float64": sortOf[float64],
	"pairs": func() func() {
		keys, values := gpunb.Random[uint32](1<<24, 1), gpunb.Iota[uint32](1<<24)
		return func() { gpunb.SortPairs(keys, values) }
	},
}

func sortOf[K gpunb.Number]() func() {
	keys := gpunb.Random[K](1<<24, 1)
	return func() { gpunb.Sort(keys) }
}

// BenchmarkFirstSort gives the milliseconds that a new process, as a cell is, waits for the kernels of a sort of 2^24 keys:
// first with an empty cache, and then with the one that this leaves.
func BenchmarkFirstSort(b *testing.B) {
	if why := gpunb.Info().NoGPU; why != nil {
		b.Skip("this needs a GPU: ", why)
	}
	if name := os.Getenv(firstSortChild); name != "" {
		fmt.Fprint(os.Stderr, int64(gpunb.Time(firstSorts[name]()).Compile))
		return
	}
	for name := range firstSorts {
		b.Run(name, func(b *testing.B) {
			waits := map[string]time.Duration{}
			for b.Loop() {
				cache := b.TempDir()
				for _, unit := range []string{"ms-compiled", "ms-cached"} {
					child := exec.CommandContext(b.Context(), os.Args[0], "-test.run=NONE", "-test.bench=FirstSort", "-test.benchtime=1x")
					child.Env = append(os.Environ(), firstSortChild+"="+name, "GPUNB_CACHE="+cache)
					var said strings.Builder
					child.Stderr = &said
					err := child.Run()
					nanoseconds, notANumber := strconv.Atoi(said.String())
					if err != nil || notANumber != nil {
						b.Fatalf("%v: %s", err, &said)
					}
					waits[unit] += time.Duration(nanoseconds)
				}
			}
			for unit, wait := range waits {
				b.ReportMetric(wait.Seconds()*1e3/float64(b.N), unit)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
