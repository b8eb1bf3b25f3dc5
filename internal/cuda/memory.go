package cuda

import (
	"sync"
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
)

// Alloc implements driver.Allocator.
func (c *Card) Alloc(size int) (driver.Memory, error) {
	var ptr driver.Ptr
	err := c.do(cuMemAlloc, uintptr(unsafe.Pointer(&ptr)), uintptr(size))
	return driver.Memory{Ptr: ptr, Size: size}, err
}

// AllocMapped implements driver.Copier.
func (c *Card) AllocMapped(size int) (driver.Memory, error) {
	const mapped = 2 // CU_MEMHOSTALLOC_DEVICEMAP
	var host *byte
	if err := c.do(cuMemHostAlloc, uintptr(unsafe.Pointer(&host)), uintptr(size), mapped); err != nil {
		return driver.Memory{}, err
	}
	var ptr driver.Ptr
	err := c.do(cuMemHostGetDevicePointer, uintptr(unsafe.Pointer(&ptr)), uintptr(unsafe.Pointer(host)), 0)
	return driver.Memory{Ptr: ptr, Size: size, Host: unsafe.Slice(host, size)}, err
}

// Free implements driver.Allocator.
func (c *Card) Free(m driver.Memory) error {
	// cuMemFree usually waits by itself, but does not promise to.
	if err := c.Sync(0); err != nil {
		return err
	}
	return c.do(cuMemFree, uintptr(m.Ptr))
}

// Upload implements driver.Copier.
func (c *Card) Upload(dst driver.Memory, src []byte, s driver.Stream) error {
	return c.do(cuMemcpyHtoDAsync, uintptr(dst.Ptr), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)), uintptr(s))
}

// Download implements driver.Copier.
func (c *Card) Download(dst []byte, src driver.Memory, s driver.Stream) error {
	return c.do(cuMemcpyDtoHAsync, uintptr(unsafe.Pointer(&dst[0])), uintptr(src.Ptr), uintptr(len(dst)), uintptr(s))
}

// Copy implements driver.Copier.
func (c *Card) Copy(dst, src driver.Memory, s driver.Stream) error {
	return c.do(cuMemcpyDtoDAsync, uintptr(dst.Ptr), uintptr(src.Ptr), uintptr(src.Size), uintptr(s))
}

// Zero implements driver.Copier.
func (c *Card) Zero(dst driver.Memory, s driver.Stream) error {
	return c.do(cuMemsetD8Async, uintptr(dst.Ptr), 0, uintptr(dst.Size), uintptr(s))
}

// Pin implements driver.Copier. Go's collector never moves heap memory, so the driver may keep the address.
func (c *Card) Pin(host []byte) error {
	const forEveryCard = 1 // CU_MEMHOSTREGISTER_PORTABLE
	if err := c.do(cuMemHostRegister, uintptr(unsafe.Pointer(&host[0])), uintptr(len(host)), forEveryCard); err != nil {
		return err
	}
	pinned.Store(address(host), uintptr(len(host)))
	return nil
}

// Unpin implements driver.Copier.
func (c *Card) Unpin(host []byte) error {
	pinned.Delete(address(host))
	return c.do(cuMemHostUnregister, uintptr(unsafe.Pointer(&host[0])))
}

// pinned maps the start of each pinned range to its size. Both are uintptr, so that they keep no memory alive.
var pinned sync.Map

// IsPinned implements driver.Copier.
func (*Card) IsPinned(host []byte) bool {
	first := address(host)
	for start, size := range pinned.Range {
		if start.(uintptr) <= first && first+uintptr(len(host)) <= start.(uintptr)+size.(uintptr) {
			return true
		}
	}
	return false
}

func address(host []byte) uintptr { return uintptr(unsafe.Pointer(&host[0])) }
