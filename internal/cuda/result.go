package cuda

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/cstring"
	"github.com/gpunb/gpunb/internal/fault"
)

// result is a CUresult.
type result uint32

const (
	success        result = 0
	outOfMemory    result = 2
	noDevice       result = 100
	notReady       result = 600
	outOfResources result = 701
)

// faults are the results after which the context runs nothing more, in a user's words.
var faults = map[result]string{
	214: "its memory has an error that ECC could not correct",
	700: "a thread used an address outside device memory; check its index against the array's length",
	702: "it ran past the time limit of a GPU that drives a display; give each launch less work",
	710: "an assert failed",
	714: "a thread overflowed its stack; look for deep recursion",
	715: "it ran an illegal instruction",
	716: "a thread used a misaligned address; check casts to wider pointer types",
	717: "a thread used an address in the wrong kind of memory",
	718: "a thread jumped to a bad address; check function pointers",
	719: "a thread trapped or used a bad address; check indices into shared and local arrays",
}

// check turns the result of a call to e into an error.
func (e *entry) check(r result) error {
	if r == success {
		return nil
	}
	name := r.describe(cuGetErrorName)
	if why, ok := faults[r]; ok {
		return fault.New(fault.ErrDevice, "%s (%s)", why, name)
	}
	kind := fault.ErrUnavailable
	switch r {
	case outOfMemory:
		kind = fault.ErrOutOfMemory
	case outOfResources:
		kind = fault.ErrArgument
	}
	return fault.New(kind, "%s failed: %s (%s)", e.name, r.describe(cuGetErrorString), name)
}

func (r result) describe(describer *entry) string {
	var text *byte
	if describer.call(uintptr(r), uintptr(unsafe.Pointer(&text))) != success {
		return "unknown error"
	}
	return cstring.String(text)
}
