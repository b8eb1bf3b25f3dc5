package cpu

import (
	"syscall"
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
	"github.com/gpunb/gpunb/internal/parallel"
)

const (
	alignment = 256
	// Blocks from this size up are mapped, because a failed mmap is an error while a failed make ends the process.
	mappedBytes = 1 << 20
)

// Alloc implements driver.Allocator.
func (d *Driver) Alloc(size int) (driver.Memory, error) {
	if size < mappedBytes {
		padded := wrap(make([]byte, size+alignment))
		return padded.Slice(int(-padded.Ptr%alignment), size), nil
	}
	// The kernel would promise more than it has, and kill the process when that is used.
	if d.mapped.Add(int64(size)) > int64(d.properties.MemoryBytes) {
		d.mapped.Add(-int64(size))
		return driver.Memory{}, fault.New(fault.ErrOutOfMemory, "the machine has less memory than that")
	}
	host, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		d.mapped.Add(-int64(size))
		return driver.Memory{}, fault.New(fault.ErrOutOfMemory, "mmap failed: %v", err)
	}
	preferHugePages(host)
	// Touching each page now keeps its fault out of the time of the first primitive that writes it.
	const page = 4 << 10
	parallel.For(size/page, mappedBytes/page, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			host[i*page] = 0
		}
	})
	return wrap(host), nil
}

// AllocMapped implements driver.Copier. All memory here is the host's.
func (d *Driver) AllocMapped(size int) (driver.Memory, error) { return d.Alloc(size) }

func wrap(host []byte) driver.Memory {
	return driver.Memory{Ptr: driver.Ptr(uintptr(unsafe.Pointer(&host[0]))), Size: len(host), Host: host}
}

// Free implements driver.Allocator.
func (d *Driver) Free(m driver.Memory) error {
	if m.Size < mappedBytes {
		return nil
	}
	d.mapped.Add(-int64(m.Size))
	return syscall.Munmap(m.Host)
}

// Upload implements driver.Copier.
func (*Driver) Upload(dst driver.Memory, src []byte, _ driver.Stream) error {
	parallel.Copy(dst.Host, src)
	return nil
}

// Download implements driver.Copier.
func (*Driver) Download(dst []byte, src driver.Memory, _ driver.Stream) error {
	parallel.Copy(dst, src.Host)
	return nil
}

// Copy implements driver.Copier.
func (*Driver) Copy(dst, src driver.Memory, _ driver.Stream) error {
	parallel.Copy(dst.Host, src.Host)
	return nil
}

// Zero implements driver.Copier.
func (*Driver) Zero(dst driver.Memory, _ driver.Stream) error {
	clear(dst.Host)
	return nil
}

// Pin implements driver.Copier. The host reaches all of its memory alike.
func (*Driver) Pin([]byte) error { return nil }

// IsPinned implements driver.Copier.
func (*Driver) IsPinned([]byte) bool { return false }

// Unpin implements driver.Copier.
func (*Driver) Unpin([]byte) error { return nil }
