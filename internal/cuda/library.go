// Package cuda drives NVIDIA GPUs through the CUDA driver, which it loads at run time.
package cuda

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/ebitengine/purego"

	"github.com/gpunb/gpunb/internal/fault"
)

// Two kinds of fault.ErrUnavailable that have cures of their own.
var (
	ErrNoDriver  = fmt.Errorf("no driver: %w", fault.ErrUnavailable)
	ErrOldDriver = fmt.Errorf("old driver: %w", fault.ErrUnavailable)
)

// entry is a function of the driver. Its address is 0 until the library is loaded.
type entry struct {
	name    string
	address uintptr
	bound   Function
}

// Function is another binding's way to call a function of the driver. If it is not done, the call is made directly.
type Function func(args []uintptr) (result uint32, done bool)

// Binding names the package that calls go through, or is "" if they are made directly.
var Binding string

var entries []*entry

func declare(name string) *entry {
	e := &entry{name: name}
	entries = append(entries, e)
	return e
}

var (
	cuInit                   = declare("cuInit")
	cuDriverGetVersion       = declare("cuDriverGetVersion")
	cuGetErrorName           = declare("cuGetErrorName")
	cuGetErrorString         = declare("cuGetErrorString")
	cuDeviceGetCount         = declare("cuDeviceGetCount")
	cuDeviceGet              = declare("cuDeviceGet")
	cuDeviceGetName          = declare("cuDeviceGetName")
	cuDeviceGetAttribute     = declare("cuDeviceGetAttribute")
	cuDeviceTotalMem         = declare("cuDeviceTotalMem_v2")
	cuDevicePrimaryCtxRetain = declare("cuDevicePrimaryCtxRetain")
	cuCtxSetCurrent          = declare("cuCtxSetCurrent")
	cuCtxSynchronize         = declare("cuCtxSynchronize")
	cuCtxSetLimit            = declare("cuCtxSetLimit")

	cuMemAlloc          = declare("cuMemAlloc_v2")
	cuMemFree           = declare("cuMemFree_v2")
	cuMemcpyHtoDAsync   = declare("cuMemcpyHtoDAsync_v2")
	cuMemcpyDtoHAsync   = declare("cuMemcpyDtoHAsync_v2")
	cuMemcpyDtoDAsync   = declare("cuMemcpyDtoDAsync_v2")
	cuMemsetD8Async     = declare("cuMemsetD8Async")
	cuMemHostAlloc      = declare("cuMemHostAlloc")
	cuMemHostRegister   = declare("cuMemHostRegister_v2")
	cuMemHostUnregister = declare("cuMemHostUnregister")

	cuStreamCreate      = declare("cuStreamCreate")
	cuStreamDestroy     = declare("cuStreamDestroy_v2")
	cuStreamQuery       = declare("cuStreamQuery")
	cuStreamSynchronize = declare("cuStreamSynchronize")
	cuStreamWaitEvent   = declare("cuStreamWaitEvent")
	cuEventCreate       = declare("cuEventCreate")
	cuEventDestroy      = declare("cuEventDestroy_v2")
	cuEventQuery        = declare("cuEventQuery")
	cuEventRecord       = declare("cuEventRecord")
	cuEventSynchronize  = declare("cuEventSynchronize")
	cuEventElapsedTime  = declare("cuEventElapsedTime")

	cuModuleLoadData    = declare("cuModuleLoadData")
	cuModuleGetFunction = declare("cuModuleGetFunction")
	cuModuleGetGlobal   = declare("cuModuleGetGlobal_v2")
	cuFuncGetAttribute  = declare("cuFuncGetAttribute")
	cuFuncSetAttribute  = declare("cuFuncSetAttribute")
	cuOccupancyMax      = declare("cuOccupancyMaxActiveBlocksPerMultiprocessor")
	cuLaunchKernel      = declare("cuLaunchKernel")

	// The driver writes kernels' output to C's stdout, which Go does not flush when it exits.
	fflush = declare("fflush")
)

// libraryPaths are tried in order: the loader's own search, then WSL2, Colab and NVIDIA's containers.
var libraryPaths = []string{
	"libcuda.so.1",
	"/usr/lib/wsl/lib/libcuda.so.1",
	"/usr/lib64-nvidia/libcuda.so.1",
	"/usr/local/nvidia/lib64/libcuda.so.1",
}

var load = sync.OnceValue(func() error {
	if runtime.GOOS != "linux" {
		return fault.New(fault.ErrUnavailable, "NVIDIA makes no CUDA driver for %s", runtime.GOOS)
	}
	for _, path := range libraryPaths {
		if library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL); err == nil {
			return resolve(library)
		}
	}
	return fault.New(ErrNoDriver, "no NVIDIA driver is installed (libcuda.so.1 was not found)")
})

func resolve(library uintptr) error {
	for _, e := range entries {
		address, err := purego.Dlsym(library, e.name)
		if err != nil {
			return fault.New(ErrOldDriver, "the NVIDIA driver is too old: it lacks %s; update it", e.name)
		}
		e.address = address
	}
	return nil
}

// call runs the function on whichever thread the goroutine has.
//
//go:uintptrescapes
func (e *entry) call(args ...uintptr) result {
	if bindable && e.bound != nil {
		if r, done := e.bound(args); done {
			return result(r)
		}
	}
	r, _, _ := purego.SyscallN(e.address, args...)
	return result(r)
}
