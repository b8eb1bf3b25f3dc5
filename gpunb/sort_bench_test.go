package gpunb_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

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

	median := func(xs []float64) float64 { return slices.Sorted(slices.Values(xs))[len(xs)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1e3*median(ours), "ms-gpunb")
	b.ReportMetric(1e3*median(theirs), "ms-numpy")
	b.ReportMetric(median(ratios), "times-as-fast")
	b.ReportMetric(slices.Min(theirs)/slices.Min(ours), "times-as-fast-at-best")
}
