package task

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/layout"
	"github.com/gpunb/gpunb/internal/units"
)

// Layout says where a type's fields lie in an array of structs, and so which columns it has as a struct of arrays.
type Layout struct {
	// Type is the type's name in Go.
	Type string
	// Size is the bytes of one struct, padding included.
	Size int
	// Fields has an entry for each column, in the order of declaration.
	Fields []Field
}

// Field is one number or bool in a struct, and one column of [Columns].
type Field struct {
	// Name is the way to it from the struct, such as "Mass", "Pos.X" or "V[2]". It is "" if the type is itself a number.
	Name string
	// Type is the name of its type in Go.
	Type string
	// Offset and Size are in bytes, within one struct.
	Offset, Size int
}

// LayoutOf returns the layout of T. Nested structs and fixed arrays are taken apart into their numbers and bools, exported
// or not. A complex number is one field. Padding, blank fields and fields of size 0 have no column.
//
// It panics with a [*gpunb.Error] if T holds a pointer, or would have no column or more than 1,024.
func LayoutOf[T any]() Layout { return publicLayout(layoutFor("LayoutOf", (*T)(nil))) }

// layoutFor returns the layout of T, given a nil *T.
func layoutFor(op string, tag any) *layout.Layout {
	l, err := layout.Of(reflect.TypeOf(tag).Elem())
	check(op, err)
	return l
}

func publicLayout(l *layout.Layout) Layout {
	fields := make([]Field, len(l.Fields))
	for i, f := range l.Fields {
		fields[i] = Field{Name: f.Name, Type: f.Elem.String(), Offset: f.Offset, Size: f.Elem.Size}
	}
	return Layout{Type: l.Elem.String(), Size: l.Elem.Size, Fields: fields}
}

// Display draws the layout as gpunb.Show does: a table of the fields, and of the padding between them.
func (l Layout) Display() (html, text string) {
	table := display.Table{Header: layoutRow("Field", "Type", "Offset", "Bytes")}
	end := 0
	padTo := func(offset int) {
		if offset > end {
			table.Rows = append(table.Rows, layoutRow("(padding)", "", strconv.Itoa(end), strconv.Itoa(offset-end)))
		}
	}
	for _, f := range l.Fields {
		padTo(f.Offset)
		table.Rows = append(table.Rows, layoutRow(f.Name, f.Type, strconv.Itoa(f.Offset), strconv.Itoa(f.Size)))
		end = f.Offset + f.Size
	}
	padTo(l.Size)
	const head, tail = 28, 3
	if rows := table.Rows; len(rows) > head+1+tail {
		table.Rows = append(append(rows[:head:head], layoutRow("…", "", "", "")), rows[len(rows)-tail:]...)
	}
	summary := fmt.Sprintf("%s, %s", units.Plural(l.Size, "byte"), units.Plural(len(l.Fields), "column"))
	card := display.Card(display.Neutral, l.Type, summary, table.Block())
	return card.HTML, card.Text
}

// String returns the table of [Layout.Display] as text.
func (l Layout) String() string {
	_, text := l.Display()
	return text
}

func layoutRow(name, goType, offset, size string) []display.Cell {
	return []display.Cell{{Text: name}, {Text: goType}, {Text: offset}, {Text: size}}
}
