package bench_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/plotting"
)

// threeSorts is the first cell of the manual.
func threeSorts() *bench.Result {
	sorting := bench.InPlace[uint32]{
		Input: func(c bench.Case) []uint32 { return bench.Uniform[uint32](c.N, 1) },
		Want:  slices.Sort[[]uint32],
	}
	result := bench.Sweep{
		Title: "Sorting uint32",
		Sizes: []int{1 << 8, 1 << 11, 1 << 14, 1 << 17},
		Contenders: []bench.Contender{
			sorting.Slice("slices.Sort", slices.Sort),
			sorting.Slice("stable", func(keys []uint32) { slices.SortStableFunc(keys, cmp.Compare) }),
			sorting.Array("gpunb.Sort", func(keys *gpunb.Array[uint32]) { gpunb.Sort(keys) }),
		},
	}.Run()
	gpunb.Show(result, plotting.Times(result))
	return result
}

func textBetween(t *testing.T, path, from, to string) string {
	data, err := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(data), from)
	text, _, found := strings.Cut(rest, to)
	if !found {
		t.Fatalf("%s has nothing from %q to %q (error: %v)", path, from, to, err)
	}
	return text
}

func TestThreeSortsTakeFifteenLines(t *testing.T) {
	cell := textBetween(t, "../../docs/benchmarking.md", "\n%%\n", "\n```")
	here := textBetween(t, "cell_test.go", "*bench.Result {\n\t", "\n\treturn result")
	if here = strings.ReplaceAll(here, "\n\t", "\n"); cell != here {
		t.Errorf("the manual has\n%s\nbut the test runs\n%s", cell, here)
	}
	lines := strings.Split("%%\n"+cell, "\n")
	if len(lines) > 15 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > 100 }) {
		t.Errorf("the cell has %d lines, or one of over 100 characters", len(lines))
	}

	if before := gpunb.Default(); !before.IsGPU() { // the simulator would take minutes
		defer gpunb.Use(before)
		gpunb.Use(gpunb.CPU())
	}
	result := threeSorts()
	if len(result.Measurements) != 3*4 || slices.ContainsFunc(result.Measurements, func(m bench.Measurement) bool { return !m.Checked || m.Time <= 0 }) {
		t.Errorf("got\n%v", result)
	}
}
