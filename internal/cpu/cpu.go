// Package cpu is the driver of the host itself. Its work is done when a call returns, so streams have nothing to order.
package cpu

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/simulate"
)

// Driver implements driver.Device in this process's memory, and runs kernels in the simulator.
type Driver struct {
	simulate.Runner
	properties driver.Properties
	started    time.Time
	streams    atomic.Uintptr
	mapped     atomic.Int64 // bytes
}

var _ driver.Device = (*Driver)(nil)

// New returns the host's driver. Its limits on launches are a T4's, so that a shape it accepts fits every card.
func New(name string) *Driver {
	return &Driver{started: time.Now(), properties: driver.Properties{
		Name:                   name,
		Processors:             runtime.GOMAXPROCS(0),
		MemoryBytes:            installedMemory(),
		MaxThreadsPerBlock:     1024,
		MaxThreadsPerProcessor: 1024,
		MaxSharedPerBlock:      64 << 10,
		MaxBlock:               [3]int{1024, 1024, 64},
		MaxGrid:                [3]int{1<<31 - 1, 65535, 65535},
	}}
}

// Properties describes the host.
func (d *Driver) Properties() *driver.Properties { return &d.properties }

// NewStream implements driver.Queues.
func (d *Driver) NewStream() (driver.Stream, error) { return driver.Stream(d.streams.Add(1)), nil }

// DestroyStream implements driver.Queues.
func (*Driver) DestroyStream(driver.Stream) error { return nil }

// Idle implements driver.Allocator.
func (*Driver) Idle(driver.Stream) (bool, error) { return true, nil }

// Sync implements driver.Queues.
func (*Driver) Sync(driver.Stream) error { return nil }

// Record implements driver.Allocator. An event is its time in nanoseconds.
func (d *Driver) Record(driver.Stream) (driver.Event, error) {
	return driver.Event(time.Since(d.started)), nil
}

// Happened implements driver.Allocator.
func (*Driver) Happened(driver.Event) (bool, error) { return true, nil }

// DestroyEvent implements driver.Allocator.
func (*Driver) DestroyEvent(driver.Event) {}

// Wait implements driver.Queues.
func (*Driver) Wait(driver.Stream, driver.Event) error { return nil }

// Fence implements driver.Queues.
func (*Driver) Fence(driver.Stream) (driver.Event, error) { return 0, nil }

// Await implements driver.Queues.
func (*Driver) Await(driver.Event) error { return nil }

// Elapsed implements driver.Queues.
func (*Driver) Elapsed(start, stop driver.Event) (time.Duration, error) {
	return time.Duration(stop) - time.Duration(start), nil
}
