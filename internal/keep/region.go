package keep

import (
	"sync"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/pool"
)

// region is a kept block as this process sees it. A block has one, however often it is attached,
// so that arrays which share memory also share addresses.
type region struct {
	block  uint64
	device *device.Device
	memory driver.Memory
	unmap  func()
	uses   int
}

// regions is locked after a pool, so nothing may call a pool while it holds this lock.
var regions struct {
	sync.Mutex
	byBlock map[uint64]*region
	// weight stands for what the regions tie up, and settled is what it was after the last collection.
	weight, settled int
}

// What a region and a use of it weigh beyond their bytes: a GPU's page with a descriptor, and some bookkeeping.
const (
	regionWeight = 2 << 20
	useWeight    = 4 << 10
)

// openRegion counts a use of a block's region. If there is none it makes one, whose memory and unmap come from open.
func openRegion(block uint64, d *device.Device, open func(*region) error) (*region, error) {
	regions.Lock()
	defer regions.Unlock()
	r := regions.byBlock[block]
	if r == nil {
		r = &region{block: block, device: d}
		if err := open(r); err != nil {
			return nil, err
		}
		if regions.byBlock == nil {
			regions.byBlock = map[uint64]*region{}
		}
		regions.byBlock[block] = r
		regions.weight += regionWeight + r.memory.Size
	}
	r.uses++
	regions.weight += useWeight
	return r, nil
}

// useRegion counts another use of a region that the caller knows to be open.
func useRegion(block uint64) *region {
	r, _ := openRegion(block, nil, nil)
	return r
}

// release ends a use.
func (r *region) release() {
	regions.Lock()
	defer regions.Unlock()
	regions.weight -= useWeight
	if r.uses--; r.uses == 0 {
		_ = r.device.Driver.Sync(0) // a fault is for the user's next call to report
		r.unmap()
		delete(regions.byBlock, r.block)
		regions.weight -= regionWeight + r.memory.Size
	}
	regions.settled = min(regions.settled, regions.weight)
}

// buffer hands a use over to a buffer, which ends it when it is freed or found unreachable.
func (r *region) buffer() *pool.Buffer { return r.device.Pool.Adopt(r.memory, r.release) }

// collectIfDue keeps a loop that drops its arrays from tying up every value that it replaces.
func collectIfDue() {
	const slack = 64 << 20
	regions.Lock()
	due := regions.weight > max(slack, 2*regions.settled)
	regions.Unlock()
	if due {
		collect()
	}
}

// collect detaches the arrays that are unreachable.
func collect() {
	pools := map[*pool.Pool]bool{}
	regions.Lock()
	for _, r := range regions.byBlock {
		pools[r.device.Pool] = true
	}
	regions.Unlock()
	for p := range pools {
		p.Collect()
	}
	regions.Lock()
	regions.settled = regions.weight
	regions.Unlock()
}
