package task

import (
	"io/fs"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"weak"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// nosyError asks the scheduler for its text, and a nil one has none.
type nosyError struct{ s *Scheduler }

func (e nosyError) Error() string { return "after " + strconv.Itoa(e.s.Stats().Failed) + " failures" }

func TestOddErrorsFailOnlyTheirTask(t *testing.T) {
	s := freshScheduler(t)
	returning := func(err error) func() { return func() { s.Run(Codelet{CPU: func() error { return err }}) } }
	wantPanic(t, nosyError{s}, returning(nosyError{s}), "after 0 failures")
	wantPanic(t, gpunb.ErrArgument, returning(nosyError{}), "the scheduler is nil")
	wantPanic(t, gpunb.ErrArgument, returning((*fs.PathError)(nil)), "returned a nil *fs.PathError")
}

func TestRegisteredSliceIsNoPlainArgument(t *testing.T) {
	s, numbers, look := freshScheduler(t), make([]int, 10), Codelet{CPU: func([]int) {}}
	h := Register(s, numbers[:5], Named("front"))
	wantPanic(t, gpunb.ErrArgument, func() { s.Submit(look, numbers[4:]) }, `belongs to handle "front"`)
	s.Run(look, numbers[5:])
	s.Run(look, numbers[2:2])
	h.Unregister()
	s.Run(look, numbers)
}

func TestOverlapsAmongManyHandles(t *testing.T) {
	const n = 2000
	s, random, numbers, handles := freshScheduler(t), rand.New(rand.NewPCG(1, 2)), make([]int, n+1), make([]*Handle[int], n+2)
	for range 5 * n { // handles[i] has elements i-1 and i
		i := 1 + random.IntN(n)
		if handles[i] != nil && random.IntN(4) == 0 {
			handles[i].Unregister()
			handles[i] = nil
		}
		free := handles[i-1] == nil && handles[i] == nil && handles[i+1] == nil
		if err := gpunb.Try(func() { handles[i] = Register(s, numbers[i-1:i+1]) }); (err == nil) != free {
			t.Fatalf("at %d, where being free is %v, got %v", i, free, err)
		}
	}
	if s.Close(); len(s.claims.runs) != 0 {
		t.Errorf("%d runs of claims are left", len(s.claims.runs))
	}
}

func TestRefusedShapeIsNamed(t *testing.T) {
	nvrtctest.Require(t)
	s := freshScheduler(t)
	c := Codelet{GPU: gpunb.MustCompile(cellSource).Kernel("weigh"), Shape: func(int) gpunb.Config { return gpunb.Config{} }}
	wantPanic(t, gpunb.ErrArgument, func() { s.Run(c, Read(Register(s, make([]cell, 3))), 1) }, "Shape chose this launch, for a length of 3")
}

func TestKernelRunsThoughItsFirstHandleIsEmpty(t *testing.T) {
	nvrtctest.Require(t)
	s, result := freshScheduler(t), []int32{0}
	kernel := gpunb.MustCompile(`__global__ void mark(const int *in, int *out, int n) { if (threadIdx.x == 0) *out = n + 7; }`).Kernel("mark")
	task := s.Submit(Codelet{GPU: kernel}, Read(Register(s, []int32{})), Write(Register(s, result)))
	if s.Close(); result[0] != 7 || task.String() != "task 1 (mark)" {
		t.Errorf("%v gave %d, want task 1 (mark) to give 7", task, result[0])
	}
}

func TestLengthInLastPlaceIsDoubted(t *testing.T) {
	nvrtctest.Require(t)
	module := gpunb.MustCompile(`
		__global__ void last(int *x, int times, int n) {}
		__global__ void first(int *x, int n, int count) {}
		__global__ void neither(int *x, int rows, int times) {}`)
	for name, want := range map[string]bool{"last": true, "first": false, "neither": false} {
		k := freshScheduler(t).kernelOf("test", &Codelet{GPU: module.Kernel(name)})
		if doubt := k.doubtOfLength([]any{nil, length(1), 2}); strings.Contains(doubt, "goes to `int times`") != want || (doubt != "") != want {
			t.Errorf("%s: got %q", name, doubt)
		}
	}
}

func TestNamesDoNotPileUp(t *testing.T) {
	const tasks = 3000
	s := freshScheduler(t)
	for i := range tasks {
		s.Run(Codelet{Name: strconv.Itoa(i), CPU: func() {}})
	}
	if last := s.Spans()[tasks-1].Name; len(s.codelets) > tasks/2 || last != strconv.Itoa(tasks-1) {
		t.Errorf("%d codelets are kept, and the last span is %q", len(s.codelets), last)
	}
}

func TestFinishedTasksKeepNoSlice(t *testing.T) {
	s := freshScheduler(t)
	result := Register(s, []int{0})
	task, input := func() (*Task, weak.Pointer[int]) {
		input := make([]int, 1000)
		h := Register(s, input)
		defer h.Unregister()
		return s.Submit(Codelet{CPU: func(_, _ []int) {}}, Read(h), Write(result)), weak.Make(&input[0])
	}()
	if runtime.GC(); input.Value() != nil {
		t.Error("an unregistered slice is still reachable")
	}
	runtime.KeepAlive(task)
}
