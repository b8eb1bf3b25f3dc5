package notebooks_test

import (
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

const multiformatLesson = "06_multiformat.ipynb"

// multiformatShows takes the name of the GPU, or "" for the simulator.
func multiformatShows(gpu string) []shown {
	timings := shown{"func perCall", 0, 0, []string{"There is no GPU here"}}
	accelerator := "simulator"
	if gpu != "" {
		timings = shown{"func perCall", 1, 0, []string{"16777216 points on " + gpu, "ratio", "one conversion to columns"}}
		accelerator = "GPU"
	}
	return []shown{
		{"var grow", 0, 0, []string{".Y 2.717 5.434", "24.45 27.17", ".Z 7.374 14.75", "66.37 73.74", accelerator}},
		timings,
		{"task.LayoutOf[Point]", 0, 0, []string{"structs: reading every X takes 6 sectors", "arrays: reading every X takes 2 sectors"}},
		{"const shiftSource", 0, 0, []string{"structs: each warp loads 24 sectors, and uses 33%", "arrays: each warp loads 8 sectors, and uses 100%"}},
		{"type Particle", 0, 0, []string{"32 bytes each", "Mass takes 8 sectors", "Mass takes 1 sector"}},
		{"func inPieces", 0, 0, []string{"Pieces(1): 0 errors", "Pieces(16): 0 errors"}},
		{"func mixed", 0, 0, []string{"Pinned to the CPU: 66 of 66", "Pinned to the " + accelerator + ": 0 of 66", "Eager: ", "Earliest finish: "}},
		{"change this line", 0, 1, []string{"transfers: 1", "4 of 4 elements wrong"}},
	}
}

func checkMultiformat(t *testing.T, cells []notebooktest.Cell, gpu string) {
	t.Helper()
	wantShown(t, cells, multiformatShows(gpu))
	if example := cellWith(t, cells, "var grow").Plain; !strings.Contains(example, "\n0 errors\n") {
		t.Errorf("the example has errors:\n%s", example)
	}
	if mixed := cellWith(t, cells, "func mixed").Plain; strings.Count(mixed, "ms, 0 errors") != 4 {
		t.Errorf("not every policy is free of errors:\n%s", mixed)
	}
	wantIn(t, cellWith(t, cells, "task.ConvertOn").Stdout, "conversion points to columns on cpu", "2 transfers, 0 errors")
	wantIn(t, cellWith(t, cells, "func originalShape").Stdout,
		"n = 10, a grid of 10 and blocks of 1: 0 errors", "n = 1023, a grid of 1023 and blocks of 1: 0 errors",
		"Grid.X is 0", "n = 1025, a grid of 1 and blocks of 2: 1023 errors",
		"n = 1024, with no Shape: 0 errors", "n = 1025, with no Shape: 0 errors")

	wantPictures(t, cells, map[string]int{"var grow": 1, "task.LayoutOf[Point]": 1, "type Particle": 1, "func inPieces": 2, "func mixed": 4})
	warning := "the simulator's time says nothing of a GPU's"
	if gpu != "" {
		warning = gpu
	}
	wantIn(t, chartLabels(t, cellWith(t, cells, "var grow")), "compute", "transfer", "conversion", warning)
}

func TestMultiformatLessonOutputs(t *testing.T) {
	checkMultiformat(t, lesson(t, multiformatLesson).Cells, gpuName())
}

func TestMultiformatLessonNeedsNoNVRTC(t *testing.T) {
	t.Parallel()
	checkMultiformat(t, withoutNVRTC(t, multiformatLesson), "")
}
