package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Result is what a [Sweep] measured. Pass it to gpunb.Show for a table, or to plotting.Times for a chart.
// It is plain data.
type Result struct {
	Title string
	// Measurements has one entry for each case and contender. The size changes slowest, then each axis in its
	// order, and the contender fastest.
	Measurements []Measurement
	// Label is the sweep's.
	Label string
	// Baseline names the contender that speed-ups are measured against. If it is empty, that is the first.
	Baseline string
	// FlushL2 reports that each sample started with an empty cache.
	FlushL2 bool
	// Devices describes each device that a [Measurement.On] names, but for the simulator.
	Devices []Device
	// Versions is the software that ran, and Date is when it started.
	Versions Versions
	Date     time.Time
	// Interrupted reports that the sweep was stopped early, so that its last measurements are missing.
	Interrupted bool
	// Merged reports that the result is from [Merge]. Its Label then says where and when each part was measured.
	Merged bool
}

// Device is a processor that was measured on.
type Device struct {
	// Name is a GPU's product name, or "cpu".
	Name string
	// Processors counts a GPU's multiprocessors, or the cores that Go uses.
	Processors int
	// L2Bytes is the size of a GPU's cache, and 0 on cpu.
	L2Bytes int
	// Peak is zero unless a trial on this device gave the Bytes or Flops of its [Work].
	Peak Peak
}

// Peak is the most that a device was seen to do in a second.
type Peak struct {
	// Bandwidth is the bytes read plus the bytes written by a copy that is too large for the cache.
	Bandwidth float64
	// Flops counts two for each multiply-add: of float32 on a GPU, and of plain Go on all cores on cpu.
	Flops float64
}

// Versions names the software of a run. Driver and NVRTC are empty where there is none.
type Versions struct {
	Gpunb, Go, Driver, NVRTC string
}

var errInterrupted = fmt.Errorf("the sweep was interrupted before its end: %w", context.Canceled)

// Err returns nil if every contender ran in every case that it did not skip, and none was wrong. Otherwise it joins
// their errors, and after an interrupt one that wraps context.Canceled.
func (r *Result) Err() error {
	var failures []error
	for _, m := range r.Measurements {
		if m.Err != nil {
			failures = append(failures, fmt.Errorf("%s at %v: %w", m.Contender, m.Case, m.Err))
		}
	}
	if r.Interrupted {
		failures = append(failures, errInterrupted)
	}
	return errors.Join(failures...)
}

// Clock returns the clock by which all of r's times can be compared: [DeviceClock] if every timed measurement is
// ranked by it, and otherwise [WallClock].
func (r *Result) Clock() Clock {
	clock := WallClock
	for _, m := range r.Measurements {
		if m.Timed() {
			if clock = m.Clock; clock != DeviceClock {
				return WallClock
			}
		}
	}
	return clock
}

// BaselineOf returns the baseline's measurement in the same case as m, if there is one.
func (r *Result) BaselineOf(m Measurement) (base Measurement, ok bool) {
	name := r.baseline()
	at := slices.IndexFunc(r.Measurements, func(b Measurement) bool { return b.Contender == name && b.Case.equal(m.Case) })
	if at < 0 {
		return base, false
	}
	return r.Measurements[at], true
}

func (r *Result) baseline() string {
	if r.Baseline == "" && len(r.Measurements) > 0 {
		return r.Measurements[0].Contender
	}
	return r.Baseline
}
