package display

import (
	"reflect"
	"slices"
	"strconv"
)

// maxFields is the most fields that a struct may have to get a row for each.
const maxFields = 8

// Strips draws arrays as rows, lined up by index. Of long ones it shows the start and the end.
func Strips(arrays ...Array) Block {
	var lengths []int
	for _, a := range arrays {
		lengths = append(lengths, a.Len())
	}
	slices.Sort(lengths)
	lengths = slices.Compact(lengths)
	longest := lengths[len(lengths)-1]

	// The elements' widths settle how many fit, so look at a few first.
	s := stripSheet(arrays, stripIndices(lengths, alwaysWhole))
	if longest > alwaysWhole {
		indexWidth := len(strconv.Itoa(longest-1)) - 1 // indices are in smaller type
		s = stripSheet(arrays, stripIndices(lengths, columnsFor(max(widestBox(s.rows), indexWidth))))
	}
	return s.block()
}

// stripIndices chooses about limit columns: the first few, and the last few of each of the ascending lengths.
func stripIndices(lengths []int, limit int) []int {
	longest := lengths[len(lengths)-1]
	if longest <= limit {
		return between(0, longest)
	}
	head := limit / 3
	tails := slices.DeleteFunc(slices.Clone(lengths), func(n int) bool { return n <= head })
	if len(tails) == 1 {
		head = limit - head - 1
	}
	indices := between(0, head)
	tail := max((limit-head)/len(tails)-1, 1)
	for _, n := range tails {
		indices = append(indices, between(max(n-tail, 0), n)...)
	}
	return withGaps(indices, longest)
}

func stripSheet(arrays []Array, indices []int) sheet {
	s := sheet{indices: indexLabels(indices)}
	for _, a := range arrays {
		rows := stripRows(a, a.gather(0, indices))
		for _, row := range rows {
			for at := range indices {
				if startsAt(indices, at) >= a.Len() {
					row.boxes[at] = box{}
				}
			}
		}
		rows[0].remark = a.Describe() + " · " + a.Where
		if a.Len() == 0 {
			rows[0].remark = "empty: " + rows[0].remark
		}
		s.rows = append(s.rows, rows...)
	}
	return s
}

// startsAt returns the first index that a column stands for.
func startsAt(indices []int, column int) int {
	if indices[column] != gap {
		return indices[column]
	}
	if column == 0 {
		return 0
	}
	return indices[column-1] + 1
}

// stripRows returns the one row of an array, or a row for each field of a small struct.
func stripRows(a Array, values []reflect.Value) []sheetRow {
	row := func(name string, values []reflect.Value) sheetRow {
		return sheetRow{name: name, nameStyle: boldName, boxes: shadedBoxes(values, scaleOf(values))}
	}
	var rows []sheetRow
	if a.Elem.Kind() == reflect.Struct && a.Elem.NumField() <= maxFields && !printsItself(a.Elem) && a.Len() > 0 {
		for f := range a.Elem.NumField() {
			name := a.Elem.Field(f).Name
			if name == "_" {
				continue
			}
			fields := make([]reflect.Value, len(values))
			for at, v := range values {
				if v.IsValid() {
					fields[at] = v.Field(f)
				}
			}
			rows = append(rows, row(a.Name+"."+name, fields))
		}
	}
	if rows == nil {
		rows = append(rows, row(a.Name, values))
	}
	return rows
}
