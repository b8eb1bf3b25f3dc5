package schedule

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gpunb/gpunb/internal/fault"
)

var errBroken = errors.New("broken")

func TestFailureKeepsTheUntouchedCopy(t *testing.T) {
	for _, side := range []Side{CPU, GPU} {
		r := newRig(t, nil)
		data := r.register("data", 1, 2)
		r.start(GPU, nothing, Use{data.View, Read})
		r.start(side, func(Side) error {
			on(side, data.View)[0] = 77
			panic(errBroken)
		}, Use{data.View, ReadWrite})
		err := r.Unregister(data.Data)
		wantError(t, err, ErrPanic, "task 2 (job) failed: panic: broken", "failure_test.go")
		wantError(t, err, errBroken)
		wantEqual(t, data.values[CPU], 1, 2)
		wantError(t, r.Close(), nil)
	}
}

func TestSeeingAFailureCoversOnlyEarlierDependents(t *testing.T) {
	r := newRig(t, nil)
	data := r.register("data", 0, 0)
	pieces := data.cut(2)
	first := r.start(CPU, func(Side) error { return errBroken }, Use{pieces[0], Write})
	for range 10_000 {
		r.increment(CPU, pieces[0])
	}
	r.increment(GPU, pieces[1])
	wantError(t, r.outcome(first), errBroken)
	wantError(t, r.Wait(), nil)

	r.increment(CPU, pieces[0])
	r.increment(CPU, pieces[0])
	wantError(t, r.Wait(), ErrSkipped, "task 10003", "task 1 (job) failed: broken", "1 other task failed too")
	wantError(t, r.Close(), nil)
	wantEqual(t, data.values[CPU], 0, 1)
}

func TestSeenFailuresAreDropped(t *testing.T) {
	r := newRig(t, nil)
	data, broken := r.register("data", 1), func(Side) error { return errBroken }
	r.start(CPU, func(Side) error { return context.DeadlineExceeded }, Use{data.View, Read})
	for range 1000 {
		wantError(t, r.outcome(r.start(CPU, broken, Use{data.View, Read})), errBroken)
	}
	wantError(t, r.outcome(r.start(CPU, nothing, Use{data.View, Write})), nil)
	if kept := max(len(data.Data.causes), len(r.unreported)); kept > 8 {
		t.Errorf("%d failures are kept", kept)
	}
	wantError(t, r.Unregister(data.Data), context.DeadlineExceeded)
}

func TestNoElementsAreNotSpoiled(t *testing.T) {
	r := newRig(t, nil)
	pieces := r.register("data", 1).cut(3)
	wantError(t, r.outcome(r.start(CPU, func(Side) error { return errBroken }, Use{pieces[1], Write})), errBroken)
	wantError(t, r.outcome(r.increment(GPU, pieces[2])), nil)
}

func TestGoexitFailsOnlyItsTask(t *testing.T) {
	r := newRig(t, func(c *Config) { c.GPULanes = c.GPULanes[:1] })
	data := r.register("data", 1)
	data.onMove = sync.OnceFunc(func() { panic(errBroken) })
	wantError(t, r.outcome(r.start(GPU, nothing, Use{data.View, Read})), errBroken, "could not get its data")
	data.onMove = runtime.Goexit
	wantError(t, r.outcome(r.start(GPU, nothing, Use{data.View, Read})), ErrPanic, "Goexit")
	data.onMove = nil
	wantError(t, r.outcome(r.start(GPU, func(Side) error { runtime.Goexit(); return nil })), ErrPanic, "Goexit")
	r.increment(GPU, data.View)
	wantError(t, r.Close(), nil)
	wantEqual(t, data.values[CPU], 2)
}

func TestWaitingInsideIsRefused(t *testing.T) {
	r, other := newRig(t, nil), newRig(t, nil)
	data := r.register("data", 1)
	refusals := make(chan error, 6)
	r.start(GPU, func(Side) error {
		refusal := r.Run(&Task{Codelet: newCodelet(), Job: jobFunc(nothing), Allowed: CPU})
		for _, err := range []error{refusal, r.Wait(), r.Close(), r.Unregister(data.Data), r.outcome(r.increment(GPU, data.View))} {
			refusals <- err
		}
		return other.outcome(other.start(CPU, nothing))
	}, Use{data.View, Read})
	wantError(t, r.Wait(), nil)
	data.onMove = func() { refusals <- r.Close() }
	wantError(t, r.Unregister(data.Data), nil)
	for range cap(refusals) {
		wantError(t, <-refusals, fault.ErrArgument, "cannot wait for its own scheduler")
	}
	wantEqual(t, data.values[CPU], 2)
}

