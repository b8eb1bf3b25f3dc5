package notebooks_test

import (
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

var sortShows = []shown{
	{"func plainSort", 0, 0, []string{"sorted keys 0 1 2 2 3 4 5 6 7 7", "their values 3 6 1 9 4 7 0 5 2 8"}},
	{"type pass", 0, 0, []string{"bit 0 2 0 6 4 2 5 7 3 1 7", "bit 1 0 4 5 1 2 6 2 7 3 7", "bit 2 0 1 2 2 3 4 5 6 7 7"}},
	{"func problem", 2, 0, []string{"10,000 × uint32", "keys 0, values 0.", "copied 1600000 bytes to sort 40000"}},
	{"const flagSource", 2, 0, []string{"10,000 × float32", "keys 0, values 0."}},
	{"type sorter", 4, 0, []string{"keys alone, descending 7 7 6 5 4 3 2 2 1 0", "their values 2 8 5 0 7 4 1 9 6 3"}},
	{"func testReversing", 1, 1, []string{"equal their keys ✓", "all differ ✗"}},
	{"gpunb.Random[float32](10_000", 1, 0, []string{"Distance from plain Go: 0."}},
	{"func showSorted", 0, 2, []string{"int32 0 3 5 8 -7 -4 -2 -1", "float32 0 0.25 2.5 9 -0.125 -1 -3 -40", "top bits 00000000 00111110"}},
	{"const flipSource", 3, 0, []string{"int32 -7 -4 -2 -1 0 3 5 8", "float32 -40 -3 -1 -0.125 0 0.25 2.5 9"}},
	{"bitIs.Inspect", 0, 0, []string{"player 6 0 4 2 5 1 7 3", "fill 1250 sectors", "32 launches move 50016"}},
	{"sweep.Run", 0, 0, []string{"slices.Sort", "gpunb.Sort", "32 passes, host flags", "262,144"}},
	{"add a line", 0, 1, []string{"want 126 301 308 314 704 720 1206 1231"}},
}

func TestSortLessonOutputs(t *testing.T) {
	cells := lesson(t, "03_radix_sort.ipynb").Cells
	wantShown(t, cells, sortShows)
	wantArrows(t, cellWith(t, cells, "type pass"), 3*10)

	race := cellWith(t, cells, "sweep.Run")
	wantCleanRace(t, race)
	if gpunb.Default().IsGPU() {
		wantIn(t, race.Plain, "32 passes, kernel flags", "4,194,304")
		return
	}
	wantIn(t, cellWith(t, cells, "const flagSource").Plain, "in the simulator")
	if wantIn(t, race.Plain, "There is no GPU"); strings.Contains(race.Plain, "kernel flags") {
		t.Errorf("a simulated kernel is in the race:\n%s", race.Plain)
	}
}

func TestSortLessonNeedsNoNVRTC(t *testing.T) {
	t.Parallel()
	wantShown(t, withoutNVRTC(t, "03_radix_sort.ipynb"), sortShows)
}
