package device

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/pool"
)

// Work is an unbroken piece of one call's work on its stream.
type Work struct {
	// Name is the call's Op, or "upload" or "download" for a copy of Bytes between the host and the device.
	Name   string
	Bytes  int
	Device *Device
	Stream *pool.Stream
	// Start and End count from the start of the trace, by the host's clock.
	Start, End        time.Duration
	Simulated, Failed bool

	start, stop driver.Event
}

// tracers counts the calls of Trace that are running their functions. It is all that a call reads when there is none.
var tracers atomic.Int32

// traced is the work of finished calls. Traces that overlap share it, and the last one out clears it.
var traced struct {
	sync.Mutex
	readers int
	work    []Work
}

// Trace runs f, waits for all devices, and returns the work of the calls that ended meanwhile. Calls wait no more and no
// less than they otherwise would, and their events go on their own streams, so work overlaps as it does without Trace.
func Trace(op string, f func()) []Work {
	SyncAll(op, true)
	traced.Lock()
	traced.readers++
	first := len(traced.work)
	traced.Unlock()
	defer leaveTrace()

	began := time.Now()
	runTracing(f)
	traced.Lock()
	work := append([]Work(nil), traced.work[first:]...)
	traced.Unlock()
	SyncAll(op, true)
	for _, d := range devicesInUse() {
		readTimes(op, d, work, began)
	}
	return work
}

func runTracing(f func()) {
	returned := false
	tracers.Add(1)
	defer func() {
		if tracers.Add(-1); !returned {
			Drain() // what kernels printed before a panic may explain it
		}
	}()
	f()
	returned = true
}

func leaveTrace() {
	traced.Lock()
	defer traced.Unlock()
	if traced.readers--; traced.readers == 0 {
		destroyEventsOf(traced.work)
		traced.work = nil
	}
}

func destroyEventsOf(work []Work) {
	for _, w := range work {
		w.Device.Driver.DestroyEvent(w.start)
		w.Device.Driver.DestroyEvent(w.stop)
	}
}

// readTimes fills in the times of the work on d. It counts back from one last event, whose time the host sees too,
// which puts all devices on one clock.
func readTimes(op string, d *Device, work []Work, began time.Time) {
	var own []*Work
	for i := range work {
		if work[i].Device == d {
			own = append(own, &work[i])
		}
	}
	if own == nil {
		return
	}
	d.Do(op, nil, func(c *Call) {
		last := c.record()
		defer d.Driver.DestroyEvent(last)
		c.Wait()
		now := time.Since(began)
		timeOf := func(e driver.Event) time.Duration {
			ago, err := d.Driver.Elapsed(e, last)
			c.Check(err)
			return now - ago
		}
		for _, w := range own {
			w.Start, w.End = timeOf(w.start), timeOf(w.stop)
		}
	})
}

func (c *Call) record() driver.Event {
	e, err := c.Device.Driver.Record(c.Stream())
	c.Check(err)
	return e
}

// callTrace is the work of a call that is under way. Only the last piece can be open.
type callTrace struct {
	work []Work
	open bool
}

// runTraced stands in for body(c) during a trace.
func (c *Call) runTraced(body func(*Call)) {
	t, failed := new(callTrace), true
	c.trace = t
	// A primitive in Go just runs, where a GPU's is queued. An event on the host is only a reading of its clock.
	var entered driver.Event
	if !c.Device.IsGPU() {
		entered = c.record()
	}
	defer func() {
		if !c.Device.IsGPU() && len(c.held) > 0 { // a call with no array, such as Sync, does no work
			if len(t.work) == 0 {
				c.traceWork()
			}
			if first := &t.work[0]; first.Bytes == 0 && !first.Simulated {
				first.start = entered
			}
		}
		c.traceEnd()
		c.trace = nil
		if last := len(t.work) - 1; last >= 0 {
			t.work[last].Failed = failed
		}
		traced.Lock()
		defer traced.Unlock()
		if traced.readers == 0 {
			destroyEventsOf(t.work)
		} else {
			traced.work = append(traced.work, t.work...)
		}
	}()
	body(c)
	failed = false
}

// traceWork comes before a call queues something. It opens a piece unless one is open.
func (c *Call) traceWork() {
	if c.trace != nil && !c.trace.open {
		c.openPiece(c.Op, 0)
	}
}

// traceCopy comes before a copy of the user's data, which is a piece of its own.
func (c *Call) traceCopy(name string, bytes int) {
	if c.trace != nil {
		c.closePiece()
		c.openPiece(name, bytes)
	}
}

// traceSimulation marks the open piece.
func (c *Call) traceSimulation() {
	if t := c.trace; t != nil {
		t.work[len(t.work)-1].Simulated = true
	}
}

// traceWait comes before the host waits for a GPU, since the time that it takes to notice is no part of the work.
func (c *Call) traceWait() {
	if c.trace != nil && c.Device.isGPU {
		c.closePiece()
	}
}

// traceEnd ends the open piece, if there is one.
func (c *Call) traceEnd() {
	if c.trace != nil {
		c.closePiece()
	}
}

func (c *Call) openPiece(name string, bytes int) {
	c.trace.work = append(c.trace.work, Work{Name: name, Bytes: bytes, Device: c.Device, Stream: c.stream, start: c.record()})
	c.trace.open = true
}

func (c *Call) closePiece() {
	t := c.trace
	if !t.open {
		return
	}
	t.open = false
	last := len(t.work) - 1
	var err error
	if t.work[last].stop, err = c.Device.Driver.Record(c.Stream()); err != nil {
		// Recording fails only on a lost device, which the next wait reports.
		c.Device.Driver.DestroyEvent(t.work[last].start)
		t.work = t.work[:last]
	}
}
