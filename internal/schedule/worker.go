package schedule

import (
	"bytes"
	"errors"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
)

// crew is the workers of one side. They share a queue, so that no task is stuck behind one that takes longer than expected.
type crew struct {
	workers                []*Worker
	alarm                  sync.Cond
	busy, sleeping, waking int
}

// Worker runs one task at a time, and moves the data that the task needs.
type Worker struct {
	// Local is for the Job and the Copies, which keep the worker's stream there.
	Local any

	engine    *Engine
	lane      string
	side      Side
	goroutine atomic.Uint64

	// These need the lock.
	task   *Task
	taken  time.Duration
	totals Totals

	outcome
}

// outcome is how a worker's last piece of work went.
type outcome struct {
	// started says that the task's own code ran, and onGPU that the latest step used the GPU.
	started, onGPU bool
	timing         Timing
	err            error
	lost           error    // set if err came with the loss of the GPU
	obstacle       *failure // arose while its data moved
}

func (w *Worker) work() {
	w.goroutine.Store(goroutineNumber())
	ended := false
	defer func() {
		if ended {
			w.engine.running.Done()
		} else { // a task called runtime.Goexit
			go w.work()
		}
	}()
	for {
		t, mustPrepare := w.next()
		if t == nil {
			ended = true
			return
		}
		w.attempt(func() error { return w.run(t, mustPrepare) })
	}
}

// next settles the worker's last task and waits for another. It returns nil once the engine is closed.
func (w *Worker) next() (t *Task, mustPrepare bool) {
	e, c := w.engine, &w.engine.crews[w.side]
	e.mu.Lock()
	defer e.mu.Unlock()
	now := w.timing.End
	if w.task != nil {
		e.settle(w)
	}
	for !e.closed {
		t = e.take(w, now)
		if e.wake(); t != nil {
			return t, t.side == GPU && len(t.Uses) > 0 || t.lacksData()
		}
		c.sleeping++
		c.alarm.Wait()
		c.waking--
		now = e.now()
	}
	return nil, false
}

// take gives w the oldest task that it can run, if there is one.
func (e *Engine) take(w *Worker, now time.Duration) *Task {
	for {
		e.heedContext()
		q := &e.queues[w.side]
		if shared := &e.queues[Both]; q.first == nil || shared.first != nil && shared.first.number < q.first.number {
			q = shared
		}
		t := q.pop()
		if t == nil {
			return nil
		}
		t.side = w.side
		if f := e.obstacle(t); f != nil {
			e.finish(t, f, false)
			e.endProbe(t)
			e.advance()
			continue
		}
		w.task, w.taken = t, now
		e.crews[w.side].busy++
		return t
	}
}

// wake rouses a worker for each queued task that none is on its way to.
func (e *Engine) wake() {
	shared := e.queues[Both].length
	for side := CPU; side <= GPU; side++ {
		c := &e.crews[side]
		wanted := e.queues[side].length + shared - c.waking
		for ; wanted > 0 && c.sleeping > 0; wanted-- {
			c.sleeping--
			c.waking++
			c.alarm.Signal()
		}
		shared = min(shared, max(wanted, 0))
	}
}

func (t *Task) lacksData() bool {
	for _, use := range t.Uses {
		if use.Mode&Read != 0 && use.View.count(t.side.other()) > 0 {
			return true
		}
	}
	return false
}

// attempt runs f and leaves its outcome in w, even if f panics or ends the goroutine.
func (w *Worker) attempt(f func() error) {
	w.outcome = outcome{err: errGoexit}
	defer func() {
		if value := recover(); value != nil {
			w.err = panicked(value)
		}
		if w.err == nil {
			return
		}
		if w.timing.End = w.engine.now(); w.onGPU {
			w.lost = w.engine.config.Recover(w)
		}
	}()
	w.err = returned(f())
}

func (w *Worker) run(t *Task, mustPrepare bool) error {
	if mustPrepare {
		if w.obstacle = w.prepare(t); w.obstacle != nil {
			w.timing.End = w.engine.now()
			return nil
		}
	}
	w.started, w.onGPU = true, t.side == GPU
	w.timing = w.Start(t.side)
	err := t.Job.Run(w, t.side)
	w.Stop(&w.timing)
	return err
}

// prepare brings t its data, and returns what has come to stand in its way meanwhile.
func (w *Worker) prepare(t *Task) *failure {
	w.onGPU = true
	for _, use := range t.Uses {
		if t.side == GPU {
			use.View.Data.copies.Reserve(w)
		}
	}
	for _, use := range t.Uses {
		if use.Mode&Read != 0 {
			w.fetch(use.View, t.side)
		}
	}
	w.engine.mu.Lock()
	defer w.engine.mu.Unlock()
	if t.side == GPU && w.engine.loss != nil {
		return w.engine.loss.fails(t)
	}
	return w.engine.obstacle(t)
}

// settle publishes the outcome of w's task.
func (e *Engine) settle(w *Worker) {
	t := w.task
	if w.lost != nil {
		e.lose(w.lost)
	}
	f := w.obstacle
	switch {
	case f != nil:
	case w.lost != nil || t.side == GPU && e.loss != nil:
		f = e.loss.fails(t)
	case w.err != nil:
		f = failureOf(t, w.err, w.started)
	}
	if w.started {
		e.logTask(w, t, f != nil)
	}
	if f == nil {
		e.learn(t, w.timing)
	}
	w.task = nil
	e.crews[w.side].busy--

	retry := f != nil && e.sendToCPU(t, w)
	if !retry {
		e.finish(t, f, w.started)
	}
	if e.endProbe(t); retry {
		e.ready.push(t)
	}
	e.advance()
}

// sendToCPU pins t to the CPU if the GPU could not take it, and nothing is lost by trying there.
func (e *Engine) sendToCPU(t *Task, w *Worker) bool {
	full, unavailable := errors.Is(w.err, fault.ErrOutOfMemory), errors.Is(w.err, fault.ErrUnavailable)
	if t.side != GPU || t.Allowed != Both || !full && !unavailable && (w.started || e.loss == nil) {
		return false
	}
	for _, use := range t.Uses {
		if w.started && use.Mode&Write != 0 && use.View.count(GPU) > 0 {
			return false // it may have changed the only copy
		}
	}
	for _, use := range t.Uses {
		if w.started && use.Mode&Write != 0 {
			use.View.distrust(GPU)
		}
		if full {
			use.View.Data.noRoomUntil = e.releases + 1
		}
	}
	t.Codelet.unavailable = t.Codelet.unavailable || unavailable
	t.Allowed = CPU
	return true
}

// refuseInsideTask keeps a worker from waiting for tasks, which may need that very worker.
func (e *Engine) refuseInsideTask() error {
	if e.crews[CPU].busy+e.crews[GPU].busy == 0 && e.caller.goroutine.Load() == 0 {
		return nil
	}
	self := goroutineNumber()
	for _, w := range e.workers {
		if w.goroutine.Load() == self {
			return fault.New(fault.ErrArgument, "a task or a converter cannot wait for its own scheduler, which may need its worker; "+
				"Submit the further work, and wait outside")
		}
	}
	return nil
}

// goroutineNumber reads the caller's number from the head of its trace, "goroutine 12 [running]".
func goroutineNumber() uint64 {
	var trace [40]byte
	fields := bytes.Fields(trace[:runtime.Stack(trace[:], false)])
	number, _ := strconv.ParseUint(string(fields[1]), 10, 64)
	return number
}
