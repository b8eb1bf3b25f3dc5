package bench

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

// String returns the table as text.
func (r *Result) String() string { return r.render().Text }

// Display draws a table with a row for each case and a column for each contender. Below it come the rates, if there are
// any, and the reason for each warning, skip and failure.
func (r *Result) Display() (html, text string) {
	page := r.render()
	return page.HTML, page.Text
}

func (r *Result) render() display.Block {
	title := cmp.Or(r.Title, "Benchmark")
	if r.ownLabel() != "" {
		title += " · " + r.Label
	}
	g := newGrid(r)
	if on := g.sharedDevice(); on != "" {
		title += " · " + on
	}
	blocks := []display.Block{display.Caption(title)}
	if r.Interrupted {
		blocks = append(blocks, display.Card(display.Notice, "Interrupted", "this is what had been measured"))
	}
	if len(r.Measurements) == 0 {
		return display.Stack(append(blocks, display.Note("Nothing was measured."))...)
	}
	blocks = append(blocks, g.table(g.heading, g.timeCell), display.Note(g.legend()))
	if r.has(func(m Measurement) bool { return m.Rates.Bytes > 0 || m.Rates.Flops > 0 }) {
		blocks = append(blocks, g.table(column.plainHeading, g.rateCell), display.Note(r.peaksNote()))
	}
	return display.Stack(append(blocks, g.remarks()...)...)
}

func (r *Result) has(property func(Measurement) bool) bool {
	return slices.ContainsFunc(r.Measurements, property)
}

// grid is a result by case and contender.
type grid struct {
	*Result
	clock   Clock
	sized   bool
	axes    []string
	rows    []row
	columns []column
}

// row is the measurements of one case, and column those of one contender. Neither is empty.
type (
	row    []Measurement
	column []Measurement
)

func newGrid(r *Result) *grid {
	g := &grid{Result: r, clock: r.Clock(), axes: axisNamesOf(r)}
	for _, m := range r.Measurements {
		g.sized = g.sized || !m.Case.Unsized
		g.rows = addToGroup(g.rows, m, func(first Measurement) bool { return first.Case.equal(m.Case) })
		g.columns = addToGroup(g.columns, m, func(first Measurement) bool { return first.Contender == m.Contender })
	}
	return g
}

func addToGroup[G ~[]Measurement](groups []G, m Measurement, belongs func(first Measurement) bool) []G {
	for i, group := range slices.Backward(groups) {
		if belongs(group[0]) {
			groups[i] = append(group, m)
			return groups
		}
	}
	return append(groups, G{m})
}

func (r row) of(contender string) (m Measurement, ok bool) {
	if at := slices.IndexFunc(r, func(m Measurement) bool { return m.Contender == contender }); at >= 0 {
		return r[at], true
	}
	return m, false
}

func (c column) name() string { return c[0].Contender }

func (c column) plainHeading() display.Cell { return display.Cell{Text: c.name()} }

func devicesOf(measurements []Measurement) (names []string) {
	for _, m := range measurements {
		if m.On != "" && !slices.Contains(names, m.On) {
			names = append(names, m.On)
		}
	}
	return names
}

// sharedDevice returns the device that the title names in place of each heading, if any.
// Repeated over many columns, a GPU's name would push the last off the page.
func (g *grid) sharedDevice() string {
	const roomFor = 4
	if names := devicesOf(g.Measurements); len(names) == 1 && len(g.columns) > roomFor {
		return names[0]
	}
	return ""
}

func (g *grid) heading(c column) display.Cell {
	var details []string
	if g.sharedDevice() == "" {
		details = devicesOf(c)
	}
	if slices.ContainsFunc(c, func(m Measurement) bool { return m.Err == nil && m.Skipped == "" && !m.Checked }) {
		details = append(details, "unchecked")
	}
	return display.Cell{Text: c.name(), Detail: strings.Join(details, ", ")}
}

func (g *grid) table(heading func(column) display.Cell, cell func(Measurement, row) display.Cell) display.Block {
	t := display.Table{Numeric: true}
	if g.sized {
		t.Header = append(t.Header, display.Cell{Text: "size"})
	}
	for _, axis := range g.axes {
		t.Header = append(t.Header, display.Cell{Text: axis})
	}
	t.Names = len(t.Header)
	for _, c := range g.columns {
		t.Header = append(t.Header, heading(c))
	}
	for _, r := range g.rows {
		cells := g.caseCells(r[0].Case)
		for _, c := range g.columns {
			var next display.Cell
			if m, ok := r.of(c.name()); ok {
				next = cell(m, r)
			}
			cells = append(cells, next)
		}
		t.Rows = append(t.Rows, cells)
	}
	return t.Block()
}

func (g *grid) caseCells(c Case) []display.Cell {
	cells := make([]display.Cell, len(g.axes))
	for _, s := range c.Settings {
		cells[slices.Index(g.axes, s.Axis)].Text = s.Value
	}
	switch {
	case !g.sized:
		return cells
	case c.Unsized:
		return slices.Insert(cells, 0, display.Cell{})
	}
	return slices.Insert(cells, 0, display.Cell{Text: units.Count(c.N)})
}

