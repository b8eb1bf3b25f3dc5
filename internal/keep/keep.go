// Package keep stores arrays under names, so that they outlive a notebook's cell.
//
// In a notebook the memory belongs to a process of package holder, and elsewhere to the program itself.
// Every cell imports this package, so it has no initialiser: a cell that keeps nothing links none of it.
package keep

import (
	"errors"
	"os"
	"strconv"

	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/keep/wire"
	"github.com/gpunb/gpunb/internal/notebook"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/units"
)

// Entry describes a kept array.
type Entry = wire.Entry

// store is where kept arrays are. Each region that it returns has a use counted for the caller.
type store interface {
	list() ([]Entry, error)
	// put keeps new memory under e's name once fill has returned.
	put(e Entry, d *device.Device, fill func(driver.Memory)) (*region, error)
	// describe gives e's type and shape to what has its name, and reports false if that is not e's block.
	describe(e Entry) (bool, error)
	// get maps an array on the device that accept returns.
	get(name string, accept func(Entry) (*device.Device, error)) (*region, Entry, error)
	forget(name string) error
}

func currentStore() store {
	folder := os.Getenv("GONB_TMP_DIR")
	// gpunb's kernel names itself, which also serves programs that a cell starts. Any GoNB is its cells' parent.
	kernel, err := strconv.Atoi(os.Getenv("GPUNB_KERNEL_PID"))
	if folder == "" || err != nil && !notebook.Active() {
		return &local
	}
	if err != nil {
		kernel = os.Getppid()
	}
	return &remote{address: wire.Address(folder), kernel: kernel, user: os.Geteuid()}
}

// DeviceID returns the name that a device has in every process.
func DeviceID(d *device.Device) string {
	if card, ok := d.Driver.(*cuda.Card); ok {
		return cuda.UUID(card)
	}
	return d.Driver.Properties().Name
}

// List returns what is kept, in order of name.
func List() ([]Entry, error) { return currentStore().list() }

// Forget drops a name. Its memory goes when nothing is attached to it.
func Forget(name string) error { return currentStore().forget(name) }

// Put keeps a copy of src as e, and returns it with its block. If src is all of a kept block, e.Block names that,
// and the caller holds it; no copy is made if it already has e's name.
func Put(c *device.Call, e Entry, src driver.Memory) (*pool.Buffer, uint64, error) {
	s, d := currentStore(), c.Device
	e.Bytes, e.Device = src.Size, DeviceID(d)
	if e.Block != 0 {
		c.Wait()
		if same, err := s.describe(e); err != nil {
			return nil, 0, err
		} else if same {
			return useRegion(e.Block).buffer(), e.Block, nil
		}
	}
	fill := func(dst driver.Memory) {
		c.Copy(dst, src)
		c.Wait()
	}
	collectIfDue()
	r, err := s.put(e, d, fill)
	if errors.Is(err, fault.ErrOutOfMemory) {
		collect()
		c.Check(d.Pool.Trim())
		r, err = s.put(e, d, fill)
	}
	if errors.Is(err, pool.ErrOverCap) {
		err = fault.New(pool.ErrOverCap, "%q was not kept: %s\nNothing was changed; %s",
			e.Name, fault.In("", err).Message, inventoryOf(s))
	} else if errors.Is(err, fault.ErrOutOfMemory) {
		err = fault.New(fault.ErrOutOfMemory, "out of memory on %s: keeping %q takes %s more (%s), and nothing was changed; Forget or Free other arrays; %s",
			e.Place, e.Name, units.Bytes(e.Bytes), fault.In("", err).Message, inventoryOf(s))
	}
	if err != nil {
		return nil, 0, err
	}
	return r.buffer(), r.block, nil
}

// Get attaches to the array that is kept under want's name, which must have want's layout.
// find returns the device with an ID, or nil if this process has none.
func Get(want Entry, find func(id string) *device.Device) (*pool.Buffer, Entry, error) {
	s := currentStore()
	collectIfDue()
	r, e, err := s.get(want.Name, func(e Entry) (*device.Device, error) {
		if e.Layout != want.Layout {
			return nil, wrongType(e, want, inventoryOf(s))
		}
		if d := find(e.Device); d != nil {
			return d, nil
		}
		return nil, fault.New(fault.ErrUnavailable, "%q is kept on %s, which this cell cannot use; "+
			"restore the CUDA_VISIBLE_DEVICES and GPUNB_NVRTC that it was kept with, or Keep it again", e.Name, e.Place)
	})
	if err != nil {
		return nil, e, err
	}
	return r.buffer(), e, nil
}
