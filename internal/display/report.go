package display

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/units"
)

const (
	// reportWidth is the room for text in a card, in a terminal of 120 columns.
	reportWidth = 118
	// findingsUnfolded keeps the source within sight of the first findings.
	findingsUnfolded = 5
	adviceMark       = "◆"
	warpSize         = 32
	sectorBytes      = 32
)

// Inspection is what the simulator learned from one launch.
type Inspection struct {
	// Shape is text such as "400 blocks of 256 threads".
	Kernel, Shape string
	Threads       int
	// Sources holds the text of each file by its name.
	Sources  map[string]string
	Findings []report.Finding
	Advice   []report.Advice
	Lines    []report.LineCounts
	Total    report.Counts
	// Notes are remarks on the run itself, and Printed is the output of printf.
	Notes   []string
	Printed string
	// Picture goes last.
	Picture Block
}

// Report draws the verdict, the findings, the source with its counts, the totals and the advice.
func Report(r Inspection) Block {
	tone, title := Good, "✓ "+r.Kernel+": no findings"
	if len(r.Findings) > 0 {
		tone, title = Bad, "✗ "+r.Kernel+": "+units.Plural(len(r.Findings), "finding")
	}
	subtitle := "simulated"
	if r.Shape != "" {
		subtitle += " · " + r.Shape
	}
	files := annotate(r)
	place := func(file string, line int) string {
		if len(files) > 1 {
			return file + ":" + strconv.Itoa(line)
		}
		return "line " + strconv.Itoa(line)
	}
	var notes, advice []Block
	for _, note := range r.Notes {
		notes = append(notes, remark(Notice, "!", "", note, ""))
	}
	for _, a := range r.Advice {
		if a.Line > 0 {
			a.Message = place(a.File, a.Line) + ": " + a.Message
		}
		advice = append(advice, remark(Notice, adviceMark, "", a.Message, ""))
	}
	// Only the heading and the findings lie on the tone's colour, which would muddy the tints of the rest.
	verdict := Card(tone, title, subtitle, findings(r.Findings, place), Stack(notes...))
	verdict.HTML = strings.Replace(verdict.HTML, "display:inline-block;", "", 1)
	rest := Stack(section("", listing(files)), section("Totals", totals(r)), section("Advice", Stack(advice...)),
		section("", printed(r.Printed)), section("", r.Picture))
	if rest == (Block{}) {
		return verdict
	}
	return Block{
		frame(`<div style="max-width:1100px">` + verdict.HTML + rest.HTML + "</div>"),
		trimLines([]string{verdict.Text, strings.ReplaceAll(rest.Text, "\n", "\n  ")}),
	}
}

// section sets body off from what precedes it, under a heading if there is one.
func section(heading string, body Block) Block {
	if body == (Block{}) {
		return body
	}
	if heading != "" {
		body = Stack(Caption(heading), body)
	}
	return Block{`<div style="margin-top:12px">` + body.HTML + "</div>", "\n" + body.Text}
}

func findings(all []report.Finding, place func(file string, line int) string) Block {
	var blocks []Block
	for i, f := range all {
		heading := f.Kind.String() + " · " + place(f.File, f.Line)
		if f.OtherLine > 0 && (f.OtherLine != f.Line || otherFile(f) != f.File) {
			heading += " and " + place(otherFile(f), f.OtherLine)
		}
		if f.Count > 1 {
			heading += " · " + units.Count(f.Count) + " times"
		}
		blocks = append(blocks, remark(Bad, strconv.Itoa(i+1), heading, f.Message, f.Cure))
	}
	whole := Stack(blocks...)
	if more := len(blocks) - findingsUnfolded; more > 1 {
		whole.HTML = Stack(blocks[:findingsUnfolded]...).HTML +
			Folded(units.Plural(more, "more finding"), Stack(blocks[findingsUnfolded:]...)).HTML
	}
	return whole
}

func otherFile(f report.Finding) string {
	if f.OtherFile == "" {
		return f.File
	}
	return f.OtherFile
}

// remark is a few paragraphs that hang beside a mark.
func remark(tone Tone, mark, heading, message, cure string) Block {
	markup := span("font-weight:bold;color:"+tone.tint(1), mark)
	if tone == Bad {
		markup, mark = badge(mark), "["+mark+"]"
	}
	markup = `<td style="padding:0 8px 0 0;min-width:16px;text-align:center;vertical-align:top;font-size:13px">` + markup +
		`</td><td style="padding:0;text-align:left;font-size:13px">`
	if cure != "" {
		cure = "Cure: " + cure
	}
	var lines []string
	for i, text := range []string{heading, message, cure} {
		if text != "" {
			markup += "<div>" + span("white-space:pre-wrap;"+[]string{"font-weight:600", "", "opacity:0.75"}[i], text) + "</div>"
			lines = append(lines, wrap(text, reportWidth-width(mark)-1)...)
		}
	}
	return Block{
		frame(openTable + openRow + markup + "</td></tr></table>"),
		mark + " " + strings.Join(lines, "\n"+strings.Repeat(" ", width(mark)+1)),
	}
}

func badge(number string) string {
	return span("display:inline-block;min-width:10px;padding:0 3px;border-radius:8px;line-height:16px;text-align:center;"+
		"font-family:sans-serif;font-size:11px;font-weight:bold;color:#fff;background-color:#d02c38", number)
}

// wrap breaks text into lines of at most limit characters, at a space if there is one near the end.
func wrap(text string, limit int) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		rest := []rune(paragraph)
		for len(rest) > limit {
			cut := limit
			for cut > limit/2 && rest[cut] != ' ' {
				cut--
			}
			if rest[cut] == ' ' {
				lines, rest = append(lines, string(rest[:cut])), rest[cut+1:]
			} else {
				lines, rest = append(lines, string(rest[:limit])), rest[limit:]
			}
		}
		lines = append(lines, string(rest))
	}
	return lines
}

func totals(r Inspection) Block {
	if r.Total == (report.Counts{}) {
		return Block{}
	}
	var global, shared, intensity string
	work := units.Plural(r.Total.Flops, "flop")
	if r.Threads > 0 {
		work += " by " + units.Plural(r.Threads, "thread")
	}
	if t := report.Global(&r.Total); t.Sectors > 0 {
		moved := t.Sectors * sectorBytes
		global = fmt.Sprintf("%s asked for, %s moved in %s", units.Bytes(t.Bytes), units.Bytes(moved), units.Plural(t.Sectors, "sector"))
		if r.Total.Flops > 0 {
			intensity = units.Number(float64(r.Total.Flops)/float64(moved)) + " flops a byte moved"
		}
	}
	if r.Total.SharedRequests > 0 {
		shared = units.Plural(r.Total.SharedRequests, "request") + ", " + units.Plural(r.Total.BankConflicts, "bank conflict")
	}
	return Facts("Arithmetic", work, "Global memory", global, "Shared memory", shared, "Intensity", intensity)
}

// printed folds the kernel's output. A terminal cannot fold, so it gets less.
func printed(output string) Block {
	const linesFolded, linesInText = 200, 10
	if output == "" {
		return Block{}
	}
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	first := func(n int) string {
		var kept []string
		for _, line := range lines[:min(n, len(lines))] {
			kept = append(kept, Clip(visible(line), reportWidth))
		}
		if len(lines) > n {
			kept = append(kept, "… and "+units.Plural(len(lines)-n, "more line"))
		}
		return strings.Join(kept, "\n")
	}
	summary := "The kernel printed " + units.Plural(len(lines), "line")
	return Block{Folded(summary, Code(first(linesFolded))).HTML, summary + ":\n" + first(linesInText)}
}
