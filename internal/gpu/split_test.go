package gpu

import (
	"testing"

	"github.com/gpunb/gpunb/internal/device"
	"github.com/gpunb/gpunb/internal/primitive"
)

func TestSelectionsCompileAndFit(t *testing.T) {
	compileAndFit(t, func(set Primitives, c *device.Call) {
		for _, a := range everyWidth(t) {
			set.Split(c, primitive.Split{Out: a, In: a, Flags: a})
			set.Compact(c, primitive.Compact{Out: a, In: a, Flags: a})
			a.Memory = a.Slice(0, 1<<16)
			set.Split(c, primitive.Split{Out: a, In: a, Flags: a})
		}
		huge := arrayOf[uint8](t, 1<<32+5)
		set.Compact(c, primitive.Compact{Out: huge, In: huge, Flags: huge})
	})
}