func (g *grid) timeCell(m Measurement, r row) display.Cell {
	switch {
	case m.Err != nil:
		return display.Cell{Text: "failed", Tone: display.Bad}
	case m.Skipped != "":
		return display.Cell{Text: "skipped"}
	case m.Simulated():
		return g.countCell(m, r)
	}
	times := m.By(g.clock)
	cell := display.Cell{Text: secondsText(times.Median)}
	if len(times.Samples) > 0 {
		cell.Text += " " + times.reach()
	}
	if len(m.Warnings) > 0 {
		cell.Text += " *"
	}
	if g.isFastest(m, r) {
		cell.Tone = display.Good
	}
	var details []string
	if base, ok := r.of(g.baseline()); ok && m.Contender != base.Contender {
		if s := m.speedUpBy(g.clock, base); s.Significant {
			details = append(details, units.Number(s.Ratio)+"×")
		} else if s.Ratio > 0 {
			details = append(details, "~"+units.Number(s.Ratio)+"×")
		}
	}
	if m.Work.Bytes == 0 && m.Work.Flops == 0 && m.Work.Elements > 0 {
		details = append(details, rateText(m.Work.per(times.Median).Elements, "/s"))
	}
	// On the cpu the two clocks are one, so the other says something only if there were copies.
	switch {
	case m.Transfer == 0 && (m.On == "cpu" || m.Device == 0):
	case g.clock == DeviceClock:
		details = append(details, "wall "+units.Duration(m.Time))
	default:
		details = append(details, "device "+units.Duration(m.Device))
	}
	if m.Transfer > 0 {
		details = append(details, "copies "+units.Duration(m.Transfer))
	}
	cell.Detail = strings.Join(details, ", ")
	return cell
}

// isFastest reports whether m has timed rivals, and is significantly faster than each.
func (g *grid) isFastest(m Measurement, r row) bool {
	rivals := slices.DeleteFunc(slices.Clone(r), func(rival Measurement) bool { return !rival.Timed() || rival.Contender == m.Contender })
	return len(rivals) > 0 && !slices.ContainsFunc(rivals, func(rival Measurement) bool {
		s := m.speedUpBy(g.clock, rival)
		return !s.Significant || s.Ratio < 1
	})
}

// countCell gives the sectors, and those other costs that any contender has.
func (g *grid) countCell(m Measurement, r row) display.Cell {
	if m.Counts == nil {
		return display.Cell{Text: "not timed"}
	}
	var details []string
	if base, _ := r.of(g.baseline()); base.Contender != m.Contender && base.Sectors() > 0 {
		details = append(details, percent(float64(m.Sectors())/float64(base.Sectors()))+" as many")
	}
	for _, other := range []struct {
		noun  string
		count func(*gpunb.Counts) int
	}{
		{"bank conflict", func(c *gpunb.Counts) int { return c.BankConflicts }},
		{"atomic request", func(c *gpunb.Counts) int { return c.Atomics.Requests }},
		{"divergent branch", func(c *gpunb.Counts) int { return c.DivergentBranches }},
	} {
		if g.has(func(rival Measurement) bool { return rival.Counts != nil && other.count(rival.Counts) > 0 }) {
			details = append(details, units.Plural(other.count(m.Counts), other.noun))
		}
	}
	cell := display.Cell{Text: units.Plural(m.Sectors(), "sector"), Detail: strings.Join(details, ", ")}
	if len(m.Warnings) > 0 {
		cell.Text, cell.Tone = cell.Text+" *", display.Notice
	}
	return cell
}

func (g *grid) rateCell(m Measurement, _ row) display.Cell {
	rates, on := m.Work.per(m.By(g.clock).Median), g.deviceNamed(m.On)
	var parts []string
	add := func(rate, peak float64, unit string) {
		if rate > 0 && peak > 0 {
			parts = append(parts, rateText(rate, unit)+", "+percent(rate/peak)+" of peak")
		} else if rate > 0 {
			parts = append(parts, rateText(rate, unit))
		}
	}
	add(rates.Bytes, on.Peak.Bandwidth, "B/s")
	add(rates.Flops, on.Peak.Flops, "FLOP/s")
	if m.Work.Flops > m.Work.Bytes { // then arithmetic says more of the job
		slices.Reverse(parts)
	}
	add(rates.Elements, 0, "/s")
	if parts == nil {
		return display.Cell{}
	}
	// The first rate stands alone, to keep the column narrow.
	first, share, hasPeak := strings.Cut(parts[0], ", ")
	if parts[0] = share; !hasPeak {
		parts = parts[1:]
	}
	return display.Cell{Text: first, Detail: strings.Join(parts, "; ")}
}

func (r *Result) deviceNamed(name string) Device {
	if at := slices.IndexFunc(r.Devices, func(d Device) bool { return d.Name == name }); at >= 0 {
		return r.Devices[at]
	}
	return Device{}
}

// secondsText keeps the digits of a batched Run that takes a few nanoseconds or less.
func secondsText(seconds float64) string {
	if seconds < 100e-9 {
		return units.Number(seconds*1e9) + " ns"
	}
	return units.Duration(time.Duration(min(seconds*1e9+0.5, 9e18)))
}

// rateText writes "850 GB/s" for the unit "B/s", and "35 M/s" for "/s".
func rateText(rate float64, unit string) string {
	prefixes := []string{"", "k", "M", "G", "T", "P"}
	for len(prefixes) > 1 && rate >= 999.5 {
		rate, prefixes = rate/1000, prefixes[1:]
	}
	return units.Number(rate) + " " + prefixes[0] + unit
}
