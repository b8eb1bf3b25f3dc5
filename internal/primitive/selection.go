package primitive

import "github.com/gpunb/gpunb/internal/device"

// Selections move elements by their flags.
type Selections interface {
	Split(c *device.Call, job Split) (numSet int)
}

// Split moves the elements of In whose flag is not zero to the front of Out, and the others behind them.
// With no In, the elements are their own positions, as 64-bit integers.
type Split struct{ Out, In, Flags Array }
