package notebooks_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/internal/notebooktest"
)

func TestMain(m *testing.M) { notebooktest.Main(m) }

// execution is one run of a lesson, with the results that it saved for its folder of recordings, by file name.
type execution struct {
	notebooktest.Result
	notebook []byte
	results  map[string]*bench.Result
}

var executed = map[string]execution{}

// primitivesOnly are the lessons that compile no kernel.
var primitivesOnly = []string{primitivesLesson, benchmarkLesson}

// lesson returns a lesson as it ran on the selected device, and ends the test if a cell failed.
func lesson(t *testing.T, name string) notebooktest.Result {
	t.Helper()
	return execute(t, name).RequireSuccess(t)
}

// execute runs a copy of a lesson once for all tests. On cpu, those that should need no NVRTC get none,
// which saves running them twice.
func execute(t *testing.T, name string) execution {
	t.Helper()
	if name == gorgoniaLesson && !gpunb.Default().IsGPU() {
		t.Skip("this lesson needs a GPU")
	}
	if run, done := executed[name]; done {
		return run
	}
	folder := t.TempDir()
	env := []string{"GPUNB_RECORD=" + folder}
	if gpunb.Default() == gpunb.CPU() && slices.Contains(primitivesOnly, name) {
		env = append(env, noNVRTC(t)...)
	}
	run := execution{Result: notebooktest.Shared(t).RunCopy(t, env, name), results: loadResults(t, folder)}
	var err error
	if run.notebook, err = os.ReadFile(run.Path); err != nil {
		t.Fatal(err)
	}
	run.Path = "" // the copy ends with this test
	executed[name] = run
	return run
}

func noNVRTC(t *testing.T) (env []string) {
	return []string{"GPUNB_DEVICE=cpu", "GPUNB_NVRTC=" + filepath.Join(t.TempDir(), "absent")}
}

func withoutNVRTC(t *testing.T, name string) []notebooktest.Cell {
	t.Helper()
	return notebooktest.Shared(t).RunCopy(t, noNVRTC(t), name).RequireSuccess(t).Cells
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
	ofMachine     = regexp.MustCompile(`/(home|Users|root|tmp)/\S+|"iopub\.`)
)

func TestEveryLessonRuns(t *testing.T) {
	for _, name := range lessonNames(t) {
		t.Run(name, func(t *testing.T) { checkCells(t, lesson(t, name).Cells) })
	}
}

func checkCells(t *testing.T, cells []notebooktest.Cell) {
	t.Helper()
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
}

func TestSavedLessonsNameOurKernelAndNoMachine(t *testing.T) {
	for _, name := range lessonNames(t) {
		checkSavedLesson(t, name)
	}
}

func checkSavedLesson(t *testing.T, name string) {
	t.Helper()
	text := readText(t, name)
	kernel := "gpunb"
	if name == gorgoniaLesson {
		kernel = "gpunb-gorgonia"
	}
	if !strings.Contains(text, `"name": "`+kernel+`"`) {
		t.Errorf("%s does not ask for the kernel %s", name, kernel)
	}
	if found := ofMachine.FindString(text); found != "" {
		t.Errorf("%s holds %s; save its outputs with gpunb run", name, found)
	}
}
