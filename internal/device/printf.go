package device

import (
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/notebook"
)

// PrintfCounter is a module's count of its printf calls. The driver drops output that overflows its buffer
// without a word, and only the count can tell.
type PrintfCounter struct {
	memory   driver.Memory
	capacity int
	reported uint64
}

// NewPrintfCounter watches the 64-bit counter at memory. Capacity is what driver.Runner's EnablePrintf returned.
func NewPrintfCounter(memory driver.Memory, capacity int) *PrintfCounter {
	return &PrintfCounter{memory: memory, capacity: capacity}
}

// printfWatch holds the counters of modules that have had a launch since the last wait.
type printfWatch struct {
	active   atomic.Bool
	mu       sync.Mutex
	counters map[*PrintfCounter]bool
}

// WatchPrintf has the next wait check counter. It follows the launch of a kernel that may print.
func (c *Call) WatchPrintf(counter *PrintfCounter) {
	w := &c.Device.printf
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.counters == nil {
		w.counters = map[*PrintfCounter]bool{}
	}
	w.counters[counter] = true
	w.active.Store(true)
}

// report warns if the kernels that were just waited for printed more than the driver kept.
func (w *printfWatch) report(d driver.Device, s driver.Stream) error {
	if !w.active.Load() {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	var calls uint64
	var capacity int
	for counter := range w.counters {
		var word [8]byte
		if err := d.Download(word[:], counter.memory, s); err != nil {
			return err
		}
		total := binary.LittleEndian.Uint64(word[:])
		calls += total - counter.reported
		counter.reported, capacity = total, counter.capacity
	}
	if calls > uint64(capacity) {
		notebook.Warn(fmt.Sprintf("kernels called printf %d times, and the GPU keeps only about %d calls between waits, "+
			"so some lines were cut; print from fewer threads", calls, capacity))
	}
	if s == 0 { // other streams may still be printing
		clear(w.counters)
		w.active.Store(false)
	}
	return nil
}
