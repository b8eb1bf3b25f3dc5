//go:build gorgonia

package raw

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/module"
	"github.com/gpunb/gpunb/internal/pool"
)

// What package gorgonia needs. Each refuses a nil or freed value in the name of op.
var (
	// Core returns what is behind a *gpunb.Device.
	Core func(op string, gpu any) *device.Device
	// Run runs body as one of gpunb's calls, where options, a []gpunb.Option that may hold On, say.
	Run func(op string, options any, body func(*device.Call))
	// Buffer returns the buffer of a *gpunb.Array, and its device.
	Buffer func(op string, array any) (*pool.Buffer, *device.Device)
	// Kernel returns a *gpunb.Kernel as compiled for its module's device.
	Kernel func(op string, kernel any) *module.Kernel
	// StreamDevice returns the device of a *gpunb.Stream.
	StreamDevice func(op string, stream any) *device.Device
	// BorrowMemory makes array, a new *gpunb.Array, a view of length elements that start offset bytes into an allocation.
	BorrowMemory func(op string, array, gpu any, allocation driver.Memory, offset, length int)
	// BorrowStream returns a *gpunb.Stream that never destroys its handle.
	BorrowStream func(gpu any, handle driver.Stream) any
)
