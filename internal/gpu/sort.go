package gpu

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	digits = 1 << primitive.DigitBits

	countThreads            = 512
	countLoads              = 4
	countBlocksPerProcessor = 4
)

// sortTile is the share of a pass that one block takes.
type sortTile struct {
	threads, rows, blocksPerProcessor int
	keyBytes, valueBytes              int
	countBytes                        int
}

// chooseTile returns the largest tile that fits in registers and shared memory, unless n is too small to
// give every processor one.
func chooseTile(card *driver.Properties, n, keyBytes, valueBytes int) sortTile {
	// Either shape has 128 registers for each thread.
	t := sortTile{threads: 256, rows: 56, blocksPerProcessor: 2, keyBytes: keyBytes, valueBytes: valueBytes, countBytes: 4}
	if valueBytes > 0 {
		t.threads, t.rows, t.blocksPerProcessor = 512, 48, 1
	}
	if keyBytes == 8 {
		t.rows /= 2
	}
	if n+t.size() >= 1<<30 { // two bits of a word in digit_chain.cuh are its state
		t.countBytes = 8
	}
	const reservedShared = 1 << 10
	for t.sharedBytes() > card.MaxSharedPerBlock/t.blocksPerProcessor-reservedShared {
		t.rows--
	}
	if n < t.size()*card.Processors {
		t.threads, t.rows, t.blocksPerProcessor = 256, 12, 2
	}
	return t
}

func (t sortTile) size() int { return t.threads * t.rows }

// sharedBytes is the size of SortStorage in radix_sort.cu, which checks it.
func (t sortTile) sharedBytes() int {
	const noValues = 8
	places, shifts, warpTotals := t.threads/lanes*digits*4, digits*t.countBytes, digits/lanes*t.countBytes
	return t.size()*t.keyBytes + max(t.size()*t.valueBytes, noValues) + places + shifts + warpTotals
}

// Sort implements primitive.Set.
func (Primitives) Sort(c *device.Call, job primitive.Sort) {
	card := c.Device.Driver.Properties()
	n, keyBytes := job.KeysIn.Len(), job.KeysIn.Type.Size
	key := fmt.Sprintf("%s, %t", element.Word(keyBytes), job.KeysIn.Type.Class == element.Float)
	value, valueBytes := "NoValue", 0
	if job.ValuesOut.Exists() {
		value, valueBytes = element.Word(job.ValuesOut.Type.Size), job.ValuesOut.Type.Size
	}
	tile := chooseTile(card, n, keyBytes, valueBytes)
	tiles, countType := ceilDiv(n, tile.size()), element.Word(tile.countBytes)
	count := c.Own("digit_counts.cu", fmt.Sprintf("countDigits<%s, %s, %d, %d>", key, countType, countThreads, countLoads))
	sort := c.Own("radix_sort.cu", fmt.Sprintf("sortPass<%s, %s, %s, %d, %d, %d, %d>",
		key, value, countType, tile.threads, tile.rows, tile.blocksPerProcessor, tile.sharedBytes()))

	passes := ceilDiv(job.HighBit-job.LowBit, primitive.DigitBits)
	keys := newRoute(c, job.KeysOut, job.KeysIn, passes)
	values := newRoute(c, job.ValuesOut, job.ValuesIn, passes)
	// One block of memory, so that one call clears it: a row of counts for each byte of a key, then one for each tile.
	rowBytes := digits * tile.countBytes
	rows := c.Scratch((keyBytes + tiles) * rowBytes)
	rowsAt := func(first, count int) device.Param { return at(rows.Slice(first*rowBytes, count*rowBytes)) }

	c.Zero(rows)
	blocks := min(ceilDiv(job.KeysIn.Size, countThreads*countLoads*packBytes), countBlocksPerProcessor*card.Processors)
	c.Launch(count, device.Blocks(blocks, countThreads),
		rowsAt(0, keyBytes), at(job.KeysIn.Memory), number(n), number(job.Flip()), number(job.LowBit), number(job.HighBit))
	keys.start(c)
	values.start(c)
	shape := device.Blocks(tiles, tile.threads)
	shape.SharedBytes = tile.sharedBytes()
	for pass := range passes {
		c.Launch(sort, shape,
			at(keys.to(pass).Memory), at(keys.from(pass).Memory), at(values.to(pass).Memory), at(values.from(pass).Memory),
			number(n), number(job.Flip()), number(job.LowBit+pass*primitive.DigitBits), number(job.HighBit),
			number(pass), rowsAt(pass, 1), rowsAt(keyBytes, tiles))
	}
}
