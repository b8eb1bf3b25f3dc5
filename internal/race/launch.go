package main

import (
	"fmt"
	"runtime"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/cuda"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/raw"
)

const launchSource = `
	__global__ void vecAdd(const unsigned *a, const unsigned *b, unsigned *c, int n) {
		if (threadIdx.x < n) c[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
	}`

// loadBare loads the kernel once more, from the same cubin, for a handle that the driver takes.
func loadBare() (uintptr, error) {
	cards, err := cuda.Cards()
	if err != nil {
		return 0, err
	}
	card := cards[0]
	program, err := compiler.Compile(compiler.Request{Source: launchSource, Target: device.New(card).Target()})
	if err != nil {
		return 0, err
	}
	module, err := card.Load(&driver.Code{Cubin: program.Cubin})
	if err != nil {
		return 0, err
	}
	function, err := card.Function(module, program.Kernels[0].Symbol)
	return uintptr(function), err
}

// raceLaunches prints the host's time to queue one launch on a stream: checked by gpunb, and bare from Go and from C.
func raceLaunches(p peer, stream *gpunb.Stream, samples int) error {
	// Few enough that the driver's queue never fills, which would time the GPU instead.
	const n, launches = 32, 500
	libcuda, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW)
	if err != nil {
		return err
	}
	cuLaunchKernel := library(libcuda).symbol("cuLaunchKernel")

	kernel, cfg := gpunb.MustCompile(launchSource).Kernel("vecAdd"), gpunb.Threads(n, n)
	cfg.Stream = stream
	ones, sum := gpunb.Full[uint32](n, 1), gpunb.Zeros[uint32](n)
	function, err := loadBare()
	if err != nil {
		return err
	}
	queue := uintptr(raw.Stream(stream))
	values := gpunb.Pinned[uintptr](8) // four parameters, then their addresses
	copy(values, []uintptr{address(sum), address(ones), address(sum), n})
	for i := range 4 {
		values[4+i] = uintptr(unsafe.Pointer(&values[i]))
	}
	args := uintptr(unsafe.Pointer(&values[4]))

	timed := func(launchAll func()) contender {
		return contender{
			check: func() error { return same(sum, gpunb.Full[uint32](n, launches)) },
			measure: func() time.Duration {
				gpunb.Zeros[uint32](n, gpunb.Into(sum))
				start := time.Now()
				launchAll()
				defer stream.Sync()
				return time.Since(start) / launches
			},
		}
	}
	medians, err := alternate(10*samples+1,
		timed(func() {
			for range launches {
				kernel.Launch(cfg, sum, ones, sum, n)
			}
		}),
		timed(func() {
			for range launches {
				purego.SyscallN(cuLaunchKernel, function, 1, 1, 1, n, 1, 1, 0, queue, args, 0)
			}
		}),
		timed(p.bind("launchMany", cuLaunchKernel, function, args, n, launches, queue)))
	runtime.KeepAlive(values)
	if err != nil {
		return fmt.Errorf("launches: %w", err)
	}
	fmt.Println("\n| Queuing a launch on a stream | µs | gpunb's time over this |\n|---|--:|--:|")
	for i, name := range []string{"Kernel.Launch", "bare cuLaunchKernel from Go", "bare cuLaunchKernel from C"} {
		fmt.Printf("| %s | %.2f | %.2f |\n", name, microseconds(medians[i]), float64(medians[0])/float64(medians[i]))
	}
	return nil
}
