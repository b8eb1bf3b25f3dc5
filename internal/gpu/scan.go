package gpu

import (
	"fmt"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

const scanThreads = 256

var operatorNames = map[primitive.Operator]string{
	primitive.Sum: "Add", primitive.Product: "Mul", primitive.Minimum: "Min", primitive.Maximum: "Max",
}

// Scan implements primitive.Set.
func (Primitives) Scan(c *device.Call, job primitive.Scan) {
	t := job.In.Type
	cType := t.CName()
	if job.Operator == primitive.Sum || job.Operator == primitive.Product {
		cType = wrapping(t)
	}
	// Bytes and shorts take a register each, so a thread holds fewer packs of them.
	rows := 2 * min(t.Size, 4)
	k := c.Own("scan.cu", fmt.Sprintf("scan<%s, %s<%[1]s>, %[3]t, %d, %d>",
		cType, operatorNames[job.Operator], job.Backward, scanThreads, rows))
	tileBytes := scanThreads * rows * packBytes
	tiles := ceilDiv(job.In.Size, tileBytes)
	// From much further ahead than an eighth of the cache, data is evicted before its block starts.
	tilesAhead := c.Device.Driver.Properties().L2Bytes / 8 / tileBytes
	tree := c.Scratch(treeNodes(tiles) * 8 * ceilDiv(t.Size, 4))
	c.Zero(tree)
	var exclusive uint64
	if job.Exclusive {
		exclusive = 1
	}
	c.Launch(k, device.Blocks(tiles, scanThreads),
		at(job.Out.Memory), at(job.In.Memory), number(job.In.Len()), number(exclusive), at(tree), number(tilesAhead))
}

// treeNodes counts the nodes of the tree in tile_prefix.cuh.
func treeNodes(leaves int) int {
	if leaves == 1 {
		return 1
	}
	return leaves + treeNodes(ceilDiv(leaves, lanes))
}
