// Package pool keeps a device's freed memory for reuse, and takes back the memory of unreachable arrays.
package pool

import (
	"errors"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
)

// Stream names a stream other than the default, which is nil. A block points to the streams that used it,
// which keeps them from being destroyed.
type Stream struct {
	Handle driver.Stream
	// Private keeps its kernels' failed checks for its own waits.
	Private bool
	_       *byte // Go batches small objects without pointers, and then their cleanups may never run
}

// block is one allocation from the driver.
type block struct {
	memory driver.Memory
	// streams may still have work that uses the block. The default stream is never among them:
	// all later work waits for it anyway.
	streams []*Stream
	// fences mark, on streams that were busy when the cached block was wanted, the end of all work that may use it.
	fences map[*Stream]driver.Event
	// detach is set if the memory is not the pool's.
	detach func()
}

// weakBuffer hides a weak.Pointer, which would be compiled again in each notebook cell that can reach its type.
type weakBuffer interface{ Value() *Buffer }

// Usage is what a pool holds, in bytes, and how often it has asked the driver for more.
type Usage struct {
	InUse, Cached int
	Allocations   int
}

// Pool serves one device. It is safe for concurrent use.
type Pool struct {
	allocator driver.Allocator
	// Exact turns off rounding and reuse, so that a memory checker sees the bounds of each array.
	Exact bool

	mu        sync.Mutex
	lent      map[*block]weakBuffer
	cached    map[int][]*block // by size
	usage     Usage
	peak      int
	collectAt int
}

// slack is the amount of garbage, and of cached memory, that is too little to act on.
const slack = 64 << 20

// New returns an empty pool.
func New(allocator driver.Allocator) *Pool {
	return &Pool{
		allocator: allocator,
		lent:      map[*block]weakBuffer{},
		cached:    map[int][]*block{},
		collectAt: slack,
	}
}

// Usage returns what the pool holds now.
func (p *Pool) Usage() Usage {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.usage
}

// Reuse returns a cached buffer that work on s may use at once, or nil.
func (p *Pool) Reuse(size int, s *Stream) *Buffer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.reuse(size, s)
}

// Alloc is the slow way to a buffer: it may run Go's collector and wait for the device.
func (p *Pool) Alloc(size int, s *Stream) (*Buffer, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	rounded := p.round(size)
	if p.usage.InUse+rounded > p.collectAt {
		p.collect()
		p.collectAt = max(slack, 2*(p.usage.InUse+rounded))
		if buffer := p.reuse(size, s); buffer != nil {
			return buffer, nil
		}
	}
	// Ever new sizes would otherwise fill the device with blocks that nothing asks for again.
	if p.usage.Cached > 2*p.peak+slack || p.Exact {
		if err := p.release(); err != nil {
			return nil, err
		}
	}
	memory, err := p.allocator.Alloc(rounded)
	if errors.Is(err, fault.ErrOutOfMemory) {
		p.collect()
		if err = p.release(); err == nil {
			memory, err = p.allocator.Alloc(rounded)
		}
	}
	if err != nil {
		return nil, err
	}
	p.usage.Allocations++
	return p.lend(&block{memory: memory}, size), nil
}

// round gives eight sizes to each doubling, so that close sizes share blocks and waste at most an eighth, or 4 MiB.
func (p *Pool) round(size int) int {
	if p.Exact {
		return size
	}
	const finest, coarsest = 512, 4 << 20
	step := min(max(1<<bits.Len(uint(size))/16, finest), coarsest)
	return (size + step - 1) / step * step
}

func (p *Pool) reuse(size int, s *Stream) *Buffer {
	if p.Exact {
		return nil
	}
	rounded := p.round(size)
	candidates := p.cached[rounded]
	for i, b := range slices.Backward(candidates) {
		if p.isFreeFor(b, s) {
			p.cached[rounded] = slices.Delete(candidates, i, i+1)
			p.usage.Cached -= rounded
			return p.lend(b, size)
		}
	}
	return nil
}

// isFreeFor reports whether no stream but s may still use the cached block b. Errors mean a lost device,
// which the caller's next step reports.
func (p *Pool) isFreeFor(b *block, s *Stream) bool {
	p.dropIdleStreams(b, s)
	free := true
	for _, other := range b.streams {
		if other == s {
			continue
		}
		// A stream in a pipeline is never idle. Fences are set only now, since most blocks never need one.
		if fence, set := b.fences[other]; set {
			passed, _ := p.allocator.Happened(fence)
			free = free && passed
			continue
		}
		free = false
		if fence, err := p.allocator.Record(other.Handle); err == nil {
			if b.fences == nil {
				b.fences = map[*Stream]driver.Event{}
			}
			b.fences[other] = fence
		}
	}
	if free {
		b.streams = slices.DeleteFunc(b.streams, func(other *Stream) bool { return other != s })
		p.dropFences(b)
	}
	return free
}

func (p *Pool) dropFences(b *block) {
	for _, fence := range b.fences {
		p.allocator.DestroyEvent(fence)
	}
	b.fences = nil
}

// dropIdleStreams forgets the streams that are done with b. It does not ask about keep.
func (p *Pool) dropIdleStreams(b *block, keep *Stream) {
	b.streams = slices.DeleteFunc(b.streams, func(s *Stream) bool {
		if s == keep {
			return false
		}
		idle, _ := p.allocator.Idle(s.Handle)
		return idle
	})
}

func (p *Pool) lend(b *block, size int) *Buffer {
	buffer := &Buffer{pool: p, block: b, Memory: b.memory.Slice(0, size)}
	p.lent[b] = weak.Make(buffer)
	p.usage.InUse += b.memory.Size
	p.peak = max(p.peak, p.usage.InUse)
	return buffer
}

func (p *Pool) takeBack(b *block) {
	delete(p.lent, b)
	if b.detach != nil {
		b.detach()
		return
	}
	size := b.memory.Size
	p.cached[size] = append(p.cached[size], b)
	p.usage.InUse -= size
	p.usage.Cached += size
}

// collect takes back the blocks of unreachable buffers. Go's collector cannot see how large they are,
// so it would not run for their sake. Weak pointers are cleared by the time that it returns; cleanups run later.
func (p *Pool) collect() {
	runtime.GC()
	for b, buffer := range p.lent {
		if buffer.Value() == nil {
			p.takeBack(b)
		}
	}
}

// release returns every cached block to the driver.
func (p *Pool) release() error {
	var failure error
	for _, blocks := range p.cached {
		for _, b := range blocks {
			p.dropFences(b)
			if err := p.allocator.Free(b.memory); err != nil {
				failure = err
			}
		}
	}
	clear(p.cached)
	p.usage.Cached = 0
	return failure
}
