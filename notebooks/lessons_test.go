package notebooks_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/notebooktest"
)

func TestMain(m *testing.M) { notebooktest.Main(m) }

var executed = map[string]notebooktest.Result{}

// primitivesOnly are the lessons that compile no kernel.
var primitivesOnly = []string{primitivesLesson, benchmarkLesson}

// lesson runs a copy of a lesson on the selected device, once for all tests. On cpu, those that should need
// no NVRTC get none, which saves running them twice.
func lesson(t *testing.T, name string) notebooktest.Result {
	t.Helper()
	if name == gorgoniaLesson && !gpunb.Default().IsGPU() {
		t.Skip("this lesson needs a GPU")
	}
	result, done := executed[name]
	if !done {
		var env []string
		if gpunb.Default() == gpunb.CPU() && slices.Contains(primitivesOnly, name) {
			env = noNVRTC(t)
		}
		result = notebooktest.Shared(t).RunCopy(t, env, name)
		result.Path = "" // the copy ends with this test
		executed[name] = result
	}
	return result.RequireSuccess(t)
}

func noNVRTC(t *testing.T) (env []string) {
	return []string{"GPUNB_DEVICE=cpu", "GPUNB_NVRTC=" + filepath.Join(t.TempDir(), "absent")}
}

func lessonNames(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob("*.ipynb")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no lessons: %v", err)
	}
	return names
}

var (
	hasMain       = regexp.MustCompile(`(?m)^(%%|%main)\s*$`)
	badFormatting = regexp.MustCompile(`%!\w?\(`)
	needsNetwork  = regexp.MustCompile(`(?i)<script|(src|href)="(https?:)?//`)
)

func TestEveryLessonRuns(t *testing.T) {
	for _, name := range lessonNames(t) {
		t.Run(name, func(t *testing.T) {
			cells := lesson(t, name).Cells
			if len(cells) == 0 {
				t.Fatal("the lesson has no code")
			}
			for i, cell := range cells {
				shown := cell.Stdout + cell.Stderr + cell.Plain
				if hasMain.MatchString(cell.Source) && shown == "" {
					t.Errorf("code cell %d runs and shows nothing", i+1)
				}
				if badFormatting.MatchString(shown) {
					t.Errorf("code cell %d has a bad format verb:\n%s", i+1, shown)
				}
				if found := needsNetwork.FindString(cell.HTML); found != "" {
					t.Errorf("code cell %d needs JavaScript or the network: %s", i+1, found)
				}
				for _, display := range cell.Displays {
					if display["text/plain"] == "" && display["text/html"] != "" { // a progress bar ends empty
						t.Errorf("code cell %d has a display with no plain text", i+1)
					}
				}
			}
		})
	}
}

func TestSavedLessonsNameOurKernelAndNoMachine(t *testing.T) {
	machine := regexp.MustCompile(`/(home|Users|root|tmp)/\S+|"iopub\.`)
	for _, name := range lessonNames(t) {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		kernel := "gpunb"
		if name == gorgoniaLesson {
			kernel = "gpunb-gorgonia"
		}
		if !strings.Contains(string(data), `"name": "`+kernel+`"`) {
			t.Errorf("%s does not ask for the kernel %s", name, kernel)
		}
		if found := machine.Find(data); found != nil {
			t.Errorf("%s holds %s; save its outputs with gpunb run", name, found)
		}
	}
}

func TestTourNeedsNoNVRTC(t *testing.T) {
	cells := withoutNVRTC(t, "00_tour.ipynb")
	wantIn(t, cells[0].Plain, "No NVRTC")
	wantIn(t, cellWith(t, cells, "vecAdd.Launch").Plain, "✓", "in the simulator")
	wantIn(t, cellWith(t, cells, "transpose.Inspect").Plain, "1 finding", "tile[1][0]")
}
