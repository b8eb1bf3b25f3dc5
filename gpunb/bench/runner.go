package bench

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/simulate"
)

const (
	// shortRun is the longest Run that the state of the caches, or the cost of a launch, makes a difference to.
	shortRun = 10 * time.Millisecond
	// hostBatchTime is long enough to make the cost of reading the host's clock vanish.
	hostBatchTime = 50 * time.Microsecond
	// hostClockLimit is about 30 readings of that clock.
	hostClockLimit = time.Microsecond
)

// runner takes the samples of one contender in one case.
type runner struct {
	*race
	trial    Trial
	measured Measurement

	last     reading       // of the latest single Run
	shortest time.Duration // of all single Runs, by the wall clock
	queuing  time.Duration // how long the latest took to return
	// hostBatch is the calls in a sample on cpu. A GPU is given one at a time, unless there is a queue.
	hostBatch int
	queue     *queue

	walls, busy, transfers []float64 // seconds for one Run
	spent                  time.Duration
}

// prepare sets a contender up, runs it once and checks its result.
func (r *runner) prepare(contender Contender, c Case) {
	r.measured, r.hostBatch = Measurement{Contender: contender.Name, Case: c}, 1
	before := device.CompileTime()
	r.guard("Setup", func() { r.trial = contender.Setup(c) })
	r.measured.Compile = device.CompileTime() - before
	if r.measured.Skipped = r.trial.Skip; r.trial.Skip != "" {
		return
	}
	switch work := r.trial.Work; {
	case r.measured.Err != nil:
	case r.trial.Run == nil:
		r.measured.Err = errors.New("the Trial from Setup has no Run")
	case min(work.Elements, work.Bytes, work.Flops) < 0:
		r.measured.Err = fmt.Errorf("the Trial from Setup has negative Work: %+v", work)
	default:
		r.measured.Work = work
	}
	r.reset()
	// A Run that uses a GPU as well would be ranked with the simulator's time in it.
	if totals := simulate.Count(func() { r.timeCalls(1) }); totals != nil && r.measured.Err == nil {
		r.measured.On, r.measured.Counts = simulator, &totals.Counts
		r.measured.Warnings = convertAll(totals.Warnings, func(line string) string { return strings.TrimSuffix(line, ".") })
	}
	if r.trial.Check != nil {
		r.guard("Check", func() {
			if err := r.trial.Check(); err != nil {
				r.measured.Err = fmt.Errorf("wrong result: %w", err)
			}
		})
		r.measured.Checked = r.measured.Err == nil
	}
}

// guard runs one step of a trial that has not yet failed, and records a panic as its failure.
func (r *runner) guard(step string, do func()) {
	if r.abandoned.Load() { // the caller has its data back
		runtime.Goexit()
	}
	if r.measured.Err != nil {
		return
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			r.measured.Err = fmt.Errorf("%s panicked: %w", step, cause)
		default:
			r.measured.Err = fmt.Errorf("%s panicked: %v", step, cause)
		}
	}()
	do()
}

func (r *runner) reset() {
	if r.trial.Reset != nil {
		r.guard("Reset", r.trial.Reset)
	}
}

// ready does all that comes before a timed Run.
func (r *runner) ready() {
	if r.reset(); r.sweep.FlushL2 {
		r.guard("Flushing L2", func() { r.machine.flush(r.last.On) })
	}
}

// canBatch reports whether one Run may follow another with nothing in between.
func (r *runner) canBatch() bool { return r.trial.Reset == nil && !r.sweep.FlushL2 }

// timeCalls calls Run n times over. The reading's Wall is without compiling.
func (r *runner) timeCalls(n int) (took reading) {
	r.guard("Run", func() {
		var queuing time.Duration
		took = r.machine.time(func() {
			run, start := r.trial.Run, r.machine.now()
			for range n {
				run()
			}
			queuing = r.machine.now().Sub(start)
		})
		if !took.gpu { // then the work is done when Run returns, and the rest is the cost of timing
			took.Device, took.Wall = max(0, took.Device-(took.Wall-queuing)), queuing
		}
		took.Wall = max(0, took.Wall-took.Compile)
		r.measured.Compile += took.Compile
		if n == 1 {
			if r.measured.On == "" || took.Wall < r.shortest {
				r.shortest = took.Wall
			}
			r.last, r.queuing = took, max(0, queuing-took.Compile)
		}
		if r.measured.On = took.on.Name; took.Simulated {
			r.measured.On = simulator
		}
	})
	return took
}

