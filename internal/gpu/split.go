package gpu

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	splitTile    = lanes * lanes
	splitThreads = 128
	splitPart    = splitThreads / lanes * splitTile // the elements of one block

	// In split_short.cu each part reads the counts of all, and its flags twice, which pays only while the cache holds them.
	shortSplitPartsPerProcessor = 4

	indexBytes = 8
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
	numSet, parts := c.Result(indexBytes), ceilDiv(job.Flags.Len(), splitPart)
	if parts <= shortSplitPartsPerProcessor*c.Device.Driver.Properties().Processors {
		splitShort(c, job, parts, numSet)
	} else {
		p.splitLong(c, job, parts, numSet)
	}
	return int(c.Await(numSet))
}

func splitShort(c *device.Call, job primitive.Split, parts int, numSet driver.Memory) {
	k := c.Own("split_short.cu", "splitShort<%v, %v, %v>", element.Word(job.Out.Type.Size), element.Word(job.Flags.Type.Size), splitThreads)
	counts, epoch := c.Board(parts * nodeBytes(4))
	c.Launch(k, device.Blocks(2*parts, splitThreads),
		at(job.Out.Memory), at(job.In.Memory), at(job.Flags.Memory), number(job.Flags.Len()), at(numSet), at(counts), number(epoch))
}

func (p Primitives) splitLong(c *device.Call, job primitive.Split, parts int, numSet driver.Memory) {
	pack := c.Own("split.cu", "packFlags<%v>", element.Word(job.Flags.Type.Size))
	move := c.Own("split.cu", "splitTiles<%v, %v>", element.Word(job.Out.Type.Size), splitThreads)
	n := job.Flags.Len()
	tiles := ceilDiv(n, splitTile)
	rowBits, counts := c.Scratch(tiles*splitTile/8), primitive.Indices(c, tiles)
	warpPerTile := device.Blocks(parts, splitThreads)

	c.Launch(pack, warpPerTile, at(rowBits), at(counts.Memory), at(job.Flags.Memory), number(n))
	p.Scan(c, primitive.Scan{Out: counts, In: counts, Operator: primitive.Sum})
	c.Launch(move, warpPerTile, at(job.Out.Memory), at(job.In.Memory), number(n), at(rowBits), at(counts.Memory), at(numSet))
}
