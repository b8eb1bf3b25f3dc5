package gpu

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const digits = 1 << primitive.DigitBits

var countThreads, countLoads, countBlocks = 512, 4, 4

// sortTile is the share of a pass that one block takes.
type sortTile struct {
	threads, rows, blocksPerProcessor int
	window, match                     int
	lookFirst                         bool
}

var tuned *sortTile

func chooseTile(sharedLimit, pairBytes int) sortTile {
	if tuned != nil {
		return *tuned
	}
	return sortTile{256, min(24, 96/pairBytes), 1, 4, 0, false}
}

// sharedBytes is the size of SortStorage in radix_sort.cu.
func (t sortTile) sharedBytes(pairBytes, countBytes int) int {
	const noValues = 8
	return t.threads*t.rows*pairBytes + noValues + t.threads/lanes*digits*4*(1+t.match/2) + (digits+digits/lanes)*countBytes + 8
}

// Sort implements primitive.Set.
func (Primitives) Sort(c *device.Call, job primitive.Sort) {
	card := c.Device.Driver.Properties()
	n, keyBytes := job.KeysIn.Len(), job.KeysIn.Type.Size
	key := fmt.Sprintf("%s, %t", element.Word(keyBytes), job.KeysIn.Type.Class == element.Float)
	value, pairBytes := "NoValue", keyBytes
	if job.ValuesOut.Exists() {
		value, pairBytes = element.Word(job.ValuesOut.Type.Size), keyBytes+job.ValuesOut.Type.Size
	}
	tile := chooseTile(card.MaxSharedPerBlock, pairBytes)
	tiles := ceilDiv(n, tile.threads*tile.rows)
	countBytes := 4
	if tiles*tile.threads*tile.rows >= 1<<30 { // two bits of a chain's word are its state
		countBytes = 8
	}
	count := c.Own("digit_counts.cu", fmt.Sprintf("countDigits<%s, %s, %d, %d>", key, element.Word(countBytes), countThreads, countLoads))
	sort := c.Own("radix_sort.cu", fmt.Sprintf("sortPass<%s, %s, %s, %d, %d, %d, %d, %d, %t>",
		key, value, element.Word(countBytes), tile.threads, tile.rows, tile.blocksPerProcessor, tile.window, tile.match, tile.lookFirst))

	passes := ceilDiv(job.HighBit-job.LowBit, primitive.DigitBits)
	keys := newRoute(c, job.KeysOut, job.KeysIn, passes)
	values := newRoute(c, job.ValuesOut, job.ValuesIn, passes)
	// One block of memory, so that one call clears it: a row of counts for each byte of a key, then one for each tile.
	rowBytes := digits * countBytes
	rows := c.Scratch((keyBytes + tiles) * rowBytes)
	row := func(i int) uint64 { return uint64(rows.Slice(i*rowBytes, rowBytes).Ptr) }

	c.Zero(rows)
	blocks := min(ceilDiv(job.KeysIn.Size, countThreads*countLoads*packBytes), countBlocks*card.Processors)
	c.Launch(count, device.Blocks(blocks, countThreads),
		row(0), uint64(job.KeysIn.Ptr), uint64(n), job.Flip(), uint64(job.LowBit), uint64(job.HighBit))
	keys.start(c)
	values.start(c)
	shape := device.Blocks(tiles, tile.threads)
	shape.SharedBytes = tile.sharedBytes(pairBytes, countBytes)
	for pass := range passes {
		c.Launch(sort, shape,
			uint64(keys.to(pass).Ptr), uint64(keys.from(pass).Ptr), uint64(values.to(pass).Ptr), uint64(values.from(pass).Ptr),
			uint64(n), job.Flip(), uint64(job.LowBit+pass*primitive.DigitBits), uint64(job.HighBit),
			uint64(pass), row(pass), row(keyBytes))
	}
}
