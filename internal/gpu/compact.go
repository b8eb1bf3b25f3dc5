package gpu

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

// Compact implements primitive.Set. If the elements are not words, it compacts their positions and gathers.
func (p Primitives) Compact(c *device.Call, job primitive.Compact) int {
	if primitive.AreWords(job.Out, job.In) {
		return compactWords(c, job)
	}
	order, out := primitive.Indices(c, job.In.Len()), job.Out
	numKept := compactWords(c, primitive.Compact{Out: order, Flags: job.Flags, Backward: job.Backward})
	if numKept > 0 {
		order.Memory, out.Memory = order.Slice(0, numKept*order.Type.Size), out.Slice(0, numKept*out.Type.Size)
		p.Gather(c, primitive.Gather{Out: out, In: job.In, Order: order})
	}
	return numKept
}

// compactWords takes the elements to be their own positions if there is no In.
func compactWords(c *device.Call, job primitive.Compact) int {
	const blocksPerProcessor = 4
	n, wordBytes, flagBytes := job.Flags.Len(), job.Out.Type.Size, job.Flags.Type.Size
	// A thread holds 32 elements or flags. If they take two registers each, a block has half the threads.
	threads, countBytes := 256, 4
	if max(wordBytes, flagBytes) == 8 {
		threads = 128
	}
	if n >= 1<<32 {
		countBytes = 8
	}
	k := c.Own("compact.cu", "compact<%v, %v, %v, %v, %v>",
		element.Word(wordBytes), element.Word(flagBytes), element.Word(countBytes), threads, blocksPerProcessor)
	blockLength := threads / lanes * splitTile
	blocks := ceilDiv(n, blockLength)
	// As in Scan, data from much further ahead would be evicted before its block starts.
	blocksAhead := c.Device.Driver.Properties().L2Bytes / 8 / (blockLength * (wordBytes + flagBytes))
	numKept := c.Result(indexBytes)
	tree, epoch := c.Board(treeNodes(blocks) * nodeBytes(countBytes))
	var backward uint64
	if job.Backward {
		backward = 1
	}

	c.Launch(k, device.Blocks(blocks, threads), at(job.Out.Memory), at(job.In.Memory), at(job.Flags.Memory),
		number(n), number(backward), at(numKept), at(tree), number(epoch), number(blocksAhead))
	return int(c.Await(numKept))
}
