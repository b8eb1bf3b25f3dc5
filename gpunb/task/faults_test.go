package task_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
	"github.com/gpunb/gpunb/gpunb/task"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// schedulerStacks returns the traces of the goroutines that run a scheduler's code, or were started by it, by their numbers.
func schedulerStacks() map[string]string {
	all, stacks := make([]byte, 1<<20), map[string]string{}
	for _, stack := range strings.Split(string(all[:runtime.Stack(all, true)]), "\n\n")[1:] { // the first is the caller's
		if strings.Contains(stack, "/internal/schedule.") || strings.Contains(stack, "/gpunb/task.") {
			stacks[strings.Fields(stack)[1]] = stack
		}
	}
	return stacks
}

// wantNoLeak fails the test if such a goroutine outlives it.
func wantNoLeak(t *testing.T) {
	before := schedulerStacks()
	t.Cleanup(func() {
		for deadline := time.Now().Add(stuckAfter); ; time.Sleep(time.Millisecond) {
			left := schedulerStacks()
			maps.DeleteFunc(left, func(number, _ string) bool { return before[number] != "" })
			if len(left) == 0 {
				return
			}
			if time.Now().After(deadline) {
				t.Fatalf("these goroutines are left: %v", left)
			}
		}
	})
}

func TestLeakCheckSeesWorkers(t *testing.T) {
	wantNoLeak(t)
	before := schedulerStacks()
	s := task.NewScheduler(task.Config{CPUWorkers: 3, Streams: 2, Fresh: true})
	defer s.Close()
	during := schedulerStacks()
	if maps.DeleteFunc(during, func(number, _ string) bool { return before[number] != "" }); len(during) < 5 {
		t.Errorf("it sees %d goroutines for 5 workers", len(during))
	}
}

func wantFailure(t *testing.T, what string, err error, phrase string, kinds ...error) {
	t.Helper()
	var own *gpunb.Error
	lacksKind := slices.ContainsFunc(kinds, func(kind error) bool { return !errors.Is(err, kind) })
	if lacksKind || !errors.As(err, &own) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("%s returned %v; want a *gpunb.Error of kinds %q that says %q", what, err, kinds, phrase)
	}
}

func pastTheEnd(t jit.Thread, _, _, _, xs, ys, zs []float64) {
	xs[t.Global()+len(xs)] = 1
}

