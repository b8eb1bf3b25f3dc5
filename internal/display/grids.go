package display

import (
	"reflect"
	"strings"

	"github.com/gpunb/gpunb/internal/units"
)

const (
	maxGridRows = 32
	// elidedRows is how many rows stand for a grid that has too many.
	elidedRows = 9
	// maxPlanes is how many matrices stand for an array of three dimensions or more, with the gap.
	maxPlanes = 5
	// thinnestMap is the shortest side at which a picture says more than the numbers at the corners.
	thinnestMap = 9
)

// matrix is one plane of an array's last two dimensions.
type matrix struct {
	Array
	offset, rows, columns int
}

// Grids draws an array of two dimensions as a grid of numbers, or as a heat map if it is large.
// With more dimensions it draws the first and last few planes in that way.
func Grids(a Array) Block {
	outer, inner := a.Shape[:len(a.Shape)-2], a.Shape[len(a.Shape)-2:]
	about := a.Describe() + " · " + a.Where
	markup := "<div>" + span(boldName+";margin-right:8px", a.Name) + " " + span(muted, about) + "</div>"
	lines := []string{strings.TrimSpace(a.Name + "  " + about)}

	planes := ends(product(outer), maxPlanes)
	for _, p := range planes {
		var title string
		var plane Block
		if p == gap {
			title = "… " + units.Plural(product(outer)-len(planes)+1, "more plane")
		} else {
			plane = matrix{a, p * product(inner), inner[0], inner[1]}.draw(len(outer) > 0)
			if len(outer) > 0 {
				title = "[" + strings.Join(coordinates(outer, p), ", ") + ", :, :]"
			}
		}
		markup += `<div style="display:inline-block;vertical-align:top;margin:4px 20px 0 0">` +
			"<div>" + span(monospace, title) + "</div>" + plane.HTML + "</div>"
		lines = append(lines, strings.Trim(title+"\n"+plane.Text, "\n"))
	}
	return Block{frame(markup), strings.Join(lines, "\n")}
}

// draw returns the matrix without a frame. A heat map is smaller if it is one of several.
func (m matrix) draw(several bool) Block {
	numbers, whole := m.grid()
	if _, numeric := magnitude(reflect.Zero(m.Elem)); whole || !numeric || min(m.rows, m.columns) < thinnestMap {
		return Block{numbers.html(), numbers.text()}
	}
	side := 384
	if several {
		side = 192
	}
	picture := m.heatMap(side)
	return Block{
		picture.HTML + Folded("values at the corners", numbers.block()).HTML,
		numbers.text() + "\n" + picture.Text,
	}
}

// grid returns the matrix as numbers, and whether all of them fit.
func (m matrix) grid() (numbers sheet, whole bool) {
	rows := ends(m.rows, elidedRows)
	numbers = m.sheet(rows, ends(m.columns, alwaysWhole))
	fit := columnsFor(widestBox(numbers.rows))
	if m.columns <= alwaysWhole {
		fit = alwaysWhole
	}
	whole = m.rows <= maxGridRows && m.columns <= fit
	if whole {
		rows = between(0, m.rows)
	}
	return m.sheet(rows, ends(m.columns, fit)), whole
}

func (m matrix) sheet(rows, columns []int) sheet {
	values := make([][]reflect.Value, len(rows))
	for at, r := range rows {
		if r == gap {
			values[at] = make([]reflect.Value, len(columns))
		} else {
			values[at] = m.gather(m.offset+r*m.columns, columns)
		}
	}
	s, shading := sheet{indices: indexLabels(columns)}, scaleOf(values...)
	for at, label := range indexLabels(rows) {
		s.rows = append(s.rows, sheetRow{name: label, nameStyle: indexStyle, boxes: shadedBoxes(values[at], shading)})
	}
	return s
}
