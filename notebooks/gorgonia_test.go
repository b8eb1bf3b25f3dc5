package notebooks_test

import (
	"testing"

	"github.com/gpunb/gpunb/internal/notebooktest"
)

// gorgoniaLesson is the one lesson that needs a GPU, and has a kernel of its own.
const gorgoniaLesson = "01_vecadd_gorgonia.ipynb"

func TestGorgoniaLesson(t *testing.T) {
	t.Run("saved", func(t *testing.T) { checkGorgoniaLesson(t, notebooktest.Saved(t, gorgoniaLesson)) })
	t.Run("run", func(t *testing.T) { checkGorgoniaLesson(t, lesson(t, gorgoniaLesson).Cells) })
}

func checkGorgoniaLesson(t *testing.T, cells []notebooktest.Cell) {
	for i, cell := range cells {
		if cell.Error+cell.Stderr != "" || cell.Stdout+cell.Plain == "" {
			t.Errorf("code cell %d failed or shows nothing: %s%s", i+1, cell.Stderr, cell.Error)
		}
	}
	wantIn(t, cells[0].Plain, "cuda:", "gorgonia.org/cu")
	wantIn(t, cellWith(t, cells, "With no context").Stdout, "InvalidContext")
	wantIn(t, cellWith(t, cells, "cu.LoadData").Plain, "4 blocks", "✓")
	wantIn(t, cellWith(t, cells, "sum[506:518]").Plain, "-1", "`const float *a`")
	wantIn(t, cellWith(t, cells, "gorgonia.WrapPtr").Plain, "✓", "counts elements, not bytes")
	wantIn(t, cellWith(t, cells, "change this line").Plain, "✗")
}