func TestFaultFailsOnlyTheTaskAndItsDependents(t *testing.T) {
	nvrtctest.Require(t)
	type columns = *task.Columns[xyz]
	onGPU := func(f func(s *gpunb.Stream, to columns) error) task.Codelet {
		return task.Codelet{GPU: func(s *gpunb.Stream, _, to columns) error { return f(s, to) }}
	}
	goKernel := jit.MustCompile(pastTheEnd)
	for name, c := range map[string]struct {
		codelet task.Codelet
		kind    error
		phrase  string
	}{
		"panic":  {task.Codelet{CPU: func(_, to []xyz) { to[0].X = -1; panic("oops") }}, task.ErrPanic, "oops"},
		"index":  {task.Codelet{CPU: func(_, to []xyz) { to[10].X = -1 }}, task.ErrPanic, "index out of range"},
		"append": {task.Codelet{CPU: func(_, to []xyz) error { _ = append(to, xyz{}); return errPlanned }}, errPlanned, "meant to fail"},
		"Goexit": {task.Codelet{CPU: func(_, _ []xyz) { runtime.Goexit() }}, task.ErrPanic, "Goexit"},

		"panic on a stream":  {onGPU(func(*gpunb.Stream, columns) error { panic("oops") }), task.ErrPanic, "oops"},
		"error on a stream":  {onGPU(func(*gpunb.Stream, columns) error { return errPlanned }), errPlanned, "meant to fail"},
		"Goexit on a stream": {onGPU(func(*gpunb.Stream, columns) error { runtime.Goexit(); return nil }), task.ErrPanic, "Goexit"},
		"refused call": {onGPU(func(s *gpunb.Stream, to columns) error {
			x := task.Column[float64](to, "X")
			gpunb.VecAdd(x, x, gpunb.Into(x), gpunb.On(s))
			gpunb.VecAdd(x, x.Slice(0, 1), gpunb.On(s))
			return nil
		}), gpunb.ErrArgument, "VecAdd"},
		"refused launch": {
			task.Codelet{GPU: goKernel, Shape: func(n int) gpunb.Config { return gpunb.Threads(n, 2048) }}, gpunb.ErrArgument, "2048",
		},
		"failed check in a Go kernel": {task.Codelet{GPU: goKernel}, gpunb.ErrDevice, "out of range"},
	} {
		t.Run(name, func(t *testing.T) {
			wantNoLeak(t)
			s := task.NewScheduler(task.Config{CPUWorkers: 1, Streams: 1, Fresh: true}) // so the worker that failed must go on
			defer s.Close()
			input, output := countingPoints(30), countingPoints(30)
			in, out := task.Register(s, input), task.Register(s, output, task.Named("output"))
			s.Submit(compounding(), task.ReadWrite(in), 5, task.OnGPU)
			thirds := out.Pieces(3)
			s.Submit(compounding(), task.ReadWrite(thirds[0]), 5, task.OnGPU)

			c.codelet.Name = "culprit"
			culprit := s.Submit(c.codelet, task.Read(in), task.ReadWrite(thirds[1]))
			look := task.Codelet{Name: "look", CPU: func(_, _ []xyz) { t.Error("a dependent ran") }}
			middle, last := task.Register(s, countingPoints(3), task.Named("middle")), task.Register(s, countingPoints(3))
			dependent, further := s.Submit(look, task.Read(out), task.Write(middle)), s.Submit(look, task.Read(middle), task.Write(last))
			bystanders := []*task.Task{
				s.Submit(compounding(), task.ReadWrite(in), 7, task.OnGPU), s.Submit(compounding(), task.ReadWrite(thirds[2]), 5, task.OnCPU),
			}

			wantFailure(t, "the task", culprit.Err(), c.phrase, c.kind)
			wantFailure(t, "its dependent", dependent.Err(), "culprit", task.ErrSkipped, c.kind)
			wantFailure(t, "that one's dependent", further.Err(), c.phrase, task.ErrSkipped, c.kind)
			for _, bystander := range bystanders {
				if err := bystander.Err(); err != nil {
					t.Error(err)
				}
			}
			s.Run(task.Codelet{Name: "heal", CPU: func(ps []xyz) { copy(ps, countingPoints(30)[10:]) }}, task.Write(thirds[1]))
			s.Run(compounding(), task.ReadWrite(thirds[1]), 5, task.OnGPU)
			s.Close()
			wantNoErrors(t, input, 7)
			wantNoErrors(t, output, 5)
		})
	}
}

func TestGraphsWithFaults(t *testing.T) {
	for name, plan := range map[string]graphPlan{
		"one submitter":    {submitters: 1, tasksEach: 60, waited: 10, failing: 5},
		"three submitters": {submitters: 3, tasksEach: 30, waited: 10, failing: 7},
	} {
		t.Run(name, func(t *testing.T) { forEachGraph(t, plan, func(*testing.T, *graph) {}) })
	}
}

func TestFaultThatNobodySawIsReportedOnce(t *testing.T) {
	for _, call := range []string{"Wait", "Unregister", "Close"} {
		t.Run(call, func(t *testing.T) {
			wantNoLeak(t)
			s := task.NewScheduler(task.Config{Fresh: true})
			h := task.Register(s, countingPoints(3))
			s.Submit(task.Codelet{Name: "culprit", CPU: func([]xyz) error { return errPlanned }}, task.Write(h))
			s.Submit(task.Codelet{CPU: compoundInGo}, task.ReadWrite(h), 1)
			calls := map[string]func(){"Wait": s.Wait, "Unregister": h.Unregister, "Close": s.Close}
			wantFailure(t, call, gpunb.Try(calls[call]), "culprit", errPlanned)
			if err := gpunb.Try(s.Close); err != nil {
				t.Error("it was reported again: ", err)
			}
		})
	}
}