// warmUp repeats a short Run for a while, so that clocks speed up and pools fill, and then sizes the batches on cpu.
func (r *runner) warmUp(span time.Duration) {
	// A first Run may be slow for its own reasons, so it takes a second to tell. That is a sample, if it is long too.
	start := r.machine.now()
	if r.sample(); r.shortest >= shortRun {
		return
	}
	r.walls, r.busy, r.transfers, r.spent = nil, nil, nil, 0
	for r.measured.Timed() && r.machine.now().Sub(start)+r.shortest < span && !r.stop.Load() {
		r.reset()
		r.timeCalls(1)
	}
	if r.last.gpu || !r.canBatch() {
		return
	}
	// A second look keeps one pause from ending the search.
	tooShort := func() bool { return r.timeCalls(r.hostBatch).Wall < hostBatchTime }
	for r.measured.Timed() && r.hostBatch < 1<<20 && (tooShort() || tooShort()) { //nolint:staticcheck // each call measures anew
		r.hostBatch *= 2
	}
}

// sample takes one. A short Run follows an untimed one of its own, or its time would depend on who had the cache before.
func (r *runner) sample() {
	start := r.machine.now()
	if r.shortest < shortRun && !r.sweep.FlushL2 {
		r.reset()
		r.timeCalls(1)
	}
	r.ready()
	took, calls := r.timeCalls(r.hostBatch), float64(r.hostBatch)
	busy := took.Device.Seconds() / calls
	if r.queue != nil {
		busy = r.queue.net(r.timeQueued(r.queue.batch))
	}
	r.walls, r.busy = append(r.walls, took.Wall.Seconds()/calls), append(r.busy, busy)
	r.transfers = append(r.transfers, took.Transfer.Seconds()/calls)
	r.spent += r.machine.now().Sub(start)
}

func (r *runner) samplesBy(clock Clock) []float64 {
	if clock == DeviceClock {
		return r.busy
	}
	return r.walls
}

// staysOnGPU reports whether a GPU's clock sees all of Run's work.
func (r *runner) staysOnGPU() bool { return r.last.gpu && r.last.Transfer == 0 }

// finished is a measurement that waits to learn which clock the sweep ranks by.
type finished struct {
	Measurement
	// unbatched says that a Reset or a flush came between all calls.
	unbatched, gpu bool
}

func (r *runner) finish() finished {
	m := r.measured
	switch {
	case m.Err != nil:
		m.Counts = nil
	case m.Simulated():
		m.Runs, m.Batch, m.Time, m.Device, m.Transfer = 1, 1, r.last.Wall, r.last.Device, r.last.Transfer
	case m.Timed():
		m.Runs, m.Batch, m.WallTimes, m.DeviceTimes = len(r.walls), r.hostBatch, summarize(r.walls), summarize(r.busy)
		m.Time, m.Device, m.Transfer = asDuration(m.WallTimes.Median), asDuration(m.DeviceTimes.Median), asDuration(medianOf(r.transfers).Median)
		if r.queue != nil {
			m.Batch, m.LaunchCost = r.queue.batch, asDuration(r.queue.launchCost)
		}
	}
	return finished{m, !r.canBatch(), r.last.gpu}
}

// rank fills in all that depends on the clock.
func (f finished) rank(clock Clock, precision float64, peak Peak) Measurement {
	m := f.Measurement
	if m.Clock = clock; !m.Timed() {
		return m
	}
	times := m.By(clock)
	if m.Rates = m.Work.per(times.Median); peak != (Peak{}) {
		m.BandwidthShare, m.FlopsShare = m.Rates.Bytes/peak.Bandwidth, m.Rates.Flops/peak.Flops
	}
	m.Warnings = append(times.noise(precision), m.Warnings...)
	if !f.gpu && f.unbatched && m.Time < hostClockLimit {
		m.Warnings = append(m.Warnings, "one Run is too short for the clock, and a Reset or FlushL2 rules out batches")
	}
	if clock == DeviceClock && f.gpu && m.Device < m.LaunchCost/2 {
		m.Warnings = append(m.Warnings, "the time is small beside the cost of a launch, which was taken off it")
	}
	switch {
	case clock != DeviceClock:
	case m.Transfer > m.Device:
		m.Warnings = append(m.Warnings, "much of Run is copying, which this clock leaves out")
	case m.Time-m.Device > max(m.Device, 100*time.Microsecond): // one launch and its wait add some microseconds to any kernel
		m.Warnings = append(m.Warnings, "most of Run is the host's work, which this clock leaves out")
	}
	return m
}

// asDuration rounds up to a nanosecond, since a time of 0 stands for none.
func asDuration(seconds float64) time.Duration {
	if seconds <= 0 {
		return 0
	}
	return max(1, time.Duration(seconds*1e9+0.5))
}
