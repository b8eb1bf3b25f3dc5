// Package device gives a driver the behaviour that gpunb promises: pooled memory, calls that finish before they
// return, faults that name their kernel, and timing that sets compiling and copying apart.
package device

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/nvrtc"
	"github.com/gpunb/gpunb/internal/pool"
)

// Device is a driver with the state that all calls on it share.
type Device struct {
	Driver driver.Device
	Pool   *pool.Pool
	// UnoptimizedKernels has the simulator run gpunb's own kernels as they are written, for the tests to check them.
	UnoptimizedKernels bool

	isGPU    bool
	printf   printfWatch
	statuses statusWatch
	stager   stager
	lost     atomic.Value // a *fault.Error; an atomic.Pointer here would be compiled again in each notebook cell
	used     atomic.Bool

	workspaces workspaces

	mu sync.Mutex
	// own has our kernels, by their C++ names. A sync.Map here would be compiled again in each notebook cell.
	own      map[string]*ownKernel
	launches uint64
	unwaited []launchRecord
}

// launchRecord stands for the launches of one kernel on one stream that nobody has waited for.
type launchRecord struct {
	kernel string
	stream driver.Stream
	last   uint64 // position of the latest of them among the device's launches
}

// New wraps a driver.
func New(d driver.Device) *Device {
	p := d.Properties()
	return &Device{
		Driver: d, isGPU: p.Arch != 0, Pool: pool.New(pool.BudgetOf(p.Name).Limit(d)),
		stager: stager{Staging: DefaultStaging}, own: map[string]*ownKernel{},
	}
}

// IsGPU reports whether the device works apart from the host, by its own clock.
func (d *Device) IsGPU() bool { return d.isGPU }

// Target is what to compile for.
func (d *Device) Target() nvrtc.Target {
	p := d.Driver.Properties()
	return nvrtc.Target{Arch: p.Arch, CUDA: p.CUDA}
}

var inUse struct {
	sync.Mutex
	devices []*Device
}

func (d *Device) markUsed() {
	if !d.used.Load() && !d.used.Swap(true) {
		inUse.Lock()
		defer inUse.Unlock()
		inUse.devices = append(inUse.devices, d)
	}
}

func devicesInUse() []*Device {
	inUse.Lock()
	defer inUse.Unlock()
	return inUse.devices
}

// SyncAll waits for every device that has had work. It panics with the first fault, unless that was reported before
// and skipLost is set.
func SyncAll(op string, skipLost bool) {
	for _, d := range devicesInUse() {
		if !skipLost || d.lost.Load() == nil {
			d.Do(op, nil, (*Call).Wait)
		}
	}
}

// Drain waits for every device too, but leaves any fault for one of the user's calls to report.
func Drain() {
	for _, d := range devicesInUse() {
		_ = d.Driver.Sync(0)
	}
}

// Collect runs Go's collector, and gives the memory of unreachable arrays back to their devices' pools.
func Collect() {
	devices := devicesInUse()
	if len(devices) == 0 {
		runtime.GC()
	}
	for _, d := range devices {
		d.Pool.Collect()
	}
}

func (d *Device) noteLaunch(kernel string, s driver.Stream) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.launches++
	for i := range d.unwaited {
		if record := &d.unwaited[i]; record.stream == s && record.kernel == kernel {
			record.last = d.launches
			return
		}
	}
	const remembered = 32
	if len(d.unwaited) == remembered {
		d.unwaited = slices.Delete(d.unwaited, 0, 1)
	}
	d.unwaited = append(d.unwaited, launchRecord{kernel, s, d.launches})
}

// wait blocks until the work on s is done, which clears its kernels of suspicion.
func (d *Device) wait(s driver.Stream) error {
	d.mu.Lock()
	covered := d.launches
	d.mu.Unlock()
	if err := d.Driver.Sync(s); err != nil {
		return err
	}
	d.mu.Lock()
	d.unwaited = slices.DeleteFunc(d.unwaited, func(record launchRecord) bool {
		return record.last <= covered && (s == 0 || record.stream == s)
	})
	d.mu.Unlock()
	return d.printf.settle(d.Driver, s)
}

// explain names the call that met err. A GPU's fault also names its kernel, and is remembered for all later calls.
func (d *Device) explain(op string, err error) *fault.Error {
	failure := fault.In(op, err)
	if !errors.Is(err, fault.ErrDevice) || !d.IsGPU() {
		return failure
	}
	failure.Message = d.suspects() + " faulted: " + failure.Message
	if !d.lost.CompareAndSwap(nil, failure) {
		return d.lostError(op)
	}
	return &fault.Error{Op: op, Err: fault.ErrDevice, Message: failure.Message + "\n" + afterFault}
}

const afterFault = "A fault ends this process's use of the GPU. The next cell, or the next run, starts afresh."

func (d *Device) lostError(op string) *fault.Error {
	return fault.In(op, fault.New(fault.ErrDevice, "the GPU is lost, since %s\n%s", d.lost.Load().(*fault.Error).Message, afterFault))
}

func (d *Device) suspects() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	var names []string
	for _, record := range d.unwaited {
		if !slices.Contains(names, record.kernel) {
			names = append(names, record.kernel)
		}
	}
	switch len(names) {
	case 0:
		return "the GPU"
	case 1:
		return "kernel " + names[0]
	default:
		return fmt.Sprintf("one of the kernels since the last wait (%s)", strings.Join(names, ", "))
	}
}
