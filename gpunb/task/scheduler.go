package task

import (
	"cmp"
	"context"
	"runtime"
	"strconv"
	"sync"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/history"
	"github.com/gpunb/gpunb/internal/hook"
	"github.com/gpunb/gpunb/internal/notebook"
	"github.com/gpunb/gpunb/internal/schedule"
)

// Policy decides where a task runs when it can run on either side.
type Policy uint8

const (
	// EarliestFinish gives a task, once it is ready, to the side where it is expected to finish first. It counts the work that is
	// queued there, transfers and conversions, and the task's own time. It learns those times by codelet, side and bytes of
	// data, from every task under any policy. It tries a side that it knows little of while that is expected to cost little.
	// A codelet that keeps a real GPU busy is tried once on the CPU in any case, so judge its speed after the first run.
	EarliestFinish Policy = iota
	// Eager gives a task to the first worker that is free, however slow that is at it.
	Eager
)

// String returns "earliest finish" or "eager".
func (p Policy) String() string {
	switch p {
	case EarliestFinish:
		return "earliest finish"
	case Eager:
		return "eager"
	}
	return "policy " + strconv.Itoa(int(p))
}

// Config describes a scheduler. The zero value uses [EarliestFinish], all cores and the default device.
type Config struct {
	Policy Policy
	// Device is the GPU. If it is not one, the simulator runs the kernels. Nil means [gpunb.Default].
	Device *gpunb.Device
	// CPUWorkers is how many tasks run on the CPU at a time. 0 means one for each core. With a real GPU it leaves a core for
	// each stream, up to half of them.
	CPUWorkers int
	// Streams is how many tasks run on the GPU at a time. 0 means 3, or 2 in the simulator.
	Streams int
	// Context, unless it is nil, cancels the scheduler when it ends. Unlike after [Scheduler.Cancel], the tasks that this
	// stops are failures that nobody has seen.
	Context context.Context
	// Fresh starts with no run times and saves none. Otherwise they are kept in the user's cache folder, from
	// [Scheduler.Close] to the next scheduler, in any cell or program.
	Fresh bool
}

// Scheduler runs tasks on CPU workers and GPU streams. Any goroutine may call its methods. [gpunb.Show] draws what each worker
// has done.
//
// A task may call Submit, Cancel and [Register]. It must not wait for its own scheduler: there Run, Wait, Close,
// [Handle.Unregister], and [Task.Err] on an unfinished task panic.
type Scheduler struct {
	config Config // with the defaults filled in
	engine *schedule.Engine
	times  *history.Store
	claims claims

	mu          sync.Mutex
	codelets    map[codeletKey]*schedule.Codelet
	kernelTurns map[*gpunb.Kernel]*sync.Mutex
	handles     int // how many there have been
}

// NewScheduler starts a scheduler's workers, which last until [Scheduler.Close].
// It panics with a [*gpunb.Error] if the policy is unknown, or a count is negative or above 4,096.
func NewScheduler(config Config) *Scheduler {
	s := &Scheduler{
		config:      config.withDefaults(),
		codelets:    map[codeletKey]*schedule.Codelet{},
		kernelTurns: map[*gpunb.Kernel]*sync.Mutex{},
	}
	if s.times = history.New(); !config.Fresh {
		s.times = history.Open()
	}
	s.engine = schedule.New(schedule.Config{
		Eager:       config.Policy == Eager,
		CPULanes:    laneNames("CPU", s.config.CPUWorkers),
		GPULanes:    laneNames(s.gpuLabel(), s.config.Streams),
		Simulated:   s.simulated(),
		Context:     s.config.Context,
		Recover:     s.recoverWorker,
		CompileTime: device.CompileTime,
	})
	return s
}

