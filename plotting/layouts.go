package plotting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/gpunb/task"
	"github.com/gpunb/gpunb/internal/units"
)

const (
	// sectorSize is the unit in which a GPU reads memory, and one row of the picture.
	sectorSize = 32
	maxSectors = 20
	padding    = -1 // in place of a field's index
)

// Layouts draws the first few elements of a type twice, to scale: as an array of structs and as a struct of arrays. Each row
// is a sector, the 32 bytes that a GPU reads at once. Under each side it counts the sectors that hold the first field.
//
// A side shows at most 20 sectors, and a note tells of the rest. Layouts panics with a *gpunb.Error if l has no field, or
// one that lies outside the struct; a result of task.LayoutOf never does.
func Layouts(l task.Layout) *Chart {
	checkLayout(l)
	count := elementsToDraw(l)
	sides := [2]memory{arrayOfStructs(l, count), structOfArrays(l, count)}
	name := cmp.Or(brief(strings.TrimPrefix(l.Type, "main.")), "a type")
	p := newBarePlot(fmt.Sprintf("%d elements of %s, %s each", count, name, units.Plural(l.Size, "byte")), "", "")
	p.HideAxes()
	picture := newLayoutPicture(l, sides)
	p.Add(picture)
	chart := &Chart{plot: p, height: picture.height() + p.Title.TextStyle.Height("0") + p.Title.Padding + 2*margin}
	for _, side := range sides {
		chart.series = append(chart.series, "  "+side.title+": "+side.caption(brief(l.Fields[0].Name)))
		if side.sectors > maxSectors {
			chart.notes = append(chart.notes, fmt.Sprintf("%s: only %d of the %s sectors are drawn.", side.title, maxSectors, units.Count(side.sectors)))
		}
	}
	return chart
}

func checkLayout(l task.Layout) {
	const largest = 1 << 40 // so that no address overflows
	if len(l.Fields) == 0 || l.Size > largest {
		refuse("Layouts", "the layout has %s in %s; get one from task.LayoutOf",
			units.Plural(len(l.Fields), "field"), units.Plural(l.Size, "byte"))
	}
	for _, f := range l.Fields {
		if f.Offset < 0 || f.Size <= 0 || f.Size > l.Size || f.Offset > l.Size-f.Size {
			refuse("Layouts", "field %q, of %s at offset %d, is not within a struct of %s; get a layout from task.LayoutOf",
				brief(f.Name), units.Plural(f.Size, "byte"), f.Offset, units.Plural(l.Size, "byte"))
		}
	}
}

// elementsToDraw is enough for a few sectors of a small struct, and no more than fit of a large one.
func elementsToDraw(l task.Layout) int {
	count := 8
	for count < 32 && count*l.Size < 4*sectorSize {
		count *= 2
	}
	for count > 2 && count*l.Size > maxSectors*sectorSize {
		count /= 2
	}
	return count
}

// memory is one side of the picture.
type memory struct {
	title string
	cells []cell
	// labels name the rows, by their index.
	labels  map[int]string
	sectors int
}

// cell is one field of one element, or padding.
type cell struct{ address, size, field, element int }

func sectorsFor(bytes int) int { return (bytes + sectorSize - 1) / sectorSize }

func arrayOfStructs(l task.Layout, count int) memory {
	m := memory{title: "Array of structs", labels: map[int]string{}, sectors: sectorsFor(count * l.Size)}
	for row := range min(m.sectors, maxSectors) {
		m.labels[row] = fmt.Sprint(row * sectorSize)
	}
	var first []cell
	for i, f := range l.Fields {
		first = append(first, cell{address: f.Offset, size: f.Size, field: i})
	}
	slices.SortStableFunc(first, func(a, b cell) int { return cmp.Compare(a.address, b.address) })
	end := 0
	for _, c := range append(slices.Clone(first), cell{address: l.Size}) {
		if c.address > end {
			first = append(first, cell{address: end, size: c.address - end, field: padding})
		}
		end = max(end, c.address+c.size)
	}
	for element := range count {
		for _, c := range first {
			c.address, c.element = c.address+element*l.Size, element
			m.cells = append(m.cells, c)
		}
	}
	return m
}

// structOfArrays starts each column on a new sector, as a device does.
func structOfArrays(l task.Layout, count int) memory {
	m := memory{title: "Struct of arrays", labels: map[int]string{}}
	for i, f := range l.Fields {
		m.labels[m.sectors] = f.Name
		for element := range count {
			m.cells = append(m.cells, cell{address: m.sectors*sectorSize + element*f.Size, size: f.Size, field: i, element: element})
		}
		m.sectors += sectorsFor(count * f.Size)
	}
	return m
}

// caption says how many sectors hold the first field, which has the given name.
func (m memory) caption(name string) string {
	sectors, next := 0, 0 // a field's cells are in order of address
	for _, c := range m.cells {
		if c.field == 0 {
			end := sectorsFor(c.address + c.size)
			sectors, next = sectors+end-max(next, c.address/sectorSize), end
		}
	}
	return fmt.Sprintf("reading every %s takes %s", cmp.Or(name, "element"), units.Plural(sectors, "sector"))
}
