package gpunb

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/units"
)

// String returns the launch's shape in words: "4 blocks of 256 threads".
func (c Config) String() string {
	text := describeDim(c.Grid, "block") + " of " + describeDim(c.Block, "thread")
	if c.SharedBytes != 0 {
		text += ", each with " + units.Bytes(c.SharedBytes) + " of dynamic shared memory"
	}
	return text
}

// Display draws the launch's shape, its total of threads, and which threads fall to which block.
func (c Config) Display() (html, text string) {
	const warp = 32
	perBlock := countInDim(c.Block)
	total := countInDim(c.Grid) * perBlock
	subtitle := fmt.Sprintf("%.3g threads in all", total)
	if math.Abs(total) <= 1<<53 {
		subtitle = units.Plural(int(total), "thread") + " in all"
	}
	var body []display.Block
	if total > 0 && total == float64(c.Grid.X)*float64(c.Block.X) {
		body = append(body, c.threadRanges())
	}
	if used := int(math.Mod(perBlock, warp)); used > 0 {
		body = append(body, display.Note(fmt.Sprintf("The last warp of each block uses %d of its %d lanes.", used, warp)))
	}
	return bothForms(display.Card(display.Neutral, c.String(), subtitle, body...))
}

// threadRanges tabulates the global indices in the first and last blocks of a one-dimensional launch.
func (c Config) threadRanges() display.Block {
	const leading = 4
	blocks, threads := []display.Cell{{Text: "block"}}, []display.Cell{{Text: "threads"}}
	for block := 0; block < c.Grid.X; block++ {
		if block == leading && c.Grid.X > leading+2 {
			blocks, threads = append(blocks, display.Cell{Text: "…"}), append(threads, display.Cell{Text: "…"})
			block = c.Grid.X - 1
		}
		blocks = append(blocks, display.Cell{Text: strconv.Itoa(block)})
		threads = append(threads, display.Cell{Text: fmt.Sprintf("%d–%d", block*c.Block.X, (block+1)*c.Block.X-1)})
	}
	return display.Table{Rows: [][]display.Cell{blocks, threads}, Numeric: true}.Block()
}

// countInDim is a float, since the largest launch has more threads than an int can count.
func countInDim(d Dim) float64 {
	return float64(d.X) * float64(max(d.Y, 1)) * float64(max(d.Z, 1))
}

func describeDim(d Dim, noun string) string {
	switch {
	case d.Z != 0 && d.Z != 1:
		return fmt.Sprintf("%s × %s × %s %ss", units.Count(d.X), units.Count(max(d.Y, 1)), units.Count(d.Z), noun)
	case d.Y != 0 && d.Y != 1:
		return fmt.Sprintf("%s × %s %ss", units.Count(d.X), units.Count(d.Y), noun)
	default:
		return units.Plural(d.X, noun)
	}
}
