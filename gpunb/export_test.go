package gpunb

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/pool"
)

func PoolUsage(d *Device) pool.Usage { return d.core.Pool.Usage() }

// UseExactBlocks lets compute-sanitizer see where each array ends, and what was never written.
func UseExactBlocks(d *Device) { d.core.Pool.Exact = true }

// ShrinkToT4 makes the primitives choose the tiles that they would on a T4.
func ShrinkToT4(d *Device) {
	p := d.core.Driver.Properties()
	p.MaxSharedPerBlock, p.Processors, p.L2Bytes = 64<<10, 40, 4<<20
}

func LeaveKernelsUnoptimized(d *Device) { d.core.UnoptimizedKernels = true }

// stingy is a driver that has no memory to give.
type stingy struct{ driver.Device }

func (stingy) Alloc(int) (driver.Memory, error) {
	return driver.Memory{}, fault.New(ErrOutOfMemory, "there is none")
}

func (s stingy) AllocMapped(size int) (driver.Memory, error) { return s.Alloc(size) }

// WithOnlyThePool returns a twin of d that gets no memory but its pool's.
func WithOnlyThePool(d *Device) *Device {
	twin := *d
	twin.core = device.New(stingy{d.core.Driver})
	twin.core.Pool, twin.core.UnoptimizedKernels = d.core.Pool, d.core.UnoptimizedKernels
	return &twin
}

// rationed is a device that is full after a number of allocations.
type rationed struct {
	driver.Allocator
	left int
}

func (r *rationed) Alloc(size int) (driver.Memory, error) {
	if r.left == 0 {
		return driver.Memory{}, fault.New(ErrOutOfMemory, "the ration is used up")
	}
	r.left--
	return r.Allocator.Alloc(size)
}

// WithRation runs f with an empty pool on d that gets only so many allocations, or any number for -1.
// Nothing else may use d meanwhile.
func WithRation(d *Device, allocations int, f func()) {
	defer func(usual *pool.Pool) { d.core.Pool = usual }(d.core.Pool)
	d.core.Pool = pool.New(&rationed{d.core.Driver, allocations})
	f()
}
