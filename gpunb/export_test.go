package gpunb

import "github.com/gpunb/gpunb/internal/pool"

func PoolUsage(d *Device) pool.Usage { return d.core.Pool.Usage() }

// UseExactBlocks lets compute-sanitizer see where each array ends, and what was never written.
func UseExactBlocks(d *Device) { d.core.Pool.Exact = true }

// ShrinkToT4 makes the primitives choose the tiles that they would on a T4.
func ShrinkToT4(d *Device) {
	p := d.core.Driver.Properties()
	p.MaxSharedPerBlock, p.Processors, p.L2Bytes = 64<<10, 40, 4<<20
}

func LeaveKernelsUnoptimized(d *Device) { d.core.UnoptimizedKernels = true }