func (c Config) withDefaults() Config {
	const op, mostWorkers = "NewScheduler", 4096
	if c.Policy > Eager {
		refuse(op, "there is no %v; use EarliestFinish or Eager", c.Policy)
	}
	if min(c.CPUWorkers, c.Streams) < 0 || max(c.CPUWorkers, c.Streams) > mostWorkers {
		refuse(op, "CPUWorkers is %d and Streams is %d; each must be from 1 to %d, or 0 for the default", c.CPUWorkers, c.Streams, mostWorkers)
	}
	if c.Device == nil {
		c.Device = gpunb.Default()
	}
	if c.Context == nil {
		c.Context = context.Background()
	}
	cores := runtime.GOMAXPROCS(0)
	if c.Device.IsGPU() {
		// A stream's goroutine that found every core busy would wait 10 ms for its turn, after each step.
		c.Streams = cmp.Or(c.Streams, 3)
		cores = max(cores-c.Streams, (cores+1)/2)
	}
	c.CPUWorkers, c.Streams = cmp.Or(c.CPUWorkers, cores), cmp.Or(c.Streams, 2)
	return c
}

func laneNames(side string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = side + " " + strconv.Itoa(i+1)
	}
	return names
}

func (s *Scheduler) simulated() bool { return !s.config.Device.IsGPU() }

func (s *Scheduler) gpuLabel() string {
	if s.simulated() {
		return "simulator"
	}
	return "GPU"
}

func (s *Scheduler) valid(op string) *Scheduler {
	if s == nil || s.engine == nil {
		refuse(op, "the scheduler is nil; make one with NewScheduler, in the notebook cell that uses it")
	}
	return s
}

// Wait returns when no task is left. It panics with a [*gpunb.Error] for the failures that nobody has seen, and the scheduler
// goes on working. Data stays where it is until [Handle.Unregister].
func (s *Scheduler) Wait() { check("Wait", s.valid("Wait").engine.Wait()) }

// Cancel stops the scheduler for good, and does not wait. Running tasks finish. All others, and any submitted later, fail with
// [context.Canceled], which counts as seen for those submitted so far. Handles still come home with the results of the tasks
// that ran.
func (s *Scheduler) Cancel() { s.valid("Cancel").engine.Cancel() }

// Close waits for all tasks, unregisters all handles, saves the run times and ends the workers. Closing again does nothing.
// The record of what ran can still be read and shown.
//
// Then it panics as Wait does. If it was deferred and a panic is under way, it prints a warning instead.
func (s *Scheduler) Close() {
	err := s.valid("Close").engine.Close()
	if unsaved := s.times.Save(); unsaved != nil {
		warnOfUnsavedTimes.Do(func() { notebook.Warn(unsaved.Error()) })
	}
	if err != nil && unwinding() {
		notebook.Warn(fault.In("Close", err).Message)
		return
	}
	check("Close", err)
}

var warnOfUnsavedTimes sync.Once

// unwinding reports whether the goroutine is running its deferred calls for a panic or for runtime.Goexit.
func unwinding() bool {
	var stack [32]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack[:])])
	for {
		frame, more := frames.Next()
		if frame.Function == "runtime.gopanic" || frame.Function == "runtime.Goexit" {
			return true
		}
		if !more {
			return false
		}
	}
}

// stream returns the worker's own stream.
func (s *Scheduler) stream(w *schedule.Worker) *gpunb.Stream {
	if w.Local == nil {
		stream := gpunb.NewStream(gpunb.On(s.config.Device))
		// Or another goroutine's call could take the failure of a Go kernel, and its task would pass.
		hook.Arrays.Run("NewScheduler", []gpunb.Option{gpunb.On(stream)}, nil, hook.Work.MakePrivate)
		w.Local = stream
	}
	return w.Local.(*gpunb.Stream)
}

// recoverWorker waits for what a failed step left on w's stream, and returns an error if the device is lost.
func (s *Scheduler) recoverWorker(w *schedule.Worker) error {
	if w.Local != nil {
		_ = gpunb.Try(s.stream(w).Sync) // the step has failed already
	}
	// Only a lost device refuses a call that does nothing.
	return gpunb.Try(func() { hook.Arrays.Run("", []gpunb.Option{gpunb.On(s.config.Device)}, nil, func(hook.Work) {}) })
}

func check(op string, err error) { hook.Gpunb.PanicWith(op, err) }

func refuse(op, format string, args ...any) { check(op, fault.New(fault.ErrArgument, format, args...)) }
