package gpunb

import (
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/keep"
	"github.com/gpunb/gpunb/internal/units"
)

// KeptArrays returns a table of what is kept now, for [Show] or package fmt: each array's name, type, shape, size and device.
func KeptArrays() Displayer {
	all, err := keep.List()
	check("KeptArrays", err)
	return keptList(all)
}

type keptList []keep.Entry

func (l keptList) Display() (html, text string) { return bothForms(l.card()) }
func (l keptList) String() string               { return l.card().Text }

func (l keptList) card() display.Block {
	if len(l) == 0 {
		return display.Card(display.Neutral, "Nothing is kept", "")
	}
	table := display.Table{Header: []display.Cell{{Text: "name"}, {Text: "type"}, {Text: "shape"}, {Text: "size"}, {Text: "device"}}}
	total := 0
	for _, e := range l {
		place := display.Cell{Text: e.Place}
		if e.InHost && e.Place != e.Device {
			place.Detail = "in host memory"
		}
		table.Rows = append(table.Rows, []display.Cell{{Text: e.Name}, {Text: e.Type}, {Text: keep.ShapeOf(e)}, {Text: units.Bytes(e.Bytes)}, place})
		total += e.Bytes
	}
	return display.Card(display.Neutral, units.Plural(len(l), "kept array"), units.Bytes(total)+" in all", table.Block())
}
