// Package hook is what packages jit, task and lab need of package gpunb's insides. That cannot be named here, so its types are any.
package hook

import (
	"github.com/gpunb/gpunb/internal/compiler"
	"github.com/gpunb/gpunb/internal/cvalue"
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
	"github.com/gpunb/gpunb/internal/module"
	"github.com/gpunb/gpunb/internal/simulate"
)

// Jit is set by that package.
var Jit interface {
	// CompileText returns a *gpunb.Kernel for the function that is the value of a variable in a Go file. None of the file runs.
	CompileText(src, variable string) (any, error)
}

// Gpunb is set by that package. It is an interface and not a set of funcs, since the linker drops methods that nothing calls.
var Gpunb interface {
	// CompileGo returns a *gpunb.Kernel.
	CompileGo(op string, f *Function) (any, error)
	// MapGo returns a *gpunb.Array.
	MapGo(m *Mapping) any
	// ElementsOf returns nil for anything but a *gpunb.Array.
	ElementsOf(op string, arg any) *element.Type
	// ParamsOf returns a parameter for each argument of a *gpunb.Kernel's launch, and its function if that is in Go.
	ParamsOf(op string, kernel any) ([]compiler.Param, *Function)
	// Witness inspects a *gpunb.Kernel on the cpu device, whichever is the default, with a gpunb.Config and no arrays but
	// slices. It keeps what the kernel wrote, and gives up after so many steps. The inspection is nil for an empty grid.
	Witness(kernel, config any, args []any, steps int) (report any, inspection *simulate.Inspection)
	// PanicWith does so as gpunb's own calls do, unless err is nil.
	PanicWith(op string, err error)
}

// Function is a Go function as CUDA C.
type Function struct {
	// Name and Params are in Go's terms, without the Thread. CUDA is for people to read.
	Name   string
	Params []Param
	CUDA   string

	// Request has the source to compile, and Kernel is the name there.
	Request compiler.Request
	Kernel  string
	Origin  module.Origin
}

// Declaration writes a kernel's parameter i in its own language: in Go or, if f is nil, as the C parameter p.
func (f *Function) Declaration(i int, p *compiler.Param) string {
	if f == nil {
		return cvalue.Declaration(&p.Type, p.Name)
	}
	return f.Params[i].Name + " " + f.Params[i].Type
}

// Param is a slice, which in C is a pointer and a length, or else a value.
type Param struct {
	Name, Type string
	// Elem is nil for a value.
	Elem *element.Type
	// Encode writes a value's argument. Its error ends a sentence that starts "parameter 2 is `n int`, but".
	Encode func(dst []byte, arg any) error
}

// Mapping is a call that makes one element from an element of each of its arrays.
type Mapping struct {
	Op string
	// Arrays have the given Names in errors, and Options are gpunb's.
	Arrays, Options []any
	Names           []string
	// Result is a new, zero *gpunb.Array of Elem.
	Result any
	Elem   *element.Type
	// Fill is not called for no elements. Native says that the device runs Go.
	Fill func(c *device.Call, native bool, out driver.Memory, arrays []driver.Memory)
}
