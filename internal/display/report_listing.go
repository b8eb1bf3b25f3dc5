package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/units"
)

// measure is a column of the margin: its heading in two lines, and what it means.
type measure struct{ upper, lower, meaning string }

func measures() []measure {
	return []measure{
		{"active", "lanes", "Active lanes: the share of a warp's 32 threads that ran the line."},
		{"global", "requests", "A request is one warp's load, store or atomic."},
		{"sectors a", "request", "A sector is 32 bytes; 32 neighbouring floats fill 4."},
		{"bank", "conflicts", "A bank conflict is an extra pass over shared memory."},
		{"divergent", "branches", "A branch diverges when a warp's threads go different ways."},
		{"", "barriers", "Barriers count once a block."},
		{"", "flops", "A multiply-add is 2 flops."},
	}
}

// margin returns a cell for each of the measures. Wasteful values have the tone Notice.
func margin(c report.Counts) []Cell {
	cell := func(n int, text string, wasteful bool) Cell {
		switch {
		case n == 0:
			return Cell{}
		case wasteful:
			return Cell{Text: text, Tone: Notice}
		}
		return Cell{Text: text}
	}
	count := func(n int, wasteful bool) Cell {
		if n >= 1e7 {
			return cell(n, units.Count((n+5e5)/1e6)+"M", wasteful)
		}
		return cell(n, units.Count(n), wasteful)
	}
	t, percent := report.Global(&c), 100*c.ActiveLanes/max(warpSize*c.Instructions, 1)
	return []Cell{
		cell(c.Instructions, strconv.Itoa(percent)+"%", percent <= 50),
		count(t.Requests, false),
		// No layout can improve on one sector a request, however little of it is used.
		cell(t.Requests, units.Number(float64(t.Sectors)/float64(max(t.Requests, 1))), t.Sectors > t.Requests && t.Sectors*sectorBytes >= 2*t.Bytes),
		count(c.BankConflicts, 4*c.BankConflicts >= c.SharedRequests),
		count(c.DivergentBranches, 4*c.DivergentBranches >= c.Branches),
		count(c.Barriers, false),
		count(c.Flops, false),
	}
}

// listedRow is a line of source or, without a number, a file's name or a stretch that is left out.
type listedRow struct {
	sourceLine
	number, code string
	isName       bool
	cells        []Cell
}

func listedRows(files []sourceFile) (rows []listedRow) {
	for _, f := range files {
		if len(files) > 1 {
			rows = append(rows, listedRow{code: visible(f.name), isName: true})
		}
		numbers := f.listed()
		elide := func(from, to int, always bool) {
			counted := 0
			for n := range f.lines {
				if from < n && n < to {
					counted++
				}
			}
			if counted > 0 {
				rows = append(rows, listedRow{code: "⋮ " + units.Plural(counted, "less busy line")})
			} else if always && to > from+1 {
				rows = append(rows, listedRow{code: "⋮ " + units.Plural(to-from-1, "line")})
			}
		}
		previous := 0
		for i, code := range f.code(numbers) {
			elide(previous, numbers[i], i > 0)
			row := listedRow{number: strconv.Itoa(numbers[i]), code: code}
			if line := f.lines[numbers[i]]; line != nil {
				row.sourceLine = *line
			}
			rows, previous = append(rows, row), numbers[i]
		}
		elide(previous, len(f.text)+1, false)
	}
	return rows
}

// listing draws the source, with marks to its left and the measures that have any value to its right.
func listing(files []sourceFile) Block {
	rows := listedRows(files)
	if rows == nil {
		return Block{}
	}
	margins := make([][]Cell, len(rows))
	for r, row := range rows {
		margins[r] = margin(row.counts)
	}
	var used []measure
	var legend string
	for m, measure := range measures() {
		if slices.ContainsFunc(margins, func(cells []Cell) bool { return cells[m].Text != "" }) {
			used, legend = append(used, measure), legend+measure.meaning+" "
			for r := range rows {
				rows[r].cells = append(rows[r].cells, margins[r][m])
			}
		}
	}
	markupLegend := legend
	if slices.ContainsFunc(slices.Concat(margins...), func(c Cell) bool { return c.Tone == Notice }) {
		markupLegend, legend = legend+"Bold orange values are wasteful.", legend+"* marks wasteful values."
	}
	drawn := Block{listingHTML(rows, used) + Note(markupLegend).HTML, listingText(rows, used)}
	if legend != "" {
		drawn.Text += "\n\n" + strings.Join(wrap(legend, reportWidth), "\n")
	}
	return drawn
}

