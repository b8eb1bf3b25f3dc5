package notebooks_test

import (
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/renameio/v2"

	"github.com/gpunb/gpunb/gpunb"
)

var toSave = flag.String("save", "", `the lessons for TestSaveLessons, by the start of their names, as in "07 08", or "all"`)

// outputTests are the tests of each lesson that need no second run of it.
var outputTests = map[string]func(*testing.T){
	"00_tour.ipynb":           TestTourOutputs,
	gorgoniaLesson:            TestGorgoniaLesson,
	"01_vecadd_lab.ipynb":     TestLabOutputs,
	"02_scan_and_split.ipynb": TestSplitLessonOutputs,
	"03_radix_sort.ipynb":     TestSortLessonOutputs,
	primitivesLesson:          TestPrimitivesLessonOutputs,
	benchmarkLesson:           TestBenchmarkLessonOutputs,
	multiformatLesson:         TestMultiformatLessonOutputs,
	benchmarkingLesson:        TestBenchmarkingLessonOutputs,
	memoryLesson:              TestMemoryLessonOutputs,
	exercisesLesson:           TestExercisesLessonOutputs,
}

func TestEveryLessonHasATestOfItsOutputs(t *testing.T) {
	for _, name := range lessonNames(t) {
		if outputTests[name] == nil {
			t.Errorf("%s is not in outputTests", name)
		}
	}
}

// lessonsToSave keeps the order of -save. Its "all" leaves out the lesson that needs CUDA's header.
func lessonsToSave(t *testing.T) (chosen []string) {
	t.Helper()
	for word := range strings.FieldsSeq(*toSave) {
		named := slices.DeleteFunc(lessonNames(t), func(name string) bool {
			if word == "all" {
				return name == gorgoniaLesson
			}
			return !strings.HasPrefix(name, word)
		})
		if len(named) == 0 {
			t.Fatalf("no lesson's name starts with %q", word)
		}
		chosen = append(chosen, named...)
	}
	return chosen
}

// TestSaveLessons renews the lessons' saved outputs and, on a GPU, their recorded results. Lessons time things, so they run
// one by one. Each is written before it is tested, so that a failed test does not cost another run.
func TestSaveLessons(t *testing.T) {
	names := lessonsToSave(t)
	if len(names) == 0 {
		t.Skip("this writes to the checkout, so it needs -save")
	}
	if !slices.Contains(names, gorgoniaLesson) { // with no header, the installation does not stop to set up that kernel
		t.Setenv("GPUNB_CUDA_HEADER", filepath.Join(t.TempDir(), "absent"))
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			run := execute(t, name)
			if err := renameio.WriteFile(name, run.notebook, 0o644); err != nil {
				t.Fatal(err)
			}
			if gpunb.Default().IsGPU() {
				for file, result := range run.results {
					if err := record(result, filepath.Join(recordedFolder, file)); err != nil {
						t.Errorf("%s is left as it was: %v", file, err)
					}
				}
			}
			checkSavedLesson(t, name)
			checkRecording(t, name)
			checkCells(t, run.RequireSuccess(t).Cells)
			outputTests[name](t)
		})
	}
}
