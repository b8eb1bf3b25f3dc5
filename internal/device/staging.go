package device

import (
	"cmp"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/parallel"
)

// A GPU reaches only pinned memory. The driver passes any other through a buffer of its own on one core, which is much
// slower than the bus. So a large copy is cut into chunks, and several workers pass those through pinned buffers of ours.

// Staging is the shape of that pipeline. BenchmarkStaging sweeps it.
type Staging struct {
	// Threshold is the fewest bytes that are staged.
	Threshold int
	// Chunk is the size of a buffer. Each worker has two, so that the bus serves one while the worker serves the other.
	Chunk int
	// Workers is the most workers. There are no more than the host has cores.
	Workers int
	// Payback is how many bytes must be copied for each byte that is pinned. Pinning is slow and most processes are short,
	// so workers are added only as fast as the time that they save pays for their buffers.
	Payback int
}

// DefaultStaging is what New gives a device.
var DefaultStaging = Staging{Threshold: 8 << 20, Chunk: 1 << 20, Workers: 8, Payback: 12}

// With fewer workers than this, the driver's own copy is as fast.
const fewestWorkersUp, fewestWorkersDown = 2, 4

// hostCopy is a copy between the host and a device, in either direction.
type hostCopy struct {
	host   []byte
	device driver.Memory
	stream driver.Stream
	down   bool
}

// plain leaves the copy to the driver.
func (h hostCopy) plain(d driver.Device) error {
	if h.down {
		return d.Download(h.host, h.device, h.stream)
	}
	return d.Upload(h.device, h.host, h.stream)
}

// stager owns a device's pinned buffers, which serve one copy at a time and last as long as the process.
// Nobody waits for them: a copy that finds them in use is a plain one.
type stager struct {
	Staging

	mu        sync.Mutex
	buffers   [][]byte // two chunks for each worker
	copied    int      // bytes of all the copies that were large enough to stage
	pinFailed bool
}

// prepare reports whether a copy is worth staging, and pins the buffers that it has earned.
func (s *stager) prepare(d *Device, h hostCopy) bool {
	host, fewestWorkers := h.host, fewestWorkersUp
	if h.down {
		fewestWorkers = fewestWorkersDown
	}
	if len(host) < s.Threshold || !d.IsGPU() || d.Driver.IsPinned(host) || !s.mu.TryLock() {
		return false
	}
	defer s.mu.Unlock()
	s.copied += len(host)
	workers := min(s.Workers, runtime.GOMAXPROCS(0), s.copied/(2*s.Chunk*s.Payback))
	if workers >= fewestWorkers && workers > len(s.buffers) && !s.pinFailed {
		aside(waiting, d, func() { s.addWorkers(d.Driver, workers-len(s.buffers)) })
	}
	return len(s.buffers) >= fewestWorkers
}

func (s *stager) addWorkers(d driver.Device, count int) {
	// The driver pins whole pages, which no other object may share.
	page, each := os.Getpagesize(), 2*s.Chunk
	size := (count*each + page - 1) / page * page
	padded := make([]byte, size+page)
	pages := padded[-uintptr(unsafe.Pointer(&padded[0]))%uintptr(page):][:size]
	// Copies work without the buffers. If the cause is a fault, the copy itself will report it.
	if s.pinFailed = d.Pin(pages) != nil; s.pinFailed {
		return
	}
	for i := range count {
		s.buffers = append(s.buffers, pages[i*each:][:each])
	}
}

// move does a copy that prepare has accepted. Like a plain one, it is in order on its stream, and is done once that has been
// waited for.
func (s *stager) move(d driver.Device, h hostCopy) error {
	// Or every worker would spin behind a long kernel, and hold the buffers meanwhile.
	if err := d.Sync(h.stream); err != nil {
		return err
	}
	if !s.mu.TryLock() {
		return h.plain(d)
	}
	defer s.mu.Unlock()
	p := &pipeline{hostCopy: h, driver: d, chunk: s.Chunk}
	workers := min(len(s.buffers), (len(h.host)+s.Chunk-1)/s.Chunk)
	failures := make([]error, workers)
	parallel.Each(workers, workers, func(worker, _, _ int) { failures[worker] = p.work(s.buffers[worker]) })
	if err := cmp.Or(failures...); err != nil {
		// A chunk that is still on its way must not land in the next copy's buffer. A fault explains any other error.
		return cmp.Or(d.Sync(h.stream), err)
	}
	return nil
}

// pipeline is a staged copy that is under way.
type pipeline struct {
	hostCopy
	driver  driver.Device
	chunk   int
	claimed atomic.Int64 // bytes that workers have taken on
}

// slot is a pinned buffer. While part is not nil, the bus is moving that part of the host's slice, until done happens.
type slot struct {
	buffer, part []byte
	done         driver.Event
}

// work moves chunks through the halves of buffer in turn, until none is left.
func (p *pipeline) work(buffer []byte) (err error) {
	next, other := &slot{buffer: buffer[:p.chunk]}, &slot{buffer: buffer[p.chunk:]}
	for {
		offset := int(p.claimed.Add(int64(p.chunk))) - p.chunk
		if offset >= len(p.host) {
			break
		}
		err = p.start(next, offset)
		next, other = other, next
		if err = cmp.Or(err, p.finish(next)); err != nil {
			p.claimed.Store(int64(len(p.host))) // stops the other workers
		}
	}
	return cmp.Or(err, p.finish(other))
}

// start queues the chunk at offset, through a slot that is free.
func (p *pipeline) start(s *slot, offset int) (err error) {
	part := p.host[offset:min(offset+p.chunk, len(p.host))]
	if !p.down {
		copy(s.buffer, part)
	}
	if err := (hostCopy{s.buffer[:len(part)], p.device.Slice(offset, len(part)), p.stream, p.down}).plain(p.driver); err != nil {
		return err
	}
	if s.done, err = p.driver.Fence(p.stream); err == nil {
		s.part = part
	}
	return err
}

// finish waits for the slot's chunk, if it has one, and frees the slot.
func (p *pipeline) finish(s *slot) error {
	if s.part == nil {
		return nil
	}
	err := p.driver.Await(s.done)
	p.driver.DestroyEvent(s.done)
	if err == nil && p.down {
		copy(s.part, s.buffer)
	}
	s.part = nil
	return err
}
