//go:build gorgonia && cgo

package gorgonia

import (
	"runtime"
	"testing"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/jit"
)

func launchOn(f cu.Function, p cu.DevicePtr, n int, s cu.Stream) error {
	return f.Launch(1, 1, 1, n, 1, 1, 0, s, []unsafe.Pointer{unsafe.Pointer(&p), unsafe.Pointer(&n)})
}

func TestCuLaunchesOurKernelOnOurView(t *testing.T) {
	a := gpunb.Iota[int32](5)
	Do(func() error { return launchOn(Function(kernel("addBias")), Ptr(a.Slice(1, 4)), 3, cu.NoStream) })
	wantArray(t, a, 0, 6, 7, 8, 4)
}

func double(t jit.Thread, xs []int32) { xs[t.Global()] *= 2 }

func TestCuLaunchesAGoKernelOnlyWithoutChecks(t *testing.T) {
	wantError(t, gpunb.ErrArgument, "Go kernel with checks", func() { Function(jit.MustCompile(double)) })
	a, f := gpunb.Iota[int32](3), Function(jit.MustCompile(double, jit.Unchecked))
	Do(func() error { return launchOn(f, Ptr(a), 3, cu.NoStream) })
	wantArray(t, a, 0, 2, 4)
}

func TestPtrOutlivesItsArrayUntilFree(t *testing.T) {
	const n = 8 << 20
	p := Ptr(gpunb.Full[int32](n, 7))
	for range 20 { // enough garbage for the pool to collect and reuse
		runtime.GC()
		gpunb.Zeros[int32](n)
	}
	wantArray(t, WrapPtr[int32](p, 2), 7, 7)

	before := len(shared.buffers)
	for range 1000 {
		a := gpunb.Zeros[int32](1)
		Ptr(a)
		a.Free()
	}
	if after := len(shared.buffers); after > 2*before+2 {
		t.Errorf("%d buffers are held, after %d and 1000 that were freed", after, before)
	}
}

func TestWrappedMemoryIsSharedAndStaysTheUsers(t *testing.T) {
	p, xs := allocate(t, 24), [6]int32{9, 4, 3, 2, 1, 0}
	Do(func() error { return cu.MemcpyHtoD(p, unsafe.Pointer(&xs), 24) })
	a := WrapPtr[int32](p+4, 4)
	gpunb.Sort(a)
	if got := Ptr(a); got != p+4 {
		t.Errorf("the array is at %v, want %v", got, p+4)
	}
	a.Free()
	wantError(t, gpunb.ErrFreed, "was freed", func() { a.Download() })
	for range 10 {
		gpunb.Zeros[int32](6)
	}
	Do(func() error { return cu.MemcpyDtoH(unsafe.Pointer(&xs), p, 24) })
	if want := [6]int32{9, 1, 2, 3, 4, 0}; xs != want {
		t.Errorf("got %v, want %v", xs, want)
	}
	wantArray(t, WrapPtr[int32](p, 0))
}

func TestWrappedMemoryIsCheckedLikeAView(t *testing.T) {
	a := gpunb.Iota[int32](8)
	first, shifted := WrapPtr[int32](Ptr(a), 4), WrapPtr[int32](Ptr(a)+4, 4)
	wantError(t, gpunb.ErrArgument, "overlaps", func() { first.Clone(gpunb.Into(shifted)) })
	wantError(t, gpunb.ErrArgument, "overlaps", func() { a.Slice(0, 4).Clone(gpunb.Into(shifted)) })
	wantError(t, gpunb.ErrArgument, "SortPairs", func() { gpunb.SortPairs(first, shifted) })
	wide := gpunb.MustCompile(`__global__ void k(int4 *p) { p->x = 0; }`).Kernel("k")
	wantError(t, gpunb.ErrArgument, "not a multiple of 16", func() { wide.Launch(gpunb.Threads(1, 1), shifted) })
	wantArray(t, gpunb.VecAdd(shifted, shifted, gpunb.Into(shifted)), 2, 4, 6, 8)
}

func TestStreamsOrderTheWorkOfBoth(t *testing.T) {
	var theirs cu.Stream
	Do(func() (err error) {
		theirs, err = cu.MakeStream(cu.DefaultStream)
		return err
	})
	spin, addBias := Function(kernel("spin")), Function(kernel("addBias"))
	for _, handle := range []cu.Stream{theirs, Stream(gpunb.NewStream())} {
		runtime.GC()
		s := WrapStream(handle)
		if Stream(s) != handle || WrapStream(handle) != s {
			t.Errorf("%v changed on its way there and back", handle)
		}
		a := gpunb.Iota[int32](3, gpunb.On(s))
		gpunb.VecAdd(a, a, gpunb.Into(a)) // compiles it, which would give the stream time to drain
		Do(func() error { return launchSpin(spin, handle) }, gpunb.On(s))
		Do(func() error { return launchOn(addBias, Ptr(a), 3, handle) }, gpunb.On(s))
		gpunb.VecAdd(a, a, gpunb.Into(a), gpunb.On(s))
		s.Sync()
		wantArray(t, a, 10, 14, 18)
	}
}

func TestRefusals(t *testing.T) {
	p, cpu := allocate(t, 64), gpunb.On(gpunb.CPU())
	var unordered cu.Stream
	Do(func() (err error) {
		unordered, err = cu.MakeStream(cu.NonBlocking)
		return err
	})
	for phrase, f := range map[string]func(){
		"the function is nil":          func() { Do(nil) },
		"no use for Exclusive":         func() { Do(cu.Synchronize, gpunb.Exclusive) },
		"Do: the device is cpu":        func() { Do(cu.Synchronize, cpu) },
		"Context: the device is cpu":   func() { Context(gpunb.CPU()) },
		"the device is nil":            func() { Context(nil) },
		"the array is nil":             func() { Ptr[int32](nil) },
		"the array is on cpu":          func() { Ptr(gpunb.Zeros[int32](1, cpu)) },
		"no device memory at 0x0":      func() { WrapPtr[int32](0, 1) },
		"ends 60 bytes after":          func() { WrapPtr[int32](p+4, 16) },
		"cannot be negative":           func() { WrapPtr[int32](p, -1) },
		"start at a multiple of 4":     func() { WrapPtr[int32](p+2, 1) },
		"pointer":                      func() { WrapPtr[*int](p, 1) },
		"the kernel is nil":            func() { Function(nil) },
		"takes 20 bytes":               func() { Function(kernel("spread")) },
		"the stream is nil":            func() { Stream(nil) },
		"the stream is on cpu":         func() { Stream(gpunb.NewStream(cpu)) },
		"the stream is cu.NoStream":    func() { WrapStream(cu.NoStream) },
		"the stream is cu.NonBlocking": func() { WrapStream(unordered) },
	} {
		wantError(t, gpunb.ErrArgument, phrase, f)
	}
	freed := gpunb.Zeros[int32](1)
	freed.Free()
	wantError(t, gpunb.ErrFreed, "gorgonia.Ptr", func() { Ptr(freed) })
}
