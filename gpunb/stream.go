package gpunb

import (
	"runtime"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/pool"
)

// Stream is a queue of work on one device. Its work runs in order, and may overlap that of other streams and the
// host. A call without a stream first waits for all of them. On cpu, work is done as it is queued.
//
// Go has no exit hook, so end with [Stream.Sync] or [Sync]: work that nobody waits for may be lost, with its
// faults and its output.
type Stream struct {
	device *Device
	queue  *pool.Stream
}

// NewStream returns a new stream on the default device, or on the one that [On] names.
func NewStream(options ...Option) *Stream {
	p := newPlan("NewStream", onOption, options)
	queue := new(pool.Stream)
	p.run(func(c *device.Call) {
		d := c.Device.Driver
		handle, err := d.NewStream()
		c.Check(err)
		queue.Handle = handle
		// A failure here means a lost device, which the next call reports.
		runtime.AddCleanup(queue, func(s driver.Stream) { _ = d.DestroyStream(s) }, handle)
	})
	return &Stream{device: p.device, queue: queue}
}

func (s *Stream) valid(op string) *Stream {
	if s == nil || s.queue == nil {
		refuse(op, "the stream is nil; make one with NewStream")
	}
	return s
}

// Sync waits for the work on s.
func (s *Stream) Sync() { s.valid("Sync").device.core.Do("Sync", s.queue, (*device.Call).Wait) }

// Wait makes later work on s wait until e has happened. It does not block the caller.
func (s *Stream) Wait(e *Event) {
	const op = "Wait"
	if s.valid(op).device != e.valid(op).device {
		refuse(op, "the stream is on %v, but the event is on %v", s.device, e.device)
	}
	s.device.core.Do(op, s.queue, func(c *device.Call) { c.Check(c.Device.Driver.Wait(c.Stream(), e.handle)) })
	runtime.KeepAlive(e)
}
