// Package primitive states each primitive's job, for the host and the GPU to implement.
//
// A job's arguments have been checked, its arrays are not empty, and an output is either apart from
// the inputs or, where its comment allows, exactly one of them.
package primitive

import (
	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/driver"
	"github.com/gpunb/gpunb/internal/element"
)

// Set is one implementation of all primitives. Each takes its scratch memory and loads its kernels
// before it writes anything, so that a failure leaves the arrays as they were.
//
// Split and Sort move only elements that are words; SplitAny and SortAny build on them for the rest.
type Set interface {
	Add(c *device.Call, job Add)
	Gather(c *device.Call, job Gather)
	Iota(c *device.Call, out Array)
	Random(c *device.Call, job Random)
	Scan(c *device.Call, job Scan)
	Split(c *device.Call, job Split) (numSet int)
	Sort(c *device.Call, job Sort)
}

// Array is typed memory. The zero Array stands for none.
type Array struct {
	driver.Memory
	Type *element.Type
}

// Len returns the number of elements.
func (a Array) Len() int { return a.Size / a.Type.Size }

// Exists reports whether a is not the zero Array.
func (a Array) Exists() bool { return a.Type != nil }

// Like returns scratch memory of a's type and length, or none if a is none.
func (a Array) Like(c *device.Call) Array {
	if !a.Exists() {
		return Array{}
	}
	return Array{Memory: c.Scratch(a.Size), Type: a.Type}
}

// isWord reports whether each element can be moved as one aligned integer.
func (a Array) isWord() bool {
	return !a.Exists() || element.Word(a.Type.Size) != "" && a.Ptr%driver.Ptr(a.Type.Size) == 0
}

// Add sets Out to A + B. Out may be A or B.
type Add struct{ Out, A, B Array }

// Gather sets element i of Out to element Order[i] of In. Order holds valid 64-bit indices.
type Gather struct{ Out, In, Order Array }

// Random fills Out with values that depend only on Key and each element's index.
type Random struct {
	Out Array
	Key uint64
	// Integers are Lo plus a value below Span, where a Span of 0 stands for the type's whole range.
	Lo, Span uint64
	// Floats are Scale * (Start + Width*u) for u in [0, 1), rounded down, and at most Last.
	// Scale is 1 unless the true width would overflow.
	Start, Width, Scale, Last float64
}

// Operator combines two elements.
type Operator int

// The operators.
const (
	Sum Operator = iota + 1
	Product
	Minimum
	Maximum
)

// Scan sets each element of Out to the combination of the elements of In up to it. Out may be In.
type Scan struct {
	Out, In             Array
	Operator            Operator
	Exclusive, Backward bool
}

// Split moves the elements of In whose flag is not zero to the front of Out, and the others behind them.
// With no In, the elements are their own positions, as 64-bit integers.
type Split struct{ Out, In, Flags Array }

// Sort orders keys stably and moves values with them. The outputs may be the inputs, both or neither.
type Sort struct {
	KeysOut, KeysIn Array
	// With ValuesOut but no ValuesIn, the values are the keys' positions, as 64-bit integers.
	ValuesOut, ValuesIn Array
	Descending          bool
	// Only bits LowBit to HighBit-1 of a key count.
	LowBit, HighBit int
}

// DigitBits is how much of a key one pass of a sort orders.
const DigitBits = 8

// Flip returns the mask that turns a key's bits, or a float's rank, into an integer that sorts upward.
func (s Sort) Flip() uint64 {
	width := 8 * s.KeysIn.Type.Size
	var flip uint64
	if s.KeysIn.Type.Class == element.Signed {
		flip = 1 << (width - 1)
	}
	if s.Descending {
		flip ^= 1<<width - 1
	}
	return flip
}
