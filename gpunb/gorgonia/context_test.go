//go:build gorgonia && cgo

package gorgonia

import (
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/gpunb/gpunb/gpunb"
)

func TestDoGivesAnyGoroutineThePrimaryContext(t *testing.T) {
	var group sync.WaitGroup
	for i := range int32(32) {
		group.Go(func() {
			a := gpunb.Zeros[int32](2)
			Do(func() error {
				runtime.Gosched()
				device, _ := cu.CurrentDevice()
				primary, _ := device.RetainPrimaryCtx()
				if current, err := cu.CurrentContext(); err != nil || current != primary || current != Context(gpunb.Default()) {
					t.Errorf("the current context is %v (%v), want %v", current, err, primary)
				}
				return cu.MemsetD32(Ptr(a), uint32(i), 2)
			})
			wantArray(t, a, i, i)
		})
	}
	group.Wait()
}

func TestDoRestoresTheThreadsContext(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	own, err := cu.Device(0).MakeContext(cu.SchedAuto)
	if err != nil {
		t.Fatal(err)
	}
	defer own.Destroy() //nolint:errcheck // the test is over
	p, _ := cu.MemAlloc(4)
	s, _ := cu.MakeStream(cu.DefaultStream)

	wantError(t, gpunb.ErrArgument, "no context that gpunb uses", func() { WrapPtr[int32](p, 1) })
	wantError(t, gpunb.ErrArgument, "no context that gpunb uses", func() { WrapStream(s) })
	Do(func() error {
		gpunb.Zeros[int32](1)
		return nil
	})
	if current, err := cu.CurrentContext(); err != nil || current != own {
		t.Errorf("the current context is %v (%v), want %v", current, err, own)
	}
}

func launchSpin(f cu.Function, s cu.Stream) error {
	return f.Launch(1, 1, 1, 1, 1, 1, 0, s, []unsafe.Pointer{unsafe.Pointer(new(int64(1 << 29)))})
}

func TestDoWaitsAndIsTimedLikeAnyCall(t *testing.T) {
	spin, s := Function(kernel("spin")), gpunb.NewStream()
	queue := func() error { return launchSpin(spin, Stream(s)) }
	Do(queue)
	Do(Stream(s).Query)
	Do(queue, gpunb.On(s))
	wantError(t, cu.NotReady, "gorgonia.Do", func() { Do(Stream(s).Query, gpunb.On(s)) })
	if took := gpunb.Time(func() { Do(queue) }); took.On != gpunb.Default() || took.Device == 0 {
		t.Errorf("Time saw %v on %v", took.Device, took.On)
	}
}

func TestAFaultInDoLosesTheGPUForGpunbToo(t *testing.T) {
	const marker = "GPUNB_TEST_CHILD"
	if os.Getenv(marker) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), marker+"=1")
		if printed, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, printed)
		}
		return
	}
	f := Function(kernel("addBias"))
	wantError(t, gpunb.ErrDevice, "outside device memory", func() {
		Do(func() error {
			if err := launchOn(f, 0, 1, cu.NoStream); err != nil {
				return err
			}
			return cu.Synchronize()
		})
	})
	wantError(t, gpunb.ErrDevice, "the GPU is lost", func() { gpunb.Zeros[int32](1) })
}
