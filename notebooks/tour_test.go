package notebooks_test

import (
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func TestTourOutputs(t *testing.T) {
	cells := lesson(t, "00_tour.ipynb").Cells
	info := gpunb.Info()
	device := info.Device.Name()
	for source, phrases := range map[string][]string{
		"Show(gpunb.Info())": {device},
		"gpunb.VecAdd":       {"a + b", "1,024 × float32", "✓", device},
		"setSoFar":           {"set so far 0 0 0 0 1 1 2 2 2 2 3 4", "split 26 58 84 62 64 31 41 59 53 97 93 23", "The first 5 are even."},
		"bitIsZero":          {"split by bit 0 2 0 6 4 2 5 7 3 1 7", "split by bit 2 0 1 2 2 3 4 5 6 7 7"},
		"gpunb.SortPairs":    {"player 2 5 0 3 7 4 1 6"},
		"gpunb again":        {"slices.Sort", "✓", device},
		"sweep.Run":          {"Sorting uint32 keys", "gpunb in Go", device, "4M"},
		"vecAdd.Launch":      {"vecAdd(const float *a", "✓", "array of int64"},
		"transpose.Inspect":  {"1 finding", "race", "tile[1][0]", "32.0 passes"},
		"prices":             {"✗", "want 9 9 7 7 6 6 3 2 2"},
	} {
		cell := cellWith(t, cells, source)
		wantIn(t, cell.Plain, phrases...)
		if cell.Stderr != "" {
			t.Errorf("the cell with %q warns: %s", source, cell.Stderr)
		}
	}

	wantCleanRace(t, cellWith(t, cells, "sweep.Run"))
	if !info.Device.IsGPU() {
		wantIn(t, cellWith(t, cells, "vecAdd.Launch").Plain, "in the simulator")
		wantIn(t, cells[0].Plain, strings.TrimPrefix(info.NoGPU.Error(), "gpunb: "))
	}
}

func TestTourNeedsNoNVRTC(t *testing.T) {
	cells := withoutNVRTC(t, "00_tour.ipynb")
	wantIn(t, cells[0].Plain, "No NVRTC")
	wantIn(t, cellWith(t, cells, "vecAdd.Launch").Plain, "✓", "in the simulator")
	wantIn(t, cellWith(t, cells, "transpose.Inspect").Plain, "1 finding", "tile[1][0]")
}
