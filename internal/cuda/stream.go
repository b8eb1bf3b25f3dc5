package cuda

import (
	"time"
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
)

// NewStream implements driver.Queues. With no flags a stream is ordered against stream 0, as the interface asks.
func (c *Card) NewStream() (driver.Stream, error) {
	var s driver.Stream
	err := c.do(cuStreamCreate, uintptr(unsafe.Pointer(&s)), 0)
	return s, err
}

// DestroyStream implements driver.Queues. Work on the stream still runs.
func (c *Card) DestroyStream(s driver.Stream) error { return c.do(cuStreamDestroy, uintptr(s)) }

// Idle implements driver.Allocator.
func (c *Card) Idle(s driver.Stream) (bool, error) { return c.query(cuStreamQuery, uintptr(s)) }

// Happened implements driver.Allocator.
func (c *Card) Happened(e driver.Event) (bool, error) { return c.query(cuEventQuery, uintptr(e)) }

func (c *Card) query(e *entry, handle uintptr) (done bool, err error) {
	r, err := c.try(e, handle)
	if r == notReady {
		return false, nil
	}
	return err == nil, err
}

// Sync implements driver.Queues.
func (c *Card) Sync(s driver.Stream) error {
	defer c.flushPrintf()
	if s == 0 {
		return c.do(cuCtxSynchronize)
	}
	return c.do(cuStreamSynchronize, uintptr(s))
}

// Record implements driver.Allocator.
func (c *Card) Record(s driver.Stream) (driver.Event, error) { return c.record(s, 0) }

// Fence implements driver.Queues.
func (c *Card) Fence(s driver.Stream) (driver.Event, error) {
	const untimed = 2 // CU_EVENT_DISABLE_TIMING
	return c.record(s, untimed)
}

// Await implements driver.Queues.
func (c *Card) Await(e driver.Event) error { return c.do(cuEventSynchronize, uintptr(e)) }

func (c *Card) record(s driver.Stream, flags uintptr) (driver.Event, error) {
	var e driver.Event
	if err := c.do(cuEventCreate, uintptr(unsafe.Pointer(&e)), flags); err != nil {
		return 0, err
	}
	if err := c.do(cuEventRecord, uintptr(e), uintptr(s)); err != nil {
		c.DestroyEvent(e)
		return 0, err
	}
	return e, nil
}

// DestroyEvent implements driver.Allocator. It fails only on a lost device, which the next call reports.
func (c *Card) DestroyEvent(e driver.Event) { _ = c.do(cuEventDestroy, uintptr(e)) }

// Wait implements driver.Queues.
func (c *Card) Wait(s driver.Stream, e driver.Event) error {
	return c.do(cuStreamWaitEvent, uintptr(s), uintptr(e), 0)
}

// Elapsed implements driver.Queues.
func (c *Card) Elapsed(start, stop driver.Event) (time.Duration, error) {
	defer c.flushPrintf()
	for _, e := range []driver.Event{stop, start} {
		if err := c.Await(e); err != nil {
			return 0, err
		}
	}
	var milliseconds float32
	err := c.do(cuEventElapsedTime, uintptr(unsafe.Pointer(&milliseconds)), uintptr(start), uintptr(stop))
	return time.Duration(float64(milliseconds) * float64(time.Millisecond)), err
}
