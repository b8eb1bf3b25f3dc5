package gpunb_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
)

// BenchmarkSortAgainstNumPy races the cpu device against ndarray.sort, in turns and in place on the same 2^24 keys.
// It needs a python3 that has NumPy, which sorts on one core. Each side sorts once before it is timed.
func BenchmarkSortAgainstNumPy(b *testing.B) {
	skipWithoutPython(b, "numpy")
	check := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	input, file := gpunb.Random[uint32](1<<24, 1, gpunb.On(gpunb.CPU())), filepath.Join(b.TempDir(), "keys")
	check(os.WriteFile(file, rawBytes(input.Download()), 0o600))

	peer := exec.CommandContext(b.Context(), "python3", "testdata/numpy_sort.py", file)
	peer.Stderr = os.Stderr
	requests, err := peer.StdinPipe()
	check(err)
	answers, err := peer.StdoutPipe()
	check(err)
	check(peer.Start())
	var version string
	_, err = fmt.Fscanln(answers, &version)
	check(err)
	b.Log("NumPy", version)

	keys := input.Clone()
	gpunb.Sort(keys)
	var ours, theirs, ratios []float64
	for b.Loop() {
		input.Clone(gpunb.Into(keys))
		our, their := gpunb.Time(func() { gpunb.Sort(keys) }).Wall.Seconds(), math.NaN()
		_, err = fmt.Fprintln(requests)
		check(err)
		_, err = fmt.Fscanln(answers, &their)
		check(err)
		ours, theirs, ratios = append(ours, our), append(theirs, their), append(ratios, their/our)
	}
	check(requests.Close())
	check(peer.Wait())
	want, err := os.ReadFile(file)
	check(err)
	if !bytes.Equal(rawBytes(keys.Download()), want) {
		b.Fatal("the two sorts disagree")
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1e3*median(ours), "ms-gpunb")
	b.ReportMetric(1e3*median(theirs), "ms-numpy")
	b.ReportMetric(median(ratios), "times-as-fast")
	b.ReportMetric(slices.Min(theirs)/slices.Min(ours), "times-as-fast-at-best")
}

// BenchmarkSortOnCPU races the cpu device against slices.Sort, in turns and on the same 2^24 keys.
func BenchmarkSortOnCPU(b *testing.B) {
	const n = 1 << 24
	input := gpunb.Random[uint32](n, 1, gpunb.On(gpunb.CPU()))
	keys, plain := input.Clone(), make([]uint32, n)
	held := func() int {
		var heap runtime.MemStats
		runtime.ReadMemStats(&heap)
		usage := gpunb.PoolUsage(gpunb.CPU())
		return int(heap.TotalAlloc) + usage.InUse + usage.Cached
	}
	before := held()
	gpunb.Sort(keys)
	extra := held() - before

	var ours, theirs time.Duration
	for b.Loop() {
		input.Clone(gpunb.Into(keys))
		input.CopyTo(plain)
		ours += gpunb.Time(func() { gpunb.Sort(keys) }).Wall
		theirs += gpunb.Time(func() { slices.Sort(plain) }).Wall
	}
	wantArray(b, keys, plain...)
	b.ReportMetric(ours.Seconds()*1e3/float64(b.N), "ms-gpunb")
	b.ReportMetric(theirs.Seconds()*1e3/float64(b.N), "ms-slices")
	b.ReportMetric(float64(theirs)/float64(ours), "times-as-fast")
	b.ReportMetric(float64(extra)/(4*n), "extra-arrays")
}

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
