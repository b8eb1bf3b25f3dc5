//go:build gorgonia && cgo

package gorgonia

import (
	"bytes"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/cuda"
)

// tally counts the calls of one function that cu made, and those that it left to the default driver.
type tally struct{ made, left atomic.Int64 }

var (
	tallies       = map[string]*tally{}
	bindingAtInit string
)

func countCalls() {
	bindingAtInit = cuda.Binding
	functions := map[string]cuda.Function{}
	for name, call := range calls() {
		count := new(tally)
		tallies[name] = count
		functions[name] = func(args []uintptr) (uint32, bool) {
			result, done := call.function(args)
			if done {
				count.made.Add(1)
			} else {
				count.left.Add(1)
			}
			return result, done
		}
	}
	cuda.Bind(bindingAtInit, functions)
}

func TestInfoNamesTheBinding(t *testing.T) {
	if info := gpunb.Info().String(); !strings.Contains(info, "gorgonia.org/cu") {
		t.Errorf("Info is:\n%s", info)
	}
}

func TestAWaitBlocksInsideCu(t *testing.T) {
	spin, done := kernel("spin"), make(chan struct{})
	go func() {
		defer close(done)
		spin.Launch(gpunb.Threads(1, 1), 1<<30)
	}()
	stacks, seen := make([]byte, 1<<20), false
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(time.Millisecond):
			seen = seen || bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("gorgonia.org/cu._Cfunc_cuCtxSynchronize"))
		}
	}
	if !seen {
		t.Error("no goroutine was ever in cu's cuCtxSynchronize")
	}
}

// Package gpunb's own tests check the results of these calls, when they are built with the tag.
func TestEveryBoundFunctionIsCalled(t *testing.T) {
	gpunb.MustCompile(`__global__ void quiet(int n) { if (n) printf("%d", n); }`).Kernel("quiet").Launch(gpunb.Threads(1, 1), 0)
	spin := kernel("spin")
	spin.Occupancy(gpunb.Threads(1, 32))

	busy, other := gpunb.NewStream(), gpunb.NewStream()
	start := gpunb.Record()
	a := gpunb.Upload(make([]int32, 12345)).Clone(gpunb.On(busy))
	spin.Launch(gpunb.Config{Grid: gpunb.Dim{X: 1}, Block: gpunb.Dim{X: 1}, Stream: busy}, 1<<29)
	a.Free()
	for range 3 { // the pool asks whether the freed memory is still in use
		gpunb.Zeros[int32](12345, gpunb.On(other))
	}
	other.Wait(gpunb.Record(gpunb.On(busy)))
	other.Sync()
	gpunb.Elapsed(start, gpunb.Record())
	gpunb.NewStream()

	// The pool gives its memory back before it says that the device is full.
	wantError(t, gpunb.ErrOutOfMemory, "out of memory", func() { gpunb.Zeros[byte](2 * gpunb.Default().Properties().MemoryBytes) })

	for name, count := range tallies {
		for tries := 0; count.made.Load() == 0 && tries < 100; tries++ {
			runtime.GC() // streams and events are destroyed by cleanups
			time.Sleep(10 * time.Millisecond)
		}
		if count.made.Load() == 0 {
			t.Errorf("%s never went through cu", name)
		}
	}
}

// wantRoute checks how many of the calls of a function that f makes go through cu, and how many do not.
func wantRoute(t *testing.T, name string, made, left int64, f func()) {
	t.Helper()
	count := tallies[name]
	madeBefore, leftBefore := count.made.Load(), count.left.Load()
	f()
	if m, l := count.made.Load()-madeBefore, count.left.Load()-leftBefore; m != made || l != left {
		t.Errorf("cu made %d calls of %s and left %d, want %d and %d", m, name, l, made, left)
	}
}

func TestOnlyLaunchesWithWideParametersAvoidCu(t *testing.T) {
	a, shape := gpunb.Zeros[int32](6), gpunb.Threads(6, 6)
	wantRoute(t, "cuLaunchKernel", 0, 1, func() { kernel("spread").Launch(shape, a, [5]int32{1, 2, 3, 4, 5}, 6) })
	wantRoute(t, "cuLaunchKernel", 1, 0, func() { kernel("addBias").Launch(shape, a, 6) })
	wantRoute(t, "cuLaunchKernel", 1, 0, func() { kernel("nothing").Launch(shape) })
	wantArray(t, a, 6, 7, 8, 9, 10, 11)
}

func TestOnlyCopiesBesideGoPointersAvoidCu(t *testing.T) {
	mixed := &struct {
		pointer *int
		xs      [3]int32
	}{new(int), [3]int32{1, 2, 3}}
	a := gpunb.Zeros[int32](3)
	wantRoute(t, "cuMemcpyHtoDAsync_v2", 0, 1, func() { a.CopyFrom(mixed.xs[:]) })
	wantRoute(t, "cuMemcpyDtoHAsync_v2", 1, 0, func() { wantArray(t, a, 1, 2, 3) })
	wantRoute(t, "cuMemcpyHtoDAsync_v2", 1, 0, func() { a.CopyFrom([]int32{4, 5, 6}) })
	wantRoute(t, "cuMemcpyDtoHAsync_v2", 0, 1, func() { a.CopyTo(mixed.xs[:]) })
	if mixed.xs != [3]int32{4, 5, 6} {
		t.Errorf("got %v", mixed.xs)
	}
}
