package primitive

import (
	"reflect"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/element"
)

var index, _ = element.Of(reflect.TypeFor[int64]())

// Indices returns scratch memory for n 64-bit integers.
func Indices(c *device.Call, n int) Array {
	return Array{Memory: c.Scratch(n * index.Size), Type: index}
}

// SplitAny splits elements of any size. If they are not words, it splits their positions and gathers.
func SplitAny(set Set, c *device.Call, job Split) (numSet int) {
	if job.In.isWord() && job.Out.isWord() {
		return set.Split(c, job)
	}
	order := Indices(c, job.In.Len())
	numSet = set.Split(c, Split{Out: order, Flags: job.Flags})
	set.Gather(c, Gather{Out: job.Out, In: job.In, Order: order})
	return numSet
}

// CompactAny compacts elements of any size. If they are not words, it compacts their positions and gathers.
func CompactAny(set Set, c *device.Call, job Compact) (numKept int) {
	if job.In.isWord() && job.Out.isWord() {
		return set.Compact(c, job)
	}
	order, out := Indices(c, job.In.Len()), job.Out
	numKept = set.Compact(c, Compact{Out: order, Flags: job.Flags, Backward: job.Backward})
	if numKept > 0 {
		order.Memory, out.Memory = order.Slice(0, numKept*index.Size), out.Slice(0, numKept*out.Type.Size)
		set.Gather(c, Gather{Out: out, In: job.In, Order: order})
	}
	return numKept
}

// SortAny sorts keys with values of any size. If those are not words, it sorts their positions and gathers.
func SortAny(set Set, c *device.Call, job Sort) {
	if job.ValuesIn.isWord() && job.ValuesOut.isWord() {
		set.Sort(c, job)
		return
	}
	// Both results wait in scratch memory, so that a failure in between cannot part keys from their values.
	byPosition := job
	byPosition.KeysOut, byPosition.ValuesOut, byPosition.ValuesIn = job.KeysIn.Like(c), Indices(c, job.KeysIn.Len()), Array{}
	values := job.ValuesIn.Like(c)
	set.Sort(c, byPosition)
	set.Gather(c, Gather{Out: values, In: job.ValuesIn, Order: byPosition.ValuesOut})
	c.Copy(job.KeysOut.Memory, byPosition.KeysOut.Memory)
	c.Copy(job.ValuesOut.Memory, values.Memory)
}
