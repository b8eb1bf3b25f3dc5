package display

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Cell is an entry of a Table.
type Cell struct {
	Text string
	// Detail follows in small print.
	Detail string
	// Tone, unless it is Neutral, tints the cell.
	Tone Tone
	// Bar, from 0 to 1, is the length of a bar drawn before the text.
	Bar float64
}

// Table is rows of cells. The first column names the rows.
type Table struct {
	Header []Cell
	Rows   [][]Cell
	// Numeric aligns the cells to the right and puts their details on a line of their own.
	Numeric bool
	// Names is the number of columns that name the rows, if that is more than one.
	Names int
}

// Facts is a table of names and values, given in turn. It leaves out those whose value is empty.
func Facts(namesAndValues ...string) Block {
	var t Table
	for rest := namesAndValues; len(rest) >= 2; rest = rest[2:] {
		if rest[1] != "" {
			t.Rows = append(t.Rows, []Cell{{Text: rest[0]}, {Text: rest[1]}})
		}
	}
	return t.Block()
}

// Block renders the table.
func (t Table) Block() Block {
	rows := t.Rows
	if t.Header != nil {
		rows = append([][]Cell{t.Header}, rows...)
	}
	var markup strings.Builder
	text := make([][]string, len(rows))
	for r, row := range rows {
		markup.WriteString(openRow)
		for c, cell := range row {
			markup.WriteString(t.cellHTML(cell, t.Header != nil && r == 0, c < max(1, t.Names)))
			text[r] = append(text[r], cell.plain())
		}
		markup.WriteString("</tr>")
	}
	return Block{frame(openTable + markup.String() + "</table>"), align(text, func(int) bool { return t.Numeric })}
}

func (c Cell) plain() string {
	if c.Detail == "" {
		return c.Text
	}
	return c.Text + " (" + c.Detail + ")"
}

func (t Table) cellHTML(cell Cell, inHeader, namesRow bool) string {
	tag, style, separator := "td", "font-size:13px;vertical-align:top;", " "
	if t.Numeric {
		style, separator = style+"text-align:right;white-space:nowrap;padding:3px 12px;border-bottom:"+hairline+";", "<br>"
	} else {
		style += "text-align:left;white-space:pre-wrap;padding:2px 16px 2px 0;"
	}
	if inHeader {
		tag, style = "th", style+"font-weight:600;"
	} else if namesRow {
		style += "opacity:0.75;white-space:nowrap;"
	}
	if cell.Tone != Neutral {
		style += "background-color:" + cell.Tone.tint(0.22) + ";"
	}
	content := escape(cell.Text)
	if cell.Bar > 0 {
		const fullBar = 200 // pixels
		content = fmt.Sprintf(`<span style="display:inline-block;height:10px;width:%.0fpx;margin-right:8px;border-radius:2px;background-color:%s"></span>`,
			max(1, min(cell.Bar, 1)*fullBar), Neutral.tint(0.85)) + content
	}
	details := []string{cell.Detail}
	if t.Numeric && utf8.RuneCountInString(cell.Detail) > 40 { // on one line, a few of these would outgrow the page
		details = strings.Split(cell.Detail, ", ")
	}
	for _, detail := range details {
		if detail != "" {
			content += separator + span(muted, detail)
		}
	}
	return "<" + tag + ` style="` + style + `">` + content + "</" + tag + ">"
}

// align lays out rows of text in columns. Further lines of a cell start under its first.
func align(rows [][]string, toRight func(column int) bool) string {
	var widths []int
	for _, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths = append(widths, 0)
			}
			widths[c] = max(widths[c], width(cell))
		}
	}
	lines := make([]string, len(rows))
	for r, row := range rows {
		for c, cell := range row {
			if widths[c] == 0 {
				continue
			}
			padding := strings.Repeat(" ", widths[c]-width(cell))
			cell = strings.ReplaceAll(cell, "\n", "\n"+strings.Repeat(" ", width(lines[r])))
			if toRight(c) {
				lines[r] += padding + cell + "  "
			} else {
				lines[r] += cell + padding + "  "
			}
		}
	}
	return trimLines(lines)
}

func width(s string) int { return utf8.RuneCountInString(s) }
