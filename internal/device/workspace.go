package device

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/pool"
)

const (
	// boardBytes holds the tiles of about 30 million elements. Beside the work on more, clearing scratch memory is cheap.
	boardBytes = 32 << 10
	lastEpoch  = 1<<31 - 1
	wordBytes  = 8
)

// workspace is memory that outlives calls, to spare a short one a clearing before its kernel and a copy after it.
// One call has it at a time, and the next may start on it while that one's work is still queued, if its own comes after.
// So a device has about as many as it has had streams or goroutines busy at once. They are never freed.
type workspace struct {
	// stream may still have work that uses it. As in the pool, nil needs no care, since all later work waits for it.
	stream *pool.Stream

	board driver.Memory
	epoch uint64 // no word of the board has a later one

	result   driver.Memory
	unmapped bool // the driver had no mapped memory for result
}

// workspaces has those that no call holds.
type workspaces struct {
	mu    sync.Mutex
	spare []*workspace
}

// take returns a workspace that work on s may use at once.
func (all *workspaces) take(d driver.Allocator, s *pool.Stream) *workspace {
	all.mu.Lock()
	defer all.mu.Unlock()
	i := slices.IndexFunc(all.spare, func(w *workspace) bool { return w.stream == s })
	if i < 0 {
		i = slices.IndexFunc(all.spare, func(w *workspace) bool {
			if w.stream == nil {
				return true
			}
			idle, _ := d.Idle(w.stream.Handle) // an error means a lost device, which the call's next step reports
			return idle
		})
	}
	if i < 0 {
		return &workspace{stream: s}
	}
	w := all.spare[i]
	all.spare = slices.Delete(all.spare, i, i+1)
	w.stream = s
	return w
}

func (all *workspaces) giveBack(w *workspace) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.spare = append(all.spare, w)
}

func (c *Call) ownWorkspace() *workspace {
	if c.workspace == nil {
		c.workspace = c.Device.workspaces.take(c.Device.Driver, c.stream)
	}
	return c.workspace
}

// tryAlloc returns no memory if alloc fails. The caller then turns to the pool, which can make room or say why not.
func (c *Call) tryAlloc(alloc func(size int) (driver.Memory, error), size int) (m driver.Memory) {
	aside(waiting, c.Device, func() {
		if got, err := alloc(size); err == nil {
			m = got
		}
	})
	return m
}

// Board returns memory for the Nodes of kernels/tile_node.cuh, and an epoch that none of its words has. Both are for
// the call's next launch alone, which must write nothing else there.
func (c *Call) Board(size int) (board driver.Memory, epoch uint64) {
	w := c.ownWorkspace()
	if size <= boardBytes && w.board.Size == 0 {
		w.board, w.epoch = c.tryAlloc(c.Device.Driver.Alloc, boardBytes), lastEpoch
	}
	if size > w.board.Size {
		board = c.Scratch(size)
		c.Zero(board)
		return board, 1
	}
	if w.epoch == lastEpoch {
		c.Zero(w.board)
		w.epoch = 0
	}
	w.epoch++
	return w.board.Slice(0, size), w.epoch
}

// Result returns the place for a kernel to write a number of up to 8 bytes, for Await. A call has one at a time.
func (c *Call) Result(size int) driver.Memory {
	w := c.ownWorkspace()
	if w.result.Size == 0 && !w.unmapped {
		w.result = c.tryAlloc(c.Device.Driver.AllocMapped, wordBytes)
		w.unmapped = w.result.Size == 0
	}
	if w.unmapped {
		return c.Scratch(size)
	}
	return w.result.Slice(0, size)
}

// Await waits for the call's work, and returns the bits that it left in a Result.
func (c *Call) Await(result driver.Memory) uint64 {
	if result.Host == nil {
		fetched := make([]byte, result.Size)
		c.Fetch(fetched, result)
		return littleEndian(fetched)
	}
	c.Wait()
	return littleEndian(result.Host)
}

func littleEndian(number []byte) uint64 {
	var word [wordBytes]byte
	copy(word[:], number)
	return binary.LittleEndian.Uint64(word[:])
}
