package notebooks_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/notebooktest"
)

const benchmarkingLesson = "07_benchmarking.ipynb"

var benchmarkingShows = []shown{
	{"func threeSorts", 0, 0, []string{"Chart: Three sorts", "slices.Sort", "stable sort", "gpunb.Sort", "100,000"}},
	{"const relaxSource", 0, 0, []string{"Mistaken: the first run", "compiling", "Mended: the second"}},
	{"func resetOrNot", 0, 0, []string{"fresh keys (cpu)", "no Reset (cpu)"}},
	{"func copiesOrNot", 0, 0, []string{"Go loop (cpu)", "copy and Reduce"}},
	{"func smallAdd", 0, 0, []string{"VecAdd (cold)", "VecAdd (warm)"}},
	{"func twins", 0, 0, []string{"One sample each", "A (cpu)", "B (cpu)"}},
	{"func shortcut", 0, 0, []string{"unchecked", "top 8 bits failed", "elements wrong"}},
	{"func crossover", 0, 0, []string{"gpunb.Sort with copies"}},
	{"func uploads", 0, 0, []string{"B/s", "pageable", "pinned"}},
	{"func roundTrips", 0, 0, []string{"pageable:", "pinned:", "no copies:"}},
	{"func sortBatches", 2, 0, []string{"Chart: One stream", "compute 4, transfer 8", "Chart: Four streams", "stream 4"}},
	{"func blockTuner", 0, 0, []string{"64 × 32 skipped", "2048 threads"}},
	{"func relaxInGo", 1, 0, []string{"after 256 steps 0.2260 0.3034"}},
	{"func intensities", 0, 0, []string{"at 0.25", "at 16", "measured peaks"}},
	{"func column", 0, 0, []string{"8,760 × float32", "from -5.7 to 25.7"}},
	{"func houseSorts", 0, 0, []string{"random", "Temperature", "Meter"}},
	{"result.Date", 0, 0, []string{"Measured on", "Chart: Sorting a year of readings", "Meter"}},
	{"change this line", 0, 1, []string{"2 of 3 elements wrong"}},
}

var benchmarkingCharts = map[string]int{
	"func threeSorts": 1, "func crossover": 1, "func uploads": 1, "func roundTrips": 1, "func sortBatches": 2,
	"func blockShapes": 1, "func intensities": 1, "func column": 1, "result.Date": 1,
}

func TestBenchmarkingLessonOutputs(t *testing.T) {
	cells := withoutRecorded(lesson(t, benchmarkingLesson).Cells)
	wantShown(t, cells, benchmarkingShows)
	wantIn(t, cellWith(t, cells, "func readTwice").Stdout, "A goroutine", "VecAdd on a stream, on "+gpunb.Default().Name())
	wantIn(t, cellWith(t, cells, "func scratch").Stdout, "Hour;Temperature;Meter 0;-4,3;2,43")
	wantPictures(t, cells, benchmarkingCharts)
	for i, cell := range cells {
		if strings.Contains(cell.Source, "func shortcut") {
			if strings.Contains(cell.Plain, "all bits failed") {
				t.Errorf("the honest sort failed:\n%s", cell.Plain)
			}
			continue
		}
		// The tuner's verdict says this of the block that is too large.
		plain := strings.ReplaceAll(cell.Plain, "1 value that failed or could not launch", "")
		if strings.Contains(plain, "failed") || strings.Contains(plain, "unchecked") {
			t.Errorf("code cell %d has a contender that failed or is unchecked:\n%s", i+1, cell.Plain)
		}
	}

	heatMap, roofline := cellWith(t, cells, "func blockShapes").Plain, cellWith(t, cells, "func intensities").Plain
	if gpu := gpunb.Default(); gpu.IsGPU() {
		wantIn(t, heatMap, "median time", gpu.Name())
		wantIn(t, roofline, "kernel", "at 256", gpu.Name())
		return
	}
	wantIn(t, cellWith(t, cells, "const relaxSource").Plain, "not a GPU's time")
	wantIn(t, roofline, "plain Go")
	wantTransposeCounts(t, cells)
}

