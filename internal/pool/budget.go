package pool

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/units"
)

// ErrOverCap is the kind of fault.ErrOutOfMemory where the device may well have room.
var ErrOverCap = fmt.Errorf("over the memory cap: %w", fault.ErrOutOfMemory)

// Cap returns GPUNB_MEMORY_CAP in bytes, or 0 if there is no cap.
func Cap() (int, error) {
	setting := strings.TrimSpace(os.Getenv("GPUNB_MEMORY_CAP"))
	if setting == "" {
		return 0, nil
	}
	for i, unit := range []string{"KiB", "MiB", "GiB", "TiB"} {
		number, found := strings.CutSuffix(setting, unit)
		count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if size := count * float64(int(1024)<<(10*i)); found && err == nil && size >= 1 && size < 1<<62 {
			return int(size), nil
		}
	}
	return 0, fault.New(fault.ErrArgument, "GPUNB_MEMORY_CAP is %q; set it to a size such as 512MiB or 1.5GiB, or unset it", setting)
}

// Budget holds a notebook's memory on one kind of device to the cap: what this process has taken, and what is kept.
type Budget struct {
	kind int

	mu    sync.Mutex
	taken int
}

var budgets = [...]Budget{{kind: 0}, {kind: 1}, {kind: 2}}

// BudgetOf returns the budget of "cpu", of "sim", or for any other name the one that all GPUs share.
func BudgetOf(device string) *Budget {
	switch device {
	case "cpu":
		return &budgets[1]
	case "sim":
		return &budgets[2]
	}
	return &budgets[0]
}

// Take counts size bytes until Return, unless that would pass the cap.
func (b *Budget) Take(size int) error {
	limit, err := Cap()
	if err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if limit > 0 {
		if kept := keptBytes(b.kind); size > limit-b.taken-kept {
			return fault.New(ErrOverCap, "%s more would pass this notebook's memory cap of %s, since it has %s in use and %s kept; "+
				"Free or Forget arrays, or use fewer elements. Whoever runs this server sets the cap, with GPUNB_MEMORY_CAP",
				units.Bytes(size), units.Bytes(limit), units.Bytes(b.taken), units.Bytes(kept))
		}
	}
	b.taken += size
	return nil
}

// Return undoes Take.
func (b *Budget) Return(size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.taken -= size
}

// Limit returns an allocator that stays within the budget.
func (b *Budget) Limit(allocator driver.Allocator) driver.Allocator { return limited{allocator, b} }

type limited struct {
	driver.Allocator
	budget *Budget
}

func (l limited) Alloc(size int) (driver.Memory, error) {
	if err := l.budget.Take(size); err != nil {
		return driver.Memory{}, err
	}
	memory, err := l.Allocator.Alloc(size)
	if err != nil {
		l.budget.Return(size)
	}
	return memory, err
}

func (l limited) Free(memory driver.Memory) error {
	defer l.budget.Return(memory.Size)
	return l.Allocator.Free(memory)
}
