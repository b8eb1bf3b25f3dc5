//go:build gorgonia && cgo

package gorgonia

import (
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/gpunb/gpunb/gpunb"
)

// whileCollecting calls launch many times while the collector runs. Before each, it leaves the address of a freed slice in the
// blocks that malloc will hand out for so many parameters.
func whileCollecting(parameters, times int, launch func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var malloc func(size int) *uintptr
	var free func(block *uintptr)
	purego.RegisterLibFunc(&malloc, purego.RTLD_DEFAULT, "malloc")
	purego.RegisterLibFunc(&free, purego.RTLD_DEFAULT, "free")
	size := 64 << 20
	freed := uintptr(unsafe.Pointer(&make([]byte, size)[size/2]))
	runtime.GC()

	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-done:
				return
			default:
				runtime.GC()
			}
		}
	}()
	for range times {
		for _, block := range []*uintptr{malloc(8 * parameters), malloc(8 * parameters)} {
			copy(unsafe.Slice(block, parameters), slices.Repeat([]uintptr{freed}, parameters))
			free(block)
		}
		launch()
	}
}

func TestLaunchesSurviveStaleAddressesInCMemory(t *testing.T) {
	const times = 20_000
	add := gpunb.MustCompile(`__global__ void add(int *sum, int a, int b, int c) { *sum += a + b + c; }`).Kernel("add")
	sum, shape := gpunb.Zeros[int32](1), gpunb.Threads(1, 1)
	shape.Stream = gpunb.NewStream()
	whileCollecting(4, times, func() { add.Launch(shape, sum, 1, 2, 3) })
	if got := sum.Download()[0]; got != 6*times {
		t.Errorf("the sum is %d, want %d", got, 6*times)
	}
}