func TestLostGPU(t *testing.T) {
	r := newRig(t, nil)
	away, both, home := r.register("away", 1, 1), r.register("both", 2), r.register("home", 3)
	r.increment(GPU, away.cut(2)[1])
	r.start(GPU, nothing, Use{both.View, Read})
	wantError(t, r.Wait(), nil)

	job, started, release := gate()
	bystander := r.start(GPU, job)
	<-started
	culprit := r.start(GPU, func(Side) error {
		r.lost.Store(true)
		panic(errFakeLoss)
	})
	wantError(t, r.outcome(culprit), fault.ErrDevice, "the only valid copy of away.")
	close(release)
	wantError(t, r.outcome(bystander), fault.ErrDevice, "away")
	wantError(t, r.outcome(r.start(GPU, nothing)), fault.ErrDevice, "away")
	wantError(t, r.outcome(r.start(CPU, nothing, Use{away.View, Read})), ErrSkipped, "the GPU is lost")
	r.increment(Both, both.View)
	r.increment(CPU, home.View)
	r.increment(CPU, away.cut(2)[0])
	wantError(t, r.Close(), nil)
	wantEqual(t, slices.Concat(away.values[CPU], both.values[CPU], home.values[CPU]), 2, 1, 3, 4)
}

func TestLossThatFailsNoTaskIsReported(t *testing.T) {
	for _, foundByTask := range []bool{false, true} {
		r := newRig(t, nil)
		away := r.register("away", 1)
		wantError(t, r.outcome(r.increment(GPU, away.View)), nil)
		r.lost.Store(true)
		if foundByTask { // which is large enough to try the GPU first, and then runs on the CPU
			wantError(t, r.outcome(r.increment(Both, r.register("large", make([]int, gpuFirstFrom)...).View)), nil)
			wantEqual(t, []bool{r.Summary().Lost}, true)
		}
		wantError(t, r.Unregister(away.Data), fault.ErrDevice, "the only valid copy of away.")
		wantError(t, r.Close(), nil)
	}
}

func TestFullGPU(t *testing.T) {
	r := newRig(t, nil)
	large, small := r.register("large", make([]int, gpuFirstFrom)...), r.register("small", 1)
	r.full.Store(true)
	wantError(t, r.outcome(r.increment(Both, large.View)), nil)
	wantError(t, r.outcome(r.increment(GPU, small.View)), fault.ErrOutOfMemory)
	wantError(t, r.Close(), nil)
	wantEqual(t, []int{large.values[CPU][0], small.values[CPU][0]}, 1, 1)
}

func TestTaskStartsAgainOnTheCPUOnlyIfItsInputSurvived(t *testing.T) {
	for _, onlyOnGPU := range []bool{false, true} {
		r := newRig(t, nil)
		data := r.register("data", make([]int, gpuFirstFrom)...)
		var want error
		if onlyOnGPU {
			r.increment(GPU, data.View)
			want = fault.ErrUnavailable
		}
		err := r.outcome(r.start(Both, func(side Side) error {
			if on(side, data.View)[0]++; side == GPU {
				panic(fault.New(fault.ErrUnavailable, "no compiler"))
			}
			return nil
		}, Use{data.View, ReadWrite}))
		if wantError(t, err, want); want == nil {
			wantError(t, r.Close(), nil)
			wantEqual(t, data.values[CPU][:1], 1)
		}
	}
}

func TestCancelling(t *testing.T) {
	for _, byContext := range []bool{false, true} {
		ctx, cancel := context.WithCancelCause(t.Context())
		defer cancel(nil)
		r := newRig(t, func(c *Config) { c.Context, c.GPULanes = ctx, c.GPULanes[:1] })
		data := r.register("data", 0)
		r.increment(GPU, data.View)
		job, started, release := gate()
		running := r.start(GPU, job, Use{data.View, Read})
		<-started
		r.start(GPU, nothing)
		r.increment(CPU, data.View)
		var want error
		if byContext {
			cancel(errBroken)
			want = errBroken
		} else {
			r.Cancel()
		}
		close(release)
		wantError(t, r.outcome(running), nil)
		wantError(t, r.Wait(), want)
		wantError(t, r.outcome(r.start(CPU, nothing)), context.Canceled)
		wantError(t, r.Close(), nil)
		wantEqual(t, []int{data.values[CPU][0], r.Summary().Failed}, 1, 3)
	}
}
