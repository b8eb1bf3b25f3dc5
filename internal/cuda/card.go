package cuda

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gpunb/gpunb/internal/cstring"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/fault"
)

// Card is one GPU. It uses the primary context, which other CUDA libraries in the process share.
type Card struct {
	handle     int32
	properties driver.Properties
	context    func() (uintptr, error)
	printing   atomic.Bool
}

var _ driver.Device = (*Card)(nil)

// Cards lists the machine's GPUs, or says why there is none. It claims nothing on them.
func Cards() ([]*Card, error) { return cards() }

var cards = sync.OnceValues(func() ([]*Card, error) {
	if err := load(); err != nil {
		return nil, err
	}
	var count int32
	if r := cuInit.call(0); r != success && r != noDevice {
		return nil, fault.New(fault.ErrUnavailable, "the NVIDIA driver does not start: %s (%s); see what nvidia-smi says",
			r.describe(cuGetErrorString), r.describe(cuGetErrorName))
	}
	if cuDeviceGetCount.call(uintptr(unsafe.Pointer(&count))) != success || count == 0 {
		return nil, fault.New(fault.ErrUnavailable, "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES")
	}
	all := make([]*Card, count)
	for ordinal := range all {
		card := &Card{}
		if err := card.describe(ordinal); err != nil {
			return nil, err
		}
		card.context = sync.OnceValues(card.retainContext)
		all[ordinal] = card
	}
	return all, nil
})

// Values of CUdevice_attribute.
const (
	attrMaxThreadsPerBlock     = 1
	attrMaxBlockX              = 2
	attrMaxGridX               = 5
	attrProcessors             = 16
	attrMemoryKilohertz        = 36
	attrMemoryBusBits          = 37
	attrL2Bytes                = 38
	attrMaxThreadsPerProcessor = 39
	attrCapabilityMajor        = 75
	attrCapabilityMinor        = 76
	attrMaxSharedOptIn         = 97
)

func (c *Card) describe(ordinal int) error {
	var err error
	note := func(e *entry, r result) {
		if err == nil {
			err = e.check(r)
		}
	}
	attribute := func(which int) int {
		var value int32
		note(cuDeviceGetAttribute, cuDeviceGetAttribute.call(uintptr(unsafe.Pointer(&value)), uintptr(which), uintptr(c.handle)))
		return int(value)
	}
	var name [256]byte
	var version int32
	p := &c.properties
	note(cuDeviceGet, cuDeviceGet.call(uintptr(unsafe.Pointer(&c.handle)), uintptr(ordinal)))
	note(cuDeviceGetName, cuDeviceGetName.call(uintptr(unsafe.Pointer(&name)), uintptr(len(name)-1), uintptr(c.handle)))
	note(cuDeviceTotalMem, cuDeviceTotalMem.call(uintptr(unsafe.Pointer(&p.MemoryBytes)), uintptr(c.handle)))
	note(cuDriverGetVersion, cuDriverGetVersion.call(uintptr(unsafe.Pointer(&version))))
	p.Name = cstring.String(&name[0])
	p.CUDA = int(version)
	p.Arch = 10*attribute(attrCapabilityMajor) + attribute(attrCapabilityMinor)
	p.Processors = attribute(attrProcessors)
	p.L2Bytes = attribute(attrL2Bytes)
	const transfersPerCycle = 2
	p.Bandwidth = transfersPerCycle * 1e3 * float64(attribute(attrMemoryKilohertz)) * float64(attribute(attrMemoryBusBits)) / 8
	p.MaxThreadsPerBlock = attribute(attrMaxThreadsPerBlock)
	p.MaxThreadsPerProcessor = attribute(attrMaxThreadsPerProcessor)
	p.MaxSharedPerBlock = attribute(attrMaxSharedOptIn)
	for axis := range 3 {
		p.MaxBlock[axis] = attribute(attrMaxBlockX + axis)
		p.MaxGrid[axis] = attribute(attrMaxGridX + axis)
	}
	return err
}

// Properties describes the card.
func (c *Card) Properties() *driver.Properties { return &c.properties }

// Open claims the card, which fails if it is full or another process holds it exclusively.
func (c *Card) Open() error {
	_, err := c.context()
	return err
}

func (c *Card) retainContext() (uintptr, error) {
	var context uintptr
	r := cuDevicePrimaryCtxRetain.call(uintptr(unsafe.Pointer(&context)), uintptr(c.handle))
	return context, cuDevicePrimaryCtxRetain.check(r)
}

// try calls e in the card's context. The current context belongs to a thread and goroutines move
// between threads, so every call pins its thread and sets the context anew.
//
//go:uintptrescapes
func (c *Card) try(e *entry, args ...uintptr) (result, error) {
	context, err := c.context()
	if err != nil {
		return success, err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cuCtxSetCurrent.check(cuCtxSetCurrent.call(context)); err != nil {
		return success, err
	}
	r := e.call(args...)
	return r, e.check(r)
}

// do is try for callers that need only the error.
//
//go:uintptrescapes
func (c *Card) do(e *entry, args ...uintptr) error {
	_, err := c.try(e, args...)
	return err
}
