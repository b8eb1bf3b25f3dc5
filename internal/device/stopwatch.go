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
	// Simulator is the device that ran a kernel in the simulator, if any did.
	Simulator *Device
}

// stopwatch times all devices for the length of one function.
//
// On a GPU it adds up stretches between events. A stretch opens just before work is queued and closes when the host
// turns to compiling, copying or allocating, since the GPU's wait for those is no kernel's time.
type stopwatch struct {
	mu                sync.Mutex
	stopped, returned bool
	simulator         *Device
	events            map[*Device][]driver.Event // starts and stops in turn

	// Goroutines overlap, so the host's time is booked by what is under way, and not added up call by call.
	underWay [activities]int
	booked   [activities]time.Duration
	away     time.Duration // when everything under way was aside
	since    time.Time
}

// activity is something that the host does. All but hostCall are aside from a device's time.
type activity int

const (
	hostCall activity = iota
	copying
	compiling
	waiting
	activities
)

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
	defer func() {
		if !s.returned {
			Drain() // what kernels printed before a panic may explain it
		}
	}()
	start := time.Now()
	s.run(f)
	if len(s.events) > 0 { // asking an idle GPU would add microseconds to the time of plain Go
		SyncAll(op, true)
	}
	times := Times{Transfer: s.booked[copying], Compile: s.booked[compiling], Wall: time.Since(start), Simulator: s.simulator}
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
		times.Busy = max(0, times.Wall-s.away)
	}
	return times
}

func (s *stopwatch) run(f func()) {
	replaceRunning(func(all []*stopwatch) []*stopwatch { return append(all, s) })
	defer func() {
		s.mu.Lock()
		s.closeStretches()
		s.book()
		s.stopped = true
		s.mu.Unlock()
		replaceRunning(func(all []*stopwatch) []*stopwatch {
			return slices.DeleteFunc(all, func(other *stopwatch) bool { return other == s })
		})
	}()
	f()
	s.returned = true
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

// book charges the time since the last change to what has been under way.
func (s *stopwatch) book() {
	if s.underWay == [activities]int{} {
		return
	}
	now := time.Now()
	for kind, count := range s.underWay {
		if count > 0 {
			s.booked[kind] += now.Sub(s.since)
		}
	}
	if asides := s.underWay[copying] + s.underWay[compiling] + s.underWay[waiting]; asides >= s.underWay[hostCall] {
		s.away += now.Sub(s.since)
	}
}

func (s *stopwatch) change(kind activity, by int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopped {
		s.book()
		s.underWay[kind] += by
		s.since = time.Now()
	}
}

// begin tells the running stopwatches of an activity, and returns the function that ends it.
func begin(kind activity) (end func()) {
	watching := stopwatches()
	for _, s := range watching {
		s.change(kind, 1)
	}
	return func() {
		for _, s := range watching {
			s.change(kind, -1)
		}
	}
}

func noteSimulation(d *Device) {
	for _, s := range stopwatches() {
		s.mu.Lock()
		if !s.stopped {
			s.simulator = d
		}
		s.mu.Unlock()
	}
}

func (s *stopwatch) destroyEvents() {
	for d, events := range s.events {
		for _, e := range events {
			d.Driver.DestroyEvent(e)
		}
	}
}

// aside runs f, which is not a device's work, with the GPUs' clocks stopped. It counts as a use of d, unless that is nil.
func aside(kind activity, d *Device, f func()) {
	stalls.Add(1)
	for _, s := range stopwatches() {
		s.mu.Lock()
		if !s.stopped {
			s.closeStretches()
			if _, seen := s.events[d]; !seen && d != nil && d.IsGPU() {
				s.events[d] = nil
			}
		}
		s.mu.Unlock()
	}
	defer begin(kind)()
	f()
}

// Compiling runs f, which compiles or loads kernels, and books its time as such.
func Compiling(f func()) {
	start := time.Now()
	defer func() { compileTime.Add(int64(time.Since(start))) }()
	aside(compiling, nil, f)
}

var compileTime atomic.Int64

// CompileTime adds up the calls of Compiling that have ended, in all goroutines.
func CompileTime() time.Duration { return time.Duration(compileTime.Load()) }

var stalls atomic.Int64

// Stalls counts the times that any goroutine has stopped queuing work to wait, copy, compile or get new memory.
func Stalls() int64 { return stalls.Load() }
