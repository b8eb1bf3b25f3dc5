package notebooks_test

import (
	"math"
	"regexp"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

const (
	benchmarkLesson = "05_sort_benchmark.ipynb"
	rightSort       = "✓ in order, paired and stable"
)

var benchmarkShows = []shown{
	{"func argsort", 1, 0, []string{"argsort 6 1 4 9 3 8 5 0 7 2"}},
	{"type faults", 0, 0, []string{
		"A right one " + rightSort,
		"6 of order, 0 of pairing, 0 of stability", "0 of order, 8 of pairing, 0 of stability", "0 of order, 0 of pairing, 1 of stability",
	}},
	{"func fiveTimes", 0, 0, []string{"slices.Sort on one core", "gpunb.Sort on"}},
	{"func measure", 0, 0, []string{"uint32 keys from 1 to 999", "All 10 sorts of 6214149 pairs: " + rightSort}},
	{"RandomIn[float32]", 0, 0, []string{"float32 keys in [0.1, 1.1)", "All 10 sorts of 6214149 pairs: " + rightSort}},
	{"allBits", 0, 0, []string{rightSort + " 10 2 ", rightSort + " 8 1 ", "✗ faults: 2310983 of order, 0 of pairing, 0 of stability"}},
	{"bench.Sweep", 0, 0, []string{"counting sort", "SortPairs, 10 bits", "1,048,576"}},
	{"change this line", 0, 1, []string{"want 618496 643072 663552 770048"}},
}

var timeAndSpeedUp = regexp.MustCompile(`([\d.]+) ms +([\d.]+) ×`)

func TestBenchmarkLessonOutputs(t *testing.T) {
	cells := lesson(t, benchmarkLesson).Cells
	wantShown(t, cells, benchmarkShows)
	device := gpunb.CPU() // which stands in for sim
	if gpunb.Default().IsGPU() {
		device = gpunb.Default()
	}
	for _, source := range []string{"func measure", "RandomIn[float32]"} {
		table := cellWith(t, cells, source).Plain
		wantIn(t, table, "mean event time "+device.String(), "mean wall time "+device.String())
		wantSpeedUpsOverFirstRow(t, table, 4)
	}
	wantSpeedUpsOverFirstRow(t, cellWith(t, cells, "allBits").Plain, 3)

	wantCleanRace(t, cellWith(t, cells, "bench.Sweep"))
}

// wantSpeedUpsOverFirstRow checks a table's arithmetic, whatever its times are.
func wantSpeedUpsOverFirstRow(t *testing.T, table string, rows int) {
	t.Helper()
	found := timeAndSpeedUp.FindAllStringSubmatch(table, -1)
	if len(found) != rows {
		t.Fatalf("want %d rows with a time and a speed-up:\n%s", rows, table)
	}
	for _, row := range found {
		want := parseNumber(t, found[0][1]) / parseNumber(t, row[1])
		if got := parseNumber(t, row[2]); !(math.Abs(got-want) <= 0.05+0.02*want) { // all three are rounded
			t.Errorf("the speed-up in %q should be %.2f:\n%s", row[0], want, table)
		}
	}
}
