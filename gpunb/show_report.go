package gpunb

import (
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/sim"
)

// String returns the text of [Report.Display], without the picture.
func (r *Report) String() string { return display.Report(r.page()).Text }

// Display draws the findings, the source with each line's counts, the advice, and the most wasteful access to memory.
func (r *Report) Display() (html, text string) {
	page := r.page()
	var worst *sim.Tally
	for i := 0; r.inspection != nil && i < len(r.inspection.Lines); i++ {
		if line := &r.inspection.Lines[i]; line.Worst.Waste > 0 && line.Waste() > worst.Waste() {
			worst = line
		}
	}
	if worst != nil {
		page.Picture = r.picture("Show", worst, worst.Worst.Warp)
	}
	return bothForms(display.Report(page))
}

func (r *Report) page() display.Inspection {
	page := display.Inspection{
		Kernel: r.valid("Show").kernel, Shape: r.shape.String(), Threads: int(countInDim(r.shape.Grid) * countInDim(r.shape.Block)),
		Findings: r.Findings, Advice: r.Advice, Lines: r.Lines, Total: r.Total,
	}
	if in := r.inspection; in != nil {
		page.Sources, page.Notes, page.Printed = in.Sources, in.Notes, in.Printed
	}
	return page
}

func (r *Report) valid(op string) *Report {
	if r == nil {
		refuse(op, "the report is nil; take one from Kernel.Inspect")
	}
	return r
}

// Accesses draws which lane of a warp touched which element, and its sector or bank, in the warp's first requests on a
// line of the source. Warps are numbered from 0 through the whole launch: in blocks of 256 threads, warp 8 starts block 1.
// It panics if there is no such warp, or no warp touched global or shared memory on that line.
func (r *Report) Accesses(line, warp int) Displayer {
	const op = "Accesses"
	var choices []string
	for i := 0; r.valid(op).inspection != nil && i < len(r.inspection.Lines); i++ {
		switch tally, warps := &r.inspection.Lines[i], r.inspection.Warps(); {
		case !tally.Worst.Made:
		case tally.Line != line:
			choices = append(choices, strconv.Itoa(tally.Line))
		case warp < 0 || warp >= warps:
			refuse(op, "there is no warp %d; the launch's warps are numbered from 0 to %d", warp, warps-1)
		default:
			return drawing(r.picture(op, tally, warp))
		}
	}
	if choices == nil {
		refuse(op, "no line of this launch touched global or shared memory")
	}
	refuse(op, "line %d touched no global or shared memory; the lines that did are %s", line, strings.Join(choices, ", "))
	return nil
}

func (r *Report) picture(op string, line *sim.Tally, warp int) display.Block {
	requests, more, err := r.inspection.Requests(line.File, line.Line, warp)
	check(op, err)
	source := ""
	if lines := strings.Split(r.inspection.Sources[line.File], "\n"); 0 < line.Line && line.Line <= len(lines) {
		source = lines[line.Line-1]
	}
	return display.Requests(line.Line, source, r.inspection.WarpName(warp), requests, more)
}

type drawing display.Block

func (d drawing) Display() (html, text string) { return d.HTML, d.Text }
func (d drawing) String() string               { return d.Text }
