package display

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpunb/gpunb/internal/report"
)

// piece is an aligned stretch of an array, such as a sector or a word.
type piece struct {
	array  string
	number int
}

// pieceAt rounds down, since an access out of bounds may have a negative offset.
func pieceAt(array string, offset, size int) piece {
	return piece{array, (offset - (offset%size+size)%size) / size}
}

// lanesByPiece returns the lanes that touch each piece of the given size.
func lanesByPiece(r report.Request, size int) map[piece][]report.LaneAccess {
	lanes := map[piece][]report.LaneAccess{}
	for _, l := range r.Lanes {
		array := l.Array
		if r.Shared {
			array = "" // all offsets have one origin
		}
		for p := pieceAt(array, l.Offset, size); p.number*size < l.Offset+r.Size; p.number++ {
			lanes[p] = append(lanes[p], l)
		}
	}
	return lanes
}

func inOrder(lanes map[piece][]report.LaneAccess) []piece {
	return slices.SortedFunc(maps.Keys(lanes), func(a, b piece) int { return cmp.Or(cmp.Compare(a.array, b.array), a.number-b.number) })
}

// sectorName counts A to Z and then a to z, so that a sector is not taken for a lane.
func sectorName(i int) string {
	if i < 52 {
		return string(rune('A' + i%26 + i/26*('a'-'A')))
	}
	return "#" + strconv.Itoa(i+1)
}

func sectorShade(i int) string {
	return "rgba(" + [...]string{"66,146,230", "0,168,120", "160,110,230", "215,180,20"}[i%4] + ",0.45)"
}

// legend explains the picture of a request.
func legend(r report.Request) Block {
	if !r.Shared {
		return Block{
			Note("Each frame is a 32-byte sector, moved whole. Numbers are the lanes that use a part of it; grey parts are wasted.").HTML,
			"Each bar is a 32-byte sector, moved whole: █ is a word that is used, and · one that is wasted.",
		}
	}
	return Note("A bank serves one 4-byte word in a pass. Under it are its words, each named by the lanes that use it.")
}

// sectorPicture draws the lanes above the sectors that they touch, with the used and the wasted part of each.
func sectorPicture(r report.Request) Block {
	const rowPixels, narrowestTile, sectorsInText = 768, 12, 4
	bySector, byByte := lanesByPiece(r, sectorBytes), lanesByPiece(r, 1)
	sectors := inOrder(bySector)
	across := 1
	for across < min(len(sectors), 8) {
		across *= 2
	}
	pixels, unit := rowPixels/across, min(r.Size, sectorBytes)
	for pixels*unit/sectorBytes < narrowestTile {
		unit *= 2
	}
	byUnit := lanesByPiece(r, unit)
	markup := `<div style="margin-left:44px;max-width:860px">`
	var text [][]string
	for i, s := range sectors {
		var tiles, bar string
		for at := 0; at < sectorBytes; at += unit {
			tiles += touched(byUnit[pieceAt(s.array, s.number*sectorBytes+at, unit)], sectorShade(i)).tile(pixels * unit / sectorBytes)
		}
		for word := range sectorBytes / wordBytes {
			used := 0
			for at := range wordBytes {
				used += min(len(byByte[piece{s.array, s.number*sectorBytes + word*wordBytes + at}]), 1)
			}
			bar += [...]string{"·", "▂", "▄", "▆", "█"}[used]
		}
		first := slices.MinFunc(bySector[s], func(a, b report.LaneAccess) int { return a.Offset - b.Offset })
		markup += `<div style="display:inline-block;vertical-align:top;white-space:nowrap;margin:0 4px 4px 0;line-height:14px">` +
			`<div style="padding:1px 0 0 1px;border-radius:3px;border:1px solid rgba(128,128,128,0.6)">` + tiles + "</div>" +
			span("font-size:10px;font-weight:bold", sectorName(i)) + " " + span("font-size:10px;opacity:0.75", Clip(first.Element, pixels/7)) + "</div>"
		if i%sectorsInText == 0 {
			text = append(text, nil)
		}
		text[len(text)-1] = append(text[len(text)-1], sectorName(i)+" "+bar+" "+Clip(first.Element, 15))
	}
	picture := Stack(
		laneRows("sector", r.Lanes, func(l report.LaneAccess) (string, string) {
			i := slices.Index(sectors, pieceAt(l.Array, l.Offset, sectorBytes))
			return sectorName(i), sectorShade(i)
		}),
		Block{markup + "</div>", "       " + strings.ReplaceAll(align(text, func(int) bool { return false }), "\n", "\n       ")})
	return Block{frame(picture.HTML), picture.Text}
}

// bankPicture draws the lanes above the banks, with the distinct words that they touch stacked in each.
func bankPicture(r report.Request) Block {
	const tallestWhole = 8
	byWord := lanesByPiece(r, wordBytes)
	var banks [bankCount][]piece
	tallest := 0
	for _, word := range inOrder(byWord) {
		bank := word.number & (bankCount - 1)
		banks[bank] = append(banks[bank], word)
		tallest = max(tallest, len(banks[bank]))
	}
	// Wide elements stack up without any conflict, and may conflict without a taller stack.
	shade := func(bank int) string {
		if r.Cost > r.Least && len(banks[bank]) > min(r.Least, max(tallest-1, 1)) {
			return Notice.tint(0.5)
		}
		return Neutral.tint(0.4)
	}
	rows := []Block{
		laneRows("in bank", r.Lanes, func(l report.LaneAccess) (string, string) {
			bank := pieceAt("", l.Offset, wordBytes).number & (bankCount - 1)
			return strconv.Itoa(bank), shade(bank)
		}),
		numberRow("bank"),
	}
	name := "lanes"
	for _, level := range ends(tallest, tallestWhole) {
		boxes := make([]box, bankCount)
		for bank, words := range banks {
			switch {
			case level == gap && len(words) >= tallestWhole-tallestWhole/3:
				boxes[bank] = box{text: "⋮", shade: shade(bank)}
			case level != gap && level < len(words):
				boxes[bank] = touched(byWord[words[level]], shade(bank))
			case level == 0:
				boxes[bank].shade = unused
			}
		}
		rows, name = append(rows, tileRow(name, boxes)), ""
	}
	if tallest > 1 {
		boxes := make([]box, bankCount)
		for bank, words := range banks {
			if len(words) > 0 {
				boxes[bank].text = strconv.Itoa(len(words))
			}
		}
		rows = append(rows, tileRow("words", boxes))
	}
	picture := Stack(rows...)
	return Block{frame(picture.HTML), picture.Text}
}
