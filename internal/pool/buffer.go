package pool

import (
	"runtime"
	"slices"
	"sync"

	"github.com/gpunb/gpunb/internal/driver"
)

// Buffer is memory on loan from a pool. It goes back once it is freed and no call holds it, or is unreachable.
type Buffer struct {
	Memory driver.Memory

	pool    *Pool
	block   *block
	mu      sync.Mutex
	holders int
	freed   bool
}

// Hold keeps the memory from going back until Release. It reports false if the buffer was freed.
func (b *Buffer) Hold() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.freed {
		b.holders++
	}
	return !b.freed
}

// Release ends a Hold, after the holder has queued its work on s.
func (b *Buffer) Release(s *Stream) {
	b.mu.Lock()
	if s != nil && !slices.Contains(b.block.streams, s) {
		// A long-lived array would otherwise keep alive every stream that ever used it.
		const manyStreams = 16
		if len(b.block.streams) >= manyStreams {
			b.pool.dropIdleStreams(b.block, s)
		}
		b.block.streams = append(b.block.streams, s)
	}
	b.holders--
	last := b.freed && b.holders == 0
	b.mu.Unlock()
	if last {
		b.giveBack()
	}
}

// Free gives the memory back as soon as no call holds it. Freeing again does nothing.
func (b *Buffer) Free() {
	b.mu.Lock()
	last := !b.freed && b.holders == 0
	b.freed = true
	b.mu.Unlock()
	if last {
		b.giveBack()
	}
}

func (b *Buffer) giveBack() {
	b.pool.mu.Lock()
	defer b.pool.mu.Unlock()
	b.pool.takeBack(b.block)
	// A collection must not see b as unreachable, and take the block too, while this waits for the lock.
	runtime.KeepAlive(b)
}
