package bench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

// String returns the table as text.
func (r *Result) String() string { return r.render().Text }

// Display draws a table with a row for each size and a column for each contender, and the reason for each failure.
func (r *Result) Display() (html, text string) {
	page := r.render()
	return page.HTML, page.Text
}

func (r *Result) render() display.Block {
	title := display.Caption(cmp.Or(r.Title, "Benchmark"))
	if len(r.Measurements) == 0 {
		return display.Stack(title, display.Note("Nothing was measured."))
	}
	columns := r.columns()
	table := display.Table{Header: []display.Cell{{Text: "size"}}, Numeric: true}
	var failures []display.Block
	for _, c := range columns {
		table.Header = append(table.Header, c.heading())
		failures = append(failures, c.failure())
	}
	for _, n := range r.sizes() {
		row := []display.Cell{{Text: units.Count(n)}}
		for _, c := range columns {
			row = append(row, c.cell(n, columns[0]))
		}
		table.Rows = append(table.Rows, row)
	}
	legend := "Median wall-clock time of Run, with its copies and host work, without compiling."
	if len(columns) > 1 {
		legend += " × is the speed-up over " + columns[0].name() + "."
	}
	return display.Stack(title, table.Block(), display.Note(legend), display.Stack(failures...))
}

func (r *Result) sizes() []int {
	var sizes []int
	for _, m := range r.Measurements {
		if !slices.Contains(sizes, m.Case.N) {
			sizes = append(sizes, m.Case.N)
		}
	}
	return sizes
}

// column is the measurements of one contender. It is never empty.
type column []Measurement

func (r *Result) columns() []column {
	var columns []column
	for _, m := range r.Measurements {
		if at := slices.IndexFunc(columns, func(c column) bool { return c.name() == m.Contender }); at >= 0 {
			columns[at] = append(columns[at], m)
		} else {
			columns = append(columns, column{m})
		}
	}
	return columns
}

func (c column) name() string { return c[0].Contender }

func (c column) at(n int) (m Measurement, ok bool) {
	if at := slices.IndexFunc(c, func(m Measurement) bool { return m.Case.N == n }); at >= 0 {
		return c[at], true
	}
	return m, false
}

func (c column) heading() display.Cell {
	var details []string
	for _, m := range c {
		if m.On != "" && !slices.Contains(details, m.On) {
			details = append(details, m.On)
		}
	}
	if slices.ContainsFunc(c, func(m Measurement) bool { return m.Err == nil && !m.Checked }) {
		details = append(details, "unchecked")
	}
	return display.Cell{Text: c.name(), Detail: strings.Join(details, ", ")}
}

func (c column) cell(n int, baseline column) display.Cell {
	m, ok := c.at(n)
	if !ok {
		return display.Cell{}
	}
	if m.Err != nil {
		return display.Cell{Text: "failed", Tone: display.Bad}
	}
	var details []string
	if base, _ := baseline.at(n); c.name() != baseline.name() && base.Err == nil && base.Time > 0 && m.Time > 0 &&
		m.On != simulator && base.On != simulator {
		details = append(details, units.Number(float64(base.Time)/float64(m.Time))+"×")
	}
	// On the cpu the two clocks are one, so the device's time says something only if there were copies.
	if m.Transfer > 0 || m.On != "cpu" && m.On != simulator && m.Device > 0 {
		details = append(details, "device "+units.Duration(m.Device))
	}
	if m.Transfer > 0 {
		details = append(details, "copies "+units.Duration(m.Transfer))
	}
	return display.Cell{Text: units.Duration(m.Time), Detail: strings.Join(details, ", ")}
}

// failure gives the first reason for which the contender failed, if it did.
func (c column) failure() display.Block {
	failed := slices.DeleteFunc(slices.Clone(c), func(m Measurement) bool { return m.Err == nil })
	if len(failed) == 0 {
		return display.Block{}
	}
	where := "at size " + units.Count(failed[0].Case.N)
	if len(failed) > 1 {
		where += " and " + units.Plural(len(failed)-1, "other")
	}
	return display.Card(display.Bad, c.name()+" failed", where, display.Code(failed[0].Err.Error()))
}
