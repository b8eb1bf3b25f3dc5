package display

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/gpunb/gpunb/internal/units"
)

// patternBits gives the most cells that a Pattern has on a side: 64.
const patternBits = 6

// Pattern counts a sparse matrix's nonzeros in a coarse grid. A cell's sides are powers of two.
type Pattern struct {
	rows, columns         int
	rowShift, columnShift int
	down, across          int
	counts                []int
}

// NewPattern returns the pattern of a matrix with no nonzeros yet.
func NewPattern(rows, columns int) *Pattern { return newPattern(rows, columns, patternBits) }

func newPattern(rows, columns, sideBits int) *Pattern {
	cut := func(extent int) (shift, cells int) {
		last := max(extent-1, 0)
		shift = max(bits.Len(uint(last))-sideBits, 0)
		return shift, last>>shift + 1
	}
	p := &Pattern{rows: rows, columns: columns}
	p.rowShift, p.down = cut(rows)
	p.columnShift, p.across = cut(columns)
	p.counts = make([]int, p.down*p.across)
	return p
}

// BandEnd returns the first row after the given one that has other cells, or the number of rows.
func (p *Pattern) BandEnd(row int) int { return min((row>>p.rowShift+1)<<p.rowShift, p.rows) }

// Mark counts a nonzero in each of the columns, in the cells of a row.
func (p *Pattern) Mark(row int, columns []int) {
	band, shift := p.band(row>>p.rowShift), uint(p.columnShift)%64
	for _, column := range columns {
		band[column>>shift]++
	}
}

func (p *Pattern) band(y int) []int { return p.counts[y*p.across:][:p.across] }

// Merge adds the counts of another pattern of the same matrix.
func (p *Pattern) Merge(other *Pattern) {
	for i, count := range other.counts {
		p.counts[i] += count
	}
}

// Block draws a pattern that has nonzeros: a small matrix element by element, and any other as a picture.
func (p *Pattern) Block() Block {
	if max(p.rows, p.columns) <= alwaysWhole {
		return p.sheet().block()
	}
	legend := p.cellSize()
	if legend != "" {
		legend += "; the fullest has " + units.Plural(slices.Max(p.counts), "nonzero")
	}
	style := "display:block;margin:2px 0;border:" + hairline
	return Block{frame(imageTag("image/png", p.picture(), "where the nonzeros are", style) + span(muted, legend)), p.text()}
}

func (p *Pattern) cellSize() string {
	if p.rowShift+p.columnShift == 0 {
		return ""
	}
	return fmt.Sprintf("a cell is %s × %s elements", units.Count(1<<p.rowShift), units.Count(1<<p.columnShift))
}

func (p *Pattern) sheet() sheet {
	s := sheet{indices: indexLabels(between(0, p.columns))}
	for y, name := range indexLabels(between(0, p.rows)) {
		row := sheetRow{name: name, nameStyle: indexStyle}
		for _, count := range p.band(y) {
			if count > 0 {
				row.boxes = append(row.boxes, box{text: "●", shade: Neutral.tint(0.45)})
			} else {
				row.boxes = append(row.boxes, box{text: "·", shade: Neutral.tint(0.06)})
			}
		}
		s.rows = append(s.rows, row)
	}
	return s
}

// picture is clear where there are no nonzeros, so it suits any theme. A fuller cell is more opaque.
func (p *Pattern) picture() []byte {
	const side, shades, faintest = 192, 16, 70
	palette := color.Palette{color.NRGBA{}}
	for shade := range shades {
		palette = append(palette, color.NRGBA{66, 146, 230, uint8(faintest + (255-faintest)*shade/(shades-1))})
	}
	// Browsers blur an image that they enlarge, so each cell gets a whole number of pixels here.
	pixels := func(extent, cells int) int {
		share := max(float64(extent)/float64(max(p.rows, p.columns)), 0.25)
		return max(int(math.Round(side*share/float64(cells))), 1)
	}
	cellWidth, cellHeight := pixels(p.columns, p.across), pixels(p.rows, p.down)
	picture := image.NewPaletted(image.Rect(0, 0, p.across*cellWidth, p.down*cellHeight), palette)
	fullest := float64(slices.Max(p.counts))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if count := p.band(y / cellHeight)[x/cellWidth]; count > 0 {
				picture.SetColorIndex(x, y, uint8(1.5+(shades-1)*math.Sqrt(float64(count)/fullest)))
			}
		}
	}
	return encodePNG(picture)
}

// text draws the pattern in at most 16 lines.
func (p *Pattern) text() string {
	coarse := newPattern(p.rows, p.columns, 4)
	for i, count := range p.counts {
		row, column := i/p.across<<p.rowShift, i%p.across<<p.columnShift
		coarse.band(row >> coarse.rowShift)[column>>coarse.columnShift] += count
	}
	var text strings.Builder
	for y := range coarse.down {
		marks := slices.Repeat([]string{"·"}, coarse.across)
		for x, count := range coarse.band(y) {
			if count > 0 {
				marks[x] = "●"
			}
		}
		text.WriteString(strings.Join(marks, " ") + "\n")
	}
	return text.String() + coarse.cellSize()
}
