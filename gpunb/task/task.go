package task

import (
	"reflect"
	"strconv"

	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/schedule"
)

// The kinds of failure that only tasks have, for [errors.Is].
var (
	// ErrPanic is a panic in a task's code with anything but a [*gpunb.Error], or its call of runtime.Goexit.
	ErrPanic = schedule.ErrPanic
	// ErrSkipped is a task that did not run, since it reads spoiled elements. Its error also has the kind of the first cause.
	ErrSkipped = schedule.ErrSkipped
)

// Side says where a task or a conversion runs.
type Side uint8

const (
	// Anywhere leaves the choice to the scheduler.
	Anywhere Side = iota
	// OnCPU pins it to the CPU.
	OnCPU
	// OnGPU pins it to the GPU or, if there is none, to the simulator.
	OnGPU
)

// String returns "anywhere", "on the CPU" or "on the GPU".
func (s Side) String() string {
	names := [...]string{"anywhere", "on the CPU", "on the GPU"}
	if int(s) >= len(names) {
		return "side " + strconv.Itoa(int(s))
	}
	return names[s]
}

func (s Side) allowed(op string) schedule.Side {
	if s > OnGPU {
		refuse(op, "there is no %v; use OnCPU, OnGPU or Anywhere", s)
	}
	return [...]schedule.Side{schedule.Both, schedule.CPU, schedule.GPU}[s]
}

// Task is one run of a codelet.
type Task struct {
	scheduler *Scheduler
	core      schedule.Task

	// These are dropped once it has run.
	cpu     any
	cpuArgs []reflect.Value
	gpu     *gpuCall

	firstUse [1]schedule.Use // spares most tasks an allocation
}

// Submit queues a task and returns at once. Its arguments are those of the codelet, in order: a handle wrapped in [Read],
// [Write] or [ReadWrite], or any plain value. One more may be [OnCPU] or [OnGPU], which pins it.
//
// A number converts if it fits its parameter, and a float is rounded. The scheduler does not follow what a plain argument
// points at. A task may name the same elements twice, and then does both things to them.
//
// Submit checks the arguments against both versions of the codelet. It panics with a [*gpunb.Error], and queues nothing, if they
// do not fit, if a handle was unregistered or is another scheduler's, if a plain argument is a registered slice, or if s is closed.
func (s *Scheduler) Submit(c Codelet, args ...any) *Task {
	const op = "Submit"
	t := s.valid(op).newTask(op, &c, args)
	check(op, s.engine.Submit(&t.core))
	return t
}

// Run is like Submit, but waits for the task, and panics with a [*gpunb.Error] if it fails.
// What it writes stays on the side where it ran.
func (s *Scheduler) Run(c Codelet, args ...any) {
	const op = "Run"
	t := s.valid(op).newTask(op, &c, args)
	check(op, s.engine.Run(&t.core))
}

// Err waits for the task, and returns nil or its failure, a [*gpunb.Error]. That then counts as seen.
func (t *Task) Err() error {
	if t == nil || t.scheduler == nil {
		refuse("Err", "the task is nil; take one from Submit")
	}
	failure, refusal := t.scheduler.engine.Await(&t.core)
	if check("Err", refusal); failure != nil {
		return fault.In("", failure)
	}
	return nil
}

// String returns what errors call the task: "task 3 (grow)" is the third that its scheduler was given.
func (t *Task) String() string {
	if t == nil {
		return "<nil>"
	}
	return t.core.String()
}

func (s *Scheduler) newTask(op string, c *Codelet, given []any) *Task {
	t := &Task{scheduler: s}
	t.core.Job, t.core.Uses = (*job)(t), t.firstUse[:0]
	pin, pinned := Anywhere, false
	var room [8]any
	args := room[:0]
	for i, arg := range given {
		switch arg := arg.(type) {
		case Side:
			if pinned {
				refuse(op, "codelet %s is to run both %v and %v; give one side at most", c.label(), pin, arg)
			}
			pin, pinned = arg, true
			continue
		case Access:
			t.core.Uses = append(t.core.Uses, s.useOf(op, c, i, arg))
		case anyHandle:
			refuse(op, "argument %d of codelet %s is a bare handle; wrap it in Read, Write or ReadWrite", i+1, c.label())
		default:
			s.refuseRegistered(op, c, i, reflect.ValueOf(arg))
		}
		args = append(args, arg)
	}

	versions := c.versions(op)
	if t.core.Allowed = pin.allowed(op) & versions; t.core.Allowed == 0 {
		refuse(op, "codelet %s has no version that runs %v; give it one, or do not pin the task", c.label(), pin)
	}
	if versions&schedule.CPU != 0 {
		t.cpu, t.cpuArgs = c.CPU, c.bindCPU(op, args)
	}
	if versions&schedule.GPU != 0 {
		t.gpu = s.bindGPU(op, c, args)
	}
	t.core.Name, t.core.Codelet = c.name(), s.learned(c, versions)
	return t
}

func (s *Scheduler) useOf(op string, c *Codelet, i int, a Access) schedule.Use {
	if a.access == nil {
		refuse(op, "argument %d of codelet %s is an empty Access; make one with Read, Write or ReadWrite", i+1, c.label())
	}
	h := a.access.handle
	if h.copies.scheduler != s {
		refuse(op, "argument %d of codelet %s is %s, which is another scheduler's; Register the slice with this one",
			i+1, c.label(), h.view.Data.Name)
	}
	return schedule.Use{View: h.view, Mode: a.access.mode}
}

// refuseRegistered catches a slice that is given in place of its handle. The task would wait for nothing and find stale data.
func (s *Scheduler) refuseRegistered(op string, c *Codelet, i int, arg reflect.Value) {
	if arg.Kind() != reflect.Slice {
		return
	}
	if owner := s.claims.overlapping(addressesOf(arg)); owner != nil {
		refuse(op, "argument %d of codelet %s is a slice that belongs to %s; pass the handle or a piece, in Read, Write or ReadWrite",
			i+1, c.label(), owner.label)
	}
}

// job is a Task with the method that the engine calls.
type job Task

func (j *job) Run(w *schedule.Worker, side schedule.Side) error {
	if side == schedule.GPU {
		return j.gpu.run(j.scheduler.stream(w))
	}
	return callFunc(j.cpu, j.cpuArgs)
}

func (j *job) Forget() { j.cpu, j.cpuArgs, j.gpu, j.firstUse[0] = nil, nil, nil, schedule.Use{} }
