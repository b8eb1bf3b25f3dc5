package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/report"
	"github.com/gpunb/gpunb/internal/units"
)

const (
	wordBytes = 4
	bankCount = 32
	unused    = "rgba(128,128,128,0.12)"
)

// Requests draws which lane of a warp touched which sector or bank, in each of a line's requests.
// more is the number of requests that were left out.
func Requests(line int, source string, warp string, requests []report.Request, more int) Block {
	blocks := []Block{Caption("Line " + strconv.Itoa(line) + ", " + warp)}
	if source = strings.TrimSpace(source); source != "" {
		blocks = append(blocks, Code(Clip(visible(source), reportWidth)))
	}
	heading := len(blocks)
	for _, r := range requests {
		if len(r.Lanes) == 0 {
			continue
		}
		draw := sectorPicture
		if r.Size = max(r.Size, 1); r.Shared {
			draw = bankPicture
		}
		blocks = append(blocks, section("", Stack(reading(r), examples(r.Lanes), draw(r))))
		if explanation := legend(r); !slices.Contains(blocks, explanation) {
			blocks = append(blocks, explanation)
		}
	}
	if more > 0 {
		blocks = append(blocks, Note("… and "+units.Plural(more, "more request")))
	} else if len(blocks) == heading {
		blocks = append(blocks, Note("This warp made no request to global or shared memory on this line."))
	}
	return Stack(blocks...)
}

// reading says in a line what the request did and whether it could have been cheaper.
func reading(r report.Request) Block {
	verb, preposition := r.Verb, "from"
	switch r.Verb {
	case "store":
		preposition = "to"
	case "atomic":
		verb, preposition = "atomically update", "in"
	}
	if len(r.Lanes) == 1 {
		verb += "s"
	}
	distinct := distinctOffsets(r.Lanes)
	amount := units.Plural(distinct*r.Size, "byte")
	if distinct == 1 && len(r.Lanes) > 1 {
		amount = "the same " + amount
	}
	cost, verdict, tone := preposition+" "+units.Plural(r.Cost, "sector"), "coalesced", Good
	if r.Shared {
		cost, verdict = "in "+units.Count(r.Cost)+" pass", "no bank conflict"
		if r.Cost != 1 {
			cost += "es"
		}
	}
	switch {
	case r.Cost > r.Least:
		cost, verdict, tone = cost+"; "+units.Count(r.Least)+" would do", "not coalesced", Notice
		if r.Cost < 2*r.Least {
			verdict = "partly coalesced"
		}
		if r.Shared {
			verdict = "bank conflict"
			if r.Least > 0 && r.Cost%r.Least == 0 {
				verdict = strconv.Itoa(r.Cost/r.Least) + "-way " + verdict
			}
		}
	case distinct == 1 && len(r.Lanes) > 1 && r.Verb == "load":
		verdict = "broadcast"
	case distinct == 1 && len(r.Lanes) > 1:
		verdict, tone = "one address", Notice
	}
	sentence := fmt.Sprintf("%s %s %s %s", units.Plural(len(r.Lanes), "lane"), verb, amount, cost)
	if idle := warpSize - len(r.Lanes); idle > 0 {
		sentence += " (" + units.Plural(idle, "lane") + " idle)"
	}
	return Block{
		frame(span("font-weight:600;padding:1px 7px;margin-right:4px;border-radius:3px;background-color:"+tone.tint(0.3), verdict) + " " + escape(sentence)),
		verdict + ": " + sentence,
	}
}

func distinctOffsets(lanes []report.LaneAccess) int {
	seen := map[report.LaneAccess]bool{}
	for _, l := range lanes {
		seen[report.LaneAccess{Array: l.Array, Offset: l.Offset}] = true
	}
	return len(seen)
}

func describe(l report.LaneAccess) string {
	return "lane " + strconv.Itoa(l.Lane) + " → " + l.Element
}

// examples names the elements of the first lanes and the last, which is enough to see a stride.
func examples(lanes []report.LaneAccess) Block {
	var parts []string
	for _, i := range ends(len(lanes), 5) {
		if i == gap {
			parts = append(parts, "…")
		} else {
			parts = append(parts, describe(lanes[i]))
		}
	}
	text := strings.Join(parts, ",  ")
	return Block{Note(text).HTML, strings.Join(wrap(text, reportWidth), "\n")}
}

// touched is the box for a piece of memory, labelled with its lanes: "7", "0–15", or "×4" if they are not neighbours.
func touched(lanes []report.LaneAccess, shade string) box {
	if lanes == nil {
		return box{shade: unused}
	}
	first, last := lanes[0].Lane, lanes[len(lanes)-1].Lane
	b := box{text: strconv.Itoa(first), shade: shade, tooltip: examples(lanes).Text}
	if last-first+1 != len(lanes) {
		b.text = "×" + strconv.Itoa(len(lanes))
	} else if last != first {
		b.text += "–" + strconv.Itoa(last)
	}
	return b
}

// tile draws a box that is pixels wide, with the space that follows it.
func (b box) tile(pixels int) string {
	style := fmt.Sprintf("display:inline-block;vertical-align:top;min-width:%dpx;height:17px;line-height:17px;margin:0 1px 1px 0;"+
		"text-align:center;font-size:%dpx;border-radius:2px", pixels-1, min(10, max(8, pixels*3/2/max(width(b.text), 1))))
	if b.shade != "" {
		style += ";background-color:" + b.shade
	}
	if b.tooltip != "" {
		style += `" title="` + escape(b.tooltip)
	}
	return `<span style="` + style + `">` + escape(b.text) + "</span>"
}

// tileRow draws a named row with a box for each lane or bank. In text a column takes 3 characters.
func tileRow(name string, boxes []box) Block {
	markup := `<div style="white-space:nowrap;line-height:17px">` +
		`<span style="display:inline-block;vertical-align:top;width:44px;` + muted + `">` + name + "</span>"
	text := fmt.Sprintf("%-7s", name)
	for _, b := range boxes {
		markup += b.tile(26)
		if first, _, isRange := strings.Cut(b.text, "–"); isRange {
			b.text = first + "+"
		} else if b.shade == unused {
			b.text = "·"
		}
		text += fmt.Sprintf("%3s", b.text)
	}
	return Block{markup + "</div>", strings.TrimRight(text, " ")}
}

func numberRow(name string) Block {
	boxes := make([]box, warpSize)
	for i := range boxes {
		boxes[i].text = strconv.Itoa(i)
	}
	return tileRow(name, boxes)
}

// laneRows draws the lanes above the places that they touch.
func laneRows(name string, lanes []report.LaneAccess, place func(report.LaneAccess) (label, shade string)) Block {
	boxes := slices.Repeat([]box{{text: "·", tooltip: "idle", shade: unused}}, warpSize)
	for _, l := range lanes {
		label, shade := place(l)
		boxes[l.Lane&(warpSize-1)] = box{text: label, shade: shade, tooltip: describe(l)}
	}
	rows := Stack(numberRow("lane"), tileRow(name, boxes))
	rows.HTML = `<div style="margin-bottom:6px">` + rows.HTML + "</div>"
	return rows
}