func TestFaultInAConverterLosesNothing(t *testing.T) {
	nvrtctest.Require(t)
	wantNoLeak(t)
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	points := countingPoints(20)
	h := task.Register(s, points, task.Converters(task.Codelet{CPU: func(_ []xyz, _, _, _ []float64) { panic("oops") }}, task.Codelet{}))
	look := task.Codelet{GPU: func(*gpunb.Stream, *task.Columns[xyz]) { t.Error("it ran without its data") }}
	for _, reader := range []*task.Task{s.Submit(look, task.Read(h)), s.Submit(look, task.Read(h)), s.Submit(look, task.Read(h))} {
		wantFailure(t, "a reader", reader.Err(), "oops", task.ErrPanic)
	}
	s.Run(compounding(), task.ReadWrite(h), 5, task.OnCPU)
	h.Unregister()
	wantNoErrors(t, points, 5)
}

// A fault loses a GPU for the whole process, so there this test starts another.
func TestFaultInAKernel(t *testing.T) {
	nvrtctest.Require(t)
	lost := gpunb.Default().IsGPU()
	if lost && os.Getenv("GPUNB_TEST_CHILD") != t.Name() {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "GPUNB_TEST_CHILD="+t.Name())
		if out, err := child.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	wantNoLeak(t)
	crash := gpunb.MustCompile(`
		__global__ void crash(double *x, double *y, double *z, int n, double *nowhere) { *nowhere = n; }`).Kernel("crash")
	s := task.NewScheduler(task.Config{Fresh: true})
	defer s.Close()
	away, copied := countingPoints(10), countingPoints(10)
	hAway, hCopied := task.Register(s, away, task.Named("away")), task.Register(s, copied, task.Named("copied"))
	s.Run(compounding(), task.ReadWrite(hAway), 3, task.OnCPU)
	s.Run(compounding(), task.ReadWrite(hAway), 5, task.OnGPU)
	s.Run(compounding(), task.ReadWrite(hCopied), 5, task.OnGPU)
	s.Run(task.Codelet{CPU: func([]xyz) {}}, task.Read(hCopied))

	target := task.Register(s, countingPoints(1))
	culprit := s.Submit(task.Codelet{GPU: crash}, task.ReadWrite(target), nil)
	dependent := s.Submit(compounding(), task.ReadWrite(target), 1, task.OnCPU)
	err := culprit.Err()
	wantFailure(t, "the task", err, "crash", gpunb.ErrDevice)
	wantFailure(t, "its dependent", dependent.Err(), "", task.ErrSkipped, gpunb.ErrDevice)

	pinned := s.Submit(task.Codelet{GPU: func(*gpunb.Stream, *task.Columns[xyz]) {}}, task.Read(hCopied)).Err()
	reader := s.Submit(task.Codelet{CPU: func([]xyz) {}}, task.Read(hAway)).Err()
	if lost {
		wantFailure(t, "the task", err, `"away"`)
		wantFailure(t, "a later GPU task", pinned, `"away"`, gpunb.ErrDevice)
		wantFailure(t, "a reader of lost data", reader, `"away"`, task.ErrSkipped, gpunb.ErrDevice)
		if strings.Contains(fmt.Sprint(err), `"copied"`) {
			t.Errorf("it names a handle that has a valid copy on the CPU: %v", err)
		}
	} else if err := errors.Join(pinned, reader); err != nil {
		t.Error("the simulator should go on working: ", err)
	}
	free := countingPoints(10)
	s.Run(compounding(), task.ReadWrite(task.Register(s, free)), 7)
	s.Close()
	wantNoErrors(t, free, 7)
	wantNoErrors(t, copied, 5)
	wantNoErrors(t, away, gpuOrSimulator(3, 5))
}