// marks returns the numbers of the row's first findings, and a count of the others.
func (l sourceLine) marks() (numbers []string, more string) {
	const most = 3
	for _, n := range l.findings[:min(len(l.findings), most)] {
		numbers = append(numbers, strconv.Itoa(n))
	}
	if len(l.findings) > most {
		return numbers[:most-1], "+" + strconv.Itoa(len(l.findings)-most+1)
	}
	return numbers, ""
}

func td(style, markup string) string { return `<td style="` + style + `">` + markup + "</td>" }

func listingHTML(rows []listedRow, used []measure) string {
	const characterPixels = 7.2
	const right = "padding:1px 7px;text-align:right;white-space:nowrap;vertical-align:top;"
	var b strings.Builder
	b.WriteString(openTable)
	if used != nil {
		b.WriteString(openRow + strings.Repeat(td("padding:0;border-bottom:"+hairline, ""), 3))
		for _, m := range used {
			b.WriteString(td(right+muted+"line-height:1.2;vertical-align:bottom;border-bottom:"+hairline, m.upper+"<br>"+m.lower))
		}
		b.WriteString("</tr>")
	}
	for _, row := range rows {
		numbers, more := row.marks()
		var marks, tint string
		for _, n := range numbers {
			marks, tint = marks+badge(n), "background-color:"+Bad.tint(0.18)
		}
		if marks += span(muted, more); row.advised {
			marks += " " + span("color:"+Notice.tint(1), adviceMark)
		}
		// The indentation is padding, so that a line that wraps keeps it.
		code := monospace + fmt.Sprintf("padding:1px 14px 1px %.0fpx;", 4+characterPixels*float64(min(indentation(row.code), 40))) +
			"text-align:left;vertical-align:top;white-space:pre-wrap;word-break:break-word;min-width:200px;"
		if row.isName {
			code += "font-weight:bold;padding-top:8px;"
		} else if row.number == "" || strings.HasPrefix(strings.TrimSpace(row.code), "//") {
			code += "opacity:0.65;"
		}
		b.WriteString(openRow + td(right+"padding:0 0 0 4px;font-size:12px;"+tint, marks) +
			td(right+monospace+tint, span("opacity:0.55", row.number)) + td(code+tint, escape(strings.TrimLeft(row.code, " "))))
		for _, c := range row.cells {
			style := right + monospace + "border-left:" + hairline + ";"
			if c.Tone != Neutral {
				style += "font-weight:bold;background-color:" + c.Tone.tint(0.35)
			}
			b.WriteString(td(style, c.Text))
		}
		b.WriteString("</tr>")
	}
	return frame(b.String() + "</table>")
}

// listingText puts the counts of a line that is too long for them on a line of their own, to keep the code whole.
func listingText(rows []listedRow, used []measure) string {
	const headings = 2
	gutters, cells := make([][]string, headings+len(rows)), make([][]string, headings+len(rows))
	for _, m := range used {
		cells[0], cells[1] = append(cells[0], m.upper), append(cells[1], m.lower)
	}
	room := 0
	for r, row := range rows {
		var marks string
		if numbers, more := row.marks(); numbers != nil {
			marks = "[" + strings.Join(numbers, ",") + more + "]"
		}
		if row.advised {
			marks += adviceMark
		}
		gutters[headings+r], room = []string{marks, row.number}, max(room, width(row.code))
		for _, c := range row.cells {
			if c.Tone != Neutral {
				c.Text = "*" + c.Text
			}
			cells[headings+r] = append(cells[headings+r], c.Text)
		}
	}
	left, leftWidth := rightAligned(gutters)
	right, rightWidth := rightAligned(cells)
	full := reportWidth - leftWidth - 2
	room = min(room, full-rightWidth-2)
	var lines []string
	add := func(gutter, code, counts string) {
		lines = append(lines, fmt.Sprintf("%-*s  %-*s  %s", leftWidth, gutter, room, code, counts))
	}
	if used != nil {
		add("", "", right[0])
		add("", "", right[1])
	}
	for r, row := range rows {
		gutter, counts := left[headings+r], right[headings+r]
		if width(row.code) <= room {
			add(gutter, row.code, counts)
			continue
		}
		for _, part := range wrap(row.code, full) {
			add(gutter, part, "")
			gutter = ""
		}
		if news := strings.TrimSpace(counts); news != "" && news != "100%" { // full warps alone are not worth a line
			add("", fmt.Sprintf("%*s", room, "↳"), counts)
		}
	}
	return strings.TrimLeft(trimLines(lines), "\n")
}

func rightAligned(rows [][]string) (lines []string, widest int) {
	lines = strings.Split(align(rows, func(int) bool { return true }), "\n")
	for _, line := range lines {
		widest = max(widest, width(line))
	}
	return lines, widest
}
