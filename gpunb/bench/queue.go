package bench

import (
	"slices"
	"time"
)

// Two events around a short kernel measure much besides it: the GPU waits for the host to launch it, and takes microseconds
// to pass each event and to start any kernel. So the GPU is held while the host queues the events and the work, and what
// an empty kernel takes when it is timed in the same way is taken off.

const (
	// tooShortForEvents is in seconds. Events tick about every microsecond on some GPUs.
	tooShortForEvents = 5e-6
	gpuBatch          = 16
	longestHold       = 2 * time.Millisecond
)

// queue is how the short Runs of one case are timed on one GPU. They share it, so that its error is the same for all.
type queue struct {
	batch      int
	launchCost float64 // seconds
}

// net takes the cost of a launch off a time. Noise must not leave it at or below 0.
func (q *queue) net(seconds float64) float64 { return max(seconds-q.launchCost, q.launchCost/50, 1e-9) }

// timeQueued returns the GPU's seconds for one of n Runs that are all queued before the first starts.
func (r *runner) timeQueued(n int) (seconds float64) {
	r.ready()
	r.guard("Run", func() {
		const forEvents = 50 * time.Microsecond
		wait := min(2*time.Duration(n)*r.queuing+forEvents, longestHold)
		took := r.machine.time(func() {
			r.machine.hold(r.last.On, wait)
			for range n {
				r.trial.Run()
			}
		})
		seconds = took.Device.Seconds() / float64(n)
	})
	return seconds
}

func (r *runner) medianQueued(n, samples int) float64 {
	seconds := make([]float64, samples)
	for i := range seconds {
		seconds[i] = r.timeQueued(n)
	}
	return medianOf(seconds).Median
}

// calibrate gives a queue to each runner whose Run is short and stays on a GPU.
func calibrate(runners []*runner) {
	waiting := slices.DeleteFunc(slices.Clone(runners), func(r *runner) bool {
		return !r.measured.Timed() || !r.staysOnGPU() || r.shortest >= shortRun
	})
	for len(waiting) > 0 {
		gpu := waiting[0].last.On
		elsewhere := func(r *runner) bool { return r.last.On != gpu }
		shareQueue(slices.DeleteFunc(slices.Clone(waiting), elsewhere))
		waiting = slices.DeleteFunc(waiting, func(r *runner) bool { return !elsewhere(r) })
	}
}

// shareQueue calibrates runners that are on one GPU. It batches them if one needs that, and all are short and allow it.
func shareQueue(runners []*runner) {
	const calibrations, probes = 25, 3
	first := runners[0]
	empty := &runner{race: first.race}
	empty.trial.Run = func() { first.machine.launchEmpty(first.last.On) }
	for range probes { // the first one compiles
		empty.timeCalls(1)
	}
	q := &queue{batch: 1, launchCost: empty.medianQueued(1, calibrations)}
	// After a stall the GPU is no longer held, so the rest of a batch would be charged for its launches.
	allowed := !slices.ContainsFunc(runners, func(r *runner) bool {
		return !r.canBatch() || r.last.stalled || gpuBatch*r.shortest > longestHold
	})
	if allowed && slices.ContainsFunc(runners, func(r *runner) bool { return q.net(r.medianQueued(1, probes)) < tooShortForEvents }) {
		q = &queue{batch: gpuBatch, launchCost: empty.medianQueued(gpuBatch, calibrations)}
	}
	for _, r := range runners {
		if empty.measured.Err == nil {
			r.queue = q
		} else {
			r.measured.Warnings = append(r.measured.Warnings, "the device time includes the launch, since an empty one failed: "+firstLine(empty.measured.Err))
		}
	}
}
