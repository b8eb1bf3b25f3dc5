package gpu

import (
	"encoding/binary"
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	splitTile    = lanes * lanes
	splitThreads = 128
)

// Split implements primitive.Set.
func (p Primitives) Split(c *device.Call, job primitive.Split) int {
	pack := c.Own("split.cu", fmt.Sprintf("packFlags<%s>", element.Word(job.Flags.Type.Size)))
	move := c.Own("split.cu", fmt.Sprintf("splitTiles<%s, %d>", element.Word(job.Out.Type.Size), splitThreads))
	n := job.Flags.Len()
	tiles := ceilDiv(n, splitTile)
	rowBits, counts := c.Scratch(tiles*splitTile/8), primitive.Indices(c, tiles)
	warpPerTile := device.Blocks(ceilDiv(tiles*lanes, splitThreads), splitThreads)

	c.Launch(pack, warpPerTile, at(rowBits), at(counts.Memory), at(job.Flags.Memory), number(n))
	p.Scan(c, primitive.Scan{Out: counts, In: counts, Operator: primitive.Sum})
	c.Launch(move, warpPerTile, at(job.Out.Memory), at(job.In.Memory), number(n), at(rowBits), at(counts.Memory))
	var numSet [8]byte
	c.Fetch(numSet[:], counts.Slice(counts.Size-len(numSet), len(numSet)))
	return int(binary.LittleEndian.Uint64(numSet[:]))
}
