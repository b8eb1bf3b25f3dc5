package notebooks_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const courseIndex = "README.md"

var (
	indexRow     = regexp.MustCompile(`(?m)^\|[ \d]+\| \[(.+)\]\((.+)\) \| .+ \| (\d+) \|$`)
	markdownLink = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	manualPage   = regexp.MustCompile("`(docs/[^`]+)`")
)

type indexEntry struct{ title, file, minutes string }

func readIndex(t *testing.T) (entries []indexEntry) {
	t.Helper()
	for _, row := range indexRow.FindAllStringSubmatch(proseOf(t, courseIndex), -1) {
		entries = append(entries, indexEntry{row[1], row[2], row[3]})
	}
	if entries == nil {
		t.Fatalf("found no lessons in %s", courseIndex)
	}
	return entries
}

type savedCell struct {
	Type   string   `json:"cell_type"`
	Source []string `json:"source"`
}

func (c savedCell) text() string { return strings.Join(c.Source, "") }

// savedCells takes a Markdown file for a notebook of one cell.
func savedCells(t *testing.T, name string) []savedCell {
	t.Helper()
	text := readText(t, name)
	if filepath.Ext(name) == ".md" {
		return []savedCell{{"markdown", []string{text}}}
	}
	var notebook struct{ Cells []savedCell }
	if err := json.Unmarshal([]byte(text), &notebook); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return notebook.Cells
}

// proseOf ends each cell with a newline.
func proseOf(t *testing.T, name string) string {
	t.Helper()
	var prose strings.Builder
	for _, cell := range savedCells(t, name) {
		if cell.Type == "markdown" {
			prose.WriteString(cell.text() + "\n")
		}
	}
	return prose.String()
}

func TestCourseIndexListsEveryLessonInOrder(t *testing.T) {
	var files []string
	for _, entry := range readIndex(t) {
		files = append(files, entry.file)
		if !strings.HasPrefix(proseOf(t, entry.file), "# "+entry.title+"\n") {
			t.Errorf("the title of %s is not %q", entry.file, entry.title)
		}
	}
	if !slices.IsSortedFunc(files, func(a, b string) int { return strings.Compare(a[:2], b[:2]) }) {
		t.Errorf("the index is out of order: %q", files)
	}
	if want := lessonNames(t); !slices.Equal(slices.Sorted(slices.Values(files)), want) {
		t.Errorf("the index has %q, want %q", files, want)
	}
}

// JupyterLab opens a Markdown file as raw text, so students get the index in the lesson that they see first.
func TestCourseIndexIsInTheTourToo(t *testing.T) {
	inTour := indexRow.FindAllString(proseOf(t, readIndex(t)[0].file), -1)
	if diff := cmp.Diff(indexRow.FindAllString(proseOf(t, courseIndex), -1), inTour); diff != "" {
		t.Errorf("(-%s +the tour):\n%s", courseIndex, diff)
	}
}

// The last lesson is all exercises, so it has not the shape of the others.
func TestCourseLessonsOpenWithTheirAimsAndEndWithAnExercise(t *testing.T) {
	entries := readIndex(t)
	if entries[len(entries)-1].file != exercisesLesson {
		t.Fatalf("the index does not end with %s", exercisesLesson)
	}
	for i, entry := range entries[:len(entries)-1] {
		t.Run(entry.file, func(t *testing.T) {
			cells := savedCells(t, entry.file)
			wantIn(t, cells[0].text(), "**Needs:**", "**Teaches:**", "**Takes:** about "+entry.minutes+" minutes", "#The-course)")
			ending := cells[len(cells)-3:]
			wantIn(t, ending[0].text(), "## Try it")
			wantIn(t, ending[1].text(), "%%")
			wantIn(t, ending[2].text(), "**Next:**", "("+entries[i+1].file+")")
			if n := strings.Count(proseOf(t, entry.file), "## Try it"); n != 1 {
				t.Errorf("it has %d exercises, want 1", n)
			}
		})
	}
}

func TestCourseLinksAreAlive(t *testing.T) {
	// Only this folder is copied for a student, so a link may not leave it.
	lessons := lessonNames(t)
	for _, page := range append([]string{courseIndex}, lessons...) {
		prose := proseOf(t, page)
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			file, heading := link[1], strings.ReplaceAll(link[2], "-", " ")
			if file == "" {
				file = page
			}
			switch {
			case strings.HasPrefix(file, "https://"):
			case !slices.Contains(lessons, file):
				t.Errorf("%s links to %q, which is not a lesson", page, file)
			case heading != "" && !strings.Contains(proseOf(t, file), "# "+heading+"\n"):
				t.Errorf("%s links to the heading %q, which %s lacks", page, heading, file)
			}
		}
		for _, named := range manualPage.FindAllStringSubmatch(prose, -1) {
			if _, err := os.Stat(filepath.Join("..", named[1])); err != nil {
				t.Errorf("%s names a page that is gone: %v", page, err)
			}
		}
	}
}
