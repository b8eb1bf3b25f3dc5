package gpu

import (
	"encoding/binary"
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	splitTile    = lanes * lanes
	splitThreads = 128
)

// Split implements primitive.Set. If the elements are not words, it splits their positions and gathers.
func (p Primitives) Split(c *device.Call, job primitive.Split) int {
	if primitive.AreWords(job.Out, job.In) {
		return p.splitWords(c, job)
	}
	order := primitive.Indices(c, job.In.Len())
	numSet := p.splitWords(c, primitive.Split{Out: order, Flags: job.Flags})
	p.Gather(c, primitive.Gather{Out: job.Out, In: job.In, Order: order})
	return numSet
}

// splitWords takes the elements to be their own positions if there is no In.
func (p Primitives) splitWords(c *device.Call, job primitive.Split) int {
	pack := c.Own("split.cu", fmt.Sprintf("packFlags<%s>", element.Word(job.Flags.Type.Size)))
	move := c.Own("split.cu", fmt.Sprintf("splitTiles<%s, %d>", element.Word(job.Out.Type.Size), splitThreads))
	n := job.Flags.Len()
	tiles := ceilDiv(n, splitTile)
	rowBits, counts := c.Scratch(tiles*splitTile/8), primitive.Indices(c, tiles)
	warpPerTile := device.Blocks(ceilDiv(tiles*lanes, splitThreads), splitThreads)

	c.Launch(pack, warpPerTile, at(rowBits), at(counts.Memory), at(job.Flags.Memory), number(n))
	p.Scan(c, primitive.Scan{Out: counts, In: counts, Operator: primitive.Sum})
	c.Launch(move, warpPerTile, at(job.Out.Memory), at(job.In.Memory), number(n), at(rowBits), at(counts.Memory))
	return fetchCount(c, counts.Memory)
}

// fetchCount waits for the last 64-bit integer of counts.
func fetchCount(c *device.Call, counts driver.Memory) int {
	var count [8]byte
	c.Fetch(count[:], counts.Slice(counts.Size-len(count), len(count)))
	return int(binary.LittleEndian.Uint64(count[:]))
}
