//go:build gorgonia && cgo

package gorgonia

import (
	"errors"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/gpunb/gpunb/internal/cstring"
	"github.com/gpunb/gpunb/internal/cuda"
)

const binding = "gorgonia.org/cu"

func init() {
	functions := map[string]cuda.Function{}
	for name, call := range calls() {
		functions[name] = call.function
	}
	cuda.Bind(binding, functions)
}

// A call does the work of one of the driver's functions with cu. It takes the arguments of the C function.
type call func(a []uintptr) error

// errBeyondCu leaves a call to the default driver.
var errBeyondCu = errors.New("cu cannot make this call")

func (c call) function(a []uintptr) (result uint32, done bool) {
	err := c(a)
	if err == nil || errors.Is(err, errBeyondCu) {
		return 0, err == nil
	}
	// cu's errors are the driver's codes, in a type that it does not export.
	return uint32(reflect.ValueOf(err).Int()), true
}

// as reads a word as a pointer or as one of cu's handles, which are structs around one C pointer.
func as[T any](word uintptr) T { return *(*T)(unsafe.Pointer(&word)) }

// wordOf is the inverse of as.
func wordOf(handle cu.Stream) uintptr {
	return *(*uintptr)(unsafe.Pointer(&handle))
}

// set returns a function that stores what cu returned where the C function would.
func set[T any](out uintptr) func(T, error) error {
	return func(value T, err error) error {
		*as[*T](out) = value
		return err
	}
}

// setInt is set for a C int.
func setInt(out uintptr) func(int, error) error {
	return func(value int, err error) error { return set[int32](out)(int32(value), err) }
}

