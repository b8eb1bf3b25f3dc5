package gpunb

import (
	"runtime"
	"time"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
)

// Timing says where the time of a function went.
type Timing struct {
	// Device is the time on the clock of On, without copying, compiling and getting new memory.
	// On a GPU it runs from the first piece of work to the function's end. On cpu, plain Go counts too.
	Device time.Duration
	// Transfer is the time spent copying between slices and arrays. Copies on a stream overlap other
	// work, so they count as Device time.
	Transfer time.Duration
	// Compile is the time spent compiling and loading kernels, which happens on their first use.
	Compile time.Duration
	// Wall is the whole time, on the host's clock.
	Wall time.Duration
	// On is the GPU that was busy longest, or the device without one that the function used.
	On *Device
	// Simulated reports that Device is largely the simulator's time, which says nothing of a GPU's.
	Simulated bool
}

// Time runs f and returns how long it took. While f runs, calls from all goroutines return as soon as their work is
// queued, so a GPU goes from one kernel to the next without a gap. Time waits for all work before and after f.
func Time(f func()) Timing {
	if f == nil {
		refuse("Time", "the function is nil")
	}
	times := device.Time("Time", f)
	t := Timing{Device: times.Busy, Transfer: times.Transfer, Compile: times.Compile, Wall: times.Wall, On: CPU()}
	if t.Simulated = times.GPU == nil && times.Simulator != nil; t.Simulated && times.Simulator != t.On.core {
		t.On = simDevice()
	}
	if times.GPU != nil {
		for _, d := range GPUs() {
			if d.core == times.GPU {
				t.On = d
			}
		}
	}
	return t
}

// Event is a moment in a device's work.
type Event struct {
	device *Device
	handle driver.Event
}

// Record returns an event that happens when all work so far on the default device is done. With [On] it follows
// another device, or one stream alone.
func Record(options ...Option) *Event {
	p, e := newPlan("Record", onOption, options), new(Event)
	p.run(func(c *device.Call) {
		handle, err := c.Device.Driver.Record(c.Stream())
		c.Check(err)
		e.device, e.handle = p.device, handle
	})
	runtime.AddCleanup(e, p.device.core.Driver.DestroyEvent, e.handle)
	return e
}

func (e *Event) valid(op string) *Event {
	if e == nil || e.device == nil {
		refuse(op, "the event is nil; make one with Record")
	}
	return e
}

// Elapsed waits for stop and returns the time since start, on their device's clock. All that happened
// between them counts, compiling and copying too; [Time] sets those apart.
func Elapsed(start, stop *Event) (elapsed time.Duration) {
	const op = "Elapsed"
	if start.valid(op).device != stop.valid(op).device {
		refuse(op, "start is on %v, but stop is on %v, and their clocks differ", start.device, stop.device)
	}
	start.device.core.Do(op, nil, func(c *device.Call) {
		var err error
		elapsed, err = c.Device.Driver.Elapsed(start.handle, stop.handle)
		c.Check(err)
		c.FinishPrinting()
	})
	runtime.KeepAlive(start)
	runtime.KeepAlive(stop)
	return elapsed
}
