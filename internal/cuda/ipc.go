package cuda

import (
	"encoding/binary"
	"encoding/hex"
	"runtime"
	"sync"
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
)

// This file shares memory between processes. It has functions and not methods of Card,
// because the linker may keep an exported method that nothing calls.

var (
	cuDeviceGetUUID           = declare("cuDeviceGetUuid_v2")
	cuIpcGetMemHandle         = declare("cuIpcGetMemHandle")
	cuIpcOpenMemHandle        = declare("cuIpcOpenMemHandle_v2")
	cuIpcCloseMemHandle       = declare("cuIpcCloseMemHandle")
	cuMemHostGetDevicePointer = declare("cuMemHostGetDevicePointer_v2")
)

// Handle is a CUipcMemHandle, which names an allocation to other processes.
type Handle = [64]byte

// UUID names the card in every process, whatever its number there. It is "" if the driver does not say.
func UUID(c *Card) string {
	var id [16]byte
	if cuDeviceGetUUID.call(uintptr(unsafe.Pointer(&id)), uintptr(c.handle)) != success {
		return ""
	}
	return hex.EncodeToString(id[:])
}

// LacksIPC reports whether the driver says that the card has no IPC. Export and Import may fail even if it does not.
func LacksIPC(c *Card) bool {
	const attrIPCSupported = 125
	var supported int32
	return cuDeviceGetAttribute.call(uintptr(unsafe.Pointer(&supported)), attrIPCSupported, uintptr(c.handle)) == success && supported == 0
}

// Export allocates memory that other processes can import. size must be whole pages of 2 MiB, since a handle shares those.
func Export(c *Card, size int) (driver.Memory, Handle, error) {
	var handle Handle
	if err := reopen(c); err != nil {
		return driver.Memory{}, handle, err
	}
	memory, err := c.Alloc(size)
	if err != nil {
		return memory, handle, err
	}
	if err = c.do(cuIpcGetMemHandle, uintptr(unsafe.Pointer(&handle)), uintptr(memory.Ptr)); err != nil {
		_ = c.Free(memory)
	}
	return memory, handle, err
}

var reopening sync.Mutex

// reopen is Open for a process that lives long and starts all its work with Export: a card that was too full
// for a context gets another try. Nothing else uses the card until one has succeeded.
func reopen(c *Card) error {
	reopening.Lock()
	defer reopening.Unlock()
	err := c.Open()
	if err != nil {
		c.context = sync.OnceValues(c.retainContext)
	}
	return err
}

// Import maps what another process exported, until CloseImport.
func Import(c *Card, handle Handle) (driver.Ptr, error) {
	const lazyPeerAccess = 1 // the only flag, and a required one
	var ptr driver.Ptr
	var err error
	// The handle goes by value. On x86-64 that is on the stack, which starts after six arguments; elsewhere it is a pointer to a copy.
	if runtime.GOARCH == "amd64" {
		word := func(i int) uintptr { return uintptr(binary.LittleEndian.Uint64(handle[8*i:])) }
		err = c.do(cuIpcOpenMemHandle, uintptr(unsafe.Pointer(&ptr)), lazyPeerAccess, 0, 0, 0, 0,
			word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7))
	} else {
		err = c.do(cuIpcOpenMemHandle, uintptr(unsafe.Pointer(&ptr)), uintptr(unsafe.Pointer(&handle)), lazyPeerAccess)
	}
	return ptr, err
}

// CloseImport undoes Import. No work may still use the memory.
func CloseImport(c *Card, ptr driver.Ptr) error { return c.do(cuIpcCloseMemHandle, uintptr(ptr)) }

// MapHost lets the card address host memory across its bus, until Unpin.
func MapHost(c *Card, host []byte) (driver.Ptr, error) {
	const mapped = 2 // CU_MEMHOSTREGISTER_DEVICEMAP
	if err := c.do(cuMemHostRegister, uintptr(unsafe.Pointer(&host[0])), uintptr(len(host)), mapped); err != nil {
		return 0, err
	}
	var ptr driver.Ptr
	err := c.do(cuMemHostGetDevicePointer, uintptr(unsafe.Pointer(&ptr)), uintptr(unsafe.Pointer(&host[0])), 0)
	if err != nil {
		_ = c.Unpin(host)
	}
	return ptr, err
}
