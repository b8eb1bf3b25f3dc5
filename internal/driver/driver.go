// Package driver is the interface that a device implements: memory, modules, launches, streams and events.
// Checks and conversions happen above it. Every method may be called from any goroutine.
package driver

import (
	"time"
	"unsafe"
)

// Ptr is an address in a device's memory.
type Ptr uint64

// Stream is a queue of work. Work on stream 0 waits for all earlier work, and all later work waits for it.
type Stream uintptr

// Handles that only their device can interpret.
type (
	Event    uintptr
	Module   uintptr
	Function uintptr
)

// Memory is an allocation or part of one.
type Memory struct {
	Ptr  Ptr
	Size int
	// Host is the same memory, on a device that computes in this process. On a GPU it is nil, except from AllocMapped.
	Host []byte
}

// Slice returns size bytes of m, starting offset bytes in.
func (m Memory) Slice(offset, size int) Memory {
	part := Memory{Ptr: m.Ptr + Ptr(offset), Size: size}
	if m.Host != nil {
		part.Host = m.Host[offset : offset+size]
	}
	return part
}

// Overlaps reports whether m and other share a byte.
func (m Memory) Overlaps(other Memory) bool {
	return m.Size > 0 && other.Size > 0 && m.Ptr < other.Ptr+Ptr(other.Size) && other.Ptr < m.Ptr+Ptr(m.Size)
}

// Properties describes a device. Fields that mean nothing for it are 0.
type Properties struct {
	Name        string
	Arch        int // compute capability, 75 for 7.5
	CUDA        int // newest CUDA that the driver runs, 12040 for 12.4
	Processors  int
	MemoryBytes int
	L2Bytes     int
	Bandwidth   float64 // bytes a second, by the memory's clock and bus width

	MaxThreadsPerBlock     int
	MaxThreadsPerProcessor int
	MaxSharedPerBlock      int
	MaxBlock, MaxGrid      [3]int
}

// Code is a compiled module. A GPU takes the cubin, and the simulator the rest.
type Code struct {
	Cubin []byte
	PTX   string
	// Sources has the text of the user's files by name. It is nil for gpunb's own kernels.
	Sources map[string]string
	// Names has the C++ names of kernels and variables by their symbols.
	Names map[string]string
	// Aliases has what reports call shared and local arrays, by their C++ names, if the source was translated.
	Aliases map[string]string
	// Unoptimized, if not nil, compiles the same source so that no bug is optimized away.
	Unoptimized func() (*Code, error)
	// Strict makes every finding an error.
	Strict bool
}

// Array is the memory behind a pointer parameter, which the simulator holds a kernel to.
type Array struct {
	Memory
	Param    int
	Name     string
	ElemSize int // 0 if it is not known
}

// Launch is one run of a kernel.
type Launch struct {
	Function    Function
	Grid, Block [3]int
	SharedBytes int
	Stream      Stream
	// Args points at the value of each parameter. The device copies them before Launch returns.
	Args []unsafe.Pointer
	// ArgWords is the size of all parameters, each padded to whole words of 8 bytes.
	ArgWords int
	// Arrays and the names of the pointers that are nil are for the simulator alone.
	Arrays    []Array
	NilParams []string
	// Scratch is for the device's own use, to spare it an allocation.
	Scratch [13]uintptr
}

// Allocator hands out memory, aligned to at least 256 bytes, and tells when work on it is done.
type Allocator interface {
	// Alloc fails with fault.ErrOutOfMemory when the device is full.
	Alloc(size int) (Memory, error)
	// Free waits for work that may use m.
	Free(m Memory) error
	// Idle reports whether all work on s is done.
	Idle(s Stream) (bool, error)
	// Record returns an event that happens when the work now on s is done.
	Record(s Stream) (Event, error)
	Happened(e Event) (bool, error)
	DestroyEvent(e Event)
}

// Copier moves bytes. A host slice is in use until its stream has been waited for.
type Copier interface {
	Upload(dst Memory, src []byte, s Stream) error
	Download(dst []byte, src Memory, s Stream) error
	Copy(dst, src Memory, s Stream) error
	Zero(dst Memory, s Stream) error
	// Pin lets copies to and from host run in the background, until Unpin.
	Pin(host []byte) error
	Unpin(host []byte) error
	IsPinned(host []byte) bool
	// AllocMapped returns host memory that kernels can write. The host sees what they wrote after a Sync. It is never freed.
	AllocMapped(size int) (Memory, error)
}

// Queues orders and times work.
type Queues interface {
	NewStream() (Stream, error)
	DestroyStream(s Stream) error
	// Sync waits for the work on s, and reports a kernel's fault as fault.ErrDevice.
	Sync(s Stream) error
	// Wait makes later work on s wait for e.
	Wait(s Stream, e Event) error
	// Fence is Record for an event that costs less, since Elapsed cannot read it.
	Fence(s Stream) (Event, error)
	// Await blocks until e has happened.
	Await(e Event) error
	// Elapsed waits for both events and returns the time between them.
	Elapsed(start, stop Event) (time.Duration, error)
}

// Runner loads and runs kernels.
type Runner interface {
	Load(code *Code) (Module, error)
	// Function finds a kernel, and lets it use all the shared memory that the device has.
	Function(m Module, symbol string) (Function, error)
	Variable(m Module, symbol string) (Memory, error)
	// ResidentBlocks returns how many blocks of f fit on one processor at a time.
	ResidentBlocks(f Function, threads, sharedBytes int) (int, error)
	// Launch reports a fault that the simulator finds as fault.ErrDevice, and the device goes on working.
	Launch(l *Launch) error
	// EnablePrintf makes room for that many calls of printf between two waits. It comes before Load.
	EnablePrintf(calls int)
}

// Device is all that gpunb asks of a device.
type Device interface {
	Properties() *Properties
	Allocator
	Copier
	Queues
	Runner
}
