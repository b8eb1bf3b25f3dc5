package module

import (
	"cmp"

	"github.com/gpunb/gpunb/internal/device"
)

const warpSize = 32

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// warpsByRegisters returns how many of the kernel's warps a multiprocessor has registers for. Since
// compute capability 7.0 each has four banks of 16,384, and gives them out 8 to a thread at a time.
func (k *Kernel) warpsByRegisters() int {
	return 4 * (16384 / (warpSize * roundUp(max(k.Registers, 1), 8)))
}

// MaxBlockThreads returns the largest block that the kernel can be launched with.
func (k *Kernel) MaxBlockThreads() int {
	limit := k.Device.Driver.Properties().MaxThreadsPerBlock
	return min(limit, cmp.Or(k.MaxThreads, limit), warpSize*k.warpsByRegisters())
}

// Occupancy returns the share of a multiprocessor's warps that blocks of this shape fill.
func (k *Kernel) Occupancy(c *device.Call, shape device.Shape) float64 {
	limits := c.Device.Driver.Properties()
	threads := roundUp(shape.Block[0]*shape.Block[1]*shape.Block[2], warpSize)
	var blocks int
	if c.Device.IsGPU() {
		k.With(c, func(loaded device.Kernel) {
			var err error
			blocks, err = c.Device.Driver.ResidentBlocks(loaded.Function, threads, shape.SharedBytes)
			c.Check(err)
		})
	} else {
		const t4Blocks, t4SharedUnit = 16, 256
		shared := roundUp(max(k.SharedBytes+shape.SharedBytes, 1), t4SharedUnit)
		blocks = min(t4Blocks, limits.MaxThreadsPerProcessor/threads,
			warpSize*k.warpsByRegisters()/threads, limits.MaxSharedPerBlock/shared)
	}
	return float64(blocks*threads) / float64(limits.MaxThreadsPerProcessor)
}
