// Package translate turns a typed Go function into CUDA C that means the same.
package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// Input is a function with the package around it.
type Input struct {
	Fset  *token.FileSet
	Files []*ast.File
	Pkg   *types.Package
	// Info has all its maps filled in. Code that the function does not reach may have type errors.
	Info *types.Info
	// Func is an *ast.FuncDecl or an *ast.FuncLit, and TypeArgs are its type arguments if it is generic.
	Func     ast.Node
	TypeArgs []types.Type
	// Broadcast is nil for a kernel. For a function to map, it says which parameters take one value and not an array's elements.
	Broadcast []bool
	// Unchecked drops the checks of indices, divisors and the like.
	Unchecked bool
}

// Output is a CUDA source with one kernel.
//
// A kernel has the function's parameters after its Thread, with one parameter for a value, and two for a slice: a pointer,
// which is const unless it may be written through, and a long long length. A mapped function's kernel has a pointer to
// the output, then a pointer or a value for each parameter, then the length. It takes a thread for each element.
type Output struct {
	// CUDA is for people to read, and Lined is the same with #line directives that point at the Go source.
	CUDA, Lined string
	Kernel      string
	// Checks is empty if no thread can fail.
	Checks []Check
	// GoNames has the Go names of shared and local arrays, by their names in the CUDA.
	GoNames map[string]string
}

// Check is a place where Go could panic.
//
// The first thread to fail one fills in `__device__ long long gpunb_fault[10]` and ends: the check's index plus 1, three values,
// threadIdx and blockIdx. Any other thread that fails just ends.
type Check struct {
	Pos token.Position
	// Message is Go's own, such as "index out of range [%[1]d] with length %[2]d", as a pattern for Text.
	Message string
	// Array is the source's text for what is indexed or sliced, if anything. Value 1 is then the index at fault.
	Array string
}

// unsignedFirst stands in a Message for a first value that is unsigned.
const unsignedFirst = "%[1]u"

// Text returns the message for the values that a thread left.
func (c Check) Text(values [3]int64) string {
	first, second := fmt.Sprint(values[0]), fmt.Sprint(values[1])
	message := c.Message
	if values[0] < 0 { // Go does not compare a negative bound with the next.
		message = strings.Replace(message, "%[1]d:%[2]d", "%[1]d:", 1)
	}
	return strings.NewReplacer("%%", "%", unsignedFirst, fmt.Sprint(uint64(values[0])),
		"%[1]d", first, "%[2]d", second, "%[3]d", fmt.Sprint(values[2])).Replace(message)
}

// Error is a refusal of a piece of Go.
type Error struct {
	Pos token.Position
	// Message says what cannot be translated, and what to write instead.
	Message string
}

// Error returns the place and the message.
func (e *Error) Error() string { return e.Pos.String() + ": " + e.Message }
