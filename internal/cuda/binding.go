//go:build gorgonia

package cuda

import (
	"unsafe"

	"github.com/gpunb/gpunb/internal/driver"
)

const bindable = true

// Bind sends calls of the driver's functions, by their names, through another package's binding of them. The two
// share every handle, and the context, the errors and the order of calls stay as they are. It is for use during init.
func Bind(binding string, functions map[string]Function) {
	bound := 0
	for _, e := range entries {
		if e.bound = functions[e.name]; e.bound != nil {
			bound++
		}
	}
	if bound != len(functions) {
		panic("cuda: " + binding + " binds a function that gpunb does not call")
	}
	Binding = binding
}

var (
	cuPointerGetAttribute = declare("cuPointerGetAttribute")
	cuStreamGetCtx        = declare("cuStreamGetCtx")
)

// Context returns the card's CUcontext.
func (c *Card) Context() (uintptr, error) { return c.context() }

// ContextOfMemory returns the context that allocated the memory at p, or 0 if there is none.
func ContextOfMemory(p driver.Ptr) (context uintptr) {
	const attrContext = 1
	if cuPointerGetAttribute.call(uintptr(unsafe.Pointer(&context)), attrContext, uintptr(p)) != success {
		return 0
	}
	return context
}

// ContextOfStream returns the context that made s, or 0 if there is none.
func ContextOfStream(s driver.Stream) (context uintptr) {
	if cuStreamGetCtx.call(uintptr(s), uintptr(unsafe.Pointer(&context))) != success {
		return 0
	}
	return context
}
