package display

import (
	"reflect"
	"strconv"
	"strings"
)

const (
	// lineWidth is the room, in characters, for the elements of one row.
	lineWidth = 96
	// alwaysWhole is the length up to which nothing is elided, so that a lesson's small case is seen entire.
	alwaysWhole = 16
	maxColumns  = 32
)

// sheet is elements in rows under a line of indices. Strips, grids and differences are all sheets.
type sheet struct {
	indices []string
	rows    []sheetRow
}

type sheetRow struct {
	name      string
	nameStyle string
	boxes     []box
	remark    string
}

// box is one element. It has no shade if it is a gap or lies past its array's end.
type box struct {
	text, tooltip, shade string
	marked               bool
}

const (
	boldName   = "font-weight:600;font-size:13px"
	indexStyle = "font-size:10px;opacity:0.65"
)

// columnsFor returns how many elements of the given width fit in a row.
func columnsFor(widest int) int { return min(max(lineWidth/(widest+2), 6), maxColumns) }

func indexLabels(indices []int) []string {
	labels := make([]string, len(indices))
	for at, i := range indices {
		if labels[at] = strconv.Itoa(i); i == gap {
			labels[at] = "…"
		}
	}
	return labels
}

func shadedBoxes(values []reflect.Value, s scale) []box {
	boxes := make([]box, len(values))
	for at, v := range values {
		if !v.IsValid() {
			boxes[at].text = "…"
			continue
		}
		boxes[at] = box{text: brief(v), shade: s.shade(v)}
		if whole := exact(v); whole != boxes[at].text {
			boxes[at].tooltip = whole
		}
	}
	return boxes
}

func widestBox(rows []sheetRow) int {
	widest := 1
	for _, row := range rows {
		for _, b := range row.boxes {
			widest = max(widest, width(b.text))
		}
	}
	return widest
}

func (s sheet) block() Block { return Block{frame(s.html()), s.text()} }

func (s sheet) html() string {
	var b strings.Builder
	b.WriteString(`<table style="border-collapse:separate;border-spacing:2px;border:none;margin:0;width:auto;` +
		`table-layout:auto;color:inherit;` + monospace + `">`)
	if len(s.indices) > 0 {
		b.WriteString(openRow + `<td style="padding:0"></td>`)
		for _, label := range s.indices {
			b.WriteString(`<td style="padding:0 4px;text-align:center;white-space:nowrap;` + indexStyle + `">` + label + "</td>")
		}
		b.WriteString("</tr>")
	}
	for _, row := range s.rows {
		b.WriteString(openRow + `<td style="padding:0;text-align:right;white-space:nowrap">` +
			span("margin-right:6px;"+row.nameStyle, row.name) + "</td>")
		for _, box := range row.boxes {
			b.WriteString(box.html())
		}
		b.WriteString(`<td style="padding:0;text-align:left;white-space:nowrap">` +
			span(muted+"margin-left:8px;font-family:sans-serif", row.remark) + "</td></tr>")
	}
	return b.String() + "</table>"
}

func (b box) html() string {
	attributes := `style="padding:3px 5px;min-width:16px;text-align:center;white-space:nowrap`
	if b.shade != "" {
		attributes += ";border-radius:3px;background-color:" + b.shade
	}
	if b.marked {
		attributes += ";font-weight:bold"
	}
	if b.tooltip != "" {
		attributes += `" title="` + escape(b.tooltip)
	}
	return "<td " + attributes + `">` + escape(b.text) + "</td>"
}

func (s sheet) text() string {
	var lines [][]string
	if len(s.indices) > 0 {
		lines = append(lines, append([]string{""}, s.indices...))
	}
	for _, row := range s.rows {
		line := []string{row.name}
		for _, b := range row.boxes {
			if b.marked {
				b.text = "*" + b.text
			}
			line = append(line, b.text)
		}
		lines = append(lines, append(line, row.remark))
	}
	return align(lines, func(column int) bool { return column <= len(s.indices) })
}
