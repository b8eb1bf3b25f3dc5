package notebooks_test

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

const (
	exercisesLesson = "09_exercises.ipynb"
	solutionsFolder = "../gpunb/lab/testdata/solutions"
)

var exerciseCheck = regexp.MustCompile(`(lab\.\w+)\.Check\((\w+)Source\)`)

func TestExercisesLessonOutputs(t *testing.T) {
	nvrtctest.Require(t)
	cells := lesson(t, exercisesLesson).Cells
	wantIn(t, cells[0].Plain, "✗ rotate fails", "out[9] should be", "thread 1 of block 2 wrote", "✓ rotate passes")
	if len(cells) != 1+14 {
		t.Errorf("the prose promises fourteen exercises, and there are %d", len(cells)-1)
	}
	for _, cell := range cells[1:] {
		name := exerciseCheck.FindStringSubmatch(cell.Source)[2]
		signature := regexp.MustCompile(`__global__ .*\)`).FindString(cell.Source)
		wantIn(t, cell.Plain, signature, "given", "wanted", "✗ "+name+" fails", ", with ") // it was launched
		if cell.Stderr != "" {
			t.Errorf("%s warns: %s", name, cell.Stderr)
		}
	}
	for name, phrase := range map[string]string{"reverse": "race", "stencil": "over budget", "dot": "over budget", "transpose": "over budget"} {
		wantIn(t, cellWith(t, cells, name+"Source").Plain, phrase)
	}
}

func TestExercisesSayWhenThereIsNoNVRTC(t *testing.T) {
	cell := cellWith(t, notebooktest.Saved(t, exercisesLesson), "lab.Split")
	run := notebooktest.Shared(t).RunCells(t, noNVRTC(t), imports+"import \"github.com/gpunb/gpunb/gpunb/lab\"\n"+cell.Source)
	wantIn(t, run.RequireSuccess(t).Cells[0].Plain, "wanted", "cannot be checked here", "NVRTC")
}

func TestExercisesLessonQuotesTheSpecifications(t *testing.T) {
	quoted := strings.NewReplacer("\\n\",\n    \"", "\n").Replace(readText(t, exercisesLesson))
	count := 0
	for _, file := range []string{"maps.go", "blocks.go", "matrices.go"} {
		for _, spec := range regexp.MustCompile(`(?ms)^func plain.*?^}`).FindAllString(readText(t, "../gpunb/lab", file), -1) {
			if count++; !strings.Contains(quoted, strings.ReplaceAll(spec, "\t", "    ")) {
				t.Errorf("the lesson lacks\n%s", spec)
			}
		}
	}
	if want := strings.Count(quoted, "func plain"); count != want {
		t.Errorf("the lesson quotes %d specifications, and there are %d", want, count)
	}
}

func TestInstallationHasNoSolutions(t *testing.T) {
	site := notebooktest.Shared(t)
	inCUDA, inGo := readText(t, solutionsFolder, "split.cu"), readText(t, solutionsFolder, "solutions.go")
	for _, root := range []string{filepath.Join(site.Home, "library"), site.Lessons} {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && (slices.Contains([]string{inCUDA, inGo}, readText(t, path)) || strings.Contains(path, "solutions")) {
				t.Errorf("%s is installed", path)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}
