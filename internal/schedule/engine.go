// Package schedule orders tasks by the data that they name, gives each to a CPU or a GPU worker, and keeps track of which
// copies of the data are valid. It knows nothing of devices or element types: package task supplies those.
//
// One lock guards all state. Nothing that takes long, and no code of the user's, runs under it.
package schedule

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/gpunb/gpunb/internal/fault"
)

// Side is a set of the two places where work runs and data lies.
type Side uint8

// The sides.
const (
	CPU Side = 1 << iota
	GPU
	Both = CPU | GPU
)

func (s Side) other() Side { return Both &^ s }

// Config describes an engine.
type Config struct {
	// Eager gives a task that can run on both sides to the first worker that is free.
	Eager bool
	// CPULanes and GPULanes name the workers. Each side needs one or more.
	CPULanes, GPULanes []string
	// Simulated says that the GPU is the simulator, which is slow and takes its time from the CPU's cores.
	Simulated bool
	Context   context.Context
	// Recover follows a failure of work on the GPU. It waits for what w had queued, and returns an error if the GPU is lost.
	Recover func(w *Worker) error
	// CompileTime returns how long the process has spent compiling.
	CompileTime func() time.Duration
}

// Engine runs tasks. Any goroutine may call its methods.
type Engine struct {
	config     Config
	now        func() time.Duration
	running    sync.WaitGroup
	stopWatch  func() bool // ends the watch on the context
	callerTurn sync.Mutex  // held by the goroutine that acts as caller
	caller     *Worker     // brings data home
	workers    []*Worker   // of the CPU, of the GPU, and then caller

	mu sync.Mutex
	// changed is signalled when a transfer ends, and when the engine or some data has no tasks left.
	changed       sync.Cond
	crews         [Both]crew      // by side
	queues        [Both + 1]queue // by side; Both has the eager policy's shared tasks
	ready         queue           // tasks that wait for nothing, and have yet to be placed
	data          map[*Data]bool
	registrations uint64
	releases      uint64
	submitted     uint64
	pending       int
	closed        bool

	calibration
	failures
	log
}

// New starts an engine's workers.
func New(config Config) *Engine {
	started := time.Now()
	e := newEngine(config, func() time.Duration { return time.Since(started) })
	for _, w := range e.workers {
		if w != e.caller {
			e.running.Add(1)
			go w.work()
		}
	}
	e.stopWatch = context.AfterFunc(config.Context, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.heedContext()
	})
	return e
}

func newEngine(config Config, now func() time.Duration) *Engine {
	e := &Engine{config: config, now: now, data: map[*Data]bool{}}
	e.changed.L, e.credit = &e.mu, firstCredit
	e.caller = &Worker{engine: e, lane: "caller", side: CPU}
	for side, lanes := range map[Side][]string{CPU: config.CPULanes, GPU: config.GPULanes} {
		c := &e.crews[side]
		c.alarm.L = &e.mu
		for _, lane := range lanes {
			c.workers = append(c.workers, &Worker{engine: e, lane: lane, side: side})
		}
	}
	e.workers = slices.Concat(e.crews[CPU].workers, e.crews[GPU].workers, []*Worker{e.caller})
	return e
}

func errClosed() error {
	return fault.New(fault.ErrArgument, "the scheduler is closed; call Close after its last use, or make another with NewScheduler")
}

// Submit queues t, or says why it cannot.
func (e *Engine) Submit(t *Task) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.submit(t)
}

// Run submits t and waits for it. It returns the refusal or the failure.
func (e *Engine) Run(t *Task) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.refuseInsideTask(); err != nil {
		return err
	}
	if err := e.submit(t); err != nil {
		return err
	}
	if failure := e.await(t); failure != nil {
		return failure
	}
	return nil
}

// Await waits for t and returns its failure, which then counts as seen.
func (e *Engine) Await(t *Task) (failure *fault.Error, refusal error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !t.done {
		if err := e.refuseInsideTask(); err != nil {
			return nil, err
		}
	}
	return e.await(t), nil
}

func (e *Engine) await(t *Task) *fault.Error {
	if !t.done {
		if t.finished == nil {
			t.finished = make(chan struct{})
		}
		e.mu.Unlock()
		<-t.finished
		e.mu.Lock()
	}
	if t.failure == nil {
		return nil
	}
	e.see(t.failure.cause)
	return t.failure.err
}

// Wait waits until no task is left, and returns the failures that nobody has seen.
func (e *Engine) Wait() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.drain(); err != nil {
		return err
	}
	return e.reportAll()
}

func (e *Engine) drain() error {
	if err := e.refuseInsideTask(); err != nil {
		return err
	}
	for e.pending > 0 {
		e.changed.Wait()
	}
	return nil
}

// Close waits for all tasks, brings all data home and ends the workers. It returns the failures that nobody has seen.
func (e *Engine) Close() error {
	e.mu.Lock()
	if err := e.drain(); err != nil {
		e.mu.Unlock()
		return err
	}
	e.closed = true
	e.crews[CPU].alarm.Broadcast()
	e.crews[GPU].alarm.Broadcast()
	left := e.registered()
	e.mu.Unlock()

	e.stopWatch()
	e.running.Wait()
	for _, d := range left {
		e.release(d)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.reportAll()
}

// Cancel fails every task that has not started, now and later. The failures of those submitted so far count as seen.
func (e *Engine) Cancel() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cancel(context.Canceled, true)
}

func (e *Engine) heedContext() {
	if e.cancelled == nil && e.config.Context.Err() != nil {
		e.cancel(contextCause(e.config.Context), false)
	}
}

func (e *Engine) cancel(why error, seen bool) {
	if e.cancelled == nil {
		e.cancelled = cancellation(why)
	}
	if seen {
		e.see(e.cancelled)
	}
	e.placeAgain(CPU, GPU, Both)
}

// placeAgain empties the given queues and the lists of held tasks, after a change in what can run where.
func (e *Engine) placeAgain(sides ...Side) {
	for _, tr := range e.trials {
		for t := tr.held.pop(); t != nil; t = tr.held.pop() {
			e.ready.push(t)
		}
	}
	for _, side := range sides {
		for t := e.queues[side].pop(); t != nil; t = e.queues[side].pop() {
			e.endProbe(t)
			e.ready.push(t)
		}
	}
	e.advance()
	e.wake()
}
