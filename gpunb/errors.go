package gpunb

import "github.com/gpunb/gpunb/internal/fault"

// Error is what gpunb panics with or returns. Op names the call, Message says what went wrong and
// what to do, and Err is one of the errors below, for [errors.Is]. If an interrupt stopped the simulator,
// it is [context.Canceled].
type Error = fault.Error

// The kinds of [Error].
var (
	// ErrArgument is a call that was refused for what it was given.
	ErrArgument = fault.ErrArgument
	// ErrFreed is the use of an array after [Array.Free].
	ErrFreed = fault.ErrFreed
	// ErrOutOfMemory is a full device, or a notebook at the cap that GPUNB_MEMORY_CAP sets. The device and its arrays still work.
	ErrOutOfMemory = fault.ErrOutOfMemory
	// ErrUnavailable is a GPU, driver or compiler that is missing or does not fit.
	ErrUnavailable = fault.ErrUnavailable
	// ErrCompile is CUDA source that the compiler rejects.
	ErrCompile = fault.ErrCompile
	// ErrDevice is a kernel's fault. A GPU is then lost to the process, and later calls on it cite the fault.
	// The simulator goes on working, with the arrays as they were.
	ErrDevice = fault.ErrDevice
	// ErrMismatch is a failed [Compare].
	ErrMismatch = fault.ErrMismatch
)

// Try runs f and returns the [*Error] that it panics with, if any. Other panics pass through.
func Try(f func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	f()
	return nil
}

func refuse(op, format string, args ...any) { check(op, fault.New(ErrArgument, format, args...)) }

func check(op string, err error) {
	if err != nil {
		panic(explainInCell(fault.In(op, err)))
	}
}
