package notebooks_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/bench"
	"github.com/gpunb/gpunb/internal/notebooktest"
)

const (
	recordedFolder = "recorded"
	notYours       = "Not your result"
	keptSamples    = 24
)

// recordings are the result files of each lesson, in order of name.
var recordings = map[string][]string{
	benchmarkingLesson: {"block-shapes.json", "crossover.json", "intensities.json", "round-trips.json", "uploads.json"},
	memoryLesson:       {"products.json", "sums.json", "transposes.json"},
}

func loadResults(t *testing.T, folder string) map[string]*bench.Result {
	t.Helper()
	files, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	results := map[string]*bench.Result{}
	for _, file := range files {
		if results[file.Name()], err = bench.Load(filepath.Join(folder, file.Name())); err != nil {
			t.Fatal(err)
		}
	}
	return results
}

// splitRecorded parts a cell's displays into those of its own run, and those from a recorded result's caption on.
func splitRecorded(cell notebooktest.Cell) (own, recorded notebooktest.Cell) {
	own = cell
	own.Displays, own.HTML, own.Plain = nil, "", ""
	part := &own
	for _, display := range cell.Displays {
		if strings.Contains(display["text/plain"], notYours) {
			part = &recorded
		}
		part.Displays = append(part.Displays, display)
		part.HTML += display["text/html"]
		part.Plain += display["text/plain"]
	}
	return own, recorded
}

// withoutRecorded keeps a recorded result from passing a test of the cell's own.
func withoutRecorded(cells []notebooktest.Cell) []notebooktest.Cell {
	own := make([]notebooktest.Cell, len(cells))
	for i, cell := range cells {
		own[i], _ = splitRecorded(cell)
	}
	return own
}

// fitToShow says why a result cannot stand for a GPU in a lesson.
func fitToShow(r *bench.Result) error {
	if !slices.ContainsFunc(r.Devices, func(d bench.Device) bool { return d.Name == r.Label && d.L2Bytes > 0 }) {
		return errors.New("its label does not name a GPU that it ran on")
	}
	if err := r.Err(); err != nil {
		return err
	}
	if slices.ContainsFunc(r.Measurements, func(m bench.Measurement) bool { return !m.Timed() || !m.Checked }) {
		return errors.New("a contender is not both checked and timed")
	}
	return nil
}

// record saves a result if it is fit to show, with its samples thinned evenly: they would be most of the file.
func record(r *bench.Result, path string) error {
	if err := fitToShow(r); err != nil {
		return err
	}
	thin := func(all []float64) []float64 {
		kept := make([]float64, min(len(all), keptSamples))
		for i := range kept {
			kept[i] = all[i*len(all)/len(kept)]
		}
		return kept
	}
	small := *r
	small.Measurements = slices.Clone(r.Measurements)
	for i := range small.Measurements {
		m := &small.Measurements[i]
		m.WallTimes.Samples, m.DeviceTimes.Samples = thin(m.WallTimes.Samples), thin(m.DeviceTimes.Samples)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return small.Save(path)
}

func TestOnlyAGPUsRightResultIsRecorded(t *testing.T) {
	const gpu = "Some GPU"
	measured := func() *bench.Result {
		times := bench.Times{Median: 2e-6, Low: 1e-6, High: 3e-6, Samples: slices.Repeat([]float64{1e-6, 2e-6, 3e-6}, 300)}
		return &bench.Result{Label: gpu, Devices: []bench.Device{{Name: "cpu"}, {Name: gpu, L2Bytes: 1 << 20}}, Measurements: []bench.Measurement{
			{Contender: "a", On: gpu, Checked: true, Runs: 900, Clock: bench.WallClock, WallTimes: times, DeviceTimes: times},
		}}
	}
	folder := filepath.Join(t.TempDir(), recordedFolder)
	if err := record(measured(), filepath.Join(folder, "right.json")); err != nil {
		t.Fatal(err)
	}
	for flaw, spoil := range map[string]func(*bench.Result){
		"on cpu":      func(r *bench.Result) { r.Label = "cpu" },
		"simulated":   func(r *bench.Result) { r.Measurements[0].On = "simulator" },
		"wrong":       func(r *bench.Result) { r.Measurements[0].Err = gpunb.ErrMismatch },
		"unchecked":   func(r *bench.Result) { r.Measurements[0].Checked = false },
		"interrupted": func(r *bench.Result) { r.Interrupted = true },
	} {
		r := measured()
		if spoil(r); record(r, filepath.Join(folder, flaw+".json")) == nil {
			t.Errorf("a result that is %s was recorded", flaw)
		}
	}
	got := loadResults(t, folder)["right.json"]
	if got.String() != measured().String() || len(got.Measurements[0].WallTimes.Samples) != keptSamples {
		t.Errorf("want the same table from %d samples, got:\n%v\n%+v", keptSamples, got, got.Measurements)
	}
}

func TestLessonsCanRecord(t *testing.T) {
	for name := range recordings {
		t.Run(name, func(t *testing.T) { checkRecording(t, name) })
	}
}

func checkRecording(t *testing.T, name string) {
	t.Helper()
	run := execute(t, name)
	if got := slices.Sorted(maps.Keys(run.results)); !slices.Equal(got, recordings[name]) {
		t.Errorf("the lesson recorded %q, want %q", got, recordings[name])
	}
	for file, result := range run.results {
		if result.Label != gpunb.Default().Name() {
			t.Errorf("%s is labelled %q, and ran on %v", file, result.Label, gpunb.Default())
		}
		if shown := cellWith(t, run.Cells, `"`+file+`"`).Plain; gpunb.Default().IsGPU() && strings.Contains(shown, "recorded") {
			t.Errorf("a GPU needs no recorded result:\n%s", shown)
		}
	}
}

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
			wantIn(t, chartLabels(t, recorded), result.Title, "recorded, not yours", result.Label)
			if !strings.Contains(own.Plain, result.Title) || strings.Contains(own.Plain, result.Label) {
				t.Errorf("before %s should come the cell's own result, of the same sweep:\n%s", file, own.Plain)
			}
		}
	}
}
