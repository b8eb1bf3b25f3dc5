package primitive

import "github.com/gpunb/gpunb/internal/device"

// Elementwise computes each result from the inputs at the same position.
type Elementwise interface {
	Add(c *device.Call, job Add)
}

// Add sets Out to A + B. Out may be A or B.
type Add struct{ Out, A, B Array }
