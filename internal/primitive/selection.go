package primitive

import "github.com/gpunb/gpunb/internal/device"

// Selections move elements of any size by their flags, or count them by their values.
type Selections interface {
	Split(c *device.Call, job Split) (numSet int)
	Compact(c *device.Call, job Compact) (numKept int)
	Histogram(c *device.Call, job Histogram)
}

// Split moves the elements of In whose flag is not zero to the front of Out, and the others behind them.
type Split struct{ Out, In, Flags Array }

// Compact moves the elements of In whose flag is not zero to the front of Out, and leaves the rest of Out alone.
type Compact struct {
	Out, In, Flags Array
	Backward       bool
}

// Histogram sets each element of Out, a 64-bit integer, to the number of elements of In in that bin.
// It has exactly one of the two rules.
type Histogram struct {
	Out, In Array
	Whole   *WholeBins
	Edges   *EdgeBins
}

// MaxBins is the most bins of a Histogram. It lets a bin, and a guess at one, fit in 32 bits.
const MaxBins = 1 << 31
