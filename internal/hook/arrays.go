package hook

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/display"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
)

// Arrays is what other packages need of arrays whose element type is known only at run time. Package gpunb sets it.
var Arrays interface {
	// Run runs body as one of gpunb's calls, with the operands held. Options is nil or a []gpunb.Option that may hold On.
	Run(op string, options any, operands []Operand, body func(Work))
	// Make is Run with a new *gpunb.Array[byte] of the given size, which it returns.
	// Its memory comes after the operands', and holds whatever its last user left in it.
	Make(op string, options any, operands []Operand, size int, body func(Work)) any
	// View returns length elements that start offset bytes into a *gpunb.Array. Result is a new, zero *gpunb.Array of
	// elem, which it fills in and returns. With a nil result, the view is good only as an argument of Kernel.Launch.
	View(op string, array any, elem *element.Type, offset, length int, result any) any
	// Elements describes a *gpunb.Array, or a Go slice or array, with the name that gpunb.Label gave it.
	Elements(op string, value any) (a display.Array, ok bool)
}

// Operand is a *gpunb.Array in a call, with what errors call it.
type Operand struct {
	Name    string
	Array   any
	Written bool
}

// Work is a call that is under way.
type Work struct {
	*device.Call
	// Native says that the device runs the primitives in Go.
	Native bool
	// Memory has an entry for each operand.
	Memory []driver.Memory
}
