package gpu

import (
	"fmt"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/primitive"
)

const spmvThreads = 256

// spmvItems returns how many entries a thread takes. Their values fill whole packs.
func spmvItems(t *element.Type) int { return max(8, packBytes/t.Size) }

// SpMV implements primitive.Set.
func (Primitives) SpMV(c *device.Call, job primitive.SpMV) {
	const splitBytes = int(unsafe.Sizeof(splitRow{}))
	t, parts := job.Out.Type, job.Matrix.Parts
	tiles := parts[sparseFirstRows].Size / 8
	short, long := parts[sparseShortSplits].Size/splitBytes, parts[sparseLongSplits].Size/splitBytes
	multiply := c.Own("spmv.cu", fmt.Sprintf("spmv<%s, %d, %d>", wrapping(t), spmvThreads, spmvItems(t)))
	var addCarries device.Kernel
	if short+long > 0 {
		addCarries = c.Own("spmv_carries.cu", fmt.Sprintf("addCarries<%s, %d>", wrapping(t), spmvThreads))
	}
	carries := c.Scratch(tiles * t.Size)
	c.Launch(multiply, device.Blocks(tiles, spmvThreads),
		at(job.Out.Memory), at(carries), at(job.X.Memory), at(parts[sparseColumns]), at(parts[sparseValues]), at(parts[sparseFirstRows]))
	if short+long > 0 {
		c.Launch(addCarries, device.Blocks(long+ceilDiv(short, spmvThreads), spmvThreads),
			at(job.Out.Memory), at(carries), at(parts[sparseLongSplits]), number(long), at(parts[sparseShortSplits]), number(short))
	}
}
