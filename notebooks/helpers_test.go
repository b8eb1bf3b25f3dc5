package notebooks_test

import (
	"encoding/base64"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/notebooktest"
)

var spaces = regexp.MustCompile(`\s+`)

// wantIn takes any run of white space for one space, so that phrases need not match a table's columns.
func wantIn(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(spaces.ReplaceAllString(text, " "), phrase) {
			t.Errorf("%q is missing from:\n%.3000s", phrase, text)
		}
	}
}

func cellWith(t *testing.T, cells []notebooktest.Cell, source string) notebooktest.Cell {
	t.Helper()
	for _, cell := range cells {
		if strings.Contains(cell.Source, source) {
			return cell
		}
	}
	t.Fatalf("no cell holds %q", source)
	return notebooktest.Cell{}
}

// shown is what the first cell that holds source must show.
type shown struct {
	source              string
	matches, mismatches int // verdicts of Compare
	phrases             []string
}

func wantShown(t *testing.T, cells []notebooktest.Cell, all []shown) {
	t.Helper()
	for _, want := range all {
		cell := cellWith(t, cells, want.source)
		wantIn(t, cell.Plain, want.phrases...)
		if good, bad := strings.Count(cell.Plain, "✓ Match"), strings.Count(cell.Plain, "✗ Mismatch"); good != want.matches || bad != want.mismatches {
			t.Errorf("the cell with %q has %d matches and %d mismatches, want %d and %d:\n%s",
				want.source, good, bad, want.matches, want.mismatches, cell.Plain)
		}
	}
	for i, cell := range cells {
		if cell.Stderr != "" {
			t.Errorf("code cell %d warns: %s", i+1, cell.Stderr)
		}
	}
}

var svgImage = regexp.MustCompile(`data:image/svg\+xml;base64,([^"]+)`)

type picture struct {
	Arrows []struct{} `xml:"path"`
	Labels []string   `xml:"g>text"`
}

// picturesOf requires that a cell's pictures are well formed, since a browser draws nothing of one that is not.
func picturesOf(t *testing.T, cell notebooktest.Cell) (pictures []picture) {
	t.Helper()
	for _, image := range svgImage.FindAllStringSubmatch(cell.HTML, -1) {
		var p picture
		if err := xml.NewDecoder(base64.NewDecoder(base64.StdEncoding, strings.NewReader(image[1]))).Decode(&p); err != nil {
			t.Fatal(err)
		}
		pictures = append(pictures, p)
	}
	return pictures
}

func wantArrows(t *testing.T, cell notebooktest.Cell, want int) {
	t.Helper()
	got := 0
	for _, p := range picturesOf(t, cell) {
		got += len(p.Arrows)
	}
	if got != want {
		t.Errorf("the pictures have %d arrows, want %d", got, want)
	}
}

// chartLabels returns the text of all of a cell's pictures.
func chartLabels(t *testing.T, cell notebooktest.Cell) string {
	t.Helper()
	var labels []string
	for _, p := range picturesOf(t, cell) {
		labels = append(labels, p.Labels...)
	}
	return strings.Join(labels, " ")
}

// wantPictures takes the number of pictures for the first cell that holds each source.
func wantPictures(t *testing.T, cells []notebooktest.Cell, counts map[string]int) {
	t.Helper()
	for source, want := range counts {
		if got := len(picturesOf(t, cellWith(t, cells, source))); got != want {
			t.Errorf("the cell with %q has %d pictures, want %d", source, got, want)
		}
	}
}

// wantCleanRace checks that a sweep's cell has a chart, and no contender that failed.
func wantCleanRace(t *testing.T, cell notebooktest.Cell) {
	t.Helper()
	if wantIn(t, cell.HTML, "<img"); strings.Contains(cell.Plain, "failed") {
		t.Errorf("a contender failed:\n%s", cell.Plain)
	}
}

// gpuName is the name of the selected device if that is a GPU, and otherwise "".
func gpuName() string {
	if d := gpunb.Default(); d.IsGPU() {
		return d.Name()
	}
	return ""
}

func parseNumber(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func readText(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
