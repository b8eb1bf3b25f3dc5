package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/device"
)

const (
	minSamples = 3
	maxSamples = 1000
	// fewestToSettle keeps a few samples that agree by chance from ending a case.
	fewestToSettle = 2 * stretches
	longestWarmUp  = 20 * time.Millisecond
)

// race is a sweep that is under way. One goroutine runs it, while another shows its progress and may stop it.
type race struct {
	sweep   Sweep
	machine machine
	// stop asks it to end soon. Once it is abandoned, nobody waits for that any more.
	stop, abandoned atomic.Bool

	mu       sync.Mutex
	clock    Clock // so far; empty until something is timed
	finished []finished
	devices  []Device
	status   string
	share    float64
}

func (r *race) precision() float64 { return cmp.Or(r.sweep.Precision, defaultPrecision) }

func (r *race) run() {
	cases, left := r.sweep.cases(), cmp.Or(r.sweep.Budget, defaultBudget)
	for i, c := range cases {
		if r.stop.Load() {
			return
		}
		report := func(doing string, step int) {
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.status = doing; len(cases) > 1 {
				r.status = fmt.Sprintf("case %d of %d (%v): %s", i+1, len(cases), c, doing)
			}
			r.share = (float64(i) + float64(step)/float64(len(r.sweep.Contenders)+1)) / float64(len(cases))
		}
		left -= r.runCase(c, max(left, 0)/time.Duration(len(cases)-i), report)
		device.Collect() // nothing points at the case's arrays any more
	}
}

// runCase returns how much of the budget it used.
func (r *race) runCase(c Case, budget time.Duration, report func(doing string, step int)) (used time.Duration) {
	var runners []*runner
	for i, contender := range r.sweep.Contenders {
		if r.stop.Load() {
			break
		}
		report("setting up and checking "+contender.Name, i)
		next := &runner{race: r}
		if next.prepare(contender, c); !r.stoppedBy(next.measured.Err) {
			runners = append(runners, next)
		}
	}
	timed := slices.DeleteFunc(slices.Clone(runners), func(one *runner) bool { return !one.measured.Timed() })
	if len(timed) > 0 && !r.stop.Load() {
		report("timing", len(runners))
		device.Collect() // or the garbage of setting up would be collected on some contender's time
		start, share := r.machine.now(), budget/time.Duration(len(timed))
		for _, one := range timed {
			one.measured.Date = start.UTC()
			if strays.Load() > 0 {
				one.measured.Warnings = append(one.measured.Warnings, "a step of an interrupted sweep was still running")
			}
			if !r.stop.Load() {
				one.warmUp(min(share/10, longestWarmUp))
			}
		}
		if !r.stop.Load() {
			calibrate(timed)
		}
		left := budget - r.machine.now().Sub(start)
		for _, one := range timed {
			left += one.spent // a sample that was kept comes out of its own share
		}
		r.takeTurns(timed, left)
		// A slow contender's few samples may overrun the budget, which is no reason to starve the other cases.
		used = min(r.machine.now().Sub(start), budget)
	}
	for _, one := range runners {
		r.record(one)
	}
	return used
}

// stoppedBy reports whether err is the simulator's answer to an interrupt, which is no contender's fault.
func (r *race) stoppedBy(err error) bool {
	cause, ours := errors.AsType[*gpunb.Error](err)
	if !ours || !errors.Is(cause, context.Canceled) {
		return false
	}
	r.stop.Store(true)
	return true
}

// takeTurns samples in rounds, each of which starts with another runner. All go on while any of them needs more samples
// and has time for them, so that they are measured over the same span.
func (r *race) takeTurns(runners []*runner, budget time.Duration) {
	clock, share := r.chooseClock(runners), budget/time.Duration(len(runners))
	hasTime := func(one *runner) bool {
		return one.measured.Timed() && len(one.walls) < maxSamples && (len(one.walls) < minSamples || one.spent < share)
	}
	unsettled := func(one *runner) bool {
		return hasTime(one) && summarize(one.samplesBy(clock)).spread() > r.precision()
	}
	for round, nextLook := 0, fewestToSettle; slices.ContainsFunc(runners, hasTime); round++ {
		// Each look is a chance to stop by luck, so they grow rarer.
		if round == nextLook {
			if !slices.ContainsFunc(runners, unsettled) {
				return
			}
			nextLook += nextLook / 2
		}
		for turn := range runners {
			if r.stop.Load() {
				return
			}
			if one := runners[(round+turn)%len(runners)]; hasTime(one) {
				one.sample()
				r.stoppedBy(one.measured.Err)
			}
		}
	}
}

// chooseClock keeps to the wall clock from the first contender that needs it.
func (r *race) chooseClock(runners []*runner) Clock {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, one := range runners {
		if one.measured.Timed() && !one.staysOnGPU() {
			r.clock = WallClock
		}
	}
	r.clock = cmp.Or(r.sweep.RankBy, r.clock, DeviceClock)
	return r.clock
}

// record adds a runner's measurement, unless an interrupt cut it short.
func (r *race) record(one *runner) {
	if r.stoppedBy(one.measured.Err) || one.measured.Timed() && len(one.walls) < minSamples {
		return
	}
	f, on := one.finish(), one.last.on
	if f.Timed() && max(f.Work.Bytes, f.Work.Flops) > 0 && !r.stop.Load() {
		if err := gpunb.Try(func() { on.Peak = r.machine.peak(one.last.On) }); err != nil {
			f.Warnings = append(f.Warnings, "the device's peak is unknown: "+firstLine(err))
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.finished = append(r.finished, f)
	if f.On == "" || f.Simulated() {
		return
	}
	if at := slices.IndexFunc(r.devices, func(d Device) bool { return d.Name == on.Name }); at < 0 {
		r.devices = append(r.devices, on)
	} else if on.Peak != (Peak{}) {
		r.devices[at] = on
	}
}

// result returns what has been measured so far.
func (r *race) result() *Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.sweep
	result := &Result{
		Title: s.Title, Label: s.Label, Baseline: cmp.Or(s.Baseline, s.Contenders[0].Name), FlushL2: s.FlushL2,
		Devices: slices.Clone(r.devices), Interrupted: r.stop.Load(),
	}
	for _, f := range r.finished {
		var peak Peak
		if at := slices.IndexFunc(r.devices, func(d Device) bool { return d.Name == f.On }); at >= 0 {
			peak = r.devices[at].Peak
		}
		result.Measurements = append(result.Measurements, f.rank(cmp.Or(r.clock, WallClock), r.precision(), peak))
	}
	return result
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
