package notebooks_test

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

const memoryLesson = "08_memory_and_races.ipynb"

// memoryShows holds on every device. The one racy kernel that is launched loses additions within each warp, so it is never right.
var memoryShows = []shown{
	{"func plainTranspose", 1, 0, []string{"0 0 5 10", "4 4 9 14"}},
	{"func transposing", 0, 0, []string{"16 lanes load 64 bytes from 2 sectors", "16 lanes store 64 bytes to 16 sectors"}},
	{"var tiledTransposes", 1, 0, []string{"Without the barrier: ✗ race on line 14", "on line 8", "With the barrier: no findings"}},
	{"var paddedTranspose", 0, 0, []string{"8 lanes load 32 bytes in 8 passes", "8 lanes load 32 bytes in 1 pass"}},
	{"var racySum", 0, 1, []string{"want 4932", "✗ race on line 4"}},
	{"var atomicSum", 1, 0, []string{"no findings"}},
	{"var treeSums", 2, 0, []string{"Divergent branches"}},
	{"A loop in float64", 1, 0, nil},
	{"func plainProduct", 1, 0, []string{"Each element of A and B is loaded 37 times"}},
	{"var tiledProducts", 1, 0, []string{
		"One barrier, n = 13: no findings", "One barrier, n = 37: ✗ race on line 11", "One barrier, n = 37: ✗ race on line 12",
		"reads it on line 14", "Both barriers, n = 37: no findings",
	}},
	{"change this line", 0, 0, []string{"✗ race on line 8"}},
}

type prediction struct{ sectors, shared, conflicts, atomics, divergent, instructions int }

var predictionRow = regexp.MustCompile(`(?m)^(\S.{13})((?: +\d+){6})$`)

// predictions reads the table that a cell prints, which must have these versions and no findings.
func predictions(t *testing.T, cell notebooktest.Cell, versions ...string) (all []prediction) {
	t.Helper()
	var names []string
	for _, row := range predictionRow.FindAllStringSubmatch(cell.Stdout, -1) {
		var n [6]int
		for i, field := range strings.Fields(row[2]) {
			n[i], _ = strconv.Atoi(field)
		}
		names, all = append(names, strings.TrimSpace(row[1])), append(all, prediction{n[0], n[1], n[2], n[3], n[4], n[5]})
	}
	if !slices.Equal(names, versions) || strings.Contains(cell.Plain, "✗") {
		t.Fatalf("want clean counts of %q, got:\n%s%s", versions, cell.Stdout, cell.Plain)
	}
	return all
}

// checkPredictions holds the counts to what the prose says of them.
func checkPredictions(t *testing.T, cells []notebooktest.Cell) {
	t.Helper()
	moves := predictions(t, cellWith(t, cells, "func predict"), "naive", "tiled", "padded")
	sums := predictions(t, cellWith(t, cells, "var shuffleSums"), "atomic", "interleaved", "sequential", "shuffles", "16 a thread")
	products := predictions(t, cellWith(t, cells, "var severalProduct"), "naive", "tiled", "4 × 4 a thread")
	atomic, interleaved, sequential, shuffles, several := sums[0], sums[1], sums[2], sums[3], sums[4]
	for claim, holds := range map[string]bool{
		"a tile leaves 10,400 sectors":        moves[0].sectors > 40_000 && moves[1].sectors == 10_400 && moves[2].sectors == 10_400,
		"padding removes every conflict":      moves[1].conflicts > 0 && moves[2].conflicts == 0,
		"a block makes one atomic addition":   atomic.atomics == 100_003 && interleaved.atomics == 98 && several.atomics == 7,
		"sequential addressing diverges less": 10*sequential.divergent < interleaved.divergent && 2*sequential.shared < interleaved.shared,
		"shuffles do less":                    shuffles.shared < sequential.shared && shuffles.instructions < sequential.instructions,
		"shuffles diverge once in each warp":  shuffles.divergent/(98*32) == 1,
		"16 a thread does least":              several.instructions < atomic.instructions && several.shared < shuffles.shared,
		"tiles cut the sectors sevenfold":     products[0].sectors/products[1].sectors == 7 && products[2].sectors < products[1].sectors,
		"4 × 4 needs a quarter of the reads":  products[1].shared == 4*products[2].shared && products[2].conflicts == 0,
	} {
		if !holds {
			t.Errorf("it is not so that %s:\n%+v\n%+v\n%+v", claim, moves, sums, products)
		}
	}
}

