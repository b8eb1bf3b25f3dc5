package nvrtc

import (
	"sync"
	"syscall"
	"unsafe"
)

// NVRTC handles some signals while it compiles, and puts the old handlers back without their flags.
// Go's runtime then dies of the next such signal, so that an interrupt would crash the cell.

// action is the kernel's struct sigaction.
type action [4]uint64

var handlers struct {
	sync.Mutex
	compilations int
	saved        [syscall.SIGSYS + 1]action
}

// sigaction fails only for a signal that can have no handler, which is then none of NVRTC's.
func sigaction(signal int, set, get *action) {
	const maskBytes = 8
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)), maskBytes, 0, 0)
}

// keepSignalHandlers comes before a compilation, and returns the function to call after it.
func keepSignalHandlers() (restore func()) {
	handlers.Lock()
	defer handlers.Unlock()
	if handlers.compilations++; handlers.compilations == 1 {
		for signal := range handlers.saved {
			sigaction(signal, nil, &handlers.saved[signal])
		}
	}
	return func() {
		handlers.Lock()
		defer handlers.Unlock()
		if handlers.compilations--; handlers.compilations == 0 {
			for signal := range handlers.saved {
				sigaction(signal, &handlers.saved[signal], nil)
			}
		}
	}
}
