package holder

import (
	"fmt"
	"math/rand/v2"
	"os"
	"sync/atomic"

	"github.com/gpunb/gpunb/internal/cpu"
	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/keep/wire"
	"github.com/gpunb/gpunb/internal/pool"
	"github.com/gpunb/gpunb/internal/units"
)

// block is the memory of one array. Its users are the name that it is kept under, and leases.
type block struct {
	file   *os.File // in host memory
	handle cuda.Handle
	free   func()
	users  atomic.Int64
}

func (b *block) retain() *block {
	b.users.Add(1)
	return b
}

// release does nothing to a nil block.
func (b *block) release() {
	if b != nil && b.users.Add(-1) == 0 {
		b.free()
	}
}

func reserve(entry wire.Entry, ledger *pool.Ledger) (item, error) {
	var b *block
	var err error
	size := wire.Footprint(entry)
	if entry.InHost {
		b, err = hostBlock(size)
	} else {
		b, err = gpuBlock(entry.Device, size)
	}
	if err != nil {
		return item{}, err
	}
	budget, free := pool.BudgetOf(entry.Device), b.free
	ledger.Post(budget, size)
	b.free = func() {
		free()
		ledger.Post(budget, -size)
	}
	entry.Block = rand.Uint64() | 1
	return item{entry, b.retain()}, nil
}

var hostBytes atomic.Int64

func hostBlock(size int) (*block, error) {
	// The system would promise more than it has, and kill some process when that is used.
	limit := cpu.New("cpu").Properties().MemoryBytes
	others := int(hostBytes.Add(int64(size))) - size
	if room := min(limit-others, availableMemory()); size > room {
		hostBytes.Add(-int64(size))
		return nil, fault.New(fault.ErrOutOfMemory, "the host has %s free", units.Bytes(max(room, 0)))
	}
	file, err := sharedMemory(size)
	if err != nil {
		hostBytes.Add(-int64(size))
		return nil, err
	}
	return &block{file: file, free: func() {
		_ = file.Close()
		hostBytes.Add(-int64(size))
	}}, nil
}

func gpuBlock(uuid string, size int) (*block, error) {
	cards, err := cuda.Cards()
	if err != nil {
		return nil, err
	}
	for _, card := range cards {
		if cuda.UUID(card) == uuid {
			memory, handle, err := cuda.Export(card, size)
			if err != nil {
				return nil, err
			}
			// Freeing fails only on a lost device, whose memory is gone anyway.
			return &block{handle: handle, free: func() { _ = card.Free(memory) }}, nil
		}
	}
	return nil, fmt.Errorf("the holder does not see GPU %s, since it has the CUDA_VISIBLE_DEVICES of the first Keep", uuid)
}
