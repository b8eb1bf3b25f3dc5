package primitive

import "github.com/gpunb/gpunb/internal/device"

// Elementwise computes each result from the inputs at the same position.
type Elementwise interface {
	Arithmetic(c *device.Call, job Arithmetic)
	Convert(c *device.Call, job Convert)
}

// Operation is one of Go's + - * and /.
type Operation int

// The operations.
const (
	Plus Operation = iota
	Minus
	Times
	Over
)

// Arithmetic combines A and B by Operation. Out may be A or B. No integer divisor is 0.
type Arithmetic struct {
	Out, A, B Array
	Operation Operation
}

// Convert sets Out to In's values. Either their sizes differ, or just one of them is a float; then Out may be In's memory.
// Floats saturate when they become integers, and NaN gives 0.
type Convert struct{ Out, In Array }