// calls has every function that gpunb calls and cu offers.
func calls() map[string]call {
	stream, event, function, module := as[cu.Stream], as[cu.Event], as[cu.Function], as[cu.Module]
	text := func(word uintptr) string { return cstring.String(as[*byte](word)) }
	return map[string]call{
		"cuInit":             func([]uintptr) error { return nil }, // cu has called it, and exits if it fails
		"cuDriverGetVersion": func(a []uintptr) error { return setInt(a[0])(cu.Version(), nil) },
		"cuDeviceGetCount":   func(a []uintptr) error { return setInt(a[0])(cu.NumDevices()) },
		"cuDeviceGet": func(a []uintptr) error {
			device, err := cu.GetDevice(int(a[1]))
			return setInt(a[0])(int(device), err)
		},
		"cuDeviceGetName": func(a []uintptr) error {
			name, err := cu.Device(a[2]).Name()
			copy(unsafe.Slice(as[*byte](a[0]), a[1]), name+"\x00")
			return err
		},
		"cuDeviceGetAttribute": func(a []uintptr) error {
			return setInt(a[0])(cu.Device(a[2]).Attribute(cu.DeviceAttribute(a[1])))
		},
		"cuDeviceTotalMem_v2":      func(a []uintptr) error { return set[int64](a[0])(cu.Device(a[1]).TotalMem()) },
		"cuDevicePrimaryCtxRetain": func(a []uintptr) error { return set[cu.CUContext](a[0])(cu.Device(a[1]).RetainPrimaryCtx()) },
		"cuCtxSetCurrent":          func(a []uintptr) error { return cu.SetCurrentContext(as[cu.CUContext](a[0])) },
		"cuCtxSynchronize":         func([]uintptr) error { return cu.Synchronize() },
		"cuCtxSetLimit":            func(a []uintptr) error { return cu.SetLimit(cu.Limit(a[0]), int64(a[1])) },

		"cuMemAlloc_v2": func(a []uintptr) error { return set[cu.DevicePtr](a[0])(cu.MemAlloc(int64(a[1]))) },
		"cuMemFree_v2":  func(a []uintptr) error { return cu.MemFree(cu.DevicePtr(a[0])) },
		"cuMemcpyHtoDAsync_v2": func(a []uintptr) (err error) {
			defer catchPointerCheck(&err)
			return cu.MemcpyHtoDAsync(cu.DevicePtr(a[0]), as[unsafe.Pointer](a[1]), int64(a[2]), stream(a[3]))
		},
		"cuMemcpyDtoHAsync_v2": func(a []uintptr) (err error) {
			defer catchPointerCheck(&err)
			return cu.MemcpyDtoHAsync(as[unsafe.Pointer](a[0]), cu.DevicePtr(a[1]), int64(a[2]), stream(a[3]))
		},
		"cuMemcpyDtoDAsync_v2": func(a []uintptr) error {
			return cu.MemcpyDtoDAsync(cu.DevicePtr(a[0]), cu.DevicePtr(a[1]), int64(a[2]), stream(a[3]))
		},
		"cuMemsetD8Async": func(a []uintptr) error {
			return cu.MemsetD8Async(cu.DevicePtr(a[0]), byte(a[1]), int64(a[2]), stream(a[3]))
		},

		"cuStreamCreate":      func(a []uintptr) error { return set[cu.Stream](a[0])(cu.MakeStream(cu.StreamFlags(a[1]))) },
		"cuStreamDestroy_v2":  func(a []uintptr) error { return new(stream(a[0])).Destroy() },
		"cuStreamQuery":       func(a []uintptr) error { return stream(a[0]).Query() },
		"cuStreamSynchronize": func(a []uintptr) error { return stream(a[0]).Synchronize() },
		"cuStreamWaitEvent":   func(a []uintptr) error { return stream(a[0]).Wait(event(a[1]), uint(a[2])) },
		"cuEventCreate":       func(a []uintptr) error { return set[cu.Event](a[0])(cu.MakeEvent(cu.EventFlags(a[1]))) },
		"cuEventDestroy_v2":   func(a []uintptr) error { return cu.DestroyEvent(new(event(a[0]))) },
		"cuEventQuery":        func(a []uintptr) error { return event(a[0]).Query() },
		"cuEventRecord":       func(a []uintptr) error { return event(a[0]).Record(stream(a[1])) },
		"cuEventSynchronize":  func(a []uintptr) error { return event(a[0]).Synchronize() },
		"cuEventElapsedTime": func(a []uintptr) error {
			milliseconds, err := event(a[1]).Elapsed(event(a[2]))
			return set[float32](a[0])(float32(milliseconds), err)
		},

		"cuModuleLoadData": func(a []uintptr) error {
			return set[cu.Module](a[0])(cu.LoadData(unsafe.String(as[*byte](a[1]), a[2])))
		},
		"cuModuleGetFunction": func(a []uintptr) error { return set[cu.Function](a[0])(module(a[1]).Function(text(a[2]))) },
		"cuModuleGetGlobal_v2": func(a []uintptr) error {
			ptr, size, err := module(a[2]).Global(text(a[3]))
			*as[*cu.DevicePtr](a[0]), *as[*int64](a[1]) = ptr, size
			return err
		},
		"cuFuncGetAttribute": func(a []uintptr) error {
			return setInt(a[0])(function(a[2]).Attribute(cu.FunctionAttribute(a[1])))
		},
		"cuOccupancyMaxActiveBlocksPerMultiprocessor": func(a []uintptr) error {
			return setInt(a[0])(function(a[1]).MaxActiveBlocksPerMultiProcessor(int(a[2]), int64(a[3])))
		},
		"cuLaunchKernel": launch,
	}
}

func launch(a []uintptr) error {
	count, words := a[11], a[12]
	if words > count { // cu copies one word of each parameter, and would cut a struct short
		return errBeyondCu
	}
	scrubParameterBlocks(count)
	return as[cu.Function](a[0]).Launch(int(a[1]), int(a[2]), int(a[3]), int(a[4]), int(a[5]), int(a[6]), int(a[7]),
		as[cu.Stream](a[8]), unsafe.Slice(as[*unsafe.Pointer](a[9]), count))
}

// catchPointerCheck is deferred around a copy. Before it calls C, cgo panics at memory in a Go object that also
// holds pointers, such as an array in a struct. The copy itself touches none of them.
func catchPointerCheck(err *error) {
	cause := recover()
	if refusal, ok := cause.(runtime.Error); ok && strings.Contains(refusal.Error(), "Go pointer") {
		*err = errBeyondCu
	} else if cause != nil {
		panic(cause)
	}
}
