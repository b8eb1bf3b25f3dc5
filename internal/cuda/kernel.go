package cuda

import (
	"math/bits"
	"runtime"
	"unsafe"

	"github.com/gpunb/gpunb/internal/cstring"
	"github.com/gpunb/gpunb/internal/driver"
)

// Load implements driver.Runner.
func (c *Card) Load(code *driver.Code) (driver.Module, error) {
	var m driver.Module
	// The driver ignores the length, which a binding needs.
	err := c.do(cuModuleLoadData, uintptr(unsafe.Pointer(&m)), uintptr(unsafe.Pointer(&code.Cubin[0])), uintptr(len(code.Cubin)))
	return m, err
}

// Values of CUfunction_attribute.
const (
	attrStaticShared     = 1
	attrMaxDynamicShared = 8
)

// Function implements driver.Runner.
func (c *Card) Function(m driver.Module, symbol string) (driver.Function, error) {
	var f driver.Function
	name := cstring.Of(symbol)
	if err := c.do(cuModuleGetFunction, uintptr(unsafe.Pointer(&f)), uintptr(m), uintptr(unsafe.Pointer(name))); err != nil {
		return 0, err
	}
	var static int32
	if err := c.do(cuFuncGetAttribute, uintptr(unsafe.Pointer(&static)), attrStaticShared, uintptr(f)); err != nil {
		return 0, err
	}
	// Without this a launch may ask for only 48 KiB.
	return f, c.do(cuFuncSetAttribute, uintptr(f), attrMaxDynamicShared, uintptr(c.properties.MaxSharedPerBlock-int(static)))
}

// Variable implements driver.Runner.
func (c *Card) Variable(m driver.Module, symbol string) (driver.Memory, error) {
	var v driver.Memory
	err := c.do(cuModuleGetGlobal, uintptr(unsafe.Pointer(&v.Ptr)), uintptr(unsafe.Pointer(&v.Size)),
		uintptr(m), uintptr(unsafe.Pointer(cstring.Of(symbol))))
	return v, err
}

// ResidentBlocks implements driver.Runner.
func (c *Card) ResidentBlocks(f driver.Function, threads, sharedBytes int) (int, error) {
	var blocks int32
	err := c.do(cuOccupancyMax, uintptr(unsafe.Pointer(&blocks)), uintptr(f), uintptr(threads), uintptr(sharedBytes))
	return int(blocks), err
}

// Launch implements driver.Runner.
func (c *Card) Launch(l *driver.Launch) error {
	// l.Args is on the heap, where nothing moves.
	defer runtime.KeepAlive(l)
	l.Scratch = [len(l.Scratch)]uintptr{
		uintptr(l.Function),
		uintptr(l.Grid[0]), uintptr(l.Grid[1]), uintptr(l.Grid[2]),
		uintptr(l.Block[0]), uintptr(l.Block[1]), uintptr(l.Block[2]),
		uintptr(l.SharedBytes), uintptr(l.Stream), uintptr(unsafe.Pointer(unsafe.SliceData(l.Args))), 0,
	}
	args := l.Scratch[:11]
	if bindable { // the driver ignores these, which a binding needs
		args = append(args, uintptr(len(l.Args)), uintptr(l.ArgWords))
	}
	// Setting the thread's context adds a tenth to a launch, and a stream of our own already names one.
	// A driver that still misses it refuses without launching.
	if l.Stream != 0 && cuLaunchKernel.call(args...) == success {
		return nil
	}
	return c.do(cuLaunchKernel, args...)
}

// EnablePrintf implements driver.Runner.
func (c *Card) EnablePrintf(calls int) {
	const limitPrintfBytes, bytesPerCall = 1, 256
	if !c.printing.Swap(true) {
		// The driver refuses once another library's kernel has printed. Its own size then stays, and is usually enough.
		_ = c.do(cuCtxSetLimit, limitPrintfBytes, bytesPerCall<<bits.Len(uint(calls)))
	}
}

func (c *Card) flushPrintf() {
	if c.printing.Load() {
		fflush.call(0)
	}
}
