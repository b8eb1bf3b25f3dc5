package primitive

import (
	"math"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
)

// Scans combine elements by an operator.
type Scans interface {
	Scan(c *device.Call, job Scan)
	// Reduce waits for the combination of all elements of in, and returns it in the low bytes of a word.
	Reduce(c *device.Call, in Array, op Operator) uint64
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

// Identity returns, in the low bytes of a word, the value of type t that op combines with any other to give that other.
func (op Operator) Identity(t *element.Type) uint64 {
	if t.Class == element.Float {
		value := [...]float64{Sum: 0, Product: 1, Minimum: math.Inf(1), Maximum: math.Inf(-1)}[op]
		if t.Size == 4 {
			return uint64(math.Float32bits(float32(value)))
		}
		return math.Float64bits(value)
	}
	lowest, highest := uint64(0), uint64(math.MaxUint64)>>(64-8*t.Size)
	if t.Class == element.Signed {
		lowest, highest = highest/2+1, highest/2
	}
	return [...]uint64{Sum: 0, Product: 1, Minimum: highest, Maximum: lowest}[op]
}

// Scan sets each element of Out to the combination of the elements of In up to it. Out may be In.
// With Heads or with Rows, but not both, it does so for each segment or row by itself.
type Scan struct {
	Out, In             Array
	Operator            Operator
	Exclusive, Backward bool
	// Heads has a flag for each element, set where a segment starts. It is apart from Out.
	Heads Array
	// Rows, unless it is zero, has two or more rows, and the last ends where In does. What lies between them is copied.
	Rows Rows
}

// Rows is Count rows of Len elements, whose starts are Pitch elements apart. Pitch is at least Len, which is at least 1.
type Rows struct{ Count, Len, Pitch int }
