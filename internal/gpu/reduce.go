package gpu

import (
	"encoding/binary"
	"fmt"
	"sync"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

const (
	reduceThreads            = 512
	reduceRows               = 4
	reduceBlocksPerProcessor = 2
)

// reduceCounters guard the counters in reduce.cu. A call keeps its counter until it has waited for its launch.
var reduceCounters [64]sync.Mutex

func lockReduceCounter() int {
	for i := range reduceCounters {
		if reduceCounters[i].TryLock() {
			return i
		}
	}
	reduceCounters[0].Lock()
	return 0
}

// Reduce implements primitive.Set.
func (Primitives) Reduce(c *device.Call, in primitive.Array, op primitive.Operator) uint64 {
	k := c.Own("reduce.cu", fmt.Sprintf("reduce<%s, %d, %d, %d>",
		typeAndOperator(in.Type, op), reduceThreads, reduceRows, reduceBlocksPerProcessor))
	tiles := ceilDiv(in.Size, reduceThreads*reduceRows*packBytes)
	blocks := min(tiles, reduceBlocksPerProcessor*c.Device.Driver.Properties().Processors)
	totals := c.Scratch(blocks * in.Type.Size)

	counter := lockReduceCounter()
	defer reduceCounters[counter].Unlock()
	c.Launch(k, device.Blocks(blocks, reduceThreads), at(totals), at(in.Memory), number(in.Len()), number(counter))
	var result [8]byte
	c.Fetch(result[:in.Type.Size], totals.Slice(0, in.Type.Size))
	return binary.LittleEndian.Uint64(result[:])
}
