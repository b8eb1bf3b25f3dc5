package device

import (
	"errors"
	"runtime"
	"sync"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/units"
)

// Call is one of the user's calls, while it queues work on a device. Its methods panic with a *fault.Error.
type Call struct {
	Op     string
	Device *Device
	// ListArrays makes launches say what their pointers point at. It starts as true unless the device is a GPU.
	ListArrays bool

	stream *pool.Stream
	held   []*pool.Buffer
	queued bool       // there is work that nobody has waited for
	trace  *callTrace // nil outside Trace

	workspace *workspace // nil until the call needs one

	launch    driver.Launch
	args      []uint64 // the next launch's parameters, each padded to whole words
	argStarts []int
	arrays    []driver.Array
	nilParams []string
}

// Calls are recycled, since an allocation is a visible share of a launch.
var calls = sync.Pool{New: func() any { return new(Call) }}

// Do runs body as the call named op, on s or, if that is nil, on the default stream.
// It waits for the work unless it has a stream or a stopwatch is running.
func (d *Device) Do(op string, s *pool.Stream, body func(*Call)) {
	if d.lost.Load() != nil {
		panic(d.lostError(op))
	}
	d.markUsed()
	c := calls.Get().(*Call)
	c.Op, c.Device, c.stream, c.queued = op, d, s, false
	c.ListArrays = !d.IsGPU()
	defer c.release()
	if timing() && !d.IsGPU() {
		defer begin(hostCall)()
	}
	if tracers.Load() == 0 {
		body(c)
	} else {
		c.runTraced(body)
	}
	if c.queued && s == nil && !timing() {
		c.Wait()
	}
}

func (c *Call) release() {
	for _, buffer := range c.held {
		buffer.Release(c.stream)
	}
	if c.workspace != nil {
		c.Device.workspaces.giveBack(c.workspace)
		c.workspace = nil
	}
	clear(c.held)
	c.held, c.args, c.argStarts, c.stream = c.held[:0], c.args[:0], c.argStarts[:0], nil
	c.arrays, c.nilParams, c.launch.Arrays = nil, nil, nil
	calls.Put(c)
}

// Check panics if err is not nil.
func (c *Call) Check(err error) {
	if err != nil {
		panic(c.Device.explain(c.Op, err))
	}
}

// Stream returns the driver's name for the call's stream.
func (c *Call) Stream() driver.Stream {
	if c.stream == nil {
		return 0
	}
	return c.stream.Handle
}

// Wait blocks until the work on the call's stream is done.
func (c *Call) Wait() {
	stalls.Add(1)
	c.traceWait()
	due := c.Device.statuses.due(c.Stream())
	c.Check(c.Device.wait(c.Stream()))
	c.queued = false
	if due != nil {
		c.readStatuses(due)
	}
}

// Finish is Wait, unless the call has queued nothing since its last one.
func (c *Call) Finish() {
	if c.queued {
		c.Wait()
	}
}

// Queue comes before each piece of work that the call times and waits for, even one that another library queues.
func (c *Call) Queue() {
	c.queued = true
	for _, s := range stopwatches() {
		c.Check(s.resume(c.Device))
	}
	c.traceWork()
}

// Hold keeps a buffer valid until the call ends, and reports false if it was freed.
func (c *Call) Hold(buffer *pool.Buffer) bool {
	if !buffer.Hold() {
		return false
	}
	c.held = append(c.held, buffer)
	return true
}

// Alloc returns a held buffer, with whatever its last user left in it.
func (c *Call) Alloc(size int) *pool.Buffer {
	size = max(size, 1)
	buffer := c.Device.Pool.Reuse(size, c.stream)
	if buffer == nil {
		var err error
		aside(waiting, c.Device, func() { buffer, err = c.Device.Pool.Alloc(size, c.stream) })
		if errors.Is(err, fault.ErrOutOfMemory) {
			p := c.Device.Driver.Properties()
			err = fault.New(fault.ErrOutOfMemory,
				"out of memory on %s: %s more are needed, and this process uses %s of its %s; "+
					"Free the arrays that you are done with, or use fewer elements",
				p.Name, units.Bytes(size), units.Bytes(c.Device.Pool.Usage().InUse), units.Bytes(p.MemoryBytes))
		}
		c.Check(err)
	}
	c.Hold(buffer)
	return buffer
}

// Scratch returns memory for this call's work alone.
func (c *Call) Scratch(size int) driver.Memory {
	buffer := c.Alloc(size)
	buffer.Free()
	return buffer.Memory.Slice(0, size)
}

// Zero clears dst.
func (c *Call) Zero(dst driver.Memory) {
	if dst.Size > 0 {
		c.Queue()
		c.Check(c.Device.Driver.Zero(dst, c.Stream()))
	}
}

// Copy copies src to dst, which must not overlap it.
func (c *Call) Copy(dst, src driver.Memory) {
	if src.Size > 0 {
		c.Queue()
		c.Check(c.Device.Driver.Copy(dst, src, c.Stream()))
	}
}

// Upload copies the user's data to the device.
func (c *Call) Upload(dst driver.Memory, src []byte) {
	c.transfer("upload", hostCopy{host: src, device: dst, stream: c.Stream()})
}

// Download copies the user's data from the device.
func (c *Call) Download(dst []byte, src driver.Memory) {
	c.transfer("download", hostCopy{host: dst, device: src, stream: c.Stream(), down: true})
}

func (c *Call) transfer(name string, h hostCopy) {
	host, staged := h.host, c.Device.stager.prepare(c.Device, h)
	move := func() error {
		if staged {
			return c.Device.stager.move(c.Device.Driver, h)
		}
		return h.plain(c.Device.Driver)
	}
	switch {
	case len(host) == 0:
	case c.stream != nil:
		// A copy on a stream is meant to overlap other work, so it cannot be timed apart.
		c.traceCopy(name, len(host))
		c.Queue()
		c.Check(move())
		if !c.Device.Driver.IsPinned(host) {
			c.Wait()
		}
	default:
		if timing() {
			aside(waiting, c.Device, c.Wait) // or the copy would be charged for the kernels before it
		}
		aside(copying, c.Device, func() {
			c.traceCopy(name, len(host))
			c.Check(move())
			c.Wait()
		})
	}
	c.traceEnd()
	runtime.KeepAlive(host)
}

// Put copies a few bytes to the device as part of the call's work, and waits.
func (c *Call) Put(dst driver.Memory, src []byte) {
	c.Queue()
	c.Check(c.Device.Driver.Upload(dst, src, c.Stream()))
	c.Wait()
	runtime.KeepAlive(src)
}

// Fetch waits for a small result, such as a count, that is part of the call's work.
func (c *Call) Fetch(dst []byte, src driver.Memory) {
	c.Queue()
	c.Check(c.Device.Driver.Download(dst, src, c.Stream()))
	c.Wait()
}
