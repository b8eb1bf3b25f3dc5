package schedule

import (
	"slices"
	"time"
)

// estimate is what a task is expected to cost on one side.
type estimate struct {
	side      Side
	knowledge knowledge
	// run is the time of its code, moves that of its data, and wait the time until a worker is free.
	run, moves, wait time.Duration
	// homeward is the part of moves that brings its results back from the GPU, some time later.
	homeward time.Duration
}

func (est *estimate) cost() time.Duration   { return est.run + est.moves }
func (est *estimate) finish() time.Duration { return est.wait + est.cost() }

// place chooses t's queue and sets what it is expected to cost. It reports false if t should wait for a measurement.
func (e *Engine) place(t *Task) (side Side, placed bool) {
	side = t.Allowed
	if side == Both && (e.loss != nil || t.Codelet.unavailable || e.lacksRoom(t)) {
		side = CPU
	}
	if e.config.Eager {
		return side, true
	}
	if side != Both {
		run, _ := t.Codelet.Times[side].Expect(t.bytes)
		t.expected = run + t.fetchTime(side)
		return side, true
	}

	cpu := t.remembered(CPU)
	if e.isTooQuickForGPU(t, &cpu) {
		t.expected = cpu.run
		return CPU, true
	}
	best, other := e.estimates(t, cpu)
	if e.prefers(&other, &best) {
		best, other = other, best
	}
	if best.knowledge != calibrated || other.knowledge != calibrated {
		if best, placed = e.calibrate(t, best, other); !placed {
			return 0, false
		}
	}
	t.expected = best.cost()
	return best.side, true
}

func (e *Engine) lacksRoom(t *Task) bool {
	return slices.ContainsFunc(t.Uses, func(use Use) bool { return use.View.Data.noRoomUntil > e.releases })
}

// isTooQuickForGPU spares a tiny task the full estimate, which would be a visible share of it. That is for one whose data is on
// the CPU, with a worker free there or only its like in the queue.
func (e *Engine) isTooQuickForGPU(t *Task, cpu *estimate) bool {
	const quick = 2 * launchTime
	q := &e.queues[CPU]
	return cpu.knowledge == calibrated && cpu.run < quick && t.fetchTime(CPU) == 0 &&
		(e.hasFreeWorker(CPU) || q.expected < time.Duration(q.length)*quick)
}

// estimates completes what is remembered of the CPU, and adds the GPU.
func (e *Engine) estimates(t *Task, cpu estimate) (_, gpu estimate) {
	gpu = t.remembered(GPU)
	e.guess(&cpu, &gpu)
	gpu.homeward = t.homewardTime()
	cpu.moves, gpu.moves = t.fetchTime(CPU), t.fetchTime(GPU)+gpu.homeward
	cpu.wait, gpu.wait = e.waitFor(CPU), e.waitFor(GPU)

	// A move that does not pay for one task may pay for a series of them. Those before this one stand for more to come.
	faster, slower := &cpu, &gpu
	if gpu.run < cpu.run {
		faster, slower = slower, faster
	}
	gain := float64(slower.run-faster.run) * float64(t.streak()-1)
	faster.moves -= time.Duration(min(gain, float64(faster.moves)))
	faster.homeward = min(faster.homeward, faster.moves)
	return cpu, gpu
}

// prefers reports whether the GPU is the better side.
func (e *Engine) prefers(gpu, cpu *estimate) bool {
	// The simulator runs on the CPU's cores, so it shortens no queue there.
	if e.config.Simulated && gpu.cost() >= cpu.cost() {
		return false
	}
	// Results come home one after another at the end, while a backlog on the CPU is shared by all its workers.
	backlog := e.queues[CPU].length > 0 && cpu.wait > cpu.run/2
	if backlog && gpu.homeward > cpu.cost()/time.Duration(len(e.crews[CPU].workers)) {
		return false
	}
	return gpu.finish() < cpu.finish()
}

// streak returns how many tasks in a row run t's codelet on its data.
func (t *Task) streak() int {
	shortest := 0
	for _, use := range t.Uses {
		if use.View.streakOf != t.Codelet {
			return 1
		}
		if shortest == 0 || use.View.streak < shortest {
			shortest = use.View.streak
		}
	}
	return max(shortest, 1)
}

// fetchTime estimates the moves that t needs before it can run on a side.
func (t *Task) fetchTime(side Side) (total time.Duration) {
	for _, use := range t.Uses {
		if stale := use.View.count(side.other()); stale > 0 && use.Mode&Read != 0 {
			total += use.View.Data.copies.MoveTime(side, stale)
		}
	}
	return total
}

// homewardTime estimates the moves back to the CPU that running t on the GPU would add.
func (t *Task) homewardTime() (total time.Duration) {
	for _, use := range t.Uses {
		if atHome := use.View.Len() - use.View.count(GPU); atHome > 0 && use.Mode&Write != 0 {
			total += use.View.Data.copies.MoveTime(CPU, atHome)
		}
	}
	return total
}

func (e *Engine) hasFreeWorker(side Side) bool {
	return e.crews[side].busy+e.queues[side].length < len(e.crews[side].workers)
}

// waitFor estimates when a worker on that side would start one more task.
func (e *Engine) waitFor(side Side) time.Duration {
	if e.hasFreeWorker(side) {
		return 0
	}
	// The queue's work is poured over the workers, and fills those that end soonest up to one level.
	now, level := e.now(), time.Duration(1<<63-1)
	for {
		work, sharers := e.queues[side].expected, time.Duration(0)
		for _, w := range e.crews[side].workers {
			if left := w.timeLeft(now); left <= level {
				work, sharers = work+left, sharers+1
			}
		}
		if work/sharers >= level {
			return level
		}
		level = work / sharers
	}
}

// timeLeft takes a task that is overdue to need as long again as it has overrun.
func (w *Worker) timeLeft(now time.Duration) time.Duration {
	if w.task == nil {
		return 0
	}
	return (w.taken + w.task.expected - now).Abs()
}
