package primitive

import "github.com/gpunb/gpunb/internal/device"

// Indexed moves elements by an array of positions.
type Indexed interface {
	Gather(c *device.Call, job Gather)
}

// Gather sets element i of Out to element Order[i] of In. Order holds valid 64-bit indices.
type Gather struct{ Out, In, Order Array }
