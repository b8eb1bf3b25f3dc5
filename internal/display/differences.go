package display

import (
	"slices"
)

// WrongKept is how many of the first wrong indices Differences needs to know, if there are that many.
const WrongKept = 16

// Differences draws got above want around the first of the ascending indices in wrong, with every digit,
// and marks the wrong elements.
func Differences(got, want Array, wrong []int) Block {
	const context, mostShown = 2, 8
	n := min(got.Len(), want.Len())
	var fitting sheet
	var indices []int
	for count, i := range wrong[:min(len(wrong), mostShown)] {
		indices = append(indices, between(max(i-context, 0), min(i+context+1, n))...)
		s := differenceSheet(got, want, withGaps(indices, n), wrong)
		if count > 0 && len(s.indices) > min(columnsFor(max(widestBox(s.rows), width(got.Index(i)))), alwaysWhole) {
			break
		}
		fitting = s
	}
	return fitting.block()
}

func differenceSheet(got, want Array, indices, wrong []int) sheet {
	s := sheet{indices: indexLabels(indices)}
	for side, a := range []Array{got, want} {
		row := sheetRow{name: a.Name, nameStyle: boldName}
		for at, v := range a.gather(0, indices) {
			b := box{text: "…"}
			if v.IsValid() {
				s.indices[at] = got.Index(indices[at])
				b = box{text: exact(v), shade: "rgba(128,128,128,0.12)"}
			}
			if slices.Contains(wrong, indices[at]) {
				b.shade, b.marked = []Tone{Bad, Good}[side].tint(0.4), side == 0
			}
			row.boxes = append(row.boxes, b)
		}
		s.rows = append(s.rows, row)
	}
	return s
}
