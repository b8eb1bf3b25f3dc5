package notebooks_test

import (
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

const splitValues = "split 41 26 53 93 62 31 59 58 97 23 84 64"

var splitShows = []shown{
	{"func plainSplit", 0, 0, []string{splitValues}},
	{"func places", 0, 0, []string{"before 0 0 1 1 2 3 3 3 4 4 4 5", "goes to 5 0 6 1 2 7 8 3 9 10 4 11", "numSet: 5"}},
	{"type arrows", 0, 0, []string{"31→[5] 41→[0]"}},
	{"const naiveSource", 1, 0, nil},
	{"const roundSource", 1, 0, []string{"distance 1 0 0 1 1 1 2 1 0 1 1 0 1", "distance 8 0 0 1 1 2 3 3 3 4 4 4 5"}},
	{"naiveScan.Inspect", 0, 0, []string{"2048 flags: the naive scan reads 2096128 elements, and doubling reads 43009 in 11 launches."}},
	{"const scatterSource", 1, 0, []string{splitValues}},
	{"func splitSlice", 6, 0, []string{"uint32 from the host", "float32 on the device", "10,000 elements equal"}},
	{"var badFlags", 0, 0, []string{"writes out[20], but out (argument 4) has 12 elements"}},
	{"gpunb.Try", 0, 0, []string{"[-1:0] is out of range for length 0"}},
	{"func safeSplit", 1, 0, []string{splitValues, "split of nothing empty"}},
	{"gpunb.Split", 1, 0, []string{"4,194,304 elements equal"}},
	{"change this line", 0, 1, []string{"want 0 2 2 5 6 6 10 11"}},
}

func TestSplitLessonOutputs(t *testing.T) {
	cells := lesson(t, "02_scan_and_split.ipynb").Cells
	wantShown(t, cells, splitShows)
	wantArrows(t, cellWith(t, cells, "type arrows"), 12)
	wantArrows(t, cellWith(t, cells, "var badFlags"), 12)
	wantIn(t, cellWith(t, cells, "gpunb.Split").Plain, gpunb.Default().Name())
}

func TestSplitLessonNeedsNoNVRTC(t *testing.T) {
	t.Parallel()
	wantShown(t, withoutNVRTC(t, "02_scan_and_split.ipynb"), splitShows)
}
