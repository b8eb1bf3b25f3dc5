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

// AreWords reports whether the elements of both arrays can be moved as aligned integers.
func AreWords(out, in Array) bool { return out.isWord() && in.isWord() }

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
