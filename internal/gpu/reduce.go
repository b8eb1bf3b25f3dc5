package gpu

import (
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	reduceThreads            = 512
	reduceRows               = 4
	reduceBlocksPerProcessor = 2
)

// reduceCounters lends out the counters in reduce.cu. A call keeps its counter until it has waited for its launch.
var reduceCounters struct {
	next  atomic.Uint32
	inUse [64]sync.Mutex
}

// Reduce implements primitive.Set.
func (Primitives) Reduce(c *device.Call, in primitive.Array, op primitive.Operator) uint64 {
	k := c.Own("reduce.cu", fmt.Sprintf("reduce<%s, %d, %d, %d>",
		typeAndOperator(in.Type, op), reduceThreads, reduceRows, reduceBlocksPerProcessor))
	tiles := ceilDiv(in.Size, reduceThreads*reduceRows*packBytes)
	blocks := min(tiles, reduceBlocksPerProcessor*c.Device.Driver.Properties().Processors)
	totals := c.Scratch(blocks * in.Type.Size)

	counter := int(reduceCounters.next.Add(1)) % len(reduceCounters.inUse)
	reduceCounters.inUse[counter].Lock()
	defer reduceCounters.inUse[counter].Unlock()
	c.Launch(k, device.Blocks(blocks, reduceThreads), at(totals), at(in.Memory), number(in.Len()), number(counter))
	var result [8]byte
	c.Fetch(result[:in.Type.Size], totals.Slice(0, in.Type.Size))
	return binary.LittleEndian.Uint64(result[:])
}
