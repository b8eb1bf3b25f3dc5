package schedule

import (
	"math/bits"
	"time"
)

// knowledge says how far a run time can be trusted.
type knowledge uint8

const (
	unknown      knowledge = iota
	extrapolated           // from other sizes
	tried                  // at about this size, once or twice
	calibrated
)

// Until a side has been measured, its time is guessed from the other's. The guesses lean the way that is cheap to be wrong.
const (
	simulatorSlowdown = 1000
	gpuSpeedup        = 10
	cpuSlowdown       = 100
	launchTime        = 10 * time.Microsecond
	// A task that is known on neither side first tries a real GPU if it has so many bytes.
	gpuFirstFrom = 64 << 10
	// A codelet that has never run on the CPU does so once, whatever the guess, when the GPU has had this much of its work.
	cpuTriedAfter = 20 * time.Millisecond
)

// Trying the side that looks worse may cost firstCredit, and then one part in creditShare of the time spent on tasks.
const (
	firstCredit = 2 * time.Millisecond
	creditShare = 20
)

// calibration is the engine's state for finding out run times.
type calibration struct {
	credit time.Duration
	trials []*trial
}

// trial is the measuring of one codelet at about one size.
type trial struct {
	probes [Both]int // by side, the tasks that are out to measure it
	// held has the tasks that are placed when a probe ends, so that one wrong guess does not send them all astray.
	held queue
	// spent is the expected cost of the tasks that went to the side that is known.
	spent time.Duration
}

func (e *Engine) trialOf(t *Task) *trial {
	c, class := t.Codelet, bits.Len(uint(t.bytes))
	if c.trials[class] == nil {
		if c.trials == nil {
			c.trials = map[int]*trial{}
		}
		c.trials[class] = new(trial)
		e.trials = append(e.trials, c.trials[class])
	}
	return c.trials[class]
}

func (t *Task) remembered(side Side) estimate {
	times := t.Codelet.Times[side]
	est := estimate{side: side}
	var trusted bool
	switch est.run, trusted = times.Expect(t.bytes); {
	case trusted:
		est.knowledge = calibrated
	case times.Tried(t.bytes):
		est.knowledge = tried
	case est.run > 0:
		est.knowledge = extrapolated
	}
	return est
}

// guess fills in the run time of a side that has not been tried.
func (e *Engine) guess(cpu, gpu *estimate) {
	const longest = time.Hour // keeps the products in range
	switch {
	case e.config.Simulated && gpu.knowledge == unknown:
		gpu.run = min(cpu.run, longest) * simulatorSlowdown
	case e.config.Simulated && cpu.knowledge == unknown:
		cpu.run = gpu.run / simulatorSlowdown
	case e.config.Simulated:
	case cpu.knowledge == unknown:
		cpu.run = max(gpu.run-launchTime, 0) * cpuSlowdown
	case gpu.knowledge == unknown:
		gpu.run = cpu.run / gpuSpeedup
	case gpu.knowledge == extrapolated: // small launches all take the same time, which says nothing of a large one
		gpu.run = min(gpu.run, cpu.run/gpuSpeedup)
	}
	if gpu.knowledge < tried {
		gpu.run = max(gpu.run, launchTime)
	}
}

// calibrate chooses a side for a task whose time is in doubt. It reports false if t should wait for a probe.
func (e *Engine) calibrate(t *Task, best, other estimate) (choice estimate, placed bool) {
	tr := e.trialOf(t)
	if best.knowledge == unknown && other.knowledge == unknown {
		if gpuFirst := !e.config.Simulated && t.bytes >= gpuFirstFrom; gpuFirst != (best.side == GPU) {
			best = other
		}
	}
	switch {
	case best.knowledge < tried:
		// Probes on cores of their own take no longer than one does.
		placed = tr.probes[best.side] == 0 || best.side == CPU && e.hasFreeWorker(CPU)
	case other.knowledge != calibrated && tr.probes[other.side] == 0 && e.affords(tr, &best, &other):
		best, placed = other, true
	case other.knowledge == unknown && tr.probes[other.side] > 0:
		// Until that probe is back, the known side is kept busy but builds up no queue.
		placed = tr.probes[best.side] == 0 || e.hasFreeWorker(best.side)
	default:
		tr.spent += best.cost()
		return best, true
	}
	if placed {
		tr.probe(t, best.side)
	}
	return best, placed
}

// affords reports whether a task may try the side that looks worse, and charges for that.
func (e *Engine) affords(tr *trial, best, other *estimate) bool {
	if other.side == CPU && other.knowledge == unknown && tr.spent+best.cost() >= cpuTriedAfter {
		return true
	}
	loss := max(other.cost()-best.cost(), other.finish()-best.finish(), 0)
	if loss > e.credit {
		return false
	}
	e.credit -= loss
	return true
}

func (tr *trial) probe(t *Task, side Side) {
	tr.probes[side]++
	t.probing = tr
}

// endProbe follows a task's leaving its side, for any reason, and places the tasks that were held for it.
func (e *Engine) endProbe(t *Task) {
	tr := t.probing
	if tr == nil {
		return
	}
	t.probing = nil
	tr.probes[t.side]--
	for held := tr.held.pop(); held != nil; held = tr.held.pop() {
		if !e.dispatch(held) {
			tr.held.pushFront(held)
			return
		}
	}
}

// learn remembers the time of a task that succeeded.
func (e *Engine) learn(t *Task, timing Timing) {
	took, ok := timing.Sample()
	if !ok {
		return
	}
	e.credit += took / time.Duration(creditShare*(e.crews[CPU].busy+e.crews[GPU].busy))
	// Remembering is a visible share of a very quick task, so of many such runs only a few are kept.
	const quick, many, oneIn = 2 * time.Microsecond, 1000, 7
	if c := t.Codelet; took < quick {
		if c.quickRuns++; c.quickRuns > many && c.quickRuns%oneIn != 0 {
			return
		}
	}
	t.Codelet.Times[t.side].Add(t.bytes, took)
}
