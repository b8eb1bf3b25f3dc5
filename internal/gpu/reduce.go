package gpu

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	reduceThreads            = 512
	reduceRows               = 4
	reduceBlocksPerProcessor = 2
)

// Reduce implements primitive.Set.
func (Primitives) Reduce(c *device.Call, in primitive.Array, op primitive.Operator) uint64 {
	cType, operator := typeAndOperator(in.Type, op)
	k := c.Own("reduce.cu", "reduce<%v, %v<%v>, %v, %v, %v>",
		cType, operator, cType, reduceThreads, reduceRows, reduceBlocksPerProcessor)
	tiles := ceilDiv(in.Size, reduceThreads*reduceRows*packBytes)
	blocks := min(tiles, reduceBlocksPerProcessor*c.Device.Driver.Properties().Processors)
	result := c.Result(in.Type.Size)
	totals, epoch := c.Board(blocks * nodeBytes(in.Type.Size))
	c.Launch(k, device.Blocks(blocks, reduceThreads), at(result), at(in.Memory), number(in.Len()), at(totals), number(epoch))
	return c.Await(result)
}