var printedSum = regexp.MustCompile(`\d+\.\d\d`)

func checkRounding(t *testing.T, printed string) {
	t.Helper()
	var sums []float64
	for _, text := range printedSum.FindAllString(printed, -1) {
		sums = append(sums, parseNumber(t, text))
	}
	if len(sums) != 3 || math.Abs(sums[1]-sums[0]) >= math.Abs(sums[2]-sums[0]) {
		t.Errorf("Reduce should be nearer to float64 than the float32 loop is:\n%s", printed)
	}
}

func checkMemorySweeps(t *testing.T, cells []notebooktest.Cell, gpu string) {
	t.Helper()
	for _, sweep := range []struct {
		source           string
		counted, timed   []string
		chartedWithNoGPU bool
	}{
		{"func transposeSweep", []string{"46,800 sectors", "10,400 sectors"}, []string{"7,000", "measured peak"}, true},
		{"func sumSweep", []string{"100,003", "12,599 sectors"}, []string{"30,000,003", "gpunb.Reduce", "measured peak"}, false},
		{"func productSweep", []string{"naive: 0.48", "4 × 4 a thread: 14.6"}, []string{"1,480", "measured peaks"}, true},
	} {
		cell := cellWith(t, cells, sweep.source)
		if gpu == "" {
			wantIn(t, cell.Plain, append(sweep.counted, "simulator")...)
		} else {
			wantIn(t, cell.Plain, append(sweep.timed, gpu)...)
		}
		if strings.Contains(cell.Plain, "failed") || strings.Contains(cell.Plain, "unchecked") {
			t.Errorf("a version is not known to be right:\n%s", cell.Plain)
		}
		if charts := len(picturesOf(t, cell)); (charts == 1) != (gpu != "" || sweep.chartedWithNoGPU) {
			t.Errorf("the cell with %q has %d charts", sweep.source, charts)
		}
	}
}

// checkMemory takes the name of the GPU, or "" for the simulator.
func checkMemory(t *testing.T, cells []notebooktest.Cell, gpu string) {
	t.Helper()
	cells = withoutRecorded(cells)
	for i, cell := range cells {
		if gpu == "" && strings.Contains(cell.Source, "var racySum") { // the one warning that is meant
			wantIn(t, cell.Stderr, "warning", "race", "atomicAdd")
			cells[i].Stderr = ""
		}
	}
	wantShown(t, cells, memoryShows)
	checkPredictions(t, cells)
	checkRounding(t, cellWith(t, cells, "A loop in float64").Stdout)
	checkMemorySweeps(t, cells, gpu)
}

func TestMemoryLessonOutputs(t *testing.T) {
	checkMemory(t, lesson(t, memoryLesson).Cells, gpuName())
}

func TestMemoryLessonNeedsNoNVRTC(t *testing.T) {
	t.Parallel()
	checkMemory(t, withoutNVRTC(t, memoryLesson), "")
}

func TestMemoryExerciseCanBeSolved(t *testing.T) {
	nvrtctest.Require(t)
	saved := notebooktest.Saved(t, memoryLesson)
	var declarations string
	for _, source := range []string{"func plainTranspose", "type problem", "func transposing", "func showFindings", "func adder"} {
		before, _, _ := strings.Cut(cellWith(t, saved, source).Source, "%%")
		declarations += before + "\n"
	}
	declarations = strings.Replace(declarations, `import "github.com/gpunb/gpunb/gpunb/bench"`, "", 1)
	answer := func(line string) string {
		return regexp.MustCompile(`.*// change this line`).ReplaceAllLiteralString(cellWith(t, saved, "change this line").Source, line)
	}
	cells := notebooktest.Shared(t).RunCells(t, nil,
		"import \"github.com/gpunb/gpunb/gpunb/bench\"\n"+declarations+
			answer("float x = t >= step ? part[t - step] : 0; __syncthreads(); part[t] += x;"),
		answer("if (t >= step) { float x = part[t - step]; __syncthreads(); part[t] += x; }"),
	).RequireSuccess(t).Cells
	wantIn(t, cells[0].Plain, "no findings", "✓ Match · 100 elements equal")
	wantIn(t, cells[1].Plain, "✗ divergent barrier")
	if strings.Contains(cells[1].Plain, "Match") {
		t.Errorf("a kernel with findings was launched:\n%s", cells[1].Plain)
	}
}
