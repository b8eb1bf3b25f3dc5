package gpunb

import (
	"os"
	"runtime"
	"unsafe"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/units"
)

// Pinned returns a slice of n zero values in host memory that GPUs reach directly. Copies to and from it are several
// times faster, and on a stream they run in the background. Pinning is slow, so make such a slice once and reuse it.
// Go's collector frees it like any other.
func Pinned[T any](n int) []T {
	return unsafe.Slice((*T)(pin((*T)(nil), n)), n)
}

func pin(t typeTag, n int) unsafe.Pointer {
	const op = "Pinned"
	elem := elementOf(op, t)
	checkLength(op, elem, n)
	page := os.Getpagesize()
	size := (n*elem.Size/page + 1) * page
	if installed := CPU().Properties().MemoryBytes; size > installed {
		check(op, fault.New(ErrOutOfMemory, "%s are more than the host's %s of memory", units.Bytes(size), units.Bytes(installed)))
	}
	// The driver pins whole pages, which no other object may share.
	padded := make([]byte, size+page)
	skip := int(-uintptr(unsafe.Pointer(&padded[0])) % uintptr(page))
	pages := func(first *byte) []byte { return unsafe.Slice(first, skip+size)[skip:] }

	core := Default().core
	core.Do(op, nil, func(c *device.Call) { c.Check(core.Driver.Pin(pages(&padded[0]))) })
	// A finalizer, unlike a cleanup, runs while the memory is still ours, so copies in flight can end first.
	runtime.SetFinalizer(&padded[0], func(first *byte) {
		device.Drain()
		_ = core.Driver.Unpin(pages(first)) // it fails only on a lost device
	})
	return unsafe.Pointer(&padded[skip])
}
