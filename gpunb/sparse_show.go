package gpunb

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

// Display draws the matrix as [Show] does: its size, its longest row, and a picture of where its nonzeros are.
func (m *Sparse[T]) Display() (html, text string) { return m.inner().notFreed("Show").card() }

// String describes the matrix in a line: "3 × 3 sparse float32 with 3 nonzeros on cpu".
func (m *Sparse[T]) String() string { return m.inner().describe() }

func (m *sparseMatrix) title() string {
	return fmt.Sprintf("%s × %s sparse %v", units.Count(m.rows), units.Count(m.cols), m.elem)
}

func (m *sparseMatrix) describe() string {
	if err := Try(func() { m.notFreed("String") }); err != nil {
		return "<" + err.Error() + ">"
	}
	return fmt.Sprintf("%s with %s on %s", m.title(), units.Plural(m.nonzeros, "nonzero"), m.memory.device().Name())
}

func (m *sparseMatrix) card() (html, text string) {
	body := []display.Block{display.Facts("Nonzeros", "0")}
	if m.nonzeros > 0 {
		perRow := float64(m.nonzeros) / float64(m.rows)
		var empty string
		if m.emptyRows > 0 {
			empty = units.Count(m.emptyRows)
		}
		share := units.Number(100*perRow/float64(m.cols)) + "% of the matrix"
		if perRow > float64(m.cols) {
			share = "so some share a place"
		}
		body = []display.Block{display.Facts(
			"Nonzeros", fmt.Sprintf("%s (%s a row, %s)", units.Count(m.nonzeros), units.Number(perRow), share),
			"Longest row", fmt.Sprintf("row %s, with %s", units.Count(m.longestRow), units.Count(m.longest)),
			"Empty rows", empty,
		), m.pattern.Block()}
	}
	return bothForms(display.Card(display.Neutral, m.title(), "on "+m.memory.device().Name(), body...))
}
