package device

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gpunb/gpunb/internal/driver"
)

// Times is what a stopwatch saw.
type Times struct {
	Busy, Transfer, Compile, Wall time.Duration
	// GPU is the GPU that was busy longest. If none was used it is nil, and Busy is the host's time.
	GPU *Device
}

// stopwatch times all devices for the length of one function.
//
// On a GPU it adds up stretches between events. A stretch opens just before work is queued and closes when the host
// turns to compiling, copying or allocating, since the GPU's wait for those is no kernel's time.
type stopwatch struct {
	mu                sync.Mutex
	stopped           bool
	events            map[*Device][]driver.Event // starts and stops in turn
	transfer, compile time.Duration
}

var running struct {
	sync.Mutex
	all atomic.Pointer[[]*stopwatch] // replaced whole, so that launches read it without a lock
}

func stopwatches() []*stopwatch {
	if all := running.all.Load(); all != nil {
		return *all
	}
	return nil
}

func timing() bool { return len(stopwatches()) > 0 }

// Time runs f and waits for the work that it queued.
func Time(op string, f func()) Times {
	SyncAll(op, true)
	s := &stopwatch{events: map[*Device][]driver.Event{}}
	defer s.destroyEvents()
	start := time.Now()
	s.run(f)
	if len(s.events) > 0 { // asking an idle GPU would add microseconds to the time of plain Go
		SyncAll(op, true)
	}
	times := Times{Transfer: s.transfer, Compile: s.compile, Wall: time.Since(start)}
	for d, events := range s.events {
		var busy time.Duration
		d.Do(op, nil, func(c *Call) {
			for i := 1; i < len(events); i += 2 {
				stretch, err := d.Driver.Elapsed(events[i-1], events[i])
				c.Check(err)
				busy += stretch
			}
		})
		if times.GPU == nil || busy > times.Busy {
			times.GPU, times.Busy = d, busy
		}
	}
	if times.GPU == nil {
		times.Busy = max(0, times.Wall-times.Transfer-times.Compile)
	}
	return times
}

func (s *stopwatch) run(f func()) {
	replaceRunning(func(all []*stopwatch) []*stopwatch { return append(all, s) })
	defer func() {
		s.mu.Lock()
		s.closeStretches()
		s.stopped = true
		s.mu.Unlock()
		replaceRunning(func(all []*stopwatch) []*stopwatch {
			return slices.DeleteFunc(all, func(other *stopwatch) bool { return other == s })
		})
	}()
	f()
}

func replaceRunning(change func([]*stopwatch) []*stopwatch) {
	running.Lock()
	defer running.Unlock()
	changed := change(slices.Clone(stopwatches()))
	running.all.Store(&changed)
}

// resume opens a stretch on d unless one is open.
func (s *stopwatch) resume(d *Device) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := s.events[d]
	if s.stopped || len(events)%2 == 1 || !d.IsGPU() {
		return nil
	}
	start, err := d.Driver.Record(0)
	if err == nil {
		s.events[d] = append(events, start)
	}
	return err
}

func (s *stopwatch) closeStretches() {
	for d, events := range s.events {
		if len(events)%2 == 1 {
			// Recording fails only on a lost device, which the wait at the end reports.
			if stop, err := d.Driver.Record(0); err == nil {
				s.events[d] = append(events, stop)
			}
		}
	}
}

func (s *stopwatch) addTransfer(d *Device, took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return
	}
	s.transfer += took
	if _, seen := s.events[d]; !seen && d.IsGPU() {
		s.events[d] = nil
	}
}

func (s *stopwatch) destroyEvents() {
	for d, events := range s.events {
		for _, e := range events {
			d.Driver.DestroyEvent(e)
		}
	}
}

func pauseStopwatches() {
	for _, s := range stopwatches() {
		s.mu.Lock()
		if !s.stopped {
			s.closeStretches()
		}
		s.mu.Unlock()
	}
}

// Compiling runs f, which compiles or loads kernels, and books its time as such.
func Compiling(f func()) {
	pauseStopwatches()
	start := time.Now()
	f()
	for _, s := range stopwatches() {
		s.mu.Lock()
		if !s.stopped {
			s.compile += time.Since(start)
		}
		s.mu.Unlock()
	}
}
