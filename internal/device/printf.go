package device

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/notebook"
	"github.com/gpunb/gpunb/internal/units"
)

// printfWatch holds the printf counters of the modules that have had a launch since the last wait.
type printfWatch struct {
	active   atomic.Bool
	mu       sync.Mutex
	counters map[*driver.Memory]bool
}

func (w *printfWatch) watch(counter *driver.Memory) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.counters == nil {
		w.counters = map[*driver.Memory]bool{}
	}
	w.counters[counter] = true
	w.active.Store(true)
}

// FinishPrinting waits for kernels that may print or fail a check, if there are any, so that neither is lost.
func (c *Call) FinishPrinting() {
	if c.Device.printf.active.Load() || c.Device.statuses.active.Load() {
		c.Wait()
	}
}

// settle follows a wait for s, which has emptied the device's buffer. It says what was cut, and lets modules print again.
func (w *printfWatch) settle(d driver.Device, s driver.Stream) error {
	if !w.active.Load() {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for counter := range w.counters {
		var word [8]byte
		if err := cmp.Or(d.Download(word[:], *counter, s), d.Zero(*counter, s), d.Sync(s)); err != nil {
			return err
		}
		if calls := int(binary.LittleEndian.Uint64(word[:])); calls > compiler.PrintfLimit {
			notebook.Warn(fmt.Sprintf("kernels called printf %s times, and all but %s lines were cut; print from fewer threads",
				units.Count(calls), units.Count(compiler.PrintfLimit)))
		}
	}
	if s == 0 { // otherwise other streams may still be printing
		clear(w.counters)
		w.active.Store(false)
	}
	return nil
}
