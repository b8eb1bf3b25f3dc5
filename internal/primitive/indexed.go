package primitive

import (
	"math"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
)

// Indexed moves elements of any size by an array of positions, which has any integer type.
// The methods with a result wait for it. It is the first position that holds a bad value, or AllInside.
type Indexed interface {
	FirstOutside(c *device.Call, job Bounds) int
	// Gather takes the indices to be valid, and does not wait.
	Gather(c *device.Call, job Gather)
	// GatherChecking leaves anything in Out if an index is bad.
	GatherChecking(c *device.Call, job Gather) int
	// Scatter writes nothing if an index is bad.
	Scatter(c *device.Call, job Scatter) int
}

// AllInside stands for a position when no value is bad.
const AllInside = -1

// Bounds says that each of Values, read as an unsigned integer, should be from Low to High.
// Either Low is 0, or it is 1 and High excludes nothing.
type Bounds struct {
	Values    Array
	Low, High uint64
}

// Span returns High - Low, as far as the values' type reaches. A value is good if its distance from Low is at most that.
func (b Bounds) Span() uint64 { return min(b.High, math.MaxUint64>>(64-8*b.Values.Type.Size)) - b.Low }

// IndexBounds returns the bounds of indices into an array that is not empty. A negative index reads as too high.
func IndexBounds(order Array, length int) Bounds {
	high := uint64(length - 1)
	if order.Type.Class == element.Signed {
		high = min(high, 1<<(8*order.Type.Size-1)-1)
	}
	return Bounds{Values: order, High: high}
}

// Gather sets element i of Out to element Order[i] of In.
type Gather struct{ Out, In, Order Array }

// Scatter sets element Order[i] of Out to element i of In. Where an index repeats, the highest i wins.
type Scatter struct{ Out, In, Order Array }
