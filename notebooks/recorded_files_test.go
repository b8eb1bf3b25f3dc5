package notebooks_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
)

func TestRecordedResultsAreAGPUs(t *testing.T) {
	results := loadResults(t, recordedFolder)
	want := slices.Concat(slices.Collect(maps.Values(recordings))...)
	slices.Sort(want)
	if got := slices.Sorted(maps.Keys(results)); !slices.Equal(got, want) {
		t.Errorf("the folder has %q, want %q; make them with .ci/gpu save", got, want)
	}
	for file, result := range results {
		if err := fitToShow(result); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func TestLessonsShowRecordedResultsWithNoGPU(t *testing.T) {
	if gpunb.Default().IsGPU() {
		t.Skip("a GPU shows only its own results")
	}
	results := loadResults(t, recordedFolder)
	for name, files := range recordings {
		cells := lesson(t, name).Cells
		for _, file := range files {
			result := results[file]
			own, recorded := splitRecorded(cellWith(t, cells, `"`+file+`"`))
			if result == nil || len(recorded.Displays) < 2 {
				t.Errorf("%s does not show %s:\n%s", name, file, own.Plain)
				continue
			}
			wantIn(t, recorded.Displays[0]["text/plain"], "recorded on "+result.Label)
			// A picture says so itself, since it may be copied out of the notebook.
			wantIn(t, strings.Join(chartLabels(t, recorded), " "), result.Title, "recorded, not yours", result.Label)
			if !strings.Contains(own.Plain, result.Title) || strings.Contains(own.Plain, result.Label) {
				t.Errorf("before %s should come the cell's own result, of the same sweep:\n%s", file, own.Plain)
			}
		}
	}
}