func wantTransposeCounts(t *testing.T, cells []notebooktest.Cell) {
	t.Helper()
	wantIn(t, cellWith(t, cells, "func blockShapes").Plain, "sectors", "32: 2,560 at 2, 1,536 at 4, 1,536 at 8, 2,560 at 16, 4,608 at 32")
	wantIn(t, cellWith(t, cells, "func blockTuner").Plain, "Best: block 8 × 32", "not by time")
}

// benchmarkingSource returns the cell that holds a phrase, with each old text replaced by the new one after it.
func benchmarkingSource(t *testing.T, phrase string, oldNew ...string) string {
	t.Helper()
	source := cellWith(t, notebooktest.Saved(t, benchmarkingLesson), phrase).Source
	for pair := range slices.Chunk(oldNew, 2) {
		if !strings.Contains(source, pair[0]) {
			t.Fatalf("the cell with %q no longer has %q", phrase, pair[0])
		}
		source = strings.ReplaceAll(source, pair[0], pair[1])
	}
	return source
}

// benchmarkingBasics returns cells that declare what the later ones share, and time nothing.
func benchmarkingBasics(t *testing.T) (cells []string) {
	t.Helper()
	for _, phrase := range []string{
		"func threeSorts", "func byDevice", "const budget", "func plainSum", "func sizes", "const relaxSource", "func showBoth",
	} {
		declarations, _, _ := strings.Cut(benchmarkingSource(t, phrase), "%%")
		if cells == nil || strings.HasPrefix(declarations, "import") {
			cells = append(cells, "")
		}
		cells[len(cells)-1] += declarations
	}
	return cells
}

func TestBenchmarkingLessonOpensInFifteenLines(t *testing.T) {
	_, program, found := strings.Cut(notebooktest.Saved(t, benchmarkingLesson)[0].Source, ")\n\n")
	if lines := strings.Count(program, "\n") + 1; !found || lines > 15 {
		t.Errorf("the first cell has %d lines after its imports:\n%s", lines, program)
	}
}

// Only the cells with kernels run again. The roofline takes its branch for a GPU, at a size that suits the simulator.
func TestBenchmarkingKernelsNeedNoNVRTC(t *testing.T) {
	t.Parallel()
	cells := notebooktest.Shared(t).RunCells(t, noNVRTC(t), append(benchmarkingBasics(t),
		benchmarkingSource(t, "func blockShapes"),
		benchmarkingSource(t, "func blockTuner"),
		benchmarkingSource(t, "func relaxInGo"),
		benchmarkingSource(t, "func intensities", "gpunb.Default().IsGPU()", "true", "1<<19", "1<<11", "byDevice(10, 6)", "10"),
	)...).RequireSuccess(t).Cells
	wantTransposeCounts(t, cells)
	// These cells run in an empty folder.
	wantIn(t, cellWith(t, cells, "func blockShapes").Plain, "recorded/block-shapes.json is not beside this notebook")
	wantIn(t, cellWith(t, cells, "func relaxInGo").Plain, "✓ Match")
	// The simulator counts the intensities that the trial's Work claims.
	wantIn(t, cellWith(t, cells, "func intensities").Plain, "0.25 at 1, 1 at 4, 4 at 16, 16 at 64, 64 at 256, 256 at 1024")
}

func TestBenchmarkingExerciseHasAnAnswer(t *testing.T) {
	t.Parallel()
	answer := benchmarkingSource(t, "change this line", "slices.IsSorted(output)", "slices.Equal(output, slices.Sorted(slices.Values(input)))")
	cells := notebooktest.Shared(t).RunCells(t, nil, append(benchmarkingBasics(t), answer)...).RequireSuccess(t).Cells
	wantIn(t, cells[len(cells)-1].Plain, "✓ Match", "all zeros failed", "zeros, then the sum failed")
}
