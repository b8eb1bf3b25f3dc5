package primitive

import "github.com/gpunb/gpunb/internal/device"

// Scans combine elements by an operator.
type Scans interface {
	Scan(c *device.Call, job Scan)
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
